"""Which cell of a line is what. Times are found by their look, and the rest by name if they have one."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from shvis_report.errors import LogError
from shvis_report.model.recording import State
from shvis_report.reading.cells import SEPARATORS, SPACES, Splitter
from shvis_report.reading.columns import (
    find_columns,
    is_planned,
    names_a_time,
    names_an_outcome,
    side_of,
    state_of,
    unit_of,
    words_of,
)
from shvis_report.reading.times import CLOCK, DATE, STAMP, has_time

EXPECTED = (
    "Expected a table of start, end and activity, or sensor events such as "
    "“2012-07-20 11:09:18 M001 ON Toilet begin”, each line with a date and a time such as 8:00."
)
OPENING_LINES = 100  # where the header must be
SAMPLE_ROWS = 40
MOST_COLUMNS = 200
LONGEST_TIME = 6  # in words, as in "Fri, 20 July 2012"
_FORMS = {
    form: re.compile(pattern, re.I | re.A)
    # Alone in a cell, 11.09 is a number.
    for form, pattern in {
        "date": DATE,
        "clock": rf"(?=\d+(:|\.\d\d\.|(\.\d\d)? ?[ap])){CLOCK}",
        "stamp": STAMP,
    }.items()
}

Columns = tuple[int, ...]
Row = list[str]


class _WrongSeparator(Exception):
    """Cut this way, the lines hold no date and time."""


class TimeField(NamedTuple):
    form: str
    columns: Columns


@dataclass(frozen=True)
class Layout:
    splitter: Splitter
    header: int | None  # its line, from 0
    start: Columns  # the cells that, joined, give a date and time
    roles: dict[str, int]  # of label, person, outcome, sensor, room and value, those that there are
    width: int  # with SPACES, a line with more cells than this has a label of several words
    end: Columns = ()
    shared_date: bool = False  # the end has no date of its own, so may be on the next day
    duration: int | None = None
    duration_unit: int | None = None
    in_utc: bool = False
    label_holds_separators: bool = False  # a line's spare cells are the rest of its label
    fit: tuple[int, ...] = field(default=(), compare=False)

    @property
    def is_table(self) -> bool:
        return bool(self.end) or self.duration is not None


def find_layout(lines: pa.Array) -> Layout:
    """Try each separator on a sample of the lines, and keep the one that makes most sense of it."""
    opening = lines[:OPENING_LINES]
    spread = lines.take(list(range(0, len(lines), max(1, len(lines) // SAMPLE_ROWS))))
    sample = [line for line in spread.to_pylist() if has_time(line)] or opening.to_pylist()
    layouts: list[Layout] = []
    problems = []
    for splitter in map(Splitter, SEPARATORS):
        # White space need not be tried where a real separator has read the header and every row.
        if splitter.aligned and any(layout.fit[:2] == (len(sample), True) for layout in layouts):
            break
        if splitter.aligned or any(splitter.separator in line for line in sample):
            try:
                layouts.append(_Guess(splitter, opening, pa.array(sample)).layout())
            except _WrongSeparator:
                pass
            except LogError as problem:
                problems.append(str(problem))  # its traceback would keep the whole log in memory
    if layouts:
        return max(layouts, key=lambda layout: layout.fit)
    raise LogError(problems[0] if problems else f"{_why_no_times(' '.join(opening.to_pylist()))}. {EXPECTED}")


def _why_no_times(text: str) -> str:
    if re.search("[\x01-\x08\x0e-\x19]", text):
        return "It is not text"
    if re.search(r"\b[34]\d{4}\b", text):
        return "No dates were found. If they are numbers such as 41110, format those cells as dates"
    return "No dates with times were found"


def _time_fields(row: Row, longest: int) -> tuple[TimeField, ...]:
    fields, column = [], 0
    while column < len(row):
        spans = [range(column, stop) for stop in range(min(column + longest, len(row)), column, -1)]
        texts = [(tuple(span), " ".join(row[span.start : span.stop])) for span in spans]
        matches = (
            TimeField(form, span)
            for form, known in _FORMS.items()
            for span, text in texts
            if known.fullmatch(text)
        )
        found = next(matches, None)
        fields += [found] if found else []
        column += len(found.columns) if found else 1
    return tuple(fields)


class _Guess:
    """A sample of a log, as one separator cuts it."""

    def __init__(self, splitter: Splitter, opening: pa.Array, sample: pa.Array) -> None:
        self.splitter = splitter
        rows = self._cut(sample)
        shapes = list(map(self._shape, rows))
        counts = Counter(shape for shape in shapes if any(form != "date" for form, _ in shape))
        if not counts:
            raise _WrongSeparator
        # Rows that are open or damaged lack a time, so the fullest of the common shapes is the right one.
        common = [shape for shape, count in counts.most_common() if 3 * count >= max(counts.values())]
        self.times = max(common, key=len)
        self.rows = [row for row, shape in zip(rows, shapes, strict=True) if shape == self.times]
        self.timed = [time for time in self.times if time.form != "date"]
        taken = {column for time in self.times for column in time.columns}
        self.untimed = [column for column in range(MOST_COLUMNS) if column not in taken]
        self.header, self.names = self._find_header(self._cut(opening))
        width = max(map(len, self.rows))
        self.others = [column for column in self.untimed if column < width or column in self.names]

    def _cut(self, lines: pa.Array) -> list[Row]:
        prepared = self.splitter.prepare(lines, has_quotes=True).to_pylist()
        return [self.splitter.cells(line)[:MOST_COLUMNS] for line in prepared]

    def _shape(self, row: Row) -> tuple[TimeField, ...]:
        return _time_fields(row, LONGEST_TIME if self.splitter.separator == SPACES else 1)

    def _cells(self, column: int) -> list[str]:
        return [row[column] for row in self.rows if column < len(row) and row[column]]

    def _find_header(self, opening: list[Row]) -> tuple[int | None, dict[int, str]]:
        """Of the lines above the data that name the time column and more, the one with most known names."""
        best, most = None, 1
        for number, row in enumerate(opening):
            if self._shape(row) == self.times:
                break
            if self.splitter.aligned:
                row = row[0].split() if len(row) == 1 else row
                names_the_time = any(map(names_a_time, row))
            else:
                names_the_time = any(row[self.timed[0].columns[0] :][:1])
            known = sum(map(names_a_time, row)) + len(find_columns(dict(enumerate(row))))
            # Between spaces, a title with one known word would pass for a header.
            enough = known >= max(most, 2 if self.splitter.aligned else 1) and sum(map(bool, row)) > 1
            if names_the_time and enough and not any(map(has_time, row)):
                best, most = (number, row), known
        if best is None:
            return None, {}
        number, row = best
        return number, self._line_up(row) if self.splitter.aligned else dict(enumerate(row))

    def _line_up(self, header: Row) -> dict[int, str]:
        """With white space between cells, a time takes more or fewer cells than its name does."""
        sides: dict[str, str] = {}
        for name in filter(names_a_time, header):
            sides.setdefault(side_of(name) or "start", name)
        if len(sides) > len(self.timed):
            sides.pop("duration", None)
        others = [
            n for n in header if not names_a_time(n) or (side_of(n) == "duration" and "duration" not in sides)
        ]
        firsts = [time.columns[0] for time in self.timed]
        return dict(zip(self.untimed, others, strict=False)) | dict(zip(firsts, sides.values(), strict=False))

    def _side(self, time: TimeField) -> str | None:
        return side_of(self.names.get(time.columns[0], ""))

    def layout(self) -> Layout:
        roles = find_columns({column: self.names[column] for column in self.others if column in self.names})
        duration = next((column for column, name in self.names.items() if side_of(name) == "duration"), None)
        moments = [time for time in self.timed if self._side(time) != "duration"]
        # A plan is no record of what happened, where the table has both.
        moments = [time for time in moments if not is_planned(self.names.get(time.columns[0], ""))] or moments
        # Times that the header names come first, and then the others in their order.
        moments.sort(key=lambda time: {"start": 0, "end": 2}.get(self._side(time) or "", 1))
        if not moments or not self._dated(moments[0]):
            raise _WrongSeparator
        start, *later = moments
        end = next((time for time in later if self._side(time) == "end"), None)
        if end is None and duration is None and "sensor" not in roles:
            end = next(iter(later), None)
        is_table = end is not None or duration is not None
        roles = self._table_roles(roles, duration) if is_table else self._event_roles(roles)
        starts, ends = self._dated(start), self._dated(end, start) if end else ()
        width = max([*self.names, *roles.values(), *starts, *ends]) + 1
        return Layout(
            self.splitter,
            self.header,
            starts,
            roles,
            width=width,
            end=ends,
            shared_date=bool(set(starts) & set(ends)),
            duration=None if end else duration,
            duration_unit=unit_of(self.names[duration]) if duration is not None else None,
            in_utc="utc" in words_of(self.names.get(start.columns[0], "")),
            label_holds_separators=is_table and "label" in roles and self._only_label_can_spill(roles, width),
            fit=self._fit(roles),
        )

    def _only_label_can_spill(self, roles: dict[str, int], width: int) -> bool:
        """As "Medication, refused" does when typed without quotes. Notes or an outcome could as well."""
        has_notes = not set(range(roles["label"] + 1, width)) <= {roles.get("person")}
        has_unnamed_column = 2 * sum(len(row) > width for row in self.rows) > len(self.rows)
        return not (self.splitter.aligned or has_notes or has_unnamed_column)

    def _dated(self, time: TimeField, start: TimeField | None = None) -> Columns:
        """A time's cells after those of its date: the one named like it, or else the nearest before it."""
        if time.form == "stamp":
            return time.columns
        dates = [date for date in self.times if date.form == "date"]
        if not dates and start:
            raise LogError(
                "Its ends have no dates. Give each a date, or put the dates in a column of their own."
            )

        def suitability(date: TimeField) -> tuple[bool, bool, int]:
            distance = time.columns[0] - date.columns[0]
            return self._side(date) == self._side(time), distance > 0, -abs(distance)

        return (*max(dates, key=suitability).columns, *time.columns) if dates else ()

    def _worded(self, columns: Sequence[int]) -> list[int]:
        """Those of the columns that hold words, and not just numbers."""
        return [c for c in columns if any(state_of(cell) != State.READING for cell in self._cells(c))]

    def _table_roles(self, named: dict[str, int], duration: int | None) -> dict[str, int]:
        if sensed := self._sensor_roles(named):
            return sensed
        roles = {role: column for role, column in named.items() if role in ("label", "person")}
        outcome = next((c for c in self.others if names_an_outcome(self.names.get(c, ""))), None)
        if outcome is not None and not self.splitter.aligned:
            roles["outcome"] = outcome
        if "label" not in roles:
            spare = [c for c in self.others if c not in (duration, outcome, *named.values())]
            worded = self._worded(spare)
            # With white space between cells, the words after the last time are all one label.
            if (
                self.splitter.separator == SPACES
                and not named
                and worded
                and worded[0] > self.timed[-1].columns[0]
            ):
                worded = worded[:1]
            if len(worded) != 1:
                cause = (
                    "It is not clear which column holds the labels" if worded else "It has no activity labels"
                )
                raise LogError(f"{cause}. Expected a header that names the columns start, end and activity.")
            roles["label"] = worded[0]
        return roles

    def _sensor_roles(self, named: dict[str, int]) -> dict[str, int]:
        roles = dict(named)
        if "label" in roles and words_of(self.names[roles["label"]]) == ["type"] and "room" in roles:
            roles["device_class"] = roles.pop("label")
        if "label" in roles or not {"sensor", "room"} & set(roles):
            return {}
        if "sensor" not in roles:
            roles["sensor"] = roles.pop("room")
            rest = find_columns({c: n for c, n in self.names.items() if c not in roles.values()})
            roles |= {"room": rest["room"]} if "room" in rest else {}
        return roles

    def _event_roles(self, named: dict[str, int]) -> dict[str, int]:
        states = {column: Counter(map(state_of, self._cells(column))) for column in self.others}
        switches = {column: count[State.ON] + count[State.OFF] for column, count in states.items()}
        # The first cell after the time is the sensor, even where that is called "Motion" or 12.
        candidates = [
            column for column in self.others[1:] if switches[column] or states[column][State.READING]
        ]
        value = max(candidates, key=switches.__getitem__, default=None)
        if "value" in named and (value is None or not switches[value]):
            value = named["value"]
        if value is None and (sensed := self._sensor_roles(named)):
            return sensed
        if (
            value is None
            and not named
            and len(self.others) == 1
            and not re.search("[,;|]", "".join(map("".join, self.rows)))
        ):
            return {"sensor": self.others[0]}
        if value is None:
            raise LogError(f"Its lines have one time, but no end, duration or sensor value. {EXPECTED}")
        roles = {role: column for role, column in named.items() if column != value} | {"value": value}
        if "sensor" in roles:
            return roles
        if "room" in roles:
            return {"sensor" if role == "room" else role: column for role, column in roles.items()}
        before = [column for column in self.others if column < value and column not in roles.values()]
        before = self._worded(before) or before
        if not before:
            raise LogError(f"Its events name no sensor. {EXPECTED}")
        coded = [column for column in before if any(re.search(r"\d", cell) for cell in self._cells(column))]
        sensor = (coded or before[-1:])[0]
        rooms = [column for column in before if column != sensor]
        return {"sensor": sensor, "label": value + 1} | ({"room": rooms[0]} if rooms else {}) | roles

    def _fit(self, roles: dict[str, int]) -> tuple[int, ...]:
        """How well the sample is read. Between equals, the order of SEPARATORS decides."""
        if self.header is None and set(roles) == {"sensor"}:
            return (0,)
        if "value" not in roles:
            return len(self._cells(roles.get("label", roles.get("sensor", 0)))), self.header is not None
        values = sum(state_of(cell) != State.HEARD for cell in self._cells(roles["value"]))
        # CASAS logs mix tabs and spaces, so with no header both end a cell, unless that cuts a name in two.
        mixed = self.header is None and self.splitter.separator == SPACES
        return values, self.header is not None, -self.others.index(roles["value"]), mixed
