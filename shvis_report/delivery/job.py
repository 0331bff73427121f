"""The shape of every output, so that one analysis of a resident can serve several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from shvis_report.model.report import Report
from shvis_report.model.unread import Unread

Made = TypeVar("Made")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Job(Generic[Made, Result]):
    """Yielded by a context manager that holds the output's lock and draft until `finish` has returned."""

    # Runs once per resident, perhaps in another process: it pickles, writes its own files and returns little.
    make: Callable[[Report], Made]
    # Runs once, in the command's own process, with all that `make` returned and everyone who has no report.
    finish: Callable[[Sequence[Made], Sequence[Unread]], Result]
