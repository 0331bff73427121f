"""A home's tables and event logs to a Recording for each person in them, from top to bottom."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from shvis_report.errors import blaming
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Config, Resident
from shvis_report.model.time import Now
from shvis_report.reading import limits
from shvis_report.reading.catalogue import Catalogue, catalogue_of
from shvis_report.reading.events import Events, put_in_order
from shvis_report.reading.intervals import Checker, spans, with_moments
from shvis_report.reading.layout import NONE, Entry
from shvis_report.reading.ledger import Damage, Ledger
from shvis_report.reading.lines import Entries, Lines, Mask, read_lines
from shvis_report.reading.marks import pair_marks
from shvis_report.reading.people import recordings_by_person
from shvis_report.reading.period import time_of_report
from shvis_report.reading.runs import join_runs
from shvis_report.reading.screening import trusted_period, usable_lines
from shvis_report.reading.sources import Source
from shvis_report.reading.times import DateOrder, TimeParser


def read_logs(source: Source, config: Config, now: Now) -> tuple[list[Recording], str]:
    """The recordings, and why there are none if so. Raises LogError where a file cannot be read."""
    settings = config.settings_for(source.id)
    files, entries = _read_files(source, settings, settings.date_order or "dmy")
    with blaming(source.logs):
        period, until = trusted_period(files), time_of_report(files, now, settings.timezone)
        checker = Checker(catalogue_of(entries, files, until, settings), Ledger(), settings.timezone, until)
    tables, logs = [spans([], [], [])], []
    while files:  # each is let go as soon as it can be, to free its memory
        lines, first_line = files.pop(0), checker.ledger.line_count
        with blaming(lines.name):
            usable = usable_lines(
                lines, first_line, period, Damage.LATER if now.stated else Damage.FUTURE, checker
            )
        checker.ledger.add_file(lines.name, _form(lines, checker.catalogue), len(usable), lines.encoding)
        tables += _spans(lines, first_line, usable, checker.catalogue)
        if lines.layout.of_sensors:
            logs += _events(lines, first_line, usable, until)
        del lines, usable
    events = Events.joined(logs) if logs else None
    logs.clear()
    with blaming(source.logs):
        found = _intervals(tables, events, checker)
        return recordings_by_person(source, config, found, events, checker), _why_nobody(found, checker)


def _read_files(source: Source, settings: Resident, order: DateOrder) -> tuple[list[Lines], list[Entry]]:
    parser = TimeParser(settings.timezone, order)
    entries: Entries = {}
    files = []
    for path in source.files:
        with blaming(path.name):
            files.append(read_lines(path, settings.encoding, parser, entries))
            limits.LINES.check(sum(len(lines.start) for lines in files))
    with blaming(source.logs):
        parser.check_zone()
        settled = parser.settled_order(settings.date_order)
    # Only the whole log can show that the month comes first.
    return (files, list(entries)) if settled == order else _read_files(source, settings, settled)


def _form(lines: Lines, catalogue: Catalogue) -> str:
    if lines.has_ends:
        return lines.layout.form
    if (catalogue.begins | catalogue.ends)[lines.entry].any():
        return f"{lines.layout.form} with begin and end marks"
    is_labelled = (catalogue.activity != NONE)[lines.entry].any()
    return f"{lines.layout.form} with {'labels on its events' if is_labelled else 'no labels'}"


def _events(lines: Lines, first_line: int, usable: Mask, until: np.datetime64) -> list[Events]:
    line = np.arange(first_line, first_line + len(usable), dtype=np.int32)
    events = Events(lines.start, lines.entry, line, lines.reading)
    if not lines.has_ends:
        events.keep(usable)
        return [events]
    ends = Events(lines.end, lines.end_entry, line, lines.reading)
    return [events.only(usable), ends.only(usable & (lines.end <= until))]


def _spans(lines: Lines, first_line: int, usable: Mask, catalogue: Catalogue) -> Iterator[pd.DataFrame]:
    """A table's rows, and the moments of whatever else a line tells of."""
    for activity in catalogue.also if lines.layout.of_sensors else [catalogue.activity, *catalogue.also]:
        rows = np.flatnonzero(usable & (activity != NONE)[lines.entry])
        start, line = lines.start[rows], rows + first_line
        end = lines.end[rows] if activity is catalogue.activity else start
        yield with_moments(spans(start, end, activity[lines.entry[rows]], line, line))


def _intervals(tables: list[pd.DataFrame], events: Events | None, checker: Checker) -> pd.DataFrame:
    if events:
        put_in_order(events, checker.catalogue, checker.ledger)
        marked = pair_marks(events, checker)
        tables = [*tables, marked, join_runs(events, checker.catalogue, marked)]
    found = pd.concat(tables, ignore_index=True)
    found = checker.checked(found, events.time[-1:] if events else found["end"].to_numpy()[:0])
    return found.sort_values(["start", "end", "activity"])


def _why_nobody(found: pd.DataFrame, checker: Checker) -> str:
    if not checker.catalogue.counts.any():
        return f"All of it is later than the time of the report, {checker.until.item():%Y-%m-%d %H:%M}."
    if len(found):
        return "All its activities are those of guests. Expected some of the resident’s own."
    if checker.catalogue.activities:
        return "None of its activities has a usable start and end."
    return "None of its rows names an activity."
