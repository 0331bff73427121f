"""A home's floor plan, with its sensors on it."""

import base64
import io
import math
import warnings
from pathlib import Path

import pandas as pd

from shvis_report.errors import ConfigError
from shvis_report.model.recording import FloorPlan
from shvis_report.model.settings import Resident

LONGEST_SIDE = 1200
COLOURS = 32  # plenty for a drawing, and a fraction of the bytes
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")


def read_floor_plan(settings: Resident, table: pd.DataFrame | None) -> FloorPlan | None:
    """None where there is neither a picture nor a table of sensors. Raises ConfigError."""
    if not settings.floor_plan and table is None:
        return None
    image, *size = _read_picture(settings.floor_plan) if settings.floor_plan else (None, math.inf, math.inf)
    rows = [] if table is None else list(zip(table.index, table["room"], table["x"], table["y"], strict=True))
    positions = {sensor: (x, y) for sensor, _, x, y in rows if not math.isnan(x)}
    for sensor, (x, y) in positions.items():
        if x > size[0] or y > size[1]:
            raise ConfigError(
                f"{Path(settings.sensors or '').name}: {sensor} is at {x:g}, {y:g}, "
                f"outside the floor plan of {size[0]} by {size[1]} pixels."
            )
    if image is None:
        # The same margin on the far sides as the positions leave on the near ones.
        size = [max(axis) + min(axis) or 1 for axis in zip(*positions.values() or [(0, 0)], strict=True)]
    return FloorPlan(image, size[0], size[1], positions, {sensor: room for sensor, room, *_ in rows if room})


def _read_picture(path: Path) -> tuple[str, float, float]:
    from PIL import Image, ImageOps  # most homes have no picture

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
