"""The radar: times per activity on the picked dates, over the average (SHVis 5.6)."""

from shvis_report.model.report import Report
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    PICK_COLOUR,
    Spec,
    activity_params,
    calculate,
    chart,
    expr,
    layer,
    unscaled,
)
from shvis_report.rendering.charts.records import Records

MOST_SPOKES = 18  # as many names as fit round it on a phone


def radar(report: Report, records: Records, palette: Palette) -> Spec:
    """The `series` dataset holds the average (pick -1) and then each picked date."""
    commonest = report.activities["incidence"].nlargest(MOST_SPOKES).index
    spokes = "(length(only) ? only : spokes)"
    reach = "min(height / 2 - 22, width / 2 - (width < 420 ? 78 : 96))"
    points = [
        *calculate(a=spokes, spoke=f"sequence(0, length({spokes}))"),
        {"flatten": ["a", "spoke"]},
        *calculate(n="datum.counts[datum.a]", angle=f"(datum.spoke + 0.5) * 2 * PI / length({spokes})"),
        {"joinaggregate": [{"op": "max", "field": "n", "as": "most"}]},
        # A square-root scale keeps once a day readable beside twenty times a day.
        *calculate(top="max(2, ceil(sqrt(datum.most || 0)))", r=f"{reach} * sqrt(datum.n) / datum.top"),
    ]

    def polar(radius: str, angle: str = "datum.angle") -> list[Spec]:
        return calculate(
            px=f"width / 2 + ({radius}) * sin({angle})", py=f"height / 2 - ({radius}) * cos({angle})"
        )

    average = [*points, {"filter": "datum.pick < 0"}]
    known = [*points, {"filter": "isValid(datum.n)"}, *polar("datum.r")]
    picked = [*known, {"filter": "datum.pick >= 0"}]
    rings = [
        *average,
        {"filter": "datum.spoke === 0"},
        *calculate(ring="sequence(1, datum.top + 1)"),
        {"flatten": ["ring"]},
        *calculate(r=f"{reach} * datum.ring / datum.top"),
    ]
    at = unscaled(x="px", y="py")
    outline = at | {"order": {"field": "spoke"}}
    polygon = {"type": "line", "interpolate": "linear-closed", "strokeJoin": "round"}
    faint = {"stroke": expr("hairline"), "strokeWidth": 1}
    circle = {
        "type": "arc",
        "filled": False,
        "radius": expr("datum.r"),
        "theta": 0,
        "theta2": 6.2832,
        **faint,
    }
    spoke = {"type": "rule", **faint}
    hub = calculate(cx="width / 2", cy="height / 2")
    tip = expr("names[datum.a] + '\\n' + datum.label + ': ' + format(datum.n, '.1~f') + ' times'")
    # On a phone a long name at either side has no room, unless it takes two lines.
    fold = calculate(
        name="names[datum.a]",
        gap="lastindexof(datum.name, ' ')",
        folds="width < 420 && abs(sin(datum.angle)) > 0.9 && length(datum.name) > 14 && datum.gap > 0",
    )
    halves = "[slice(datum.name, 0, datum.gap), slice(datum.name, datum.gap + 1)]"
    name = {
        "type": "text",
        "text": expr(f"datum.folds ? {halves} : datum.name"),
        "align": expr("abs(sin(datum.angle)) < 0.01 ? 'center' : sin(datum.angle) > 0 ? 'left' : 'right'"),
        # Names crowd at the top and bottom, so those step further out.
        "dy": expr("-10 * pow(cos(datum.angle), 15) - (datum.folds ? 6 : 0)"),
        "fontSize": expr("width < 420 ? 10 : 11"),
        "limit": expr("width / 2 - abs(datum.px - width / 2)"),
        "tooltip": tip,
    }
    grey = {"fill": expr("muted"), "fillOpacity": 0.25, "stroke": expr("muted"), "strokeWidth": 0.5}
    dashes = {"domain": [0, 1, 2], "range": [[1, 0], [6, 3], [2, 2]]}
    dot = {"type": "point", "filled": True, "opacity": 1, "size": 34, "color": PICK_COLOUR, "tooltip": tip}
    scale = {"type": "text", "text": expr("pow(datum.ring, 2)"), "color": expr("muted"), "fontSize": 10}
    return chart(
        "Radar chart of how many times each activity happened",
        [
            layer("series", circle, {}, *rings),
            layer("series", spoke, at | unscaled(x2="cx", y2="cy"), *average, *polar(reach), *hub),
            layer("series", polygon | grey, outline, *known, {"filter": "datum.pick < 0"}),
            layer(
                "series",
                polygon | {"color": PICK_COLOUR, "strokeWidth": 1.8},
                outline
                | {"strokeDash": {"field": "pick", "type": "nominal", "scale": dashes, "legend": None}},
                *picked,
            ),
            layer(
                "series", dot | {"shape": expr("['circle', 'square', 'triangle'][datum.pick]")}, at, *picked
            ),
            layer("series", scale, at, *rings, *polar("datum.r", "0")),
            layer("series", name, at, *average, *polar(f"{reach} + 7"), *fold),
        ],
        padding=(4, 0, 4, 0),
        height=410,
        datasets={"series": [{"pick": -1, "label": "Average", "counts": records.mean_counts}]},
        params=activity_params(palette) | {"spokes": sorted(palette.position[key] for key in commonest)},
        usermeta={"aspect": 0.8},
    )
