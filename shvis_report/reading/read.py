"""The reading stage, from top to bottom: a home's files to a Recording for each person in them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Config, Resident
from shvis_report.model.time import Now
from shvis_report.reading import limits
from shvis_report.reading.events import Events, put_in_order
from shvis_report.reading.intervals import Checker, spans, with_moments
from shvis_report.reading.layout import EXPECTED
from shvis_report.reading.ledger import Damage, Ledger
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
        as_of = time_of_report(files, now, settings.timezone)
        later = [_drop_later(rows, as_of) for rows in files]
        period = trusted_period(files)
        checker = Checker(interpret(kinds, files, settings), Ledger(), settings.timezone)
        if not checker.meanings.doings and not checker.meanings.sensors.names:
            raise LogError(f"It has no activity labels. {EXPECTED}")
    tables, events = _usable(source, files, kinds, period, checker)
    checker.ledger.note(Damage.LATER, np.flatnonzero(np.concatenate(later)))
    with _blaming(_logs_of(source)):
        found = _intervals(tables, events, checker)
        found = found.assign(
            ongoing=found["ongoing"] | (found["end"] > as_of), end=found["end"].clip(upper=as_of)
        )
        if events and events.time[-1] > as_of:
            events.keep(events.time <= as_of)
        recordings = share_out(source, config, found, events, checker)
    return [
        replace(recording, as_of=pd.Timestamp(as_of, unit="us").to_pydatetime()) for recording in recordings
    ]


def time_of_report(files: list[Rows], now: Now, zone: ZoneInfo | None) -> int:
    shown, latest = (
        int(np.datetime64(t, "us").astype(np.int64)) for t in (now.on_clock(zone), now.latest(zone))
    )
    return max(int(rows.start.max(initial=shown, where=rows.start <= latest)) for rows in files)


def _drop_later(rows: Rows, as_of: int) -> NDArray[np.bool_]:
    later = rows.is_record & (rows.start > as_of)
    rows.is_record[later] = False
    return later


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
    source: Source, files: list[Rows], kinds: list[Kind], period: tuple[int, int], checker: Checker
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
            logs.append(Events(rows.start, rows.kind, line, rows.reading))
            if not usable.all():
                logs[-1].keep(usable)
        elif rows.of_sensors:
            off = np.array(
                [kinds.index(kind._replace(value="OFF")) if kind.sensor else 0 for kind in kinds], np.uint16
            )
            ends = usable & (rows.end >= rows.start)
            logs.append(Events(rows.start[usable], rows.kind[usable], line[usable], rows.reading[usable]))
            logs.append(Events(rows.end[ends], off[rows.kind[ends]], line[ends], rows.reading[ends]))
        else:
            doing = meanings.doing[rows.kind]
            table = spans(rows.start, rows.end, doing, line, line)[usable & (doing != NONE)]
            tables.append(with_moments(table))
    return tables, Events.joined(logs) if logs else None


def _form(rows: Rows, meanings: Meanings) -> str:
    if rows.end is not None:
        return "table of sensor intervals" if rows.of_sensors else "table of intervals"
    if not (meanings.doing != NONE)[rows.kind].any():
        return "sensor events with no labels"
    has_marks = (meanings.begins | meanings.ends)[rows.kind].any()
    return "event log with begin and end marks" if has_marks else "event log with a label on each event"


def _intervals(tables: list[pd.DataFrame], events: Events | None, checker: Checker) -> pd.DataFrame:
    parts, ends = list(tables), []
    if events and not len(events.time):
        raise LogError("Nothing in it is as early as the time of the report.")
    if events:
        put_in_order(events, checker.meanings, checker.ledger)
        marked = pair_marks(events, checker)
        parts += [marked, join_runs(events, checker.meanings, marked)]
        ends.append(events.time[-1])
    found = pd.concat(parts, ignore_index=True)
    if not found.empty:
        found = checker.checked(found, log_end=max(found["start"].max(), found["end"].max(), *ends))
    if found.empty and not events:
        raise LogError("None of its activities has a usable start and end.")
    return found.sort_values(["start", "end", "doing"])
