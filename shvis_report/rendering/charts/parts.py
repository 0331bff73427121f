"""Pieces shared by the views.

Users' text reaches a chart only as data or as a parameter's value, never inside an expression or a
field name. Dates are days since 1970 and times are minutes, so no time zone can move them.
"""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from shvis_report.model.time import DAY
from shvis_report.rendering.charts.palette import Palette

Spec = dict[str, Any]

DAY_MS = 86_400_000
NAME_GUTTER = 128  # room for an activity's name beside its lane
CHOSEN = "!length(only) || indexof(only, datum.a) >= 0"
PICK_COLOUR = {"expr": "pickColours[datum.pick]"}
PICK_DASH = {"expr": "[[1, 0], [6, 3], [2, 2]][datum.pick]"}
# For spans of up to so many days: where the ticks fall, and how they are written.
_TICKS = ((16, "D", "%-d %b"), (150, "W-MON", "%-d %b"), (1100, "MS", "%b %Y"), (math.inf, "YS", "%Y"))


def chart(
    description: str,
    layers: list[Spec],
    *,
    padding: tuple[int, int, int, int],
    height: int | Spec,
    datasets: Mapping[str, list[Any]],
    params: Mapping[str, Any] | None = None,
    **more: Any,
) -> Spec:
    """Fixed padding, so that a view never has to measure itself when its data changes."""
    return {
        "description": description,
        "autosize": {"type": "none"},
        "padding": dict(zip(("top", "right", "bottom", "left"), padding, strict=True)),
        "height": height,
        "params": [{"name": name, "value": value} for name, value in (params or {}).items()],
        "datasets": dict(datasets),
        "layer": layers,
        **more,
    }


def layer(data: str, mark: Spec, encoding: Spec, *transform: Spec) -> Spec:
    return {"data": {"name": data}, "transform": list(transform), "mark": mark, "encoding": encoding}


def calculate(**fields: str) -> list[Spec]:
    return [{"calculate": expression, "as": name} for name, expression in fields.items()]


def expr(expression: str) -> Spec:
    return {"expr": expression}


def unscaled(**channels: str) -> Spec:
    """Channels that take a field as it stands, in pixels or radians."""
    return {
        channel: {"field": field}
        if channel.endswith("2")
        else {"field": field, "type": "quantitative", "scale": None, "stack": None}
        | ({"axis": None} if channel in ("x", "y") else {})
        for channel, field in channels.items()
    }


def activity_params(palette: Palette) -> Spec:
    return {"names": palette.names, "only": []}


def activity_colour(palette: Palette) -> Spec:
    scale = {"domain": list(range(len(palette.keys))), "range": palette.colours}
    return {"field": "a", "type": "nominal", "scale": scale, "legend": None}


def activity_lanes() -> Spec:
    axis = {"labelExpr": "names[datum.value]", "labelLimit": NAME_GUTTER - 8, "labelColor": expr("ink")}
    axis |= {"title": None, "grid": True, "tickBand": "extent"}
    return {"field": "a", "type": "ordinal", "axis": axis, "scale": {"paddingInner": 0, "paddingOuter": 0}}


def time_of_day(field: str, orient: str = "top") -> Spec:
    axis = {
        "values": expr(f"sequence(0, {DAY + 1}, width < 380 ? 360 : width < 700 ? 180 : 120)"),
        "labelExpr": "format(datum.value / 60, '02') + ':00'",
        "labelFlush": False,
        "labelOverlap": False,
        "title": "Time of day",
        "orient": orient,
    }
    scale = {"domain": [0, DAY], "nice": False}
    return {"field": field, "type": "quantitative", "scale": scale, "axis": axis}


def at_least(start: str, end: str, pixels: float) -> str:
    """Where a bar is drawn to. A dose takes seconds, and must still be visible."""
    return f"max({end}, {start} + {pixels * DAY} / width)"


def clock_of(minutes: str) -> str:
    return f"utcFormat(round(({minutes}) * 60000), '%H:%M')"


def duration_of(minutes: str) -> str:
    whole = f"round({minutes})"
    hours = f"floor({whole} / 60) + ' h ' + format({whole} % 60, '02')"
    return f"({whole} < 1 ? 'under 1 min' : {whole} < 60 ? {whole} + ' min' : {hours})"


def date_of(day: str) -> str:
    return f"utcFormat({day} * {DAY_MS}, '%a %-d %b %Y')"


def day_numbers(dates: "pd.Index[Any] | pd.Series[Any]") -> list[int]:
    numbers: list[int] = dates.to_numpy().astype("datetime64[D]").astype(int).tolist()
    return numbers


def calendar_axis(field: str, first_day: int, last_day: int) -> Spec:
    """Day numbers along a stretch of dates, with each day centred on its tick."""
    every, label = next(style for longest, *style in _TICKS if last_day - first_day <= longest)
    ticks = pd.date_range(pd.Timestamp(first_day, unit="D"), pd.Timestamp(last_day, unit="D"), freq=every)
    axis = {
        "values": day_numbers(ticks),
        "labelExpr": f"utcFormat(datum.value * {DAY_MS}, '{label}')",
        "labelOverlap": True,
        "labelFlush": False,
        "labelSeparation": 10,
        "title": None,
        "grid": False,
    }
    scale = {"domain": [first_day - 0.5, last_day + 0.5], "nice": False, "zero": False}
    return {"field": field, "type": "quantitative", "scale": scale, "axis": axis}


def rows_of(frame: pd.DataFrame, digits: int = 3) -> list[Any]:
    """JSON-ready rows, with null for what was not measured."""
    return frame.round(digits).astype(object).where(frame.notna(), None).to_dict("records")
