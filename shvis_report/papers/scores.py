"""The SHVis paper's three scores, the weight of each activity in them, and the map of dates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES, Category
from shvis_report.model.spans import Bools, Floats, Spans, each_day
from shvis_report.model.time import DAY
from shvis_report.papers.fit import Fitted, Outliers, unit_range
from shvis_report.papers.grid import Grid, median

# The least spread that a feature is divided by, or a habit like clockwork would make minutes look large.
LEAST_SPREAD: dict[Category, float] = {"duration": 10, "times": 0.25, "start_time": 15}
ABSENT = 3  # a missing activity lies this many spreads from any start time, on an axis of its own
RESOLUTION = 0.25  # days closer than this many spreads are alike; repeated days would be infinitely dense


@dataclass(frozen=True)
class Features:
    """What the scores are computed from. A category that cannot be scored is absent."""

    scored: Bools  # by date: those that have a row
    k: int
    members: dict[Category, list[str]]
    outliers: dict[Category, Outliers]  # each member has as many columns as any other


def adjusted_features(report: Report, grid: Grid) -> Features:
    """The judged days on a common scale. Where an activity's day was not closed, it is taken as usual."""
    scored = report.days["status"].isin(("usual", "unusual")).to_numpy()
    # With k near the number of days, every day is every other's neighbour and none stands out.
    k = max(1, min(report.settings.k, int(scored.sum()) // 2))
    measures: dict[Category, Floats] = {
        "duration": grid.minutes,
        "times": grid.count,
        "start_time": grid.start,
    }

    def axes(category: Category, column: int) -> list[Floats]:
        closed = grid.closed[scored, column]
        values = np.where(closed, measures[category][scored, column], np.nan)
        known = values[~np.isnan(values)]
        scaled = (values - median(known)) / max(known.std() if len(known) else 0, LEAST_SPREAD[category])
        absent = ABSENT * (closed & np.isnan(values))
        return [np.nan_to_num(scaled), *([absent] if category == "start_time" else [])]

    members = _members(report, scored)
    points = {
        category: np.column_stack([axis for key in keys for axis in axes(category, grid.keys.index(key))])
        for category, keys in members.items()
    }
    return Features(
        scored, k, members, {name: Outliers(rows, k, RESOLUTION) for name, rows in points.items()}
    )


def paper_features(report: Report, grid: Grid) -> Features:
    """As in the paper: every calendar day with a record, unscaled, and 0 for what is absent."""
    calendar = each_day(len(grid.dates))
    scored = (Spans.union(grid.logged).touching(calendar) > 0) & (
        report.days["status"] != "excluded"
    ).to_numpy()
    k = max(1, min(report.settings.k, int(scored.sum()) - 1))

    def feature(category: Category, logged: Spans) -> Floats:
        if category == "duration":
            return logged.joined().minutes_in(calendar)
        count = logged.starts_in(calendar)
        first = np.append(logged.start, 0)[np.searchsorted(logged.start, calendar.start)]
        return count.astype(float) if category == "times" else np.where(count > 0, first % DAY, 0)

    members = _members(report, scored)
    points = {
        category: np.column_stack([feature(category, grid.logged[grid.keys.index(key)]) for key in keys])
        for category, keys in members.items()
    }
    return Features(scored, k, members, {name: Outliers(rows[scored], k) for name, rows in points.items()})


def _members(report: Report, scored: Bools) -> dict[Category, list[str]]:
    table = report.activities
    members = {category: table.index[table[category].to_numpy(bool)].tolist() for category in CATEGORIES}
    return {category: keys for category, keys in members.items() if keys and scored.sum() > 2}


def score_columns(features: Features, fitted: Fitted) -> dict[str, Floats]:
    """By date: each category's factor scaled to [0, 1], and x and y."""
    columns = {name: np.full(len(features.scored), np.nan) for name in (*CATEGORIES, "x", "y")}
    for category, factors in zip(features.outliers, fitted.factors, strict=True):
        columns[category][features.scored] = unit_range(factors)
    if features.outliers:
        scores = np.column_stack([columns[category] for category in CATEGORIES])[features.scored]
        columns["x"][features.scored], columns["y"][features.scored] = classical_mds(np.nan_to_num(scores)).T
    return columns


def weights_table(features: Features, fitted: Fitted) -> pd.DataFrame:
    rows = [
        (category, key, weight)
        for (category, keys), importance in zip(features.members.items(), fitted.importances, strict=True)
        for key, weight in zip(keys, importance.reshape(len(keys), -1).sum(axis=1), strict=True)
    ]
    return pd.DataFrame(rows, columns=["category", "activity", "weight"])


def classical_mds(points: Floats) -> Floats:
    """Two coordinates for each row. For Euclidean distances, classical MDS is this projection."""
    centred = points - points.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False).Vh[:2]
    # An axis's sign is arbitrary, so fix it: the map must not flip between machines.
    signs = np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])
    return np.asarray(centred @ axes.T * signs)
