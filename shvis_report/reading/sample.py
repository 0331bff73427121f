"""A few lines of a log as one separator cuts them: where its times are, and what its header calls the rest.

Times are found by their look. What the other cells mean is for a format to say.
"""

import re
from collections import Counter
from typing import NamedTuple

import pyarrow as pa

from shvis_report.errors import LogError
from shvis_report.model.vocabulary.activities import meaning_of
from shvis_report.reading import columns
from shvis_report.reading.cells import SPACES, Splitter
from shvis_report.reading.columns import heading_is, names_a_time, side_of
from shvis_report.reading.layout import Columns, Row, TimeColumns
from shvis_report.reading.times import CLOCK, DATE, STAMP, has_time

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


class NoTimes(Exception):
    """Cut this way, the lines hold no date and time."""


class _Field(NamedTuple):
    form: str  # date, clock or stamp
    columns: Columns


class Sample:
    """Raises NoTimes."""

    def __init__(self, splitter: Splitter, opening: pa.Array, spread: list[str]) -> None:
        self.splitter = splitter
        rows = self._cut(pa.array(spread))
        shapes = list(map(self._shape, rows))
        counts = Counter(shape for shape in shapes if _has_moment(shape))
        if not counts:
            raise NoTimes
        # Rows that are open or damaged lack a time, so the fullest of the common shapes is the right one.
        common = [shape for shape, count in counts.most_common() if 3 * count >= max(counts.values())]
        self._fields = max(common, key=len)
        self._timed = [field for field in self._fields if field.form != "date"]
        taken = {column for field in self._fields for column in field.columns}
        self._untimed = [column for column in range(MOST_COLUMNS) if column not in taken]
        # Between spaces, a row that lacks a time has its other cells in other places.
        fitting = [self._fields] if splitter.aligned else counts
        self.rows = [row for row, shape in zip(rows, shapes, strict=True) if shape in fitting]
        self.header, self.headings = self._find_header(self._cut(opening))
        width = max(map(len, self.rows))
        self.others = [column for column in self._untimed if column < width or column in self.headings]

    def cells(self, column: int) -> list[str]:
        """Those that are not empty."""
        return [row[column] for row in self.rows if column < len(row) and row[column]]

    def is_filled(self, column: int) -> bool:
        return 2 * len(self.cells(column)) >= len(self.rows)

    def is_worded(self, column: int) -> bool:
        return any(re.search(r"[^\d\s.,%+eE-]", cell) for cell in self.cells(column))

    def are_activities(self, column: int) -> bool:
        """Whether most cells are short, and known to the vocabulary."""
        cells = self.cells(column)
        return 2 * sum(len(cell.split()) <= 3 and bool(meaning_of(cell).family) for cell in cells) > len(
            cells
        )

    def decides(self, column: int, other: int) -> bool:
        """Whether cells recur in one column, and each always has the same beside it in the other."""
        pairs = [(row[column], "".join(row[other : other + 1])) for row in self.rows if column < len(row)]
        return len(set(pairs)) == len(dict(pairs)) <= 0.75 * len(pairs)

    def heading(self, column: int) -> str:
        return self.headings.get(column, "")

    def named(self, role: str, *taken: int | None) -> list[int]:
        """The columns whose headings suit a role: those in use first, and then the surest."""
        free = {column: self.heading(column) for column in self.others if column not in taken}
        return sorted(columns.columns_named(role, free), key=lambda column: not self.is_filled(column))

    def time_columns(self, unnamed_end: bool = True) -> TimeColumns:
        """`unnamed_end` is whether a second time is the end although its heading does not say so."""
        duration = next((c for c, heading in self.headings.items() if side_of(heading) == "duration"), None)
        fields = [field for field in self._timed if side_of(self._heading(field)) != "duration"]
        if not fields:
            raise NoTimes
        fields = self._without(fields, columns.CLERICAL)
        planned, fields = self._plan_and_record(fields)
        # Times that the header names come first, and then the others in their order.
        start, *later = sorted(fields, key=lambda f: {"start": 0, "end": 2}.get(self._side(f) or "", 1))
        end = next((field for field in later if self._side(field) == "end"), None)
        if end is None and duration is None and unnamed_end:
            end = next(iter(later), None)
        return TimeColumns(
            self._dated(start),
            self._dated(end) if end else (),
            self._dated(planned) if planned else (),
            None if end else duration,
            None if duration is None else columns.minutes_in_unit(self.headings[duration]),
            in_utc=heading_is(self._heading(start), columns.UTC),
        )

    def _plan_and_record(self, fields: list[_Field]) -> tuple[_Field | None, list[_Field]]:
        """A plan is no record of what happened, where the table has both."""
        actual = self._without(fields, columns.PLANNED)
        taken = [field for field in actual if heading_is(self._heading(field), columns.TAKEN)]
        if taken and not any(map(self._side, actual)):
            actual = taken[:1]
        return next((field for field in fields if field not in actual), None), actual

    def _without(self, fields: list[_Field], kind: re.Pattern[str]) -> list[_Field]:
        return [field for field in fields if not heading_is(self._heading(field), kind)] or fields

    def _heading(self, field: _Field) -> str:
        return self.heading(field.columns[0])

    def _side(self, field: _Field) -> str | None:
        return side_of(self._heading(field))

    def _dated(self, time: _Field) -> Columns:
        """A time's cells after those of its date: the one named like it, or else the nearest before it."""
        if time.form == "stamp":
            return time.columns
        dates = [field for field in self._fields if field.form == "date"]
        if not dates:
            raise LogError(
                "Some of its times have no dates. Give each a date, or give the dates a column of their own."
            )

        def suitability(date: _Field) -> tuple[bool, bool, int]:
            distance = time.columns[0] - date.columns[0]
            return self._side(date) == self._side(time), distance > 0, -abs(distance)

        return (*max(dates, key=suitability).columns, *time.columns)

    def _cut(self, lines: pa.Array) -> list[Row]:
        prepared = self.splitter.prepare(lines, has_quotes=True).to_pylist()
        return [self.splitter.cells(line)[:MOST_COLUMNS] for line in prepared]

    def _shape(self, row: Row) -> tuple[_Field, ...]:
        """The dates and times in a row, each taking as many cells as it can."""
        longest = LONGEST_TIME if self.splitter.separator == SPACES else 1
        fields, column = [], 0
        while column < len(row):
            matches = (
                _Field(form, tuple(range(column, stop)))
                for form, known in _FORMS.items()
                for stop in range(min(column + longest, len(row)), column, -1)
                if known.fullmatch(" ".join(row[column:stop]))
            )
            found = next(matches, None)
            fields += [found] if found else []
            column += len(found.columns) if found else 1
        return tuple(fields)

    def _find_header(self, opening: list[Row]) -> tuple[int | None, dict[int, str]]:
        """Of the lines above the data that name the time column and more, the one with most known names."""
        aligned, time = self.splitter.aligned, self._timed[0].columns[0]
        # Between spaces, a title with one known word would pass for a header.
        best, most = None, 2 if aligned else 1
        for number, row in enumerate(opening):
            if self._shape(row) == self._fields:
                break
            row = row[0].split() if aligned and len(row) == 1 else row
            names_the_time = any(map(names_a_time, row)) if aligned else any(row[time : time + 1])
            is_dated = any(re.search(DATE, cell, re.I) for cell in row) or has_time("".join(row[time:][:1]))
            if names_the_time and not is_dated and sum(map(bool, row)) > 1:
                known = sum(map(columns.is_known, row))
                best, most = ((number, row), known) if known >= most else (best, most)
        if best is None:
            return None, {}
        number, row = best
        return number, self._line_up(row) if aligned else dict(enumerate(row))

    def _line_up(self, header: Row) -> dict[int, str]:
        """With white space between cells, a time takes more or fewer cells than its heading does."""
        sides: dict[str, str] = {}
        for heading in filter(names_a_time, header):
            sides.setdefault(side_of(heading) or "start", heading)
        if len(sides) > len(self._timed):
            sides.pop("duration", None)
        others = [
            h for h in header if not names_a_time(h) or (side_of(h) == "duration" and "duration" not in sides)
        ]
        firsts = [field.columns[0] for field in self._timed]
        return dict(zip(self._untimed, others, strict=False)) | dict(
            zip(firsts, sides.values(), strict=False)
        )


def _has_moment(shape: tuple[_Field, ...]) -> bool:
    forms = {field.form for field in shape}
    return "stamp" in forms or forms == {"date", "clock"}
