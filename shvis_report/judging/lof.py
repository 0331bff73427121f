"""The paper's three scores, the weight of each activity in them, and the map of dates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsTransformer, LocalOutlierFactor

from shvis_report.judging.features import Features, Measure
from shvis_report.model.settings import CATEGORIES, Category
from shvis_report.model.spans import Bools, Floats

# Each category's measure, and the least spread that it is divided by: a habit as regular as
# clockwork must not make a few minutes look large.
_MEASURES: dict[Category, tuple[Measure, float]] = {
    "duration": ("minutes", 10),
    "times": ("count", 0.25),
    "start_time": ("start", 15),
}
ABSENT = 3  # a missing activity lies this many spreads from any start time, on an axis of its own
RESOLUTION = 0.25  # days closer than this many spreads are alike; repeated days would be infinitely dense
TREES, TREE_DEPTH, DAYS_A_TREE = 20, 6, 256


@dataclass(frozen=True)
class Outliers:
    scores: pd.DataFrame  # by day number: the three categories, x and y
    weights: pd.DataFrame
    k: int


def find_outliers(features: dict[str, Features], activities: pd.DataFrame, judged: Bools, k: int) -> Outliers:
    # With k near the number of days, every day is every other's neighbour and none stands out.
    k = max(1, min(k, int(judged.sum()) // 2))
    scores = pd.DataFrame(np.nan, index=np.flatnonzero(judged), columns=[*CATEGORIES, "x", "y"])
    weights = []
    for category in CATEGORIES:
        members = activities.index[activities[category]]
        if members.empty or not judged.any():
            continue
        blocks = [_axes(features[member], category, judged) for member in members]
        points = np.hstack(blocks)
        scores[category] = score = unit_range(local_outlier_factor(points, k))
        shares = forest_weights(points, score).reshape(len(members), -1).sum(axis=1)
        weights += [(category, member, share) for member, share in zip(members, shares, strict=True)]
    if weights:
        scores[["x", "y"]] = classical_mds(scores[list(CATEGORIES)].fillna(0).to_numpy())
    table = pd.DataFrame(weights, columns=["category", "activity", "weight"])
    return Outliers(scores.reindex(range(len(judged))), table, k)


def _axes(features: Features, category: Category, judged: Bools) -> Floats:
    """One activity's columns, on the common scale. Where its day was not closed, it is taken as usual."""
    measure, least_spread = _MEASURES[category]
    values = np.where(features.closed, features.values[measure], np.nan)[judged]
    known = values[~np.isnan(values)]
    scaled = (values - np.median(known)) / max(known.std(), least_spread) if len(known) else values
    absent = [ABSENT * (features.closed & ~features.present)[judged]] if category == "start_time" else []
    return np.column_stack([np.nan_to_num(scaled), *absent])


def local_outlier_factor(points: Floats, k: int) -> Floats:
    """The paper's equations 1–3 for each row, with no distance shorter than RESOLUTION."""
    graph = KNeighborsTransformer(n_neighbors=k, algorithm="kd_tree").fit_transform(points)
    graph.data = np.maximum(graph.data, RESOLUTION)
    return np.asarray(-LocalOutlierFactor(k, metric="precomputed").fit(graph).negative_outlier_factor_)


def unit_range(values: Floats) -> Floats:
    extent = np.ptp(values)
    return np.asarray((values - values.min()) / extent) if extent > 1e-9 else np.zeros(len(values))


def forest_weights(points: Floats, score: Floats) -> Floats:
    """How much each column explains of the score; equal shares where nothing does."""
    samples = min(len(points), DAYS_A_TREE)
    forest = RandomForestRegressor(TREES, max_depth=TREE_DEPTH, max_samples=samples, random_state=0)
    importance = forest.fit(points, score).feature_importances_
    return np.asarray(importance) if importance.any() else np.full(len(importance), 1 / len(importance))


def classical_mds(points: Floats) -> Floats:
    """Two coordinates for each row. For Euclidean distances, classical MDS is this projection."""
    centred = points - points.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False).Vh[:2]
    # An axis's sign is arbitrary, so fix it: the map must not flip between machines.
    signs = np.sign(axes[[0, 1], np.abs(axes).argmax(axis=1)])
    return np.asarray(centred @ axes.T * signs)
