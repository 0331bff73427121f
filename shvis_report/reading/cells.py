"""Lines cut into cells: by Arrow in bulk, and by the csv module where a cell is quoted."""

import csv
import re
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shvis_report.reading.times import DATE, STAMP

SPACES = " "  # any white space ends a cell
COLUMNS = "  "  # a tab, two spaces or the edge of a time does, so cells may hold single spaces
SEPARATORS = (",", ";", "|", "\t", COLUMNS, SPACES)

# Stands for a separator inside a quoted cell, so that a plain split leaves the cell whole.
_KEPT = "\ue000"
_MOST_LINES_IN_A_CELL = 50
_WIDE = re.compile("[\uff10-\uff19\uff21-\uff3a\uff41-\uff5a]+")
_PHRASE = re.compile(r"[^.]*[^\W\d]{2}\.")
_ANY_DATE = re.compile(DATE, re.I)


class Splitter:
    """Cuts lines that `prepare` has made plain."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.aligned = separator in (SPACES, COLUMNS)  # so no cell can be empty
        self._character = "\t" if separator == COLUMNS else separator
        self._has_unquoted = False

    def prepare(self, lines: pa.Array, has_quotes: bool) -> pa.Array:
        """The same number of lines, without their quoting or alignment."""
        if self.aligned:
            lines = pc.ascii_ltrim_whitespace(lines)
        if self.separator == COLUMNS:
            lines = pc.replace_substring_regex(lines, rf"(?i)(^|\s)({STAMP})\b", "\t\\2\t")
            lines = pc.replace_substring_regex(pc.ascii_trim_whitespace(lines), r"\s*\t\s*|\s{2,}", "\t")
        return self._unquote(lines) if has_quotes else lines

    def cells(self, line: str) -> list[str]:
        cells = line.split(None if self.separator == SPACES else self._character)
        return [_plain_cell(cell.replace(_KEPT, self._character)) for cell in cells]

    def columns(self, lines: pa.Array, count: int) -> tuple[list[pa.Array], pa.Array]:
        """The first `count` cells of every line, and the rest of it uncut. What a line lacks is empty."""
        if self.separator == SPACES:
            parts = pc.ascii_split_whitespace(lines, max_splits=count)
        else:
            parts = pc.split_pattern(lines, self._character, max_splits=count)
        offsets = parts.offsets.to_numpy()
        places = (offsets[:-1] + column for column in range(count + 1))
        *first, rest = (
            parts.values.take(pa.array(at, mask=at >= offsets[1:])).fill_null("") for at in places
        )
        if self._has_unquoted:
            first = [pc.replace_substring(column, _KEPT, self._character) for column in first]
        return first, rest

    def joined(self, columns: list[pa.Array]) -> pa.Array:
        """The lines that `columns` would cut into these, the last being the uncut rest."""
        *first, rest = columns
        if not first:
            return rest
        kept = (pc.replace_substring(column, self._character, _KEPT) for column in first)
        return pc.binary_join_element_wise(*kept, rest, self._character)

    def _unquote(self, lines: pa.Array) -> pa.Array:
        edge = r"\s" if self.separator == SPACES else re.escape(self._character)
        # The quotes of Toilet="begin" open no cell. Looking for any quote first is far quicker.
        numbers = pc.indices_nonzero(pc.match_substring(lines, '"'))
        numbers = numbers.filter(pc.match_substring_regex(lines.take(numbers), f'(^|{edge}) *"'))
        if not len(numbers):
            return lines
        self._has_unquoted = True
        changed: dict[int, str] = {}
        for number, line in zip(numbers.to_pylist(), lines.take(numbers).to_pylist(), strict=True):
            if number not in changed:
                more = _continuation(line, lines, number + 1)
                changed[number] = self._plain(" ".join([line, *more]))
                changed.update(dict.fromkeys(range(number + 1, number + 1 + len(more)), ""))
        mask = np.zeros(len(lines), bool)
        mask[list(changed)] = True
        return pc.replace_with_mask(lines, pa.array(mask), pa.array(changed.values(), pa.string()))

    def _plain(self, line: str) -> str:
        line = line.replace("\t", " ") if self.separator == SPACES else line
        try:
            cells = next(csv.reader([line], delimiter=self._character, skipinitialspace=True))
        except csv.Error:
            return line
        return self._character.join([cell.replace(self._character, _KEPT) for cell in cells])


def _plain_cell(cell: str) -> str:
    """Without padding, the wide letters of an East Asian keyboard, or a full stop after its only phrase."""
    cell = (
        cell.strip() if cell.isascii() else _WIDE.sub(lambda wide: normalize("NFKC", wide[0]), cell).strip()
    )
    return cell[:-1] if cell.endswith(".") and _PHRASE.fullmatch(cell) else cell


def _continuation(line: str, lines: pa.Array, start: int) -> list[str]:
    """The further lines of a quoted cell with line breaks. A stray quote never swallows a record."""
    if line.count('"') % 2 == 0:
        return []
    following: list[str] = lines[start : start + _MOST_LINES_IN_A_CELL].to_pylist()
    for count, text in enumerate(following, 1):
        if _ANY_DATE.search(text.partition('"')[0]):
            break
        if text.count('"') % 2:
            return following[:count] if not _ANY_DATE.match(text, 1) else []
    return []
