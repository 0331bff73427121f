"""The activity tree map: how much each activity weighs in one category's score (SHVis 5.1)."""

import squarify

from shvis_report.model.report import Report
from shvis_report.model.settings import Category
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    CHOSEN,
    Spec,
    activity_colour,
    activity_params,
    calculate,
    chart,
    expr,
    layer,
    unscaled,
)

_WIDTH, _HEIGHT = 380, 140  # the shape that tiles are made square for


def tree_map(report: Report, category: Category, palette: Palette) -> Spec:
    weights = report.weights[(report.weights["category"] == category) & (report.weights["weight"] > 0)]
    weights = weights.sort_values("weight", ascending=False, kind="stable")
    areas = (weights["weight"] * _WIDTH * _HEIGHT / weights["weight"].sum()).tolist()
    tiles = [
        {"a": palette.position[activity], "weight": round(weight, 4)}
        | {side: round(length, 2) for side, length in box.items()}
        for activity, weight, box in zip(
            weights["activity"],
            weights["weight"],
            squarify.squarify(areas, 0, 0, _WIDTH, _HEIGHT),
            strict=True,
        )
    ]
    placed = calculate(
        left=f"datum.x * width / {_WIDTH}",
        right=f"(datum.x + datum.dx) * width / {_WIDTH}",
        bottom="datum.y + datum.dy",
        words="split(names[datum.a], ' ')",
    )
    common = {
        "opacity": expr(f"{CHOSEN} ? 1 : 0.25"),
        "cursor": "pointer",
        "tooltip": expr("names[datum.a] + '\\n' + format(datum.weight, '.0%') + ' of the weight'"),
    }
    tile = {"type": "rect", "stroke": expr("surface"), "strokeWidth": 2, "cornerRadius": 4, **common}
    words = {"type": "text", "align": "left", "dx": 4, "color": expr("inks[datum.a]"), **common}
    words |= {"limit": expr("datum.right - datum.left - 6"), "lineHeight": 12}
    # A name that is too long for its tile takes a line for each word, if there is the height.
    wraps = (
        "length(names[datum.a]) * 6 > datum.right - datum.left && datum.dy > 22 + 12 * length(datum.words)"
    )
    name = words | {"text": expr(f"{wraps} ? datum.words : names[datum.a]"), "baseline": "top", "dy": 5}
    share = words | {"text": expr("format(datum.weight, '.0%')"), "baseline": "bottom", "dy": -4}
    labelled = [*placed, {"filter": "datum.right - datum.left > 30 && datum.dy > 19"}]
    corners = unscaled(x="left", x2="right", y="y", y2="bottom")
    return chart(
        "Tree map of each activity's weight in this score",
        [
            layer("tiles", tile, corners | {"color": activity_colour(palette)}, *placed),
            layer("tiles", name, unscaled(x="left", y="y"), *labelled),
            layer("tiles", share, unscaled(x="left", y="bottom"), *labelled, {"filter": "datum.dy > 34"}),
        ],
        padding=(0, 0, 0, 0),
        height=_HEIGHT,
        datasets={"tiles": tiles},
        params=activity_params(palette) | {"inks": palette.inks},
    )
