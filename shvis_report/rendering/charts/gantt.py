"""The Gantt chart: dates by 24 hours, in layers, or as cumulative duration (SHVis 5.4).

The `rows` dataset holds day records, each with its `row`; `marked` holds the row and pick of picked ones.
"""

from shvis_report.model.time import DAY
from shvis_report.model.wording import clock
from shvis_report.rendering.charts.captions import activity_key, caption, dates_in
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    CHOSEN,
    COLOUR,
    PICK_COLOUR,
    Spec,
    activity_params,
    at_least,
    badges,
    box,
    calculate,
    chart,
    clock_of,
    duration_of,
    expr,
    layer,
    text,
    time_of_day,
)

BARS: list[Spec] = [{"flatten": ["a", "s", "e", "own"]}, {"filter": CHOSEN}]
BAR_TIP = expr(
    f"names[datum.a] + '\\n' + datum.label + ', ' + {clock_of('datum.s')} + '–' + {clock_of('datum.e')}"
    f" + ' (' + {duration_of('datum.e - datum.s')} + ')'"
)
PAGE = 31  # dates, where nothing limits the height
# The least height of a date in pixels, by the number of chosen activities. The first serves for all others.
_ROW, _LAYERED_ROW = [15], [48, 15, 22, 30, 38]
_MOST_LAYERS = 12
_GUTTER = 88
_TOP, _BOTTOM = "datum.row * step + 2", "(datum.row + 1) * step - 2"


def timeline(palette: Palette, opens: float) -> Spec:
    bars = _clock_bars(opens, _TOP, _BOTTOM)
    return _by_date("Each day’s activities over 24 hours", _from(opens), bars, palette, _ROW)


def layered(palette: Palette, opens: float) -> Spec:
    """Each date's row has a layer for every chosen activity or, where those are too many, every family."""
    families = list(dict.fromkeys(palette.families))
    own_layer = "length(only) ? indexof(only, datum.a) : datum.a"
    place = f"(chosen > {_MOST_LAYERS} ? family[datum.a] : {own_layer})"
    thickness = f"(step - 6) / (chosen > {_MOST_LAYERS} ? {len(families)} : chosen)"
    top = f"datum.row * step + 3 + {place} * {thickness}"
    spec = _by_date(
        "Each day’s activities in layers",
        _from(opens),
        _clock_bars(opens, top, f"{top} + {thickness}"),
        palette,
        _LAYERED_ROW,
    )
    spec["params"] += [
        {"name": "family", "value": [families.index(family) for family in palette.families]},
        {"name": "chosen", "expr": "length(only) || length(names)"},
    ]
    rule = box(
        "0", "width", "(datum.row + 1) * step - 0.5", "(datum.row + 1) * step + 0.5", color=expr("hairline")
    )
    spec["layer"].insert(0, layer("rows", rule, {}))
    return spec


def cumulative(palette: Palette) -> Spec:
    totals: list[Spec] = [
        {"filter": "datum.own"},
        *calculate(length="(datum.e - datum.s) / 60"),
        {
            "aggregate": [{"op": "sum", "field": "length", "as": "hours"}],
            "groupby": ["row", "day", "label", "a"],
        },
        {"stack": "hours", "groupby": ["row"], "sort": [{"field": "a"}], "as": ["h0", "h1"]},
    ]
    axis = {"title": None, "orient": "top", "tickCount": 6, "labelExpr": "datum.value + ' h'"}
    encoding = {"x": {"field": "h0", "type": "quantitative", "axis": axis}, "x2": {"field": "h1"}}
    tip = expr(f"names[datum.a] + '\\n' + datum.label + ', ' + {duration_of('datum.hours * 60')}")
    bar = {"type": "rect", "y": expr(_TOP), "y2": expr(_BOTTOM), "color": COLOUR, "tooltip": tip}
    bars = layer("rows", bar, encoding, *BARS, *totals)
    return _by_date(
        "Each day’s total hours by activity", "Sleep is that of the night before.", bars, palette, _ROW
    )


def _from(opens: float) -> str:
    return f"Each row runs from {clock(opens)} on its date to {clock(opens)} on the next."


def _clock_bars(opens: float, top: str, bottom: str) -> Spec:
    closes = opens + DAY
    within = [
        {"filter": f"datum.s < {closes} && (datum.e > {opens} || datum.s >= {opens})"},
        # Among all the activities, a short bar that was drawn any wider would hide its neighbours.
        *calculate(
            since=f"max(datum.s, {opens})",
            until=at_least("datum.since", f"min(datum.e, {closes})", "(length(only) ? 3 : 1.5)"),
        ),
    ]
    bar = {"type": "rect", "y": expr(top), "y2": expr(bottom), "color": COLOUR, "tooltip": BAR_TIP}
    return layer(
        "rows", bar, {"x": time_of_day("since", opens=opens), "x2": {"field": "until"}}, *BARS, *within
    )


def _by_date(description: str, reading: str, bars: Spec, palette: Palette, least: list[int]) -> Spec:
    middle = "(datum.row + 0.5) * step"
    label = text(
        "(datum.flagged ? '▼ ' : '') + datum.label",
        color=expr("datum.flagged ? attention : muted"),
        align="right",
        x=-6,
        y=middle,
    )
    unjudged = {"filter": "datum.status !== 'usual' && datum.status !== 'unusual'"}
    reason = text("datum.verdict", color=expr("muted"), x="width / 2", y=middle)
    # Lies under the bars, so that the blank part of a row can be clicked too.
    row = box(f"-{_GUTTER}", "width", "datum.row * step", "(datum.row + 1) * step", color="transparent")
    row |= {"tooltip": expr("datum.label + '\\n' + datum.verdict")}
    outline = box(f"1 - {_GUTTER}", "width + 2", "datum.row * step", "(datum.row + 1) * step", cornerRadius=3)
    outline |= {"filled": False, "stroke": PICK_COLOUR, "strokeWidth": 2}
    saved = caption(
        description,
        dates_in("rows"),
        repr(f"{reading} ▼ marks a day that stood out."),
        activity_key("rows", *BARS),
    )
    return chart(
        description,
        [
            layer("rows", box("0", "width", _TOP, _BOTTOM, color=expr("wash")), {}, unjudged),
            layer("rows", reason, {}, {"filter": "!length(datum.a)"}),
            layer("rows", label, {}),
            layer("rows", row, {}),
            bars,
            layer("marked", outline, {}),
            *badges("marked", "width + 11", middle),
        ],
        padding=(20, 20, 2, _GUTTER),
        height=PAGE * _ROW[0],
        datasets={"rows": [], "marked": []},
        params=activity_params(palette),
        derived={"step": f"min(height / max(length(data('rows')), 1), {3 * least[0]})"},
        saved=saved | {"rows": least},
    )
