"""ULTech's model of the typical day, and how like it each date was."""

import numpy as np
import pandas as pd

from shvis_report.model.report import Routine
from shvis_report.model.spans import Bools, Floats, Ints, Spans, each_day
from shvis_report.model.time import DAY, HOUR
from shvis_report.papers.grid import Grid, median
from shvis_report.papers.habits import Baseline, Habits, habits_of
from shvis_report.papers.rooms import RoomUse

RECENT_DAYS = 14
EXPECTED_SHARE = 0.7  # an activity that is rarer in the baseline is never called missing
SAME_DOSE = 3 * HOUR  # medication this near a dose's usual time may be that dose, under another label
TOILET_HOURS = 3
ONE_VISIT = 2  # minutes between toilet labels


def model_routine(grid: Grid, rooms: RoomUse, baseline: Baseline, cluster: Ints) -> Routine:
    habits, keys = habits_of(baseline, cluster), np.array(grid.keys)
    time, length, missing = _compare(grid, habits, baseline.days)
    starts = np.where(np.isnan(time), np.nan, grid.start)
    scores = {
        "time": _mean_of_known(time),
        "duration": _mean_of_known(length),
        "order": same_order(starts, np.array([median(own) for own in starts[baseline.days].T])),
        "location": _mean_of_known(rooms.likeness(baseline.days)),
    }
    clusters = {
        "activity": keys[habits.column],
        "start": habits.start % DAY,
        "minutes": habits.minutes,
        "share": habits.share,
        "room": np.array(rooms.main_rooms(baseline.days))[habits.column],
        "cluster": np.arange(len(habits.column)),
    }
    points = {
        "date": grid.dates[baseline.day],
        "activity": keys[baseline.column],
        "start": baseline.start % DAY,
        "minutes": baseline.minutes,
        "noise": cluster < 0,
        "cluster": cluster,
    }
    day, column = np.nonzero(missing | ~np.isnan(time))
    by_activity = {
        "date": grid.dates[day],
        "activity": keys[column],
        "similarity": np.nan_to_num(time[day, column]),
        "missing": missing[day, column],
    }
    first, last = grid.dates[np.flatnonzero(baseline.days)[[0, -1]]]
    return Routine(
        baseline=(first.date(), last.date()),
        clusters=pd.DataFrame(clusters).sort_values(["start", "activity"], ignore_index=True),
        points=pd.DataFrame(points),
        scores=pd.DataFrame(scores, index=grid.dates)[grid.whole],
        by_activity=pd.DataFrame(by_activity),
        toilet=_toilet_frequency(grid, baseline.days),
    )


def usual_range(scores: "pd.Series[float]") -> tuple[float, float] | None:
    """The range that holds eight in ten of this home's days. None where no day has the score."""
    known = scores.dropna().to_numpy()
    if not len(known):
        return None
    low, high = np.quantile(known, [0.1, 0.9]).round(3).tolist()
    return low, high


def _compare(grid: Grid, habits: Habits, baseline: Bools) -> tuple[Floats, Floats, Bools]:
    """By date and activity: formula 1, the likeness of its length, and whether it was missing."""
    days = len(grid.dates)
    time, length = np.full((2, *grid.count.shape), np.nan)
    missing = np.zeros(time.shape, dtype=bool)
    typical, present, medication = grid.typical, grid.present, grid.spans_in("medication")
    for column in np.unique(habits.column):
        pattern = np.column_stack([habits.start, habits.minutes])[habits.column == column]
        known = typical[:, column]
        done = known & present[:, column]
        time[done, column] = similarity(grid.occurrences[column].spans.joined(), pattern, days)[done]
        minutes = grid.minutes[:, column] + 1e-6
        usual = median(minutes[done & baseline])
        length[done, column] = (np.minimum(minutes, usual) / np.maximum(minutes, usual))[done]
        if present[known & baseline, column].mean() >= EXPECTED_SHARE:
            missing[:, column] = known & ~done
        if grid.families[column] == "medication":
            around = each_day(days, pattern[:, 0].min() - SAME_DOSE, pattern[:, 0].max() + SAME_DOSE)
            missing[:, column] &= medication.touching(around) == 0
    return time, length, missing


def similarity(spans: Spans, pattern: Floats, days: int) -> Floats:
    """Formula 1 for each date: the overlap with the pattern's (start, minutes) rows, over their length."""
    overlap = sum(spans.minutes_in(each_day(days, start, start + minutes)) for start, minutes in pattern)
    return np.asarray(np.clip(overlap / max(pattern[:, 1].sum(), 1e-6), 0, 1))


def same_order(starts: Floats, usual: Floats) -> Floats:
    """For each row of starts, the share of pairs of activities that began in their usual order."""
    starts = starts[:, np.argsort(usual, kind="stable")]
    in_order = np.zeros(len(starts))
    for column in range(starts.shape[1]):
        in_order += (starts[:, [column]] <= starts[:, column + 1 :]).sum(axis=1)
    done = (~np.isnan(starts)).sum(axis=1)
    return np.asarray(in_order / np.where(done > 1, done * (done - 1) / 2, np.nan))


def _mean_of_known(values: Floats) -> Floats:
    known = (~np.isnan(values)).sum(axis=1)
    return np.asarray(np.nansum(values, axis=1) / np.where(known > 0, known, np.nan))


def _toilet_frequency(grid: Grid, baseline: Bools) -> pd.DataFrame:
    visits = grid.spans_in("toilet").joined(ONE_VISIT)
    recent = grid.whole & (grid.whole[::-1].cumsum()[::-1] <= RECENT_DAYS)
    rows = []
    for hour in range(0, 24 if len(visits) else 0, TOILET_HOURS):
        counts = visits.starts_in(each_day(len(grid.dates), hour * HOUR, (hour + TOILET_HOURS) * HOUR))
        rows.append((hour, hour + TOILET_HOURS, counts[baseline].mean(), counts[recent].mean()))
    return pd.DataFrame(rows, columns=["from_hour", "to_hour", "visits", "recent"])
