"""Anomaly grading: the scores by date, with the chosen range and the picked dates (SHVis 5.2)."""

import math
from collections.abc import Sequence

from shvis_report.rendering.charts.captions import caption, colour_key, dates_in, picks_key
from shvis_report.rendering.charts.parts import (
    PICK_COLOUR,
    PICK_DASH,
    SCORE_NAMES,
    Spec,
    badges,
    box,
    calculate,
    calendar_axis,
    chart,
    day_tip,
    each_row,
    expr,
    halo,
    layer,
    text,
)
from shvis_report.rendering.charts.records import Record

_ROWS = {"score": "Overall"} | SCORE_NAMES
_NOTES = {"score": ", on a square-root scale"}
_HEADING = 24  # pixels above each row's bars
_FLOOR = "(datum.row + 1) * band"
_EACH_ROW = each_row(len(_ROWS))


def grading(days: Sequence[Record]) -> Spec:
    first_day, last_day = days[0]["day"], days[-1]["day"]
    dates = calendar_axis("t0", first_day, last_day)
    across = {"x": dates, "x2": {"field": "t1"}}
    column: Spec = {"type": "rect", "color": "transparent"}
    column["tooltip"] = expr(day_tip(_ROWS))
    brush = {"type": "rect", "fill": expr("accent"), "fillOpacity": 0.13, "stroke": expr("accent")}
    pick = {"type": "rule", "color": PICK_COLOUR, "strokeDash": PICK_DASH, "strokeWidth": 1.2, "y": -4}
    headings = [
        words + (_NOTES.get(name, "") if any(day[name] is not None for day in days) else ": no score")
        for name, words in _ROWS.items()
    ]
    reading = "'Taller is more unusual. The last three are local outlier factors, scaled from 0 to 1.'"
    key = colour_key(attention="Stood out", calm="Did not stand out", wash="Not scored")
    return chart(
        "Bar charts of each day's scores",
        [
            layer("range", brush, across, *_edges("from", "to", 0.5)),
            *_bars(across, 0.42 if len(days) < 150 else 0.5),
            layer("picked", pick | {"y2": expr("height")}, {"x": dates}, *_edges("day", "day", 0)),
            *_headings(),
            *badges("picked", "datum.px", "-10", *_apart(first_day, len(days))),
            layer("days", column, across, *_edges("day", "day", 0.5)),
        ],
        padding=(20, 22, 20, 26),
        height=340,
        datasets={"days": [], "range": [], "picked": []},
        params={"headings": headings, "tops": [math.ceil(max(day["score"] or 1 for day in days)), 1, 1, 1]},
        derived={"band": f"height / {len(_ROWS)}"},
        saved=caption("How unusual each day was", dates_in("days"), reading, key, picks_key()),
    )


def _bars(across: Spec, half_width: float) -> list[Spec]:
    folded = [{"fold": list(_ROWS)}, *calculate(row=f"indexof({list(_ROWS)}, datum.key)")]
    scored = [*folded, {"filter": "isValid(datum.value)"}]
    # The overall score has no limit, and one emergency must not flatten every other day.
    share = "pow(datum.value / tops[datum.row], datum.row ? 1 : 0.5)"
    top = f"{_FLOOR} - max(1.5, (band - {_HEADING}) * {share})"  # even the calmest day has a mark
    floor = {"type": "rect", "y2": expr(_FLOOR)}
    unscored = floor | {"y": expr(f"{_FLOOR} - band + {_HEADING}"), "color": expr("wash")}
    bar = floor | {"y": expr(top), "color": expr("datum.flagged ? attention : calm")}
    flag = {"type": "point", "shape": "triangle-down", "filled": True, "size": 22, "opacity": 1}
    flag |= {"y": expr(f"{top} - 5"), "color": expr("attention")}
    flagged = {"filter": "datum.flagged && datum.row === 0"}
    return [
        layer(
            "days", unscored, across, *folded, {"filter": "!isValid(datum.value)"}, *_edges("day", "day", 0.5)
        ),
        layer("days", bar, across, *scored, *_edges("day", "day", half_width)),
        layer("days", flag, {"x": across["x"]}, *scored, flagged, *_edges("day", "day", 0)),
    ]


def _headings() -> list[Spec]:
    heading = text("headings[datum.row]", x=0, y="datum.row * band + 12", align="left", fontWeight="bold")
    tick = {"x": -5, "align": "right", "color": expr("muted"), "fontSize": 10}
    return [
        layer("once", box("0", "width", _FLOOR, f"{_FLOOR} + 1", color=expr("hairline")), {}, *_EACH_ROW),
        layer("once", heading | halo(), {}, *_EACH_ROW),
        layer("once", heading, {}, *_EACH_ROW),
        layer(
            "once", text("tops[datum.row]", y=f"datum.row * band + {_HEADING + 3}", **tick), {}, *_EACH_ROW
        ),
        layer("once", text("0", y=f"{_FLOOR} - 3", **tick), {}, *_EACH_ROW),
    ]


def _apart(first_day: int, days: int) -> list[Spec]:
    """Each badge stands over its date, unless that would hide the one before."""
    earlier = [{"op": "lag", "field": "at", "param": back, "as": f"at{back}"} for back in (1, 2)]
    clear = ", ".join(f"isValid(datum.at{back}) ? datum.at{back} + {14 * back} : 0" for back in (1, 2))
    return [
        *calculate(at=f"(datum.day - {first_day - 0.5}) * width / {days}"),
        {"window": earlier, "sort": [{"field": "day"}]},
        *calculate(px=f"min(max(datum.at, {clear}), width + 14)"),
    ]


def _edges(first: str, last: str, half_width: float) -> list[Spec]:
    return calculate(t0=f"datum.{first} - {half_width}", t1=f"datum.{last} + {half_width}")
