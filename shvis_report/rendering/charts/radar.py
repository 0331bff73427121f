"""The radar: times per activity on the picked dates, over the average (SHVis 5.6)."""

from shvis_report.rendering.charts.captions import HOW_MANY_SHOWN, caption, colour_key, picks_key
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    FULL_CIRCLE,
    MOST_SHOWN,
    PICK_COLOUR,
    PICK_DASH,
    SHOWN,
    Spec,
    activity_params,
    calculate,
    chart,
    expr,
    layer,
    text,
    unscaled,
)

_LINE = 12.5  # pixels that a name needs above its neighbour
_AVERAGE, _PICKED = {"filter": "datum.pick < 0"}, {"filter": "datum.pick >= 0"}
_KNOWN = {"filter": "isValid(datum.n)"}
_HUB = 0.12  # of the radius, for 0: with it at the centre, every line would cross there


def _radius(count: str) -> str:
    """A square-root scale keeps once a day readable beside twenty times a day."""
    return f"datum.reach * ({_HUB} + {1 - _HUB} * sqrt({count}) / datum.top)"


_SPOKES: list[Spec] = [
    *calculate(a="shown", spoke="sequence(0, length(shown))"),
    {"flatten": ["a", "spoke"]},
    *calculate(
        n="datum.counts[datum.a]",
        angle="(datum.spoke + 0.5) * turn",
        # The longest spoke that leaves room for this one's name
        room="(width / 2 - 6 * length(names[datum.a])) / max(abs(sin(datum.angle)), 0.01) - 8",
    ),
    {
        "joinaggregate": [
            {"op": "max", "field": "n", "as": "most"},
            {"op": "min", "field": "room", "as": "least"},
        ]
    },
    *calculate(
        reach="min(height / 2 - 24, width / 2 - 12, max(datum.least, 0.26 * width))",
        top="max(2, ceil(sqrt(datum.most || 0)))",
        r=_radius("datum.n"),
    ),
]
_AT, _TO = unscaled(x="px", y="py"), unscaled(x="px", y="py", x2="qx", y2="qy")
_TIMES = "(isValid(datum.n) ? format(datum.n, '.1~f') + (datum.n === 1 ? ' time' : ' times') : 'not known')"
_TIP = expr(f"names[datum.a] + '\\n' + datum.label + ': ' + {_TIMES}")


def radar(palette: Palette) -> Spec:
    """The `series` dataset holds the average (pick -1) and then each picked date."""
    reading = (
        "'Times a day, on a square-root scale. A ? and a gap in the line mark a count that is not known.'"
    )
    keys = colour_key(mist="Average day"), picks_key("series", _PICKED)
    return chart(
        "Radar chart of how many times each activity happened",
        [*_web(), *_average(), *_picked(), *_labels()],
        padding=(4, 2, 4, 2),
        height=max(340, 60 + 7 * min(len(palette.keys), MOST_SHOWN) + 130 * (len(palette.keys) > 16)),
        datasets={"series": []},
        params=activity_params(palette),
        derived=SHOWN | {"turn": "2 * PI / length(shown)"},
        saved=caption(
            "How often each activity happened",
            f"'average of ' + data('series')[0].basis + {HOW_MANY_SHOWN}",
            reading,
            *keys,
            width=640,
        )
        | {"aspect": 0.95},
    )


def _polar(radius: str, angle: str = "datum.angle", point: str = "p") -> list[Spec]:
    across, down = f"width / 2 + ({radius}) * sin({angle})", f"height / 2 - ({radius}) * cos({angle})"
    return calculate(**{f"{point}x": across, f"{point}y": down})


def _rings() -> list[Spec]:
    return [
        *_SPOKES,
        _AVERAGE,
        {"filter": "datum.spoke === 0"},
        *calculate(ring="sequence(datum.top, -1, -ceil(datum.top / 5))"),
        {"flatten": ["ring"]},
        *calculate(r=_radius("pow(datum.ring, 2)")),
    ]


def _web() -> list[Spec]:
    faint = {"stroke": expr("hairline"), "strokeWidth": 1}
    circle = {"type": "arc", "filled": False, "radius": expr("datum.r"), **FULL_CIRCLE}
    spokes = *_SPOKES, _AVERAGE, *_polar("datum.reach"), *_polar(_radius("0"), point="q")
    return [
        layer("series", circle | faint, {}, *_rings()),
        layer("series", {"type": "rule", **faint}, _TO, *spokes),
    ]


def _average() -> list[Spec]:
    """One or two spokes enclose no area, so there the average is a bar along each."""
    points = *_SPOKES, _AVERAGE, _KNOWN, *_polar("datum.r")
    area = {"type": "line", "interpolate": "linear-closed", "strokeJoin": "round", "strokeWidth": 0.5}
    area |= {"fill": expr("muted"), "fillOpacity": 0.25, "stroke": expr("muted")}
    bar = {"type": "rule", "color": expr("mist"), "strokeWidth": 22}
    return [
        layer("series", area, _AT | {"order": {"field": "spoke"}}, *points),
        layer("series", bar, _TO, *points, {"filter": "length(shown) < 3"}, *_polar(_radius("0"), point="q")),
    ]


def _picked() -> list[Spec]:
    """A line joins two neighbours only where both counts are known."""
    points = *_SPOKES, _PICKED, _KNOWN, *_polar("datum.r")
    onward = [
        *calculate(next="datum.counts[shown[(datum.spoke + 1) % length(shown)]]"),
        {"filter": "isValid(datum.next) && length(shown) > 2"},
        *_polar(_radius("datum.next"), "datum.angle + turn", "q"),
    ]
    line = {"type": "rule", "color": PICK_COLOUR, "strokeDash": PICK_DASH, "strokeWidth": 1.6}
    dot = {"type": "point", "filled": True, "opacity": 1, "size": 24, "color": PICK_COLOUR, "tooltip": _TIP}
    dot["shape"] = expr("['circle', 'square', 'triangle'][datum.pick]")
    unknown = text("'?'", color=PICK_COLOUR, fontWeight="bold", tooltip=_TIP)
    gaps = *_SPOKES, _PICKED, {"filter": "!isValid(datum.n)"}, *_polar("datum.reach - 6 - 10 * datum.pick")
    return [
        layer("series", line, _TO, *points, *onward),
        layer("series", dot, _AT, *points),
        layer("series", unknown, _AT, *gaps),
    ]


def _labels() -> list[Spec]:
    placed = calculate(
        tilt="acos(abs(cos(datum.angle)))",
        out="datum.reach + 8",
        # Nearer the top or bottom than this angle, names would touch, so they stack outwards.
        crowded=f"asin(min(1, {_LINE} / (datum.out * turn)))",
        stacked=f"{_LINE} * max(datum.crowded - datum.tilt, 0) / turn",
        rise="datum.out * cos(max(datum.tilt, datum.crowded)) + datum.stacked",
        px="width / 2 + datum.out * sin(datum.angle)",
        py="height / 2 - (datum.rise + 6 * pow(cos(datum.tilt), 8)) * (cos(datum.angle) < 0 ? -1 : 1)",
    )
    name = text(
        "names[datum.a]",
        align=expr("abs(sin(datum.angle)) < 0.01 ? 'center' : sin(datum.angle) > 0 ? 'left' : 'right'"),
        fontSize=expr("width < 420 ? 10 : 11"),
        limit=expr("width / 2 - abs(datum.px - width / 2)"),
        tooltip=_TIP,
    )
    scale = text("pow(datum.ring, 2)", color=expr("muted"), fontSize=10, dy=6)
    return [
        layer("series", scale, _AT, *_rings(), *_polar("datum.r", "0")),
        layer("series", name, _AT, *_SPOKES, _AVERAGE, *placed),
    ]
