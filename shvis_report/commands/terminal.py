"""What the commands print."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import typer

from shvis_report.model.wording import counted
from shvis_report.reading.folders import PassedOver

T = TypeVar("T")
_MOST_PASSED_OVER = 20


def tracked(items: Iterable[T], total: int) -> Iterator[T]:
    """A progress bar, on a terminal only, from when the first item is asked for."""
    if not sys.stderr.isatty():
        yield from items
        return

    from rich.console import Console
    from rich.progress import track

    # One resident has no steps to count, so the bar pulses.
    steps = total if total > 1 else None
    yield from track(iter(items), "Reading and scoring", steps, console=Console(stderr=True), transient=True)


def show_passed_over(files: Sequence[PassedOver]) -> None:
    for file in files[:_MOST_PASSED_OVER]:
        typer.echo(f"Passed over {file.path}: {file.reason}.")
    if rest := files[_MOST_PASSED_OVER:]:
        typer.echo(f"Passed over {counted(len(rest), 'more file')}.")


def finish(problems: Sequence[str]) -> None:
    """Problems that did not stop the other residents still fail the command."""
    for problem in problems:
        typer.secho(f"Error: {problem}", fg="red", err=True)
    if problems:
        raise typer.Exit(1)
