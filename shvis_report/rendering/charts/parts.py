"""Pieces shared by the views.

Users' text reaches a chart only as data or as a parameter's value, never inside an expression or a
field name. Dates are days since 1970 and times are minutes, so no time zone can move them.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shvis_report.model.time import DAY
from shvis_report.rendering.charts.palette import Palette

Spec = dict[str, Any]

DAY_MS = 86_400_000
NAME_GUTTER = 128  # room for an activity's name beside its lane
MOST_SHOWN = 60  # lanes or spokes; with more activities than this, the commonest
CHOSEN = "!length(only) || indexof(only, datum.a) >= 0"
COLOUR = {"expr": "colours[datum.a]"}
PICK_COLOUR = {"expr": "pickColours[datum.pick]"}
PICK_DASH = {"expr": "[[1, 0], [6, 3], [2, 2]][datum.pick]"}
FULL_CIRCLE = {"theta": 0, "theta2": 6.2832}
SCORE_NAMES = {"duration": "Duration", "times": "Times", "start_time": "Start time"}
# For spans of up to so many days: where the ticks fall, and how they are written.
_TICKS = ((16, "D", "%-d %b"), (150, "W-MON", "%-d %b"), (1100, "MS", "%b %Y"), (math.inf, "YS", "%Y"))


def chart(
    description: str,
    layers: list[Spec],
    *,
    padding: tuple[int, int, int, int],
    height: int,
    datasets: Mapping[str, list[Any]],
    params: Mapping[str, Any] | None = None,
    derived: Mapping[str, str] | None = None,
    saved: Spec | None = None,
    **more: Any,
) -> Spec:
    """A chart that fills any box; `height` is what it would like. `saved` comes from `captions.caption`.

    The padding is fixed, so that a view never has to measure itself when its data changes.
    """
    return {
        "description": description,
        "autosize": {"type": "none"},
        "padding": dict(zip(("top", "right", "bottom", "left"), padding, strict=True)),
        "height": height,
        "params": [
            *({"name": name, "value": value} for name, value in (params or {}).items()),
            *({"name": name, "expr": formula} for name, formula in (derived or {}).items()),
        ],
        "datasets": {"once": [{}], **datasets},
        "layer": layers,
        "usermeta": saved or {},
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
    """`only` is the reader's filter. Views with a place for each activity draw those of SHOWN."""
    commonest = sorted(palette.by_incidence[:MOST_SHOWN])
    return {"names": palette.names, "colours": palette.colours, "commonest": commonest, "only": []}


SHOWN = {"shown": f"length(only) ? slice(only, 0, {MOST_SHOWN}) : commonest"}


def badges(data: str, x: str, y: str, *transform: Spec, radius: int = 7) -> list[Spec]:
    """Each picked date's number in a disc of its colour."""
    at = {"x": expr(x), "y": expr(y)}
    disc = {"type": "circle", "size": 4 * radius**2, "color": PICK_COLOUR, "opacity": 1}
    disc |= {"stroke": expr("surface"), "strokeWidth": 1}
    number = {"type": "text", "text": expr("datum.pick + 1"), "color": expr("surface"), "dy": 0.5}
    number |= {"fontSize": radius + 3, "fontWeight": "bold"}
    return [layer(data, disc | at, {}, *transform), layer(data, number | at, {}, *transform)]


def text(words: str, **style: Any) -> Spec:
    """A mark that writes an expression. A style given as `x="..."` or `y="..."` is an expression too."""
    placed = {name: expr(at) for name, at in style.items() if name in ("x", "y") and isinstance(at, str)}
    return {"type": "text", "text": expr(words), **style, **placed}


def box(x: str, x2: str, y: str, y2: str, **style: Any) -> Spec:
    """A rectangle whose edges are expressions, in pixels."""
    return {"type": "rect", "x": expr(x), "x2": expr(x2), "y": expr(y), "y2": expr(y2), **style}


def time_of_day(field: str, orient: str = "top", opens: float = 0) -> Spec:
    """24 hours of the clock, from `opens` minutes after midnight."""
    step = "(width < 300 ? 360 : width < 640 ? 180 : width < 1200 ? 120 : 60)"
    axis = {
        "values": expr(f"sequence(ceil({opens} / {step}) * {step}, {opens + DAY + 1}, {step})"),
        "labelExpr": f"format((datum.value + {DAY}) / 60 % 24, '02') + ':00'",
        "labelFlush": False,
        "labelOverlap": False,
        "title": None,
        "orient": orient,
    }
    scale = {"domain": [opens, opens + DAY], "nice": False, "zero": False}
    return {"field": field, "type": "quantitative", "scale": scale, "axis": axis}


def at_least(start: str, end: str, pixels: float | str) -> str:
    """Where a bar is drawn to. A dose takes seconds, and must still be visible."""
    return f"max({end}, {start} + {pixels} * {DAY} / width)"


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


def cells_of(column: ArrayLike, digits: int | None) -> list[Any]:
    """Plain values, with None for what was not measured."""
    values = np.asarray(column)
    unknown = pd.isna(values)
    if values.dtype.kind == "f" and digits is not None:
        values = values.round(digits)
    cells: list[Any] = (np.where(unknown, np.array(None), values) if unknown.any() else values).tolist()
    return cells


def rows_of(frame: pd.DataFrame, digits: int = 3, **more: ArrayLike) -> list[Any]:
    """JSON-ready rows, with `more` columns added or replaced. Pandas takes many times as long over this."""
    columns = {name: cells_of(column, digits) for name, column in (dict(frame.items()) | more).items()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def day_tip(scores: Mapping[str, str]) -> str:
    """A day's date and verdict, then a line for each score. `scores` gives each field's name for readers."""
    lines = (
        f"'\\n{words} ' + (isValid(datum.{name}) ? format(datum.{name}, '.2f') : 'not scored')"
        for name, words in scores.items()
    )
    return f"{date_of('datum.day')} + ', ' + lower(datum.verdict) + {' + '.join(lines)}"


def each_row(count: int) -> list[Spec]:
    """Transforms that repeat the data, with the field `row` counting from 0."""
    return [*calculate(row=f"sequence({count})"), {"flatten": ["row"]}]


def halo(width: int = 3) -> Spec:
    """For a copy of a text mark that lies under it, so that it can be read over other marks."""
    return {"stroke": expr("surface"), "strokeWidth": width, "strokeJoin": "round"}
