"""Each line of a log as its times and a small number that stands for everything else on it.

Apart from their times, the millions of lines in a log say only a few thousand different things.
So Arrow parses the times and finds the distinct remainders, and Python reads each remainder once.
"""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.model.recording import State
from shvis_report.reading import limits
from shvis_report.reading.amounts import parse_durations
from shvis_report.reading.cells import SPACES
from shvis_report.reading.columns import state_of, with_outcome
from shvis_report.reading.layout import EXPECTED, Columns, Layout, find_layout
from shvis_report.reading.text import read_blocks, split_lines
from shvis_report.reading.times import DAY, HOUR, MISSING, OPEN, TimeParser, Times

# An end with no date of its own may be on the next day, if that leaves no more than a long night.
LONGEST_OVERNIGHT = 18 * HOUR
# A morning's rows may be out of order by less than this. An afternoon with no PM seems to be by more.
LEAST_FALL_BACK = 4 * HOUR
# So many lines, mostly unreadable, are enough to give up on the rest.
FAIR_TRIAL = 500_000
MOST_TITLE_LINES = 20
# More than this in one block means that they hold readings or row numbers.
MANY_REMAINDERS = 3_000
# Readings are not used, and each different one would be a kind of its own. 0 and 1 may be a switch's.
ANY_READING = "0.5"
NONE = -1  # in an array by kind, where a kind has no activity or no sensor
_JOINT = "\ue001"
# The start of a date, or what Excel shows for one that does not fit its column.
_DATE_OPENING = r"^\s*(\d+([-/.]|\s*$)|#{5})"
_TWO_TIMES = r"\d:\d\d.*[^:\d]\d+:\d\d"
_WITHOUT_ZONE = r"^(.*[\sT]\d+:[\d:.]+(\s*[AaPp][Mm])?)\s*$"
_EMPTY_END = r"(?i)^[\s-]*(|nat|nan|null|none|n/a|na|ongoing)\s*$"


class Kind(NamedTuple):
    """What a line says besides its times."""

    label: str = ""
    person: str = ""
    sensor: str = ""
    room: str = ""
    value: str = ""
    device_class: str = ""


Kinds = dict[Kind, int]  # numbered in order of appearance, through all the files of one home


@dataclass(frozen=True)
class Rows:
    """Arrays with an element for each line of one file."""

    start: Times
    end: Times | None  # None in an event log
    kind: NDArray[np.uint16]
    reading: NDArray[np.float32]
    of_sensors: bool
    is_record: NDArray[np.bool_]  # not a title, header, rule, blank line or footer
    cut_short: bool  # the last line has no newline

    def kind_counts(self, kinds: int) -> NDArray[np.int64]:
        """How many records with a readable start there are of each kind."""
        found = pc.value_counts(pa.array(self.kind[self.is_record & (self.start > OPEN)]))
        return np.bincount(found.field("values"), found.field("counts"), minlength=kinds).astype(np.int64)


def read_rows(path: Path, parser: TimeParser, kinds: Kinds) -> Rows:
    blocks = read_blocks(path)
    first = next(blocks, "")
    if not first.strip():
        raise LogError(f"It is empty. {EXPECTED}")
    reader = _BlockReader(split_lines(first), parser, kinds)
    for block in chain([first], blocks):
        reader.read(block)
    pa.default_memory_pool().release_unused()  # numpy does the rest, and cannot reuse Arrow's memory
    return reader.rows(cut_short=not block.endswith("\n"))


def _refuse_half_day_clock(start: Times, end: Times) -> None:
    """Times that never pass 12:59, but fall back as if from 12:30 to 1:00, have lost their AM and PM."""
    starts = start[start > OPEN]
    clocks = np.concatenate([starts, end[end > OPEN]]) % DAY
    if not len(starts) or clocks.min() < HOUR or clocks.max() >= 13 * HOUR:
        return
    within_rows = (start > OPEN) & (end > OPEN) & (end % DAY < start % DAY)
    if within_rows.sum() > 1 or _falls_back_most_days(starts) or _falls_back_most_days(starts[::-1]):
        raise LogError("Its times seem to be on a 12-hour clock. Add AM and PM, or write 13:00 for 1:00.")


def _falls_back_most_days(starts: Times) -> bool:
    """Only rows that are in order of date can be taken to be in order of time."""
    days_on = np.diff(starts // DAY)
    falls = (days_on == 0) & (np.diff(starts) <= -LEAST_FALL_BACK)
    days_with_a_fall = len(np.unique(days_on.cumsum()[falls]))
    return bool((days_on >= 0).all() and days_with_a_fall > max(2, np.count_nonzero(days_on) / 2))


class _BlockReader:
    def __init__(self, opening: pa.Array, parser: TimeParser, kinds: Kinds) -> None:
        self.layout: Layout = find_layout(opening)
        self.parser, self.kinds = parser, kinds
        header = self.layout.header
        self.header = (
            None if header is None else self.layout.splitter.prepare(opening[header:][:1], has_quotes=True)
        )
        self.time_columns = max(*self.layout.start, *self.layout.end, self.layout.duration or 0) + 1
        self.early_columns = sorted({c for c in self.layout.roles.values() if c < self.time_columns})
        # Byte arrays grow in place, where joining blocks at the end would need the memory twice.
        self.start, self.end, self.kind = bytearray(), bytearray(), bytearray()
        self.blank, self.prose, self.reading = bytearray(), bytearray(), bytearray()
        self.readable = 0

    def read(self, block: str) -> None:
        layout = self.layout
        lines = layout.splitter.prepare(split_lines(block), has_quotes='"' in block)
        (limits.TABLE_ROWS if layout.is_table else limits.LINES).check(len(self.blank) + len(lines))
        cells, rest = layout.splitter.columns(lines, self.time_columns)
        start = self._times(cells, layout.start)
        self.start += start.data
        if layout.is_table:
            self.end += self._ends(cells, start).data
        self.reading += self._readings(cells, rest).data
        self.kind += self._kinds([*(cells[column] for column in self.early_columns), rest]).data
        self._sort_untimed(lines, cells[layout.start[0]], start == MISSING)
        if len(self.blank) > FAIR_TRIAL and 10 * self.readable < len(self.blank):
            raise LogError(f"Most of its lines cannot be read. {EXPECTED}")

    def _times(self, cells: list[pa.Array], columns: Columns) -> Times:
        texts = pc.binary_join_element_wise(*(cells[column] for column in columns), " ")
        if self.layout.in_utc:
            texts = pc.replace_substring_regex(texts, _WITHOUT_ZONE, r"\1Z")
        return self.parser.parse(texts)

    def _ends(self, cells: list[pa.Array], start: Times) -> Times:
        layout = self.layout
        if layout.duration is None:
            written, end = cells[layout.end[-1]], self._times(cells, layout.end)
            if layout.shared_date:
                end[(end > OPEN) & (end < start) & (end + DAY - LONGEST_OVERNIGHT <= start)] += DAY
        else:
            written = cells[layout.duration]
            length = parse_durations(written, layout.duration_unit)
            end = np.where((start > OPEN) & (length > OPEN), start + length, MISSING)
        unread = np.flatnonzero(end == MISSING)
        end[unread[np.asarray(pc.match_substring_regex(written.take(unread), _EMPTY_END))]] = OPEN
        return end

    def _readings(self, cells: list[pa.Array], rest: pa.Array) -> NDArray[np.float32]:
        column = self.layout.roles.get("value")
        if column is None:
            return np.full(len(rest), np.nan, np.float32)
        distinct = (cells[column] if column < len(cells) else rest).dictionary_encode()
        texts = distinct.dictionary
        if column >= len(cells):
            texts = self.layout.splitter.columns(texts, column - len(cells) + 1)[0][-1]
        texts = pc.utf8_trim(pc.replace_substring(texts, ",", "."), " %")
        numbers = pd.to_numeric(texts.to_pandas(), errors="coerce").to_numpy(np.float32, na_value=np.nan)
        return numbers.take(distinct.indices)

    def _kinds(self, parts: list[pa.Array]) -> NDArray[np.uint16]:
        joined = pc.binary_join_element_wise(*parts, _JOINT) if len(parts) > 1 else parts[0]
        distinct = joined.dictionary_encode()
        texts, codes = distinct.dictionary, np.asarray(distinct.indices)
        if len(texts) > MANY_REMAINDERS and not self.early_columns and not self.layout.is_table:
            fewer = self._without_noise(texts).dictionary_encode()
            texts, codes = fewer.dictionary, np.asarray(fewer.indices)[codes]
        numbers = [self.kinds.setdefault(self._kind(text), len(self.kinds)) for text in texts.to_pylist()]
        limits.KINDS.check(len(self.kinds))
        return np.array(numbers, np.uint16).take(codes)

    def _without_noise(self, remainders: pa.Array) -> pa.Array:
        """Drop readings and unused numbers, such as row ids, which would make every event different."""
        layout = self.layout
        cells, rest = layout.splitter.columns(remainders, layout.width - self.time_columns)
        for column, texts in enumerate(cells, self.time_columns):
            # With spaces between cells, a column after the label may hold a word of it.
            is_unused = column not in layout.roles.values() and layout.splitter.separator != SPACES
            if is_unused or column == layout.roles.get("value"):
                is_number = pc.match_substring_regex(texts, r"^\s*-?\d[\d.]*\d\s*$")
                cells[column - self.time_columns] = pc.if_else(is_number, ANY_READING, texts)
        return layout.splitter.joined([*cells, rest])

    def _kind(self, text: str) -> Kind:
        layout = self.layout
        *early, rest = text.split(_JOINT, len(self.early_columns))
        cells = [""] * self.time_columns + layout.splitter.cells(rest)
        for column, cell in zip(self.early_columns, early, strict=True):
            cells[column] = cell.strip()
        cells += [""] * (layout.width - len(cells))
        label = layout.roles.get("label")
        if label is not None and label >= self.time_columns:
            if layout.splitter.separator == SPACES or layout.label_holds_separators:
                words = slice(label, label + 1 + len(cells) - layout.width)
                cells[words] = [f"{layout.splitter.separator.strip()} ".join(filter(None, cells[words]))]
            elif not layout.is_table and "".join(cells[label + 1 : label + 2]).lower() in ("begin", "end"):
                cells[label] += " " + cells[label + 1]
        said = {role: cells[column] for role, column in layout.roles.items()}
        if "outcome" in said:
            said["label"] = with_outcome(said["label"], said.pop("outcome"))
        kind = Kind(**said)
        if "sensor" in said and (layout.is_table or "value" not in said):
            kind = kind._replace(value="ON")
            if layout.is_table:
                self.kinds.setdefault(kind._replace(value="OFF"), len(self.kinds))
        is_reading = kind.value not in ("0", "1") and state_of(kind.value) == State.READING
        return kind._replace(value=ANY_READING) if is_reading else kind

    def _sort_untimed(self, lines: pa.Array, first_cells: pa.Array, untimed: NDArray[np.bool_]) -> None:
        """Tell blank lines, rules and headers, and what may be a title or footer, from damaged records."""
        blank, prose = np.zeros((2, len(lines)), bool)
        if untimed.any():
            texts = lines.filter(untimed)
            blank[untimed] = pc.match_substring_regex(texts, '^[\\s,;|+=_*~#"\ue000\x1a-]*$')
            if self.header is not None:
                blank[untimed] |= np.asarray(pc.is_in(texts, self.header))
            opens_a_date = pc.match_substring_regex(first_cells.filter(untimed), _DATE_OPENING)
            prose[untimed] = pc.invert(pc.or_(opens_a_date, pc.match_substring_regex(texts, _TWO_TIMES)))
        self.blank += blank.data
        self.prose += prose.data
        self.readable += len(lines) - int(untimed.sum())

    def rows(self, cut_short: bool) -> Rows:
        start = np.frombuffer(self.start, np.int64)
        end = np.frombuffer(self.end, np.int64) if self.layout.is_table else None
        is_record = ~np.frombuffer(self.blank, bool)
        if end is not None:
            _refuse_half_day_clock(start, end)
        if self.layout.header is not None:
            is_record[: self.layout.header + 1] = False
        timed = is_record & (start > OPEN if end is None else (start > OPEN) | (end > OPEN))
        for outside in (slice(timed.argmax()), slice(len(timed) - timed[::-1].argmax(), None)):
            prose = is_record[outside] & np.frombuffer(self.prose, bool)[outside]
            if prose.sum() <= MOST_TITLE_LINES:
                is_record[outside] &= ~prose
        return Rows(
            start,
            end,
            np.frombuffer(self.kind, np.uint16),
            np.frombuffer(self.reading, np.float32),
            "sensor" in self.layout.roles,
            is_record,
            cut_short,
        )
