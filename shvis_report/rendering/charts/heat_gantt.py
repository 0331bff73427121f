"""The heat Gantt: how likely each activity is at each time, under the picked dates (SHVis 5.5)."""

from shvis_report.model.time import DAY
from shvis_report.rendering.charts.captions import HOW_MANY_SHOWN, caption, picks_key
from shvis_report.rendering.charts.gantt import BAR_TIP, BARS
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    COLOUR,
    MOST_SHOWN,
    PICK_COLOUR,
    SHOWN,
    Spec,
    activity_params,
    at_least,
    box,
    calculate,
    chart,
    clock_of,
    expr,
    layer,
    text,
    time_of_day,
)
from shvis_report.rendering.charts.records import SLOT_MINUTES, SLOTS

_TALLEST_LANE = 96
_GREY = {
    "field": "share",
    "type": "quantitative",
    "scale": {"type": "pow", "exponent": 0.75, "domain": [0, 1], "range": "heatmap", "interpolate": "rgb"},
    "legend": {
        "title": "Share of days",
        "titleOrient": "left",
        "format": ".0%",
        "values": [0, 0.5, 1],
        "orient": "bottom",
        "gradientLength": 120,
        "gradientThickness": 7,
        "offset": 8,
    },
}
_IN_LANE: list[Spec] = [*calculate(lane="indexof(shown, datum.a)"), {"filter": "datum.lane >= 0"}]
_TOP, _MIDDLE, _BOTTOM = (f"(datum.lane + {part}) * step" for part in (0, 0.5, 1))


def heat_gantt(palette: Palette, opens: float) -> Spec:
    """A picked date shows exactly the occurrences that the radar counts for it."""
    gutter = min(140, 26 + 6 * max(map(len, palette.names), default=0))
    lanes = [*calculate(a="shown"), {"flatten": ["a"]}, *_IN_LANE]
    name = text("names[datum.a]", align="right", x=-16, y=_MIDDLE, limit=gutter - 16, cursor="pointer")
    name["tooltip"] = expr("names[datum.a]")
    swatch = box("-11", "-3", f"{_MIDDLE} - 4", f"{_MIDDLE} + 4", color=COLOUR, cornerRadius=2)
    rule = box("0", "width", f"{_BOTTOM} - 0.5", f"{_BOTTOM} + 0.5", color=expr("hairline"))
    reading = (
        "'Grey is the share of days with the activity in that half hour. Coloured bars are single dates.'"
    )
    return chart(
        "How often each activity happens at each time of day, with the picked dates over it",
        [
            layer("once", rule, {}, *lanes),
            _usual(opens),
            _picked(opens),
            layer("once", swatch, {}, *lanes),
            layer("once", name, {}, *lanes),
        ],
        padding=(20, 14, 34, gutter),
        height=min(len(palette.keys), MOST_SHOWN) * (24 if len(palette.keys) > 12 else 36),
        datasets={"usual": [], "picked": []},
        params=activity_params(palette),
        derived=SHOWN | {"step": f"min(height / length(shown), {_TALLEST_LANE})"},
        saved=caption(
            "Activities by time of day", f"data('usual')[0].basis + {HOW_MANY_SHOWN}", reading, picks_key()
        )
        | {"lane": _TALLEST_LANE},
    )


def _across(opens: float) -> Spec:
    return {"x": time_of_day("since", opens=opens), "x2": {"field": "until"}}


def _usual(opens: float) -> Spec:
    cells = [
        *calculate(cell="sequence(0, length(datum.shares))"),
        {"flatten": ["cell", "shares"], "as": ["cell", "share"]},
        {"filter": "datum.share > 0"},
        *calculate(
            a=f"floor(datum.cell / {SLOTS})",
            since=f"{opens} + datum.cell % {SLOTS} * {SLOT_MINUTES}",
            until=f"datum.since + {SLOT_MINUTES}",
        ),
        *_IN_LANE,
    ]
    tip = (
        f"names[datum.a] + '\\n' + {clock_of('datum.since')} + '–' + {clock_of('datum.until')}"
        " + ' on ' + format(datum.share, '.0%') + ' of days'"
    )
    cell = {"type": "rect", "y": expr(f"{_TOP} + 1"), "y2": expr(f"{_BOTTOM} - 1"), "tooltip": expr(tip)}
    return layer("usual", cell, _across(opens) | {"color": _GREY}, *cells)


def _picked(opens: float) -> Spec:
    """Each date keeps to its own part of the lane, so position tells them apart as well as colour."""
    closes = opens + DAY
    # The night before a date begins before its day opens, and is wrapped round to those hours of the clock.
    wrapped = [
        *calculate(shift=f"[0, {DAY}]"),
        {"flatten": ["shift"]},
        {"filter": f"datum.shift ? datum.s < {opens} : datum.e > {opens} || datum.s >= {opens}"},
        *calculate(
            since=f"clamp(datum.s + datum.shift, {opens}, {closes})",
            until=at_least("datum.since", f"min(datum.e + datum.shift, {closes})", 4),
        ),
    ]
    share = "min((step - 3) / datum.picks, 12)"
    middle, half = f"{_MIDDLE} + (datum.pick + 0.5 - datum.picks / 2) * {share}", f"min({share} / 2, 3.5)"
    bar: Spec = {
        "type": "rect",
        "y": expr(f"{middle} - {half}"),
        "y2": expr(f"{middle} + {half}"),
        "tooltip": BAR_TIP,
    }
    bar |= {"color": PICK_COLOUR, "stroke": expr("surface"), "strokeWidth": 1, "cornerRadius": 2}
    return layer("picked", bar, _across(opens), *BARS, {"filter": "datum.own"}, *_IN_LANE, *wrapped)
