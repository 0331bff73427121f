"""The date map: days placed by MDS, each a spot with a sector per score (SHVis 5.3)."""

from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES
from shvis_report.rendering.charts.parts import (
    PICK_COLOUR,
    Spec,
    calculate,
    chart,
    date_of,
    expr,
    layer,
    unscaled,
)


def date_map(report: Report) -> Spec:
    placed = report.days[["x", "y"]].dropna()
    radius = 9 if len(placed) <= 120 else 7 if len(placed) <= 500 else 4
    low, high = placed.min().fillna(0), placed.max().fillna(0)
    middle, extent = (low + high) / 2, (high - low).clip(lower=1e-3)
    # One scale for both directions, since only distances mean anything here.
    zoom = f"min(width / {extent['x']:.5f}, height / {extent['y']:.5f})"
    position = [
        {"filter": "isValid(datum.x)"},
        *calculate(
            px=f"width / 2 + (datum.x - ({middle['x']:.5f})) * {zoom}",
            py=f"height / 2 - (datum.y - ({middle['y']:.5f})) * {zoom}",
        ),
    ]
    at = unscaled(x="px", y="py")
    scores = " + ".join(
        f"'\\n{name.replace('_', ' ').capitalize()} ' + "
        f"(isValid(datum.{name}) ? format(datum.{name}, '.2f') : 'not scored')"
        for name in CATEGORIES
    )
    spot = {"type": "arc", "radius": radius, "stroke": expr("muted"), "strokeWidth": 0.5, "cursor": "pointer"}
    spot["tooltip"] = expr("datum.tip")
    shade = {"type": "quantitative", "scale": {"domain": [0, 1], "range": "ramp"}, "legend": None}
    sectors: list[Spec] = [
        *calculate(tip=f"{date_of('datum.day')} + ', ' + lower(datum.verdict) + {scores}"),
        {"fold": list(CATEGORIES)},
        {"filter": "isValid(datum.value) && (sector === '' || sector === datum.key)"},
        *calculate(
            a0=f"sector === '' ? indexof({list(CATEGORIES)}, datum.key) * 2 * PI / 3 : 0",
            a1="datum.a0 + 2 * PI / (sector === '' ? 3 : 1)",
        ),
    ]
    glyph = at | unscaled(theta="a0", theta2="a1") | {"fill": {"field": "value", **shade}}
    faded = {"type": "circle", "size": 22, "color": expr("hairline"), "opacity": 1}
    ring = {"type": "arc", "radius": radius + 4, "radius2": radius + 1.5, "theta": 0, "theta2": 6.2832}
    label = {
        "type": "text",
        "text": expr("(datum.pick + 1) + '  ' + datum.label"),
        "align": expr("datum.px > width - 50 ? 'right' : datum.px < 50 ? 'left' : 'center'"),
        "dy": -radius - 11,
        "fontWeight": "bold",
    }
    halo = {"stroke": expr("surface"), "strokeWidth": 4, "strokeJoin": "round"}
    return chart(
        "Map of dates, on which days with similar scores lie close together",
        [
            layer("outside", faded, at, *position),
            layer("inside", spot, glyph, *position, *sectors),
            layer("picked", spot, glyph, *position, *sectors),
            layer("picked", ring | {"color": PICK_COLOUR}, at, *position),
            layer("picked", label | halo, at, *position),
            layer("picked", label | {"color": PICK_COLOUR}, at, *position),
        ],
        padding=(32, 18, 18, 18),
        height=340,
        datasets={"inside": [], "outside": [], "picked": []},
        params={"sector": ""},
        usermeta={"aspect": 0.9},
    )
