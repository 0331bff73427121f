"""The date map: days placed by MDS, each a spot with a sector per score (SHVis 5.3)."""

from collections.abc import Sequence

from shvis_report.model.settings import CATEGORIES
from shvis_report.rendering.charts.captions import caption, dates_in, picks_key
from shvis_report.rendering.charts.parts import (
    FULL_CIRCLE,
    PICK_COLOUR,
    SCORE_NAMES,
    Spec,
    calculate,
    chart,
    day_tip,
    expr,
    halo,
    layer,
    text,
    unscaled,
)
from shvis_report.rendering.charts.records import Record

_SHADE = {
    "field": "value",
    "type": "quantitative",
    "scale": {"domain": [0, 1], "range": "ramp"},
    "legend": {
        "title": "Score",
        "titleOrient": "left",
        "values": [0, 1],
        "format": "d",
        "orient": "bottom",
        "gradientLength": 90,
        "gradientThickness": 7,
        "offset": 26,
    },
}
_SECTORS: list[Spec] = [
    {"fold": list(CATEGORIES)},
    {"filter": "isValid(datum.value) && (sector === '' || sector === datum.key)"},
    *calculate(
        a0=f"sector === '' ? indexof({list(CATEGORIES)}, datum.key) * 2 * PI / 3 : 0",
        a1="datum.a0 + 2 * PI / (sector === '' ? 3 : 1)",
    ),
]


def date_map(days: Sequence[Record]) -> Spec:
    """The datasets hold the days inside the chosen range, those outside it, and the picked ones."""
    placed = [day for day in days if day["x"] is not None]
    radius = 8 if len(placed) <= 120 else 6 if len(placed) <= 500 else 4
    along = {axis: [day[axis] for day in placed] or [0] for axis in "xy"}
    middle = {axis: (min(values) + max(values)) / 2 for axis, values in along.items()}
    extent = {axis: max(max(values) - min(values), 1e-3) for axis, values in along.items()}
    # Only distances mean anything, so there is one scale, and the longer axis lies along the longer side.
    long, short = sorted("xy", key=lambda axis: -extent[axis])
    zoom = f"min(max(width, height) / {extent[long]:.5f}, min(width, height) / {extent[short]:.5f})"
    position = [
        {"filter": "isValid(datum.x)"},
        *calculate(
            along=f"(datum.{long} - ({middle[long]:.5f})) * zoom",
            across=f"(datum.{short} - ({middle[short]:.5f})) * zoom",
            px="width / 2 + (width < height ? datum.across : datum.along)",
            py="height / 2 - (width < height ? datum.along : datum.across)",
        ),
    ]
    at = unscaled(x="px", y="py")
    tip = calculate(tip=day_tip(SCORE_NAMES))
    spot = {"type": "arc", "radius": radius, "stroke": expr("muted"), "strokeWidth": 0.5, "cursor": "pointer"}
    spot["tooltip"] = expr("datum.tip")
    glyph = at | unscaled(theta="a0", theta2="a1") | {"color": _SHADE}
    faded = {"type": "circle", "size": 22, "color": expr("hairline"), "opacity": 1}
    ring = {"type": "arc", "radius": radius + 4, "radius2": radius + 1.5, **FULL_CIRCLE}
    # The highest date is named above (-1), the lowest below (1), and a third beside (0), so names never meet.
    sides: list[Spec] = [
        {"window": [{"op": "row_number", "as": "nth"}], "sort": [{"field": "py"}]},
        *calculate(side="datum.nth === 1 ? -1 : datum.nth === datum.picks ? 1 : 0"),
    ]
    inward = "(datum.px > width / 2 ? 'right' : 'left')"
    label = text(
        "(datum.pick + 1) + '  ' + datum.label",
        align=expr(f"!datum.side || datum.px < 40 || datum.px > width - 40 ? {inward} : 'center'"),
        dx=expr(f"!datum.side ? (datum.px > width / 2 ? -1 : 1) * {radius + 8} : 0"),
        dy=expr(f"datum.side * {radius + 11}"),
        fontWeight="bold",
    )
    sectors = "'Sectors, clockwise from the top: duration, times, start time.'"
    shading = f"sector === '' ? {sectors} : 'Shaded by ' + lower({SCORE_NAMES}[sector]) + '.'"
    reading = f"'Days with like scores lie close. ' + ({shading})"
    return chart(
        "Map of dates, on which days with similar scores lie close together",
        [
            layer("outside", faded, at, *position),
            layer("inside", spot, glyph, *position, *tip, *_SECTORS),
            layer("picked", spot, glyph, *position, *tip, *_SECTORS),
            layer("picked", ring | {"color": PICK_COLOUR}, at, *position),
            layer("picked", label | halo(4), at, *position, *sides),
            layer("picked", label | {"color": PICK_COLOUR}, at, *position, *sides),
        ],
        padding=(28, 14, 50, 14),
        height=320,
        datasets={"inside": [], "outside": [], "picked": []},
        params={"sector": ""},
        derived={"zoom": zoom},
        saved=caption("Map of dates", dates_in("inside"), reading, picks_key(), width=560),
    )
