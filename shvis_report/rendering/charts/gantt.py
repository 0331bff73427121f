"""The Gantt chart: dates by 24 hours, in layers, or as cumulative duration (SHVis 5.4)."""

from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    CHOSEN,
    NAME_GUTTER,
    PICK_COLOUR,
    Spec,
    activity_colour,
    activity_lanes,
    activity_params,
    at_least,
    calculate,
    chart,
    clock_of,
    duration_of,
    expr,
    layer,
    time_of_day,
)

BARS: list[Spec] = [{"flatten": ["a", "s", "e"]}, {"filter": CHOSEN}]
BAR_TIP = expr(
    f"names[datum.a] + '\\n' + datum.label + ', ' + {clock_of('datum.s')} + '–' + {clock_of('datum.e')}"
    f" + ' (' + {duration_of('datum.e - datum.s')} + ')'"
)
VISIBLE = calculate(until=at_least("datum.s", "datum.e", 3))

_DATES = {"field": "row", "type": "ordinal", "axis": None, "scale": {"paddingInner": 0.22}}
_BAR = {"type": "rect", "tooltip": BAR_TIP}


def timeline(palette: Palette) -> Spec:
    encoding = _clock_bars(palette) | {"y": _DATES}
    narrow = calculate(until=at_least("datum.s", "datum.e", 1.2))  # wider would hide its neighbours
    return _by_date(
        "Each day's activities over 24 hours", layer("rows", _BAR, encoding, *BARS, *narrow), palette
    )


def cumulative(palette: Palette) -> Spec:
    totals: list[Spec] = [
        *calculate(length="datum.e - datum.s"),
        {
            "aggregate": [{"op": "sum", "field": "length", "as": "minutes"}],
            "groupby": ["row", "day", "label", "a"],
        },
        *calculate(hours="datum.minutes / 60"),
        {"stack": "hours", "groupby": ["row"], "sort": [{"field": "a"}], "as": ["h0", "h1"]},
    ]
    axis = {"title": "Hours in the calendar day", "orient": "top", "tickCount": 6}
    encoding = {
        "x": {"field": "h0", "type": "quantitative", "axis": axis},
        "x2": {"field": "h1"},
        "y": _DATES,
        "color": activity_colour(palette),
    }
    tip = expr(f"names[datum.a] + '\\n' + datum.label + ', ' + {duration_of('datum.minutes')}")
    bars = layer("rows", _BAR | {"tooltip": tip}, encoding, *BARS, *totals)
    return _by_date("Each day's total hours by activity", bars, palette)


def layered(palette: Palette) -> Spec:
    """A layer for each activity, in which each date is a thin line."""
    encoding = _clock_bars(palette) | {"y": activity_lanes(), "yOffset": {"field": "row", "type": "ordinal"}}
    return _by_activity("Activities in layers, a line for each day", "rows", _BAR, encoding, 48, palette)


def day_timeline(palette: Palette) -> Spec:
    bar = _BAR | {"type": "bar", "height": 13, "cornerRadius": 2, "cursor": "pointer"}
    encoding = _clock_bars(palette) | {"y": activity_lanes()}
    return _by_activity("The day's activities over 24 hours", "picked", bar, encoding, 21, palette)


def _clock_bars(palette: Palette) -> Spec:
    return {"x": time_of_day("s"), "x2": {"field": "until"}, "color": activity_colour(palette)}


def _by_activity(description: str, data: str, bar: Spec, encoding: Spec, lane: int, palette: Palette) -> Spec:
    return chart(
        description,
        [layer(data, bar, encoding, *BARS, *VISIBLE)],
        padding=(38, 18, 4, NAME_GUTTER),
        height={"step": lane, "for": "position"},
        datasets={data: []},
        params=activity_params(palette),
    )


def _by_date(description: str, bars: Spec, palette: Palette) -> Spec:
    dates = {"y": _DATES}
    label = {
        "type": "text",
        "text": expr("(datum.flagged ? '▼ ' : '') + datum.label"),
        "color": expr("datum.flagged ? attention : muted"),
        "align": "right",
        "x": -7,
        "cursor": "pointer",
        "tooltip": expr("datum.label + '\\n' + datum.verdict"),
    }
    unjudged = {"filter": "datum.status !== 'usual' && datum.status !== 'unusual'"}
    backdrop = {"type": "rect", "color": expr("wash"), "x": 0, "x2": expr("width")}
    reason = {"type": "text", "text": expr("datum.verdict"), "color": expr("muted"), "x": expr("width / 2")}
    outline = {"type": "rect", "filled": False, "stroke": PICK_COLOUR, "x": -1, "x2": expr("width + 1")}
    number = {"type": "text", "text": expr("datum.pick + 1"), "color": PICK_COLOUR, "fontWeight": "bold"}
    return chart(
        description,
        [
            layer("rows", backdrop, dates, unjudged),
            layer("rows", reason, dates, {"filter": "!length(datum.a)"}),
            bars,
            layer("rows", label, dates),
            layer("marked", outline | {"strokeWidth": 1.5}, dates),
            layer("marked", number | {"x": expr("width + 10")}, dates),
        ],
        padding=(38, 20, 4, 92),
        height={"step": 19},
        datasets={"rows": [], "marked": []},
        params=activity_params(palette),
    )
