"""ULTech's first step: the baseline's occurrences, clustered by start and length into habits."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from shvis_report.model.settings import Resident
from shvis_report.model.spans import Bools, Floats, Ints
from shvis_report.model.time import DAY
from shvis_report.papers.fit import Clustering
from shvis_report.papers.grid import ONE_NIGHT, Grid, median

BASELINE_DAYS, MIN_BASELINE_DAYS = 28, 7
ONE_SITTING = 10  # minutes within which an activity's fragments are clustered as one
# At eps = 1, neighbours start within about this many minutes, or a quarter of a long activity's length,
# and last within a factor of about two.
NEAR_START, NEAR_FACTOR = 40, 2
MOMENT = 5  # minutes added to every length, so that 10 seconds and a minute are not far apart
CORE_SHARE = 0.2  # of the baseline's days, for a core point


@dataclass(frozen=True)
class Baseline:
    """Its days, and every sitting in them. Starts count from the date's midnight, and never wrap round."""

    days: Bools
    column: Ints
    day: Ints
    start: Floats
    minutes: Floats
    clustering: Clustering


def baseline_of(grid: Grid, settings: Resident) -> Baseline | None:
    """None where the record is too short."""
    days = grid.whole & (grid.whole.cumsum() <= BASELINE_DAYS)
    if settings.baseline:
        first, last = map(pd.Timestamp, settings.baseline)
        days = grid.whole & (grid.dates >= first) & (grid.dates <= last)
    # The paper counts toilet visits, and does not time them.
    sittings = [_sittings(grid, at, days) for at, family in enumerate(grid.families) if family != "toilet"]
    if days.sum() < MIN_BASELINE_DAYS or not sum(map(len, sittings)):
        return None
    column, day, start, minutes, near = np.concatenate(sittings).T
    eps = settings.dbscan.eps
    # The third axis keeps activities out of each other's reach, so that one run clusters them all.
    points = np.column_stack([start / near, np.log(minutes + MOMENT) / np.log(NEAR_FACTOR), column * 2 * eps])
    core = settings.dbscan.min_samples or max(3, round(CORE_SHARE * days.sum()))
    return Baseline(
        days, column.astype(np.intp), day.astype(np.intp), start, minutes, Clustering(points, eps, core)
    )


def _sittings(grid: Grid, column: int, days: Bools) -> Floats:
    own = grid.occurrences[column].joined(ONE_NIGHT if grid.families[column] == "sleep" else ONE_SITTING)
    chosen = np.isin(own.day, np.flatnonzero(days & grid.closed[:, column]))
    day, sittings = own.day[chosen], own.spans[chosen]
    near = np.fmax(NEAR_START, median(sittings.minutes) / 4)
    fields = column, day, sittings.start - day * DAY, sittings.minutes, near
    return np.column_stack(np.broadcast_arrays(*fields))


@dataclass(frozen=True)
class Habits:
    """By cluster: the means of its sittings, with noise left out."""

    column: Ints
    start: Floats
    minutes: Floats
    share: Floats  # of the baseline's days


def habits_of(baseline: Baseline, cluster: Ints) -> Habits:
    members = [cluster == number for number in range(cluster.max() + 1)]
    return Habits(
        column=np.array([baseline.column[own][0] for own in members], np.intp),
        start=np.array([baseline.start[own].mean() for own in members]),
        minutes=np.array([baseline.minutes[own].mean() for own in members]),
        share=np.array([len(set(baseline.day[own])) for own in members]) / baseline.days.sum(),
    )
