"""How each of a carer's measures stands, the usual day as it is now, and the nights side by side."""

from collections.abc import Iterator
from datetime import date, timedelta

import numpy as np
import pandas as pd

from shvis_report.judging.present import amounts
from shvis_report.judging.present.amounts import Dates
from shvis_report.judging.present.dated import Dated, absences_of, occurrences_of
from shvis_report.judging.present.telling import activity_names
from shvis_report.judging.summary import WEEK, last_day
from shvis_report.model.report import Report, Series
from shvis_report.model.review import Comparison, Habit, Trend, UsualDay, UsualDays
from shvis_report.model.spans import counting_from
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import date_range, listed

USUAL_DAYS = 28  # whole days that show a usual day
SAME_TIME = 2 * HOUR  # how far apart one habit's starts can lie
_HABIT_FAMILIES = ("sleep", "nap", "meals", "medication", "washing", "out")
_MEASURES = {
    "sleep": "sleep",
    "night_toilet": "bathroom visits at night",
    "out": "time out",
    "meals": "meals or kitchen use",
    "doses": "doses",
    "movement": "movement",
}
_EACH = {
    "sleep": " a night",
    "night_up": " times a night",
    "night_toilet": " visits a night",
    "toilet": " visits a day",
    "doses": " doses a day",
    "movement": " sensor activations a day",
}


def trends_of(report: Report) -> tuple[Trend, ...]:
    last = last_day(report)
    periods = _usual_periods(report)
    week = (last - timedelta(WEEK), last)  # a day more, since the last is seldom over
    return tuple(
        _trend(key, series, week, periods[1] if periods else None) for key, series in report.series.items()
    )


def _trend(key: str, series: Series, week: Dates, baseline: Dates | None) -> Trend:
    value = amounts.level(series, week)
    low, high = _usual_before(series, week[0])
    # Less than half a visit is lost in rounding, but one dose matters.
    margin = 0.1 if key == "doses" else 0.5 if series.unit == "count" else amounts.NOTICEABLE[series.unit]
    standing = amounts.standing_of(value, low - margin, high + margin)
    now, usual = amounts.written(series, value), amounts.written_range(series, low, high)
    if not now:
        return Trend(
            key, series, standing, now, usual, "Not known", "Too little has been recorded lately to say."
        )
    each = (
        ""
        if series.unit == "clock"
        else _EACH.get(key, " times a day" if series.unit == "count" else " a day")
    )
    when = "in the last week" if len(series.days[: pd.Timestamp(week[1])]) >= WEEK else "so far"
    each = each.replace("s a ", " a ") if now == "1" else each
    opening, band = f"About {now}{each} {when}", "" if usual == now else f" ({usual})"
    drift = _drift(key, series, week, baseline) if baseline else None
    if standing == "unknown":
        verdict, sentence = "Still learning", f"{opening}. It is too early to say what is usual."
    elif standing != "usual":
        words = f"{amounts.direction(series, standing)} than usual"
        verdict, sentence = words.capitalize(), f"{opening}, {words}{band}."
    elif drift:
        verdict = f"{amounts.direction(series, drift.standing).capitalize()} than at first"
        sentence = f"{opening}, as in recent weeks{band}."
    else:
        verdict, sentence = "As usual", f"{opening}, as usual{band}."
    if drift and baseline:
        sentence += f" It was {drift.before} at first ({date_range(*baseline)})."
    return Trend(key, series, standing, now, usual, verdict, sentence)


def _usual_before(series: Series, day: date) -> tuple[float, float]:
    """The band that the days since have not moved: over a week, since each weekday can have its own."""
    low, high = (series.days[edge].to_numpy(float) for edge in ("low", "high"))
    known = np.flatnonzero(~np.isnan(low + high))
    earlier = known[series.days.index.to_numpy()[known] <= np.datetime64(day)]
    days = earlier[-WEEK:] if len(earlier) else known[:WEEK]
    return (float(low[days].min()), float(high[days].max())) if len(days) else (np.nan, np.nan)


def _drift(key: str, series: Series, week: Dates, baseline: Dates) -> Comparison | None:
    """What is usual follows a slow change, which would otherwise pass unsaid."""
    then = amounts.compare(key, series, week, baseline)
    if then.standing in ("usual", "unknown"):
        return None
    low, high = np.quantile(amounts.values_in(series, baseline), [0.1, 0.9])
    return None if low <= amounts.level(series, week) <= high else then


def not_measured(report: Report) -> str:
    """A sentence on the measures that this home cannot show, if any."""
    missing = [words for key, words in _MEASURES.items() if key not in report.series]
    return f"Not measured in this home: {listed(missing)}." if missing else ""


def usual_days(report: Report) -> UsualDays | None:
    """None where too few whole days are recorded."""
    periods = _usual_periods(report)
    if not periods:
        return None
    now, baseline = periods
    done = occurrences_of(report, _HABIT_FAMILIES)
    never = (now[1] + timedelta(1), now[1])
    return UsualDays(
        _usual_day(report, now, done),
        _usual_day(report, baseline, done) if baseline else None,
        tuple(amounts.compare(key, series, now, baseline or never) for key, series in report.series.items()),
    )


def _usual_periods(report: Report) -> tuple[Dates, Dates | None] | None:
    """The latest whole days, and the first or those that the config names as the baseline."""
    whole = [day.date() for day in report.days.index[report.days["whole"]]]
    if len(whole) < WEEK:
        return None
    if len(whole) < USUAL_DAYS:
        return (whole[0], whole[-1]), None
    length = min(USUAL_DAYS, len(whole) // 2)
    return (whole[-length], whole[-1]), report.settings.baseline or (whole[0], whole[length - 1])


def _usual_day(report: Report, period: Dates, done: dict[str, Dated]) -> UsualDay:
    dates = report.days.index.to_numpy("datetime64[D]")[report.days["whole"].to_numpy()]
    dates = dates[(dates >= np.datetime64(period[0])) & (dates <= np.datetime64(period[1]))]
    names, families = activity_names(report), report.activities["family"].to_dict()
    sleeps = [key for key in done if families[key] == "sleep"]
    habits = []
    if sleeps and {"sleep", "bedtime", "rising"} <= report.series.keys():
        start, end = (amounts.level(report.series[key], period) for key in ("bedtime", "rising"))
        commonest = max(sleeps, key=lambda key: len(done[key].date))
        if end > start:
            habits.append(Habit(commonest, report.series["sleep"].title, "sleep", start, end - start, 1))
    for key, rows in done.items():
        if key not in sleeps and (then := np.isin(rows.date, dates)).any():
            times = _usual_times(Dated(rows.date[then], rows.start[then], rows.end[then]), len(dates))
            habits += [Habit(key, names[key], families[key], *each) for each in times]
    return UsualDay(*period, tuple(sorted(habits, key=lambda habit: habit.start)))


def _usual_times(done: Dated, days: int) -> Iterator[tuple[float, float, float]]:
    """Start, minutes and share of days, for each time of day at which it is done on at least half."""
    day, start, minutes = np.unique(done.date, return_inverse=True)[1], done.start, done.end - done.start
    opens = np.arange(start.min(), start.max() + 1, 10)
    inside = (start >= opens[:, None]) & (start < opens[:, None] + SAME_TIME)
    spent = inside @ (np.eye(day.max() + 1)[day] * (minutes[:, None] + 1e-9))  # by window and day
    share = (spent > 0).sum(axis=1) / days
    taken: list[float] = []
    for best in np.lexsort((np.median(spent, axis=1), share))[::-1][: int((share >= 0.5).sum())]:
        if all(abs(opens[best] - other) >= SAME_TIME for other in taken):
            taken.append(opens[best])
            _, firsts = np.unique(day[inside[best]], return_index=True)
            usual_start = float(np.median(start[inside[best]][firsts]))
            yield usual_start, float(np.median(spent[best][spent[best] > 0])), float(share[best])


def nights_of(report: Report) -> pd.DataFrame:
    """date, kind ("sleep", "toilet" or "out"), start, end: what filled the night that ends on each date.

    Times are minutes after the date's midnight, and lie within `night_hours`.
    """
    opens, closes = night_hours(report)
    family = report.activities["family"]
    parts = [(family[key], rows) for key, rows in occurrences_of(report, ("sleep", "toilet")).items()]
    parts.append(("out", absences_of(report)))
    kind = np.repeat([name for name, _ in parts], [len(rows.date) for _, rows in parts])
    dates, start, end = (np.concatenate(column) for column in zip(*(rows for _, rows in parts), strict=True))
    # A row for each night that a stretch touches, whichever date counts it.
    first = np.floor((start - closes) / DAY).astype(int) + 1
    touched = np.maximum(np.floor((end - opens) / DAY).astype(int) + 1 - first, 0)
    row, later = counting_from(first, touched)
    nights = {
        "date": (dates[row] + later).astype("datetime64[us]"),
        "kind": kind[row],
        "start": np.maximum(start[row] - later * DAY, opens),
        "end": np.minimum(end[row] - later * DAY, closes),
    }
    order = np.lexsort((nights["start"], nights["date"]))
    order = order[np.isin(nights["date"][order], report.days.index.to_numpy())]
    return pd.DataFrame({name: column[order] for name, column in nights.items()})


def night_hours(report: Report) -> tuple[float, float]:
    """Whole hours that hold nearly all of this person's nights, in minutes after the morning's midnight."""
    opens, closes = -4.0 * HOUR, 10.0 * HOUR
    if {"bedtime", "rising"} <= report.series.keys():
        opens = np.fmin(opens, report.series["bedtime"].days["value"].quantile(0.05) // HOUR * HOUR)
        closes = np.fmax(closes, -(-report.series["rising"].days["value"].quantile(0.95) // HOUR) * HOUR)
    return float(opens), float(min(closes, opens + DAY))
