"""The reading stage, from top to bottom: a home's files to a Recording for each person in them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd

from shvis_report.errors import LogError
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Config, Resident
from shvis_report.model.time import Now
from shvis_report.reading import limits
from shvis_report.reading.events import Events, put_in_order
from shvis_report.reading.intervals import Checker, spans, with_moments
from shvis_report.reading.layout import EXPECTED
from shvis_report.reading.ledger import Ledger
from shvis_report.reading.marks import pair_marks
from shvis_report.reading.meanings import Meanings, interpret
from shvis_report.reading.people import share_out
from shvis_report.reading.rows import NONE, Kind, Kinds, Rows, read_rows
from shvis_report.reading.runs import join_runs
from shvis_report.reading.screening import trusted_period, usable_lines
from shvis_report.reading.sources import Source
from shvis_report.reading.times import DateOrder, TimeParser


def read_source(source: Source, config: Config, now: Now) -> list[Recording]:
    """One Recording, or several where the logs are of several people. Raises LogError."""
    settings = config.settings_for(source.id)
    files, kinds = _read_files(source, settings, settings.date_order or "dmy")
    with _blaming(_logs_of(source)):
        period = trusted_period(files)
        checker = Checker(interpret(kinds, files, settings), Ledger(), settings.timezone)
        if not checker.meanings.doings:
            raise LogError(f"It has no activity labels. {EXPECTED}")
    tables, events = _usable(source, files, period, checker)
    with _blaming(_logs_of(source)):
        found = _intervals(tables, events, checker)
        recordings = share_out(source, config, found, events, checker)
    return [replace(recording, as_of=now.on_clock(settings.timezone)) for recording in recordings]


@contextmanager
def _blaming(culprit: object) -> Iterator[None]:
    try:
        yield
    except LogError as error:
        raise LogError(f"{culprit}: {error}") from error


def _logs_of(source: Source) -> str:
    others = len(source.files) - 1
    return f"{source.files[0].name} and {others} more" if others else source.files[0].name


def _read_files(source: Source, settings: Resident, order: DateOrder) -> tuple[list[Rows], list[Kind]]:
    parser = TimeParser(settings.timezone, order)
    kinds: Kinds = {}
    files = []
    for path in source.files:
        with _blaming(path.name):
            files.append(read_rows(path, parser, kinds))
            limits.LINES.check(sum(len(rows.start) for rows in files))
    with _blaming(_logs_of(source)):
        parser.check_zone()
        settled = parser.settled_order(settings.date_order)
    # Only the whole log can show that the month comes first.
    return (files, list(kinds)) if settled == order else _read_files(source, settings, settled)


def _usable(
    source: Source, files: list[Rows], period: tuple[int, int], checker: Checker
) -> tuple[list[pd.DataFrame], Events | None]:
    """The sound rows of the tables, and the sound events. `files` is emptied, to free its memory."""
    meanings, ledger = checker.meanings, checker.ledger
    tables, logs = [], []
    for path in source.files:
        rows, first_line = files.pop(0), ledger.line_count
        with _blaming(path.name):
            usable = usable_lines(rows, first_line, period, checker)
        ledger.add_file(path.name.encode(errors="replace").decode(), _form(rows, meanings), len(usable))
        line = np.arange(first_line, ledger.line_count, dtype=np.int32)
        if rows.end is None:
            logs.append(Events(rows.start, rows.kind, line))
            if not usable.all():
                logs[-1].keep(usable)
        else:
            doing = meanings.doing[rows.kind]
            table = spans(rows.start, rows.end, doing, line, line)[usable & (doing != NONE)]
            tables.append(with_moments(table))
    return tables, Events.joined(logs) if logs else None


def _form(rows: Rows, meanings: Meanings) -> str:
    if rows.end is not None:
        return "table of intervals"
    has_marks = (meanings.begins | meanings.ends)[rows.kind].any()
    return "event log with begin and end marks" if has_marks else "event log with a label on each event"


def _intervals(tables: list[pd.DataFrame], events: Events | None, checker: Checker) -> pd.DataFrame:
    parts, ends = list(tables), []
    if events:
        put_in_order(events, checker.meanings, checker.ledger)
        marked = pair_marks(events, checker)
        parts += [marked, join_runs(events, checker.meanings, marked)]
        ends.append(events.time[-1])
    found = pd.concat(parts, ignore_index=True)
    if not found.empty:
        found = checker.checked(found, log_end=max(found["start"].max(), found["end"].max(), *ends))
    if found.empty:
        raise LogError("None of its activities has a usable start and end.")
    return found.sort_values(["start", "end", "doing"])
