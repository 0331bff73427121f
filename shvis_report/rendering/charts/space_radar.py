"""The space radar: sensor use by place and activity on the picked dates (SHVis 5.7)."""

from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    CHOSEN,
    PICK_COLOUR,
    PICK_DASH,
    Spec,
    activity_params,
    calculate,
    chart,
    duration_of,
    expr,
    layer,
    unscaled,
)
from shvis_report.rendering.charts.places import Places

_UNLABELLED = "#b9bcbd"


def space_radar(places: Places, palette: Palette) -> Spec:
    """Each place is a disc with a wedge per picked date, filled outwards by area."""
    radius = f"{places.radius:.4f} * width"
    centred = calculate(px="centres[datum.p][0] * width", py="centres[datum.p][1] * width")
    wedge = calculate(a0="datum.pick * 2 * PI / datum.picks", a1="(datum.pick + 1) * 2 * PI / datum.picks")
    every_place = [*calculate(p="sequence(0, length(centres))"), {"flatten": ["p"]}, *centred]
    used: list[Spec] = [
        {"flatten": ["p", "pa", "pv"], "as": ["p", "a", "amount"]},
        {"filter": CHOSEN},
        {"stack": "amount", "groupby": ["pick", "p"], "sort": [{"field": "a"}], "as": ["inner", "outer"]},
        {"joinaggregate": [{"op": "max", "field": "outer", "as": "most"}]},
        *centred,
        *wedge,
    ]
    amount = duration_of("datum.amount / 60") if places.unit == "seconds" else "datum.amount + ' triggers'"
    where = "captions[datum.p] + '\\n' + datum.label"
    filling = {
        "type": "arc",
        "radius": expr(f"({radius} - 3) * sqrt(datum.outer / datum.most)"),
        "radius2": expr(f"({radius} - 3) * sqrt(datum.inner / datum.most)"),
        "color": expr(f"datum.a < 0 ? '{_UNLABELLED}' : colours[datum.a]"),
        "tooltip": expr(f"{where} + '\\n' + (datum.a < 0 ? 'No label' : names[datum.a]) + ': ' + {amount}"),
    }
    blank = {
        "type": "arc",
        "radius": expr(radius),
        "color": "#ffffff",
        "stroke": "#cfd3d4",
        "strokeWidth": 0.7,
    }
    rim = {"type": "arc", "radius": expr(radius), "radius2": expr(radius), "padAngle": 0, "filled": False}
    rim |= {"stroke": PICK_COLOUR, "strokeDash": PICK_DASH, "strokeWidth": 2}
    name = {
        "type": "text",
        "text": expr("placeNames[datum.p]"),
        "dy": expr(f"{radius} + 8"),
        "fontSize": expr("width < 420 ? 9 : 11"),
        "limit": expr(f"max(2.5 * {radius}, 38)"),
    }
    if places.image:
        name["color"] = "#1f2a30"
    halo = {"stroke": "#ffffff" if places.image else expr("surface"), "strokeWidth": 3, "strokeJoin": "round"}
    anchored = calculate(ax="anchors[datum.p][0] * width", ay="anchors[datum.p][1] * width")
    at = unscaled(x="px", y="py")
    sector = at | unscaled(theta="a0", theta2="a1")
    leader = {"type": "rule", "color": expr("muted")}
    return chart(
        "Sensor use by place and activity on the picked dates",
        [
            *([_plan()] if places.image else []),
            layer("plan", leader, at | unscaled(x2="ax", y2="ay"), *every_place, *anchored),
            layer("picked", blank | {"tooltip": expr(where)}, sector, *every_place, *wedge),
            layer("picked", filling, sector, *used),
            layer("picked", rim, sector, *every_place, *wedge),
            layer("plan", name | halo, at, *every_place),
            layer("plan", name, at, *every_place),
        ],
        padding=(4, 4, 18, 4),
        height=640,
        datasets={"plan": [{"image": places.image}], "picked": []},
        params=activity_params(palette)
        | {
            "colours": palette.colours,
            "placeNames": places.names,
            "captions": places.captions,
            "centres": places.centres.round(4).tolist(),
            "anchors": places.anchors.round(4).tolist(),
        },
        usermeta={"aspect": round(places.aspect, 4), "keepShape": True},
        # Plans are drawn for paper, so one is white in either theme.
        **({"background": "#ffffff"} if places.image else {}),
    )


def _plan() -> Spec:
    image = {"type": "image", "x": 0, "y": 0, "width": expr("width"), "height": expr("height")}
    image |= {"align": "left", "baseline": "top", "opacity": 0.6}
    return layer("plan", image, {"url": {"field": "image", "type": "nominal"}})
