"""The views of ULTech's routine model."""

import pandas as pd

from shvis_report.model.report import Routine
from shvis_report.model.time import DAY
from shvis_report.model.wording import clock
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    CHOSEN,
    NAME_GUTTER,
    Spec,
    activity_colour,
    activity_lanes,
    activity_params,
    at_least,
    calculate,
    calendar_axis,
    chart,
    clock_of,
    date_of,
    day_numbers,
    duration_of,
    expr,
    layer,
    rows_of,
    time_of_day,
)

_HABIT = (
    f"names[datum.a] + '\\nAbout ' + {clock_of('datum.start')} + ' for ' + {duration_of('datum.minutes')}"
)
_HABIT_TIP = expr(f"{_HABIT} + ', on ' + format(datum.share, '.0%') + ' of days'")


def typical_day(routine: Routine, palette: Palette) -> Spec:
    # A habit that runs past midnight is drawn again from 00:00.
    wrapped: list[Spec] = [
        *calculate(shift=f"[0, {DAY}]"),
        {"flatten": ["shift"]},
        {"filter": "datum.start + datum.minutes > datum.shift"},
        *calculate(
            s="max(0, datum.start - datum.shift)",
            until=at_least("datum.s", f"min(datum.start + datum.minutes - datum.shift, {DAY})", 3),
        ),
    ]
    bar = {"type": "bar", "height": 14, "cornerRadius": 2, "tooltip": _HABIT_TIP}
    encoding = {"x": time_of_day("s"), "x2": {"field": "until"}, "y": activity_lanes()}
    return chart(
        "The typical day: each habit at its mean start and duration",
        [layer("habits", bar, encoding | {"color": activity_colour(palette)}, *wrapped)],
        padding=(38, 18, 4, NAME_GUTTER),
        height={"step": 22},
        datasets={"habits": _timed(routine.clusters[["activity", "start", "minutes", "share"]], palette)},
        params=activity_params(palette),
    )


def clusters(routine: Routine, palette: Palette) -> Spec:
    points = routine.points.assign(day=day_numbers(routine.points["date"])).drop(columns="date")
    length = {
        "field": "minutes",
        "type": "quantitative",
        "scale": {"type": "symlog", "domain": [0, 1.3 * max([1, *points["minutes"]])]},
        "axis": {"title": "Duration, minutes", "values": [0, 2, 5, 15, 60, 180, 480]},
    }
    place = {"x": time_of_day("start", "bottom"), "y": length}
    tip = f"names[datum.a] + '\\n' + {date_of('datum.day')} + ', ' + {clock_of('datum.start')}"
    tip += f" + ' for ' + {duration_of('datum.minutes')} + (datum.noise ? '\\nNoise' : '')"
    member = {"type": "circle", "size": 30, "opacity": 0.8, "tooltip": expr(tip)}
    noise = {"type": "point", "shape": "M-1,-1L1,1M-1,1L1,-1", "size": 20, "strokeWidth": 1}
    noise |= {"color": expr("muted"), "opacity": 0.6, "tooltip": expr(tip)}
    centre = {"type": "point", "shape": "diamond", "size": 130, "stroke": expr("ink"), "strokeWidth": 1.3}
    chosen = {"filter": CHOSEN}
    colour = activity_colour(palette)
    return chart(
        "Each occurrence in the baseline by start and duration",
        [
            layer("points", noise, place, chosen, {"filter": "datum.noise"}),
            layer("points", member, place | {"fill": colour}, chosen, {"filter": "!datum.noise"}),
            layer("habits", centre | {"opacity": 1, "tooltip": _HABIT_TIP}, place | {"fill": colour}, chosen),
        ],
        padding=(10, 18, 40, 48),
        height=320,
        datasets={
            "points": _timed(points, palette),
            "habits": _timed(routine.clusters[["activity", "start", "minutes", "share"]], palette),
        },
        params=activity_params(palette),
    )


def similarity(routine: Routine, dates: "pd.Index[pd.Timestamp]") -> Spec:
    scores = routine.scores.reindex(dates)
    weekly = scores.rolling(7, center=True, min_periods=3).mean().where(scores.notna()).add_suffix("_week")
    days = day_numbers(dates)
    when = calendar_axis("day", days[0], days[-1])
    axis = {"title": "Similarity", "format": ".0%", "tickCount": 4}
    share = {"type": "quantitative", "scale": {"domainMin": 0}, "axis": axis}
    shown = calculate(value="datum[criterion]", week="datum[criterion + '_week']")
    dot = {"type": "circle", "size": 22, "color": expr("calm"), "opacity": 0.9}
    dot["tooltip"] = expr(f"{date_of('datum.day')} + '\\n' + format(datum.value, '.0%')")
    line = {"type": "line", "color": expr("accent"), "strokeWidth": 2}
    return chart(
        "Each day's similarity to the typical day",
        [
            layer("scores", dot, {"x": when, "y": {"field": "value", **share}}, *shown),
            layer("scores", line, {"x": when, "y": {"field": "week", **share}}, *shown),
        ],
        padding=(10, 22, 22, 54),
        height=190,
        datasets={"scores": rows_of(scores.join(weekly).assign(day=days))},
        params={"criterion": "time"},
    )


def toilet(routine: Routine) -> Spec:
    table = routine.toilet
    hours = [
        f"{clock(60 * start)}–{clock(60 * end)}" for start, end in table[["from_hour", "to_hour"]].to_numpy()
    ]
    edges = calculate(s="datum.from_hour * 60 + 14", until="datum.to_hour * 60 - 14")
    across = {"x": time_of_day("s", "bottom"), "x2": {"field": "until"}}
    most = table[["visits", "recent"]].fillna(0).to_numpy(float).max(initial=0.5)
    axis = {"title": "Visits a day", "tickCount": 4}
    visits = {"type": "quantitative", "scale": {"domain": [0, 1.1 * most]}, "axis": axis}
    tip = expr(
        "datum.hours + '\\nBaseline ' + format(datum.visits, '.1f')"
        " + (isValid(datum.recent) ? ', last 14 days ' + format(datum.recent, '.1f') : '')"
    )
    bar = {"type": "rect", "color": expr("calm"), "tooltip": tip}
    recent = {"type": "rule", "color": expr("ink"), "strokeWidth": 2.5, "tooltip": tip}
    return chart(
        "Toilet visits by time of day",
        [
            layer("visits", bar, across | {"y": {"field": "visits", **visits}, "y2": {"datum": 0}}, *edges),
            layer("visits", recent, across | {"y": {"field": "recent", **visits}}, *edges),
        ],
        padding=(10, 18, 40, 48),
        height=190,
        datasets={"visits": rows_of(table.assign(hours=hours))},
    )


def _timed(table: pd.DataFrame, palette: Palette) -> list[Spec]:
    placed = table.assign(a=table["activity"].map(palette.position), start=table["start"] % DAY)
    return rows_of(placed.drop(columns="activity"), 2)
