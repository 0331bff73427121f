"""The space radar: sensor use by place and activity on the picked dates (SHVis 5.7)."""

from shvis_report.rendering.charts.captions import activity_key, caption, picks_key
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    CHOSEN,
    FULL_CIRCLE,
    PICK_COLOUR,
    PICK_DASH,
    Spec,
    activity_params,
    calculate,
    chart,
    duration_of,
    expr,
    halo,
    layer,
    text,
    unscaled,
)
from shvis_report.rendering.charts.places import Places

_CENTRED = calculate(px="left + centres[datum.p][0] * side", py="top + centres[datum.p][1] * side")
_WEDGE = calculate(a0="datum.pick * 2 * PI / datum.picks", a1="(datum.pick + 1) * 2 * PI / datum.picks")
_EVERY_PLACE: list[Spec] = [*calculate(p="sequence(0, length(centres))"), {"flatten": ["p"]}, *_CENTRED]
_USE: list[Spec] = [{"flatten": ["p", "pa", "pv"], "as": ["p", "a", "amount"]}, {"filter": CHOSEN}]
_STACKED: list[Spec] = [
    *_USE,
    {"stack": "amount", "groupby": ["pick", "p"], "sort": [{"field": "a"}], "as": ["inner", "outer"]},
    {"joinaggregate": [{"op": "max", "field": "outer", "as": "most"}]},
]
_AT = unscaled(x="px", y="py")


def space_radar(places: Places, palette: Palette) -> Spec:
    """Each place is a disc with a wedge per picked date, filled outwards by area."""
    measure = (
        "Area is how long its sensors were active."
        if places.unit == "seconds"
        else "Area is how often its sensors fired."
    )
    reading = repr(f"Each disc is a place, with a wedge for each date, clockwise from the top. {measure}")
    keys = activity_key("picked", *_USE), picks_key()
    return chart(
        "Sensor use by place and activity on the picked dates",
        [*_ground(places), *_discs(places), *_names(), _scale(places)],
        padding=(4, 4, 30, 4),
        height=min(round(640 * places.aspect), 600),
        datasets={"plan": [{"image": places.image}], "picked": []},
        params=activity_params(palette)
        | {
            "placeNames": places.names,
            "captions": places.captions,
            "centres": places.centres.round(4).tolist(),
            "anchors": places.anchors.round(4).tolist(),
        },
        derived={
            "side": f"min(width, height / {places.aspect:.4f})",
            "left": "(width - side) / 2",
            "top": f"(height - side * {places.aspect:.4f}) / 2",
            "radius": f"{places.radius:.4f} * side",
        },
        saved=caption("Where activities happened", "'on the dates numbered below'", reading, *keys, width=640)
        | {"aspect": round(places.aspect, 3)},
        # Plans are drawn for paper, so a chart with one is light in either theme.
        **({"background": "#ffffff"} if places.image else {}),
    )


def _amount(places: Places, value: str) -> str:
    if places.unit == "seconds":
        return duration_of(f"{value} / 60")
    return f"format({value}, {value} < 10 ? '.1~f' : ',.0f') + ({value} === 1 ? ' trigger' : ' triggers')"


def _ground(places: Places) -> list[Spec]:
    """The floor plan, and a line to each sensor from a disc that had to move aside."""
    image: Spec = {"type": "image", "x": expr("left"), "y": expr("top"), "align": "left", "baseline": "top"}
    image |= {"width": expr("side"), "height": expr("height - 2 * top"), "opacity": 0.6}
    plan = layer("plan", image, {"url": {"field": "image", "type": "nominal"}})
    anchored = calculate(ax="left + anchors[datum.p][0] * side", ay="top + anchors[datum.p][1] * side")
    leader = {"type": "rule", "color": expr("muted")}
    leaders = layer("once", leader, _AT | unscaled(x2="ax", y2="ay"), *_EVERY_PLACE, *anchored)
    return [plan, leaders] if places.image else [leaders]


def _discs(places: Places) -> list[Spec]:
    where = "captions[datum.p] + '\\n' + datum.label"
    what = f"(datum.a < 0 ? 'No label' : names[datum.a]) + ': ' + {_amount(places, 'datum.amount')}"
    filling = {
        "type": "arc",
        "radius": expr("radius * sqrt(datum.outer / datum.most)"),
        "radius2": expr("radius * sqrt(datum.inner / datum.most)"),
        "color": expr("datum.a < 0 ? unlabelled : colours[datum.a]"),
        "tooltip": expr(f"{where} + '\\n' + {what}"),
    }
    disc = {"type": "arc", "radius": expr("radius"), "stroke": expr("hairline"), "strokeWidth": 1}
    blank = disc | {"color": expr("surface"), **FULL_CIRCLE}
    wedge = disc | {"color": "transparent", "tooltip": expr(where)}
    quarter = {"type": "arc", "radius": expr("radius / 2"), **FULL_CIRCLE, "filled": False}
    quarter |= {"stroke": expr("muted"), "strokeWidth": 0.4}
    rim = {"type": "arc", "radius": expr("radius + 1"), "radius2": expr("radius + 1"), "filled": False}
    rim |= {"stroke": PICK_COLOUR, "strokeDash": PICK_DASH, "strokeWidth": 1.6}
    sector = _AT | unscaled(theta="a0", theta2="a1")
    return [
        layer("once", blank, _AT, *_EVERY_PLACE),
        layer("picked", wedge, sector, *_EVERY_PLACE, *_WEDGE),
        layer("picked", filling, sector, *_STACKED, *_CENTRED, *_WEDGE),
        layer("once", quarter, _AT, *_EVERY_PLACE),
        layer("picked", rim, sector, *_EVERY_PLACE, *_WEDGE),
    ]


def _names() -> list[Spec]:
    size, limit = expr("radius < 24 ? 9 : 11"), expr("max(2.5 * radius, 38)")
    name = text("placeNames[datum.p]", dy=expr("radius + 9"), fontSize=size, limit=limit)
    return [layer("once", mark, _AT, *_EVERY_PLACE) for mark in (name | halo(), name)]


def _scale(places: Places) -> Spec:
    rim, ring = (_amount(places, value) for value in ("datum.full", "datum.full / 4"))
    words = text(
        f"'Rim: ' + {rim} + ' · Inner ring: ' + {ring}", x="width / 2", y="height + 22", color=expr("muted")
    )
    return layer(
        "picked",
        words,
        {},
        *_STACKED,
        {"aggregate": [{"op": "max", "field": "most", "as": "full"}]},
        {"filter": "datum.full > 0"},
    )
