"""The heat Gantt: how likely each activity is at each time, under the picked dates (SHVis 5.5)."""

from shvis_report.rendering.charts.gantt import BAR_TIP, BARS, VISIBLE
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    CHOSEN,
    NAME_GUTTER,
    PICK_COLOUR,
    Spec,
    activity_lanes,
    activity_params,
    calculate,
    chart,
    clock_of,
    expr,
    layer,
    time_of_day,
)
from shvis_report.rendering.charts.records import SLOT_MINUTES, SLOTS, Records


def heat_gantt(records: Records, palette: Palette) -> Spec:
    lane = min(max(900 // len(palette.keys), 25), 36)  # about as tall as the two views beside it
    cells = [
        *calculate(cell="sequence(0, length(datum.shares))"),
        {"flatten": ["cell", "shares"], "as": ["cell", "share"]},
        {"filter": "datum.share > 0"},
        *calculate(
            a=f"floor(datum.cell / {SLOTS})",
            s=f"datum.cell % {SLOTS} * {SLOT_MINUTES}",
            until=f"datum.s + {SLOT_MINUTES}",
        ),
        {"filter": CHOSEN},
    ]
    tip = (
        f"names[datum.a] + '\\n' + {clock_of('datum.s')} + '–' + {clock_of('datum.until')}"
        " + ' on ' + format(datum.share, '.0%') + ' of days'"
    )
    grey = {
        "field": "share",
        "type": "quantitative",
        "scale": {
            "type": "pow",
            "exponent": 0.75,
            "domain": [0, 1],
            "range": "heatmap",
            "interpolate": "rgb",
        },
        "legend": {
            "title": "Share of days",
            "titleFontWeight": "normal",
            "titleOrient": "left",
            "format": ".0%",
            "values": [0, 0.5, 1],
            "orient": "bottom",
            "gradientLength": 130,
            "gradientThickness": 8,
            "offset": 12,
        },
    }
    # Each picked date keeps to its own share of the lane, so position tells them apart as well as colour.
    outline = {
        "type": "bar",
        "fill": PICK_COLOUR,
        "fillOpacity": 0.35,
        "stroke": PICK_COLOUR,
        "strokeWidth": 1.3,
        "height": expr(f"min(11, {lane - 4} / datum.picks - 2)"),
        "yOffset": expr(f"(datum.pick - (datum.picks - 1) / 2) * {lane - 4} / datum.picks"),
        "tooltip": BAR_TIP,
    }
    halo = outline | {"fill": expr("surface"), "fillOpacity": 1, "stroke": expr("surface"), "strokeWidth": 3}
    place = {"x": time_of_day("s"), "x2": {"field": "until"}, "y": activity_lanes()}
    return chart(
        "How often each activity happens at each time of day, with the picked dates outlined",
        [
            layer("usual", {"type": "rect", "tooltip": expr(tip)}, place | {"color": grey}, *cells),
            layer("picked", halo, place, *BARS, *VISIBLE),
            layer("picked", outline, place, *BARS, *VISIBLE),
        ],
        padding=(38, 18, 42, NAME_GUTTER),
        height={"step": lane},
        datasets={"usual": [{"shares": records.cell_shares}], "picked": []},
        params=activity_params(palette),
    )
