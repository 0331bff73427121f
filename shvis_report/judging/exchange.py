"""The report's frames of occurrences, series, doses and absences."""

import numpy as np
import pandas as pd

from shvis_report.judging.days import Coverage
from shvis_report.judging.habits import Habits
from shvis_report.judging.timeline import Timeline, is_still_out
from shvis_report.model.report import Series
from shvis_report.model.spans import Floats
from shvis_report.model.time import DAY

_SERIES = {
    "sleep": ("sleep", "minutes", "Sleep", "minutes"),
    "bedtime": ("sleep", "start", "Bedtime", "clock"),
    "rising": ("sleep", "end", "Getting up", "clock"),
    "night_toilet": ("toilet", "night", "Toilet visits at night", "count"),
    "toilet": ("toilet", "count", "Toilet visits", "count"),
    "out": ("out", "minutes", "Time out", "minutes"),
    "meals": ("meals", "count", "Meals", "count"),
}


def _times(minutes: Floats, timeline: Timeline) -> pd.DatetimeIndex:
    return (timeline.dates[0] + pd.to_timedelta(minutes, "m")).round("us").as_unit("us")


def occurrences_of(shown: dict[str, Habits], timeline: Timeline) -> pd.DataFrame:
    parts = []
    for key, habits in shown.items():
        spans = habits.subject.occurrences
        day = ((spans.start - habits.subject.opens) // DAY).clip(0, timeline.days - 1).astype(int)
        start, end = _times(spans.start, timeline), _times(spans.end, timeline)
        parts.append(pd.DataFrame({"date": timeline.dates[day], "activity": key, "start": start, "end": end}))
    return pd.concat(parts).sort_values("start", ignore_index=True)


def series_of(judged: list[Habits], timeline: Timeline) -> dict[str, Series]:
    by_role = {str(habits.subject.role): habits for habits in judged}
    series = {}
    for key, (role, measure, title, unit) in _SERIES.items():
        if habits := by_role.get(role):
            usual, features = habits.usual(measure), habits.features
            value = np.where(features.closed, features.values[measure], np.nan)
            days = {"value": value, "low": usual.low, "middle": usual.middle, "high": usual.high}
            series[key] = Series(title, unit, False, pd.DataFrame(days, timeline.dates))
    return series


def doses_of(judged: list[Habits], timeline: Timeline) -> pd.DataFrame:
    parts = []
    for habits in (habits for habits in judged if habits.subject.role == "dose"):
        features, subject = habits.features, habits.subject
        due = np.nan_to_num(habits.usual("start").high, nan=subject.closes) + np.arange(timeline.days) * DAY
        known = [features.present, features.closed, features.seen]
        state = np.select(known, ["recorded", "missed", "pending"], "unknown")
        columns = {"date": timeline.dates, "dose": subject.key, "name": subject.noun.capitalize()}
        parts.append(pd.DataFrame(columns | {"due": _times(due, timeline), "state": state, "outcome": ""}))
    if not parts:
        return pd.DataFrame(columns=["date", "dose", "name", "due", "state", "outcome"])
    return pd.concat(parts).sort_values("due", ignore_index=True)


def absences_of(coverage: Coverage, timeline: Timeline) -> pd.DataFrame:
    away = coverage.outings
    ongoing = (np.arange(len(away)) == len(away) - 1) & is_still_out(timeline)
    times = {"start": _times(away.start, timeline), "end": _times(away.end, timeline)}
    return pd.DataFrame(times | {"ongoing": ongoing})
