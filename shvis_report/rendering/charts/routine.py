"""The views of ULTech's routine model."""

import numpy as np
import pandas as pd

from shvis_report.model.report import Routine
from shvis_report.model.time import DAY
from shvis_report.model.wording import clock, date_range
from shvis_report.papers.routine import RECENT_DAYS, usual_range
from shvis_report.rendering.charts.captions import activity_key, caption, colour_key, dates_in
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import (
    CHOSEN,
    COLOUR,
    NAME_GUTTER,
    Spec,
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
    bar = {"type": "bar", "height": 14, "cornerRadius": 2, "color": COLOUR, "tooltip": _HABIT_TIP}
    names = {"labelExpr": "names[datum.value]", "labelLimit": NAME_GUTTER - 8, "labelColor": expr("ink")}
    lanes = {"field": "a", "type": "ordinal", "scale": {"paddingInner": 0, "paddingOuter": 0}}
    lanes["axis"] = names | {"title": None, "grid": True, "tickBand": "extent"}
    encoding = {"x": time_of_day("s"), "x2": {"field": "until"}, "y": lanes}
    return chart(
        "The typical day: each habit at its mean start and duration",
        [layer("habits", bar, encoding, *wrapped)],
        padding=(20, 18, 4, NAME_GUTTER),
        height=22 * routine.clusters["activity"].nunique(),
        datasets={"habits": _habits(routine, palette)},
        params=activity_params(palette),
        saved=caption(
            "The typical day", _learnt(routine), "'Each bar is a habit, at its mean start and length.'"
        ),
    )


def clusters(routine: Routine, palette: Palette) -> Spec:
    points = routine.points
    rows = rows_of(
        points[["start", "minutes", "noise"]],
        1,
        a=palette.positions_in(points),
        day=day_numbers(points["date"]),
    )
    length = {
        "field": "minutes",
        "type": "quantitative",
        "scale": {"type": "symlog", "domain": [0, 1.3 * max(1, float(points["minutes"].max()))]},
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
    reading = "'Dots form habits, each with a diamond at its mean. Crosses are noise.'"
    return chart(
        "Each occurrence in the baseline by start and duration",
        [
            layer("points", noise, place, chosen, {"filter": "datum.noise"}),
            layer("points", member | {"color": COLOUR}, place, chosen, {"filter": "!datum.noise"}),
            layer("habits", centre | {"opacity": 1, "fill": COLOUR, "tooltip": _HABIT_TIP}, place, chosen),
        ],
        padding=(10, 18, 22, 48),
        height=320,
        datasets={
            "points": rows,
            "habits": _habits(routine, palette),
        },
        params=activity_params(palette),
        saved=caption("Clusters and noise", _learnt(routine), reading, activity_key("habits", chosen)),
    )


def similarity(routine: Routine, dates: "pd.Index[pd.Timestamp]") -> Spec:
    scores = routine.scores.reindex(dates)
    weekly = scores.rolling(7, center=True, min_periods=3).mean()
    weeks = {
        f"{name}_week": np.where(np.isnan(scores[name].to_numpy()), np.nan, weekly[name]) for name in scores
    }
    days = day_numbers(dates)
    when = calendar_axis("day", days[0], days[-1])
    axis = {"title": "Similarity", "format": ".0%", "tickCount": 4}
    share = {"type": "quantitative", "scale": {"domainMin": 0}, "axis": axis}
    shown = calculate(value="datum[criterion]", week="datum[criterion + '_week']")
    dot = {"type": "circle", "size": 22, "color": expr("calm"), "opacity": 0.9}
    usually = "format(usual[criterion][0] * 100, '.0f') + '–' + format(usual[criterion][1], '.0%')"
    dot["tooltip"] = expr(
        f"{date_of('datum.day')} + '\\n' + format(datum.value, '.0%') + ', usually ' + {usually}"
    )
    band = {"type": "rect", "color": expr("wash"), "opacity": 0.8, "x": 0, "x2": expr("width")}
    ends = calculate(low="usual[criterion][0]", high="usual[criterion][1]")
    usual = {name: usual_range(scores[name]) for name in map(str, scores)}
    key = colour_key(calm="A day", accent="Mean of seven days", wash="Eight in ten of this home’s days")
    reading = "'Compared with the typical day by ' + (criterion === 'time' ? 'timing' : criterion) + '.'"
    line = {"type": "line", "color": expr("accent"), "strokeWidth": 2}
    return chart(
        "Each day's similarity to the typical day",
        [
            layer(
                "once",
                band,
                {"y": {"field": "high", **share}, "y2": {"field": "low"}},
                {"filter": "usual[criterion]"},
                *ends,
            ),
            layer("scores", dot, {"x": when, "y": {"field": "value", **share}}, *shown),
            layer("scores", line, {"x": when, "y": {"field": "week", **share}}, *shown),
        ],
        padding=(10, 22, 22, 54),
        height=190,
        datasets={"scores": rows_of(scores, 3, day=days, **weeks)},
        params={"criterion": "time", "usual": usual},
        saved=caption("Similarity to the routine", dates_in("scores"), reading, key),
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
        f" + (isValid(datum.recent) ? ', last {RECENT_DAYS} days ' + format(datum.recent, '.1f') : '')"
    )
    bar = {"type": "rect", "color": expr("calm"), "tooltip": tip}
    recent = {"type": "rule", "color": expr("ink"), "strokeWidth": 2.5, "tooltip": tip}
    return chart(
        "Toilet visits by time of day",
        [
            layer("visits", bar, across | {"y": {"field": "visits", **visits}, "y2": {"datum": 0}}, *edges),
            layer("visits", recent, across | {"y": {"field": "recent", **visits}}, *edges),
        ],
        padding=(10, 18, 22, 48),
        height=190,
        datasets={"visits": rows_of(table, hours=hours)},
        saved=caption(
            "Toilet visits by time of day",
            _learnt(routine),
            "'Mean visits in each three hours.'",
            colour_key(calm="Baseline", ink=f"Last {RECENT_DAYS} days"),
        ),
    )


def _learnt(routine: Routine) -> str:
    return repr(f"baseline {date_range(*routine.baseline)}")


def _habits(routine: Routine, palette: Palette) -> list[Spec]:
    return rows_of(
        routine.clusters[["start", "minutes", "share"]], 2, a=palette.positions_in(routine.clusters)
    )
