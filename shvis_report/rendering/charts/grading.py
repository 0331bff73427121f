"""Anomaly grading: one score by date, with the chosen range and the picked dates (SHVis 5.2)."""

from collections.abc import Sequence

from shvis_report.rendering.charts.parts import (
    PICK_COLOUR,
    PICK_DASH,
    Spec,
    calculate,
    calendar_axis,
    chart,
    date_of,
    expr,
    layer,
)


def grading(score: str, days: Sequence[Spec]) -> Spec:
    """`score` is a field of the day records: "score" or one of the three categories."""
    first_day, last_day = days[0]["day"], days[-1]["day"]
    highest = max(1, *(day[score] or 0 for day in days))
    half = 0.42 if last_day - first_day < 150 else 0.5
    dates = calendar_axis("t0", first_day, last_day)
    across = {"x": dates, "x2": {"field": "t1"}}
    height = {
        "field": score,
        "type": "quantitative",
        "scale": {"domain": [0, highest]},
        "axis": {"title": "Score" if score == "score" else "Score, 0 to 1", "tickCount": 2, "format": "~f"},
    }
    scored = f"isValid(datum.{score})"
    tip = f"{date_of('datum.day')} + '\\n' + datum.verdict"
    unscored = {"type": "rect", "color": expr("wash"), "tooltip": expr(f"{tip} + ', not scored'")}
    bar = {
        "type": "rect",
        "color": expr("datum.flagged ? attention : calm"),
        "y2Offset": 1.5,  # so that the calmest day still has a mark
        "tooltip": expr(f"{tip} + ', score ' + format(datum.{score}, '.2f')"),
    }
    flag = {"type": "point", "shape": "triangle-down", "filled": True, "size": 26, "yOffset": -5}
    brush = {"type": "rect", "fill": expr("accent"), "fillOpacity": 0.13, "stroke": expr("accent")}
    pick = {"type": "rule", "color": PICK_COLOUR, "strokeDash": PICK_DASH, "strokeWidth": 1.5}
    # Each at its own height, so that neighbouring dates do not hide one another's number.
    pick["y"] = expr("-22 + 9 * datum.pick")
    number = {"type": "text", "color": PICK_COLOUR, "fontWeight": "bold", "y": expr("-27 + 9 * datum.pick")}
    centre = _edges("day", "day", 0)
    return chart(
        "Bar chart of each day's score",
        [
            layer("range", brush, across, *_edges("from", "to", 0.5)),
            layer("days", unscored, across, {"filter": f"!{scored}"}, *_edges("day", "day", 0.5)),
            layer("picked", pick | {"y2": expr("height")}, {"x": dates}, *centre),
            layer(
                "days",
                bar,
                across | {"y": height, "y2": {"datum": 0}},
                {"filter": scored},
                *_edges("day", "day", half),
            ),
            layer(
                "days",
                flag | {"color": expr("attention"), "opacity": 1},
                {"x": dates, "y": height},
                {"filter": f"{scored} && datum.flagged"},
                *centre,
            ),
            layer("picked", number | {"text": expr("datum.pick + 1")}, {"x": dates}, *centre),
        ],
        padding=(34, 22, 22, 44),
        height=90,
        datasets={"days": [], "range": [], "picked": []},
    )


def _edges(first: str, last: str, half_width: float) -> list[Spec]:
    return calculate(t0=f"datum.{first} - {half_width}", t1=f"datum.{last} + {half_width}")
