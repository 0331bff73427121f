"""The activity tree map: how much each activity weighs in each category's score (SHVis 5.1)."""

import squarify

from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES
from shvis_report.model.wording import date_range
from shvis_report.rendering.charts.captions import activity_key, caption, picks_key
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    CHOSEN,
    COLOUR,
    SCORE_NAMES,
    Spec,
    activity_params,
    badges,
    calculate,
    chart,
    each_row,
    expr,
    layer,
    text,
    unscaled,
)
from shvis_report.rendering.charts.records import tile_number

_ASPECT = 2.6  # of the band that tiles are made square for
_HEADING = 22
_PLACED = calculate(
    left="datum.x * width",
    right="(datum.x + datum.dx) * width",
    top=f"datum.row * band + {_HEADING} + datum.y * (band - {_HEADING})",
    bottom=f"datum.top + datum.dy * (band - {_HEADING})",
    wide="datum.right - datum.left",
    tall="datum.bottom - datum.top",
)
_EACH_ROW = each_row(len(CATEGORIES))


def tree_map(report: Report, palette: Palette) -> Spec:
    tiles = [tile for row in range(len(CATEGORIES)) for tile in _tiles(report, row, palette)]
    reading = "'Area is weight. Numbers mark the dates on which an activity was outside its usual range.'"
    dates = repr(date_range(report.days.index[0], report.days.index[-1]))
    return chart(
        "Tree maps of each activity's weight in the three scores",
        [*_tile_layers(), *_headings(), *_marks_of_picks()],
        padding=(0, 0, 0, 0),
        height=420,
        datasets={"tiles": tiles, "picked": []},
        params=activity_params(palette)
        | {"inks": palette.inks, "scored": sorted({tile["row"] for tile in tiles})},
        derived={"band": f"height / {len(CATEGORIES)}"},
        saved=caption(
            "Each activity’s weight in the three scores", dates, reading, activity_key("tiles"), picks_key()
        ),
    )


def _tiles(report: Report, row: int, palette: Palette) -> list[Spec]:
    """Positions and sizes are shares of the category's band."""
    weighed = [
        (weight, palette.position[activity])
        for category, activity, weight in report.weights.itertuples(index=False)
        if category == CATEGORIES[row] and weight > 1e-9
    ]
    weighed.sort(reverse=True)
    boxes = squarify.squarify([weight * _ASPECT for weight, _ in weighed], 0, 0, _ASPECT, 1)
    return [
        {"tile": tile_number(row, a), "row": row, "a": a, "weight": round(weight, 4)}
        | {side: round(length / (_ASPECT if "x" in side else 1), 4) for side, length in sides.items()}
        for (weight, a), sides in zip(weighed, boxes, strict=True)
    ]


def _tile_layers() -> list[Spec]:
    common: Spec = {"cursor": "pointer"}
    common["tooltip"] = expr("names[datum.a] + '\\n' + format(datum.weight, '.0%') + ' of the weight'")
    tile = {"type": "rect", "color": COLOUR, "stroke": expr("surface"), "strokeWidth": 2, "cornerRadius": 4}
    tile["opacity"] = expr(f"{CHOSEN} ? 1 : 0.2")
    words = common | {
        "align": "left",
        "dx": 4,
        "color": expr(f"{CHOSEN} ? inks[datum.a] : muted"),
        "limit": expr("datum.wide - 6"),
    }
    # A name that is too long for its tile takes a line for each word, if there is the height.
    parts = "split(names[datum.a], ' ')"
    wraps = f"length(names[datum.a]) * 6 > datum.wide && datum.tall > 20 + 12 * length({parts})"
    name = text(f"{wraps} ? {parts} : names[datum.a]", baseline="top", dy=5, lineHeight=12, **words)
    share = text("format(datum.weight, '.0%')", baseline="bottom", dy=-4, **words)
    # A low tile has room for its name only beside the picks' numbers.
    labelled = [*_PLACED, {"filter": "datum.wide > 38 && datum.tall > (datum.wide > 90 ? 19 : 29)"}]
    roomy = {"filter": "datum.tall > 34 && datum.wide > 72"}
    return [
        layer("tiles", tile | common, unscaled(x="left", x2="right", y="top", y2="bottom"), *_PLACED),
        layer("tiles", name, unscaled(x="left", y="top"), *labelled),
        layer("tiles", share, unscaled(x="left", y="bottom"), *labelled, roomy),
    ]


def _headings() -> list[Spec]:
    """Each score's name, and what the picked dates scored."""
    line = "datum.row * band + 12"
    heading = text(f"{list(SCORE_NAMES.values())}[datum.row]", x=1, y=line, align="left", fontWeight="bold")
    empty = text("'No score'", x="width / 2", y="(datum.row + 0.55) * band", color=expr("muted"))
    scores = {"fold": list(CATEGORIES)}, *calculate(row=f"indexof({list(CATEGORIES)}, datum.key)")
    at = "width - 50 * (datum.picks - datum.pick) + 14"
    score = text(
        "isValid(datum.value) ? format(datum.value, '.2f') : '–'", x=f"{at} + 10", y=line, align="left"
    )
    return [
        layer("once", heading, {}, *_EACH_ROW),
        layer("once", empty, {}, *_EACH_ROW, {"filter": "indexof(scored, datum.row) < 0"}),
        *badges("picked", at, line, *scores, radius=6),
        layer("picked", score, {}, *scores),
    ]


def _marks_of_picks() -> list[Spec]:
    tile = {"data": {"name": "tiles"}, "key": "tile", "fields": ["row", "x", "y", "dx", "dy"]}
    marked: list[Spec] = [
        {"flatten": ["odd"]},
        {"lookup": "odd", "from": tile},
        {"filter": "isValid(datum.row)"},
        *_PLACED,
        {
            "window": [{"op": "row_number", "as": "nth"}],
            "groupby": ["odd"],
            "sort": [{"field": "pick", "order": "descending"}],
        },
        {"filter": "datum.wide > 13 * datum.nth + 3 && datum.tall > 15"},
    ]
    return badges("picked", "datum.right + 4 - 13 * datum.nth", "datum.bottom - 9", *marked, radius=6)
