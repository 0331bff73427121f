"""What a format says about a file: where its times are, and how the rest of a line becomes an Entry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from shvis_report.model.settings import Family
from shvis_report.reading.cells import Splitter

Columns = tuple[int, ...]
Row = list[str]

EXPECTED = (
    "Expected a table of start, end and activity, or sensor events such as “2012-07-20 11:09:18 M001 ON”, "
    "each line with a date and a time such as 8:00."
)
# Stands for every number but 0 and 1, which may be a switch's. The numbers themselves are kept by line.
ANY_READING = "0.5"
NONE = -1  # in an array by entry, where an entry has no activity, sensor or person


class Entry(NamedTuple):
    """What a line says besides its times."""

    label: str = ""
    person: str = ""
    sensor: str = ""
    room: str = ""
    device_class: str = ""
    value: str = ""
    answers: tuple[tuple[str, str], ...] = ()  # the heading and cell of each outcome column
    refusal: str = ""  # the words of a note that says a dose or meal was not had
    settled: Family | None = None  # what its columns show it to be, whatever the label's words
    also: tuple["Entry", ...] = ()  # what else happened then: a dose, or an emergency told in a note


class TimeColumns(NamedTuple):
    start: Columns  # the cells that, joined, give a date and time
    end: Columns
    planned: Columns  # when it was due, where the table also says when it happened
    duration: int | None
    minutes_in_unit: float | None  # of a duration that is a plain number
    in_utc: bool

    @property
    def has_length(self) -> bool:
        return bool(self.end) or self.duration is not None

    @property
    def width(self) -> int:
        return max(*self.start, *self.end, *self.planned, self.duration or 0) + 1


@dataclass(frozen=True)
class Layout:
    form: str  # for the data-quality page
    splitter: Splitter
    header: int | None  # its line, from 0
    times: TimeColumns
    used: frozenset[int]  # the columns that `entry_of` looks at
    entry_of: Callable[[Row], Entry]  # given a row that reaches all of them
    fit: tuple[int, ...]  # how well the sample was read, to choose between separators
    of_sensors: bool = False
    value: int | None = None  # the column of the sensors' states and readings
