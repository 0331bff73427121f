"""The table in which a person says what and where a home's sensors are."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path

import pandas as pd

from shvis_report.errors import ConfigError, LogError
from shvis_report.model.spreadsheets import marked_as_text, unmarked
from shvis_report.model.vocabulary.sensors import Described
from shvis_report.model.vocabulary.words import words_of
from shvis_report.model.wording import label_key
from shvis_report.reading import limits
from shvis_report.reading.amounts import parse_numbers
from shvis_report.reading.cells import SEPARATORS, Splitter
from shvis_report.reading.columns import columns_named
from shvis_report.reading.labels import usual_spellings
from shvis_report.reading.text import UNICODE, Blocks, split_lines

HEADER_LINES = 20
_TEXTS = ["name", "room", "kind", "device_class"]
# Words of a heading, for the roles that a log has no heading for.
_WORDS = {
    "x": "x",
    "y": "y",
    "class": "device_class",
    "kind": "kind",
    "type": "kind",
    "name": "name",
    "id": "sensor",
}
_NOT_A_SENSOR = re.compile(r"[\W_]*|totals?:?", re.I)


def read_sensor_table(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """By sensor: name, room, kind, device_class ("" if not given), x, y (NaN). Raises ConfigError."""
    try:
        table = pd.DataFrame(
            list(_rows(path, encoding)), columns=["line", "sensor", *_TEXTS, "x", "y"], dtype="str"
        )
        if table.empty:
            raise LogError("It names no sensor.")
        table = _with_positions(table.fillna(""))
    except LogError as error:
        raise ConfigError(f"{path.name}: {error}") from error
    table["room"] = usual_spellings(list(table["room"]))
    table = table.mask(table == "").groupby("sensor", sort=False)[[*_TEXTS, "x", "y"]].last()
    return table.fillna(dict.fromkeys(_TEXTS, ""))


def table_text(sensors: Mapping[str, Described]) -> str:
    """The sensors table as CSV, by id, for a person to correct. Its last column is not read back."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["sensor", "room", "kind", "assumed"])
    for sensor, (kind, room, basis) in sensors.items():
        writer.writerow(map(marked_as_text, (sensor, room, kind, basis)))
    return text.getvalue()


def spelt_like(table: pd.DataFrame, sensors: Iterable[str]) -> pd.DataFrame:
    """With the log's spelling of each sensor, where the table's differs in case or spaces."""
    spelling = {label_key(sensor): sensor for sensor in sensors}
    table = table.rename(index=lambda name: spelling.get(label_key(name), name))
    return table[~table.index.duplicated(keep="last")]


def laid_over(sensors: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """A Recording's sensors with what the table states. A room that the log gives stands."""
    stated = table[_TEXTS].reindex(sensors.index, fill_value="")
    stated.loc[sensors["room"] != "", "room"] = ""
    stated["basis"] = (stated["room"] + stated["kind"]).mask(lambda words: words != "", "table")
    return sensors.mask(stated[sensors.columns] != "", stated)


def _with_positions(table: pd.DataFrame) -> pd.DataFrame:
    xs, ys = parse_numbers(pd.concat([table["x"], table["y"]], ignore_index=True)).reshape(2, -1)
    is_placed = (table["x"] + table["y"] != "").to_numpy()
    positions: dict[str, tuple[float, float]] = {}
    for line, sensor, x, y in zip(
        *(each[is_placed] for each in (table["line"], table["sensor"], xs, ys)), strict=True
    ):
        if not (0 <= x < math.inf and 0 <= y < math.inf):
            raise LogError(f"Line {line} should give {sensor} an x and a y, in pixels from the top left.")
        if positions.setdefault(sensor, (x, y)) != (x, y):
            raise LogError(f"Line {line} gives {sensor} a second position.")
    return table.assign(x=xs, y=ys)


def _rows(path: Path, encoding: str | None) -> Iterator[dict[str, str]]:
    """The rows under the header that name a sensor, each with its line number."""
    # The table may have been saved as the logs were, or still be in the UTF-8 that `init` wrote.
    text = Blocks(path, offered=(*UNICODE, encoding)) if encoding else Blocks(path)
    lines = split_lines("".join(islice(text, 2)) or "\n")
    limits.SENSORS.check(len(lines) - HEADER_LINES)
    for splitter in map(Splitter, SEPARATORS):
        rows = [splitter.cells(line) for line in splitter.prepare(lines, has_quotes=True).to_pylist()]
        for header, headings in enumerate(rows[:HEADER_LINES], 1):
            if columns := _columns(headings):
                for line, cells in enumerate(rows[header:], header + 1):
                    row = {role: unmarked(cells[at]) for role, at in columns.items() if at < len(cells)}
                    if cells != headings and not _NOT_A_SENSOR.fullmatch(row.get("sensor", "")):
                        yield row | {"line": str(line)}
                return
    raise LogError("Expected a header that names the columns sensor, and room, kind, or x and y.")


def _columns(headings: list[str]) -> dict[str, int]:
    """The column of each role, if these cells are the header."""
    named = dict(enumerate(headings))
    sensors = sorted(columns_named("sensor", named), key=lambda column: "name" in words_of(named[column]))
    columns = {
        role: found[0]
        for role, found in (("sensor", sensors), ("room", columns_named("room", named)))
        if found
    }
    for column, heading in named.items():
        for word in words_of(heading).split():
            if word in _WORDS and column not in columns.values():
                columns.setdefault(_WORDS[word], column)
    if "sensor" not in columns and "name" in columns:
        columns["sensor"] = columns.pop("name")
    is_header = "sensor" in columns and len(columns) > 1 and ("x" in columns) == ("y" in columns)
    return columns if is_header else {}
