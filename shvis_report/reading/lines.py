"""Each line of a log as its times and the number of an Entry, which stands for everything else on it.

Apart from their times, the millions of lines in a log say only a few thousand different things.
So Arrow parses the times and finds the distinct remainders, and a format reads each remainder once.
"""

from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.model.recording import State
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import writable
from shvis_report.reading import limits
from shvis_report.reading.amounts import parse_durations
from shvis_report.reading.cells import SPACES
from shvis_report.reading.formats.recognise import recognise
from shvis_report.reading.layout import ANY_READING, EXPECTED, Columns, Entry, Layout
from shvis_report.reading.outcomes import NO, YES
from shvis_report.reading.sensors import NUMBER, state_of
from shvis_report.reading.text import Blocks, split_lines
from shvis_report.reading.times import MOMENT, TimeParser, Times, minutes

# A time with no date of its own may be on the next day, if that leaves no more than a long night.
LONGEST_OVERNIGHT = minutes(18 * HOUR)
EARLIEST_DOSE = minutes(12 * HOUR)  # before it was due
# So many lines, mostly unreadable, are enough to give up on the rest.
FAIR_TRIAL = 500_000
MOST_TITLE_LINES = 20
# The start of a date, or what Excel shows for one that does not fit its column.
_DATE_OPENING = r"^\s*(\d+([-/.]|\s*$)|#{5})"
_TWO_TIMES = r"\d:\d\d.*[^:\d]\d+:\d\d"
_WITHOUT_ZONE = r"^(.*[\sT]\d+:[\d:.]+(\s*[AaPp][Mm])?)\s*$"
_NO_TIME_GIVEN = r"(?i)^[\s-]*(|nat|nan|null|none|n/a|na|ongoing)\s*$"

Entries = dict[Entry, int]  # numbered in order of appearance, through all the files of one home
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Lines:
    """Arrays with an element for each line of one file. Those that its format has no use for are empty."""

    name: str
    layout: Layout
    encoding: str
    start: Times
    end: Times
    is_open: Mask  # the end was left empty
    entry: NDArray[np.uint16]
    end_entry: NDArray[np.uint16]  # what a sensor's interval ends with
    reading: NDArray[np.float32]
    is_record: Mask  # not a title, header, rule, blank line or footer
    cut_short: bool  # the last line has no newline

    @property
    def has_ends(self) -> bool:
        return len(self.end) > 0


def read_lines(path: Path, encoding: str | None, parser: TimeParser, entries: Entries) -> Lines:
    text = Blocks(path, encoding)
    blocks = iter(text)
    first = next(blocks, "")
    if not first.strip():
        raise LogError(f"It is empty. {EXPECTED}")
    reader = _BlockReader(split_lines(first), parser, entries)
    for block in chain([first], blocks):
        reader.read(block)
    pa.default_memory_pool().release_unused()  # numpy does the rest, and cannot reuse Arrow's memory
    return reader.lines(writable(path.name), text.encoding, not block.endswith("\n"))


class _BlockReader:
    def __init__(self, opening: pa.Array, parser: TimeParser, entries: Entries) -> None:
        self.layout = layout = recognise(opening)
        self.parser, self.entries = parser, entries
        header = opening[:0] if layout.header is None else opening[layout.header :][:1]
        self.header = layout.splitter.prepare(header, has_quotes=True)
        # A remainder is the used cells that lie among the times, and then all that follows those.
        self.early = sorted(column for column in layout.used if column < layout.times.width)
        self.width = max(layout.times.width, max(layout.used) + 1)
        # Byte arrays grow in place, where joining blocks at the end would need the memory twice.
        self.start, self.end, self.is_open, self.entry, self.reading, self.blank, self.prose = (
            bytearray() for _ in range(7)
        )
        self.readable = 0
        self.known: dict[str, int] = {}  # the entry of each remainder in the last block

    def read(self, block: str) -> None:
        layout, times = self.layout, self.layout.times
        lines = layout.splitter.prepare(split_lines(block), has_quotes='"' in block)
        has_ends = times.has_length or not layout.of_sensors
        (limits.TABLE_ROWS if has_ends else limits.LINES).check(len(self.blank) + len(lines))
        cells, rest = layout.splitter.columns(lines, times.width)
        first_cells, start = cells[times.start[0]], self._times(cells, times.start)
        unrecorded = self._put_in_plans(cells, start) if times.planned else np.zeros(len(lines), bool)
        self.start += start.tobytes()
        if has_ends:
            end, is_open = self._ends(cells, start)
            self.end += np.where(unrecorded, start, end).tobytes()
            self.is_open += (is_open & ~unrecorded).data
        self._add_entries(layout.splitter.joined([*(cells[column] for column in self.early), rest]))
        self._sort_untimed(lines, first_cells, np.isnat(start))
        if len(self.blank) > FAIR_TRIAL and 10 * self.readable < len(self.blank):
            raise LogError(f"Most of its lines cannot be read. {EXPECTED}")

    def _times(self, cells: list[pa.Array], columns: Columns) -> Times:
        texts = pc.binary_join_element_wise(*(cells[column] for column in columns), " ")
        if self.layout.times.in_utc:
            texts = pc.replace_substring_regex(texts, _WITHOUT_ZONE, r"\1Z")
        return self.parser.parse(texts)

    def _put_in_plans(self, cells: list[pa.Array], start: Times) -> Mask:
        """A row with no time of its own is placed when it was due, and that cell becomes its outcome."""
        times = self.layout.times
        written, due = cells[times.start[-1]], self._times(cells, times.planned)
        if set(times.start) & set(times.planned):
            start[start < due - EARLIEST_DOSE] += minutes(DAY)
        unrecorded: Mask = np.asarray(pc.match_substring_regex(written, r"^[^\d#]*$")) & ~np.isnat(due)
        start[unrecorded] = due[unrecorded]
        words = pc.if_else(pc.match_substring_regex(written, _NO_TIME_GIVEN), NO, written)
        cells[times.start[-1]] = pc.if_else(pa.array(unrecorded), words, YES)
        return unrecorded

    def _ends(self, cells: list[pa.Array], start: Times) -> tuple[Times, Mask]:
        times = self.layout.times
        if times.duration is not None:
            written = cells[times.duration]
            end = start + parse_durations(written, times.minutes_in_unit)
        elif times.end:
            written, end = cells[times.end[-1]], self._times(cells, times.end)
            if set(times.start) & set(times.end):
                end[(end < start) & (end + minutes(DAY) - start <= LONGEST_OVERNIGHT)] += minutes(DAY)
        else:
            return start, np.zeros(len(start), bool)
        return end, np.asarray(pc.match_substring_regex(written, _NO_TIME_GIVEN))

    def _add_entries(self, remainders: pa.Array) -> None:
        distinct = remainders.dictionary_encode()
        texts, codes = distinct.dictionary, np.asarray(distinct.indices)
        if self.layout.of_sensors:
            texts, readings = self._without_noise(texts)
            self.reading += readings.take(codes).data
            fewer = texts.dictionary_encode()
            texts, codes = fewer.dictionary, np.asarray(fewer.indices).take(codes)
        # Each block says much the same as the last.
        self.known = {
            text: self.known[text]
            if text in self.known
            else self._number(self.layout.entry_of(self._row(text)))
            for text in texts.to_pylist()
        }
        numbers = list(self.known.values())
        self.entry += np.array(numbers, np.uint16).take(codes).data

    def _number(self, entry: Entry) -> int:
        for other in entry.also:
            self._number(other)
        limits.ENTRIES.check(len(self.entries))
        return self.entries.setdefault(entry, len(self.entries))

    def _without_noise(self, remainders: pa.Array) -> tuple[pa.Array, NDArray[np.float32]]:
        """Take out the readings, and unused cells such as row ids, which would make every event different."""
        layout, readings = self.layout, np.full(len(remainders), np.nan, np.float32)
        spaced = layout.splitter.separator == SPACES
        columns = [*self.early, *range(layout.times.width, self.width)]
        cells, rest = layout.splitter.columns(remainders, len(columns))
        for place, column in enumerate(columns):
            if column == layout.value:
                number = pc.struct_field(pc.extract_regex(cells[place], rf"(?i)^\s*{NUMBER}\s*$"), [0])
                number = pc.replace_substring(number, ",", ".")
                readings = number.cast(pa.float32()).to_numpy(zero_copy_only=False)
                is_other = pc.and_not(number.is_valid(), pc.is_in(number, pa.array(["0", "1"])))
                cells[place] = pc.if_else(is_other, ANY_READING, cells[place])
            elif column not in layout.used and not spaced:
                cells[place] = pc.utf8_slice_codeunits(cells[place], 0, 0)
        return layout.splitter.joined([*cells, rest if spaced else pa.scalar("")]), readings

    def _row(self, remainder: str) -> list[str]:
        cells, row = self.layout.splitter.cells(remainder), [""] * self.layout.times.width
        for column, cell in zip(self.early, cells, strict=False):
            row[column] = cell
        row += cells[len(self.early) :]
        return row + [""] * (self.width - len(row))

    def _sort_untimed(self, lines: pa.Array, first_cells: pa.Array, untimed: Mask) -> None:
        """Tell blank lines, rules and headers, and what may be a title or footer, from damaged records."""
        blank, prose = np.zeros((2, len(lines)), bool)
        if untimed.any():
            texts = lines.filter(untimed)
            is_rule = pc.match_substring_regex(texts, '^[\\s,;|+=_*~#"\ue000\x1a-]*$')
            blank[untimed] = pc.or_(is_rule, pc.is_in(texts, self.header))
            opens_a_date = pc.match_substring_regex(first_cells.filter(untimed), _DATE_OPENING)
            prose[untimed] = pc.invert(pc.or_(opens_a_date, pc.match_substring_regex(texts, _TWO_TIMES)))
        self.blank += blank.data
        self.prose += prose.data
        self.readable += len(lines) - int(untimed.sum())

    def lines(self, name: str, encoding: str, cut_short: bool) -> Lines:
        start, end = np.frombuffer(self.start, MOMENT), np.frombuffer(self.end, MOMENT)
        entry, is_record = np.frombuffer(self.entry, np.uint16), ~np.frombuffer(self.blank, bool)
        if self.layout.header is not None:
            is_record[: self.layout.header + 1] = False
        timed = is_record & ~(np.isnat(start) & np.isnat(end) if len(end) else np.isnat(start))
        for outside in (slice(timed.argmax()), slice(len(timed) - timed[::-1].argmax(), None)):
            prose = is_record[outside] & np.frombuffer(self.prose, bool)[outside]
            if prose.sum() <= MOST_TITLE_LINES:
                is_record[outside] &= ~prose
        end_entry = entry[:0]
        if len(end) and self.layout.of_sensors:
            endings = [
                each._replace(value="OFF") if state_of(each.value) == State.ON else each
                for each in self.entries
            ]
            end_entry = np.array(list(map(self._number, endings)), np.uint16)[entry]
        is_open, reading = np.frombuffer(self.is_open, bool), np.frombuffer(self.reading, np.float32)
        return Lines(
            name, self.layout, encoding, start, end, is_open, entry, end_entry, reading, is_record, cut_short
        )
