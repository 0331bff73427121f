"""A home's floor plan, and the table of where its sensors are."""

import base64
import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd
from PIL import Image, ImageOps

from shvis_report.errors import ConfigError, LogError
from shvis_report.model.recording import FloorPlan
from shvis_report.model.settings import Resident
from shvis_report.model.wording import label_key
from shvis_report.reading import limits
from shvis_report.reading.amounts import parse_numbers
from shvis_report.reading.cells import SEPARATORS, Splitter
from shvis_report.reading.columns import find_columns, words_of
from shvis_report.reading.labels import usual_spellings
from shvis_report.reading.text import read_blocks, split_lines

LONGEST_SIDE = 1200
COLOURS = 32  # plenty for a drawing, and a fraction of the bytes
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
HEADER_LINES = 20
COLUMN_WORDS = {"x": "x", "y": "y", "id": "sensor", "name": "sensor", "kind": "kind"}
NOT_A_SENSOR = re.compile(r"[\W_]*|totals?:?", re.I)


def read_floor_plan(settings: Resident) -> FloorPlan | None:
    """None where the settings name neither a picture nor a table. Raises ConfigError."""
    if not settings.floor_plan and not settings.sensors:
        return None
    image, *size = _read_picture(settings.floor_plan) if settings.floor_plan else (None, math.inf, math.inf)
    positions, rooms = _read_sensors(settings.sensors, *size) if settings.sensors else ({}, {})
    if image is None:
        # The same margin on the far sides as the positions leave on the near ones.
        size = [max(axis) + min(axis) or 1 for axis in zip(*positions.values() or [(0, 0)], strict=True)]
    return FloorPlan(image, size[0], size[1], positions, rooms)


def read_stated(settings: Resident) -> dict[str, dict[str, str]]:
    """The name, room and kind that the sensors table gives, by each sensor's label_key."""
    return {label_key(row["sensor"]): row for row in _rows(settings.sensors)} if settings.sensors else {}


def spelt_like(plan: FloorPlan, sensors: Sequence[str]) -> FloorPlan:
    """The plan with the log's spelling of each sensor, where the table's differs in case or spaces."""
    spelling = {label_key(sensor): sensor for sensor in sensors}
    return replace(
        plan,
        positions={spelling.get(label_key(name), name): at for name, at in plan.positions.items()},
        rooms={spelling.get(label_key(name), name): room for name, room in plan.rooms.items()},
    )


def _read_picture(path: Path) -> tuple[str, float, float]:
    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            original = Image.open(path, formats=FORMATS)
        with original:
            picture = ImageOps.exif_transpose(original).convert("RGBA")
    except (
        OSError,
        ValueError,
        SyntaxError,
        Image.DecompressionBombError,
        Image.DecompressionBombWarning,
    ) as error:
        cause = (
            getattr(error, "strerror", None) or "Expected a picture, such as a PNG or JPEG, of ordinary size"
        )
        raise ConfigError(f"{path.name}: {cause}.") from error
    width, height = picture.size
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    # A new picture carries none of the metadata, which can hold the home's coordinates.
    page = Image.new("RGB", picture.size, "white")
    page.paste(picture, mask=picture)
    png = io.BytesIO()
    page.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(png, "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}", width, height


def _read_sensors(
    path: Path, width: float, height: float
) -> tuple[dict[str, tuple[float, float]], dict[str, str]]:
    try:
        table = pd.DataFrame(
            list(_rows(path)), columns=["line", "sensor", "room", "x", "y", "kind"], dtype="str"
        ).fillna("")
        positions = _positions(table[(table["x"] != "") | (table["y"] != "")], width, height)
        housed = table[table["room"] != ""]
        rooms = dict(zip(housed["sensor"], usual_spellings(list(housed["room"])), strict=True))
        if table.empty:
            raise LogError("It names no sensor.")
    except LogError as error:
        raise ConfigError(f"{path.name}: {error}") from error
    return positions, rooms


def _positions(table: pd.DataFrame, width: float, height: float) -> dict[str, tuple[float, float]]:
    positions: dict[str, tuple[float, float]] = {}
    xs, ys = parse_numbers(pd.concat([table["x"], table["y"]], ignore_index=True)).reshape(2, -1).tolist()
    for line, sensor, x, y in zip(table["line"], table["sensor"], xs, ys, strict=True):
        if not (0 <= x < math.inf and 0 <= y < math.inf):
            raise LogError(f"Line {line} should give {sensor} an x and a y, in pixels from the top left.")
        if x > width or y > height:
            raise LogError(
                f"{sensor} is at {x:g}, {y:g}, outside the floor plan of {width} by {height} pixels."
            )
        if positions.setdefault(sensor, (x, y)) != (x, y):
            raise LogError(f"Line {line} gives {sensor} a second position.")
    return positions


def _rows(path: Path) -> Iterator[dict[str, str]]:
    """The rows under the header that name a sensor, each with its line number."""
    lines = split_lines("".join(islice(read_blocks(path), 2)) or "\n")
    limits.SENSORS.check(len(lines) - HEADER_LINES)
    for splitter in map(Splitter, SEPARATORS):
        rows = [splitter.cells(line) for line in splitter.prepare(lines, has_quotes=True).to_pylist()]
        for header, names in enumerate(rows[:HEADER_LINES], 1):
            if columns := _columns(names):
                for line, cells in enumerate(rows[header:], header + 1):
                    row = {role: cells[column] for role, column in columns.items() if column < len(cells)}
                    if cells != names and not NOT_A_SENSOR.fullmatch(row.get("sensor", "")):
                        yield row | {"line": str(line)}
                return
    raise LogError("Expected a header that names the columns sensor, and room or x and y.")


def _columns(names: list[str]) -> dict[str, int]:
    """Where the sensor and its room or position are, if these cells are the header."""
    columns = {
        role: at for role, at in find_columns(dict(enumerate(names))).items() if role in ("sensor", "room")
    }
    for column, name in enumerate(names):
        if "sensor" in columns and words_of(name) == ["name"]:
            columns["name"] = column
        for word in words_of(name):
            if word in COLUMN_WORDS and column not in columns.values():
                columns.setdefault(COLUMN_WORDS[word], column)
    is_header = "sensor" in columns and len(columns) > 1 and ("x" in columns) == ("y" in columns)
    return columns if is_header else {}
