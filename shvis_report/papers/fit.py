"""All that needs scikit-learn, as one call on plain arrays, so that another process can make it.

Importing the library takes longer than the fitting, so it happens only when there is something to fit.
"""

import warnings
from dataclasses import dataclass

import numpy as np

from shvis_report.model.spans import Floats, Ints

TREES, TREE_DEPTH, DAYS_A_TREE = 20, 6, 256


@dataclass(frozen=True)
class Outliers:
    """Days to score, a row each."""

    points: Floats
    k: int
    least_distance: float = 0


@dataclass(frozen=True)
class Clustering:
    points: Floats
    eps: float
    min_samples: int


@dataclass(frozen=True)
class Task:
    outliers: tuple[Outliers, ...]
    clustering: Clustering | None


@dataclass(frozen=True)
class Fitted:
    factors: tuple[Floats, ...]  # for each of the task's outliers: by row
    importances: tuple[Floats, ...]  # and by column
    clusters: Ints  # by point; -1 for noise


def fit(task: Task) -> Fitted:
    factors = tuple(map(local_outlier_factor, task.outliers))
    importances = tuple(
        _importance(days.points, unit_range(factor))
        for days, factor in zip(task.outliers, factors, strict=True)
    )
    return Fitted(factors, importances, _clusters(task.clustering))


def warm_up() -> None:
    """Import now what `fit` will need."""
    from sklearn import cluster, ensemble, neighbors  # noqa: F401


def local_outlier_factor(days: Outliers) -> Floats:
    """The SHVis paper's equations 1–3 for each row."""
    from sklearn.neighbors import KNeighborsTransformer, LocalOutlierFactor

    graph = KNeighborsTransformer(n_neighbors=days.k, algorithm="kd_tree").fit_transform(days.points)
    graph.data = np.maximum(graph.data, days.least_distance)
    with warnings.catch_warnings():
        # With no least distance, repeated days are infinitely dense. That is the paper's method.
        warnings.filterwarnings("ignore", "Duplicate values")
        model = LocalOutlierFactor(days.k, metric="precomputed").fit(graph)
    return np.asarray(-model.negative_outlier_factor_)


def unit_range(values: Floats) -> Floats:
    extent = np.ptp(values)
    return np.asarray((values - values.min()) / extent) if extent > 1e-9 else np.zeros(len(values))


def _importance(points: Floats, score: Floats) -> Floats:
    """How much each column explains of the score; equal shares where nothing does."""
    equal = np.full(points.shape[1], 1 / points.shape[1])
    if len(equal) == 1:
        return equal

    from sklearn.ensemble import RandomForestRegressor

    samples = min(len(points), DAYS_A_TREE)
    forest = RandomForestRegressor(TREES, max_depth=TREE_DEPTH, max_samples=samples, random_state=0)
    importance = np.asarray(forest.fit(points, score).feature_importances_)
    return importance if importance.any() else equal


def _clusters(clustering: Clustering | None) -> Ints:
    if clustering is None:
        return np.empty(0, np.intp)

    from sklearn.cluster import DBSCAN

    model = DBSCAN(clustering.eps, min_samples=clustering.min_samples, algorithm="kd_tree")
    return np.asarray(model.fit_predict(clustering.points))
