"""The papers' models, laid on a judged report. They decide no status."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from shvis_report.model.report import Report
from shvis_report.papers.activities import describe_activities
from shvis_report.papers.fit import Fitted, Task, fit, local_outlier_factor
from shvis_report.papers.grid import grid_of
from shvis_report.papers.habits import baseline_of
from shvis_report.papers.rooms import room_use
from shvis_report.papers.routine import model_routine
from shvis_report.papers.scores import adjusted_features, paper_features, score_columns, weights_table

FEATURES = {"adjusted": adjusted_features, "paper": paper_features}


def add_papers(report: Report, fit: Callable[[Task], Fitted] = fit) -> Report:
    """`fit` is called once, and may hand its task to another process."""
    grid, rooms = grid_of(report), room_use(report)
    report = replace(report, activities=describe_activities(report, grid, rooms))
    features = FEATURES[report.settings.scores](report, grid)
    baseline = baseline_of(grid, report.settings)
    fitted = fit(Task(tuple(features.outliers.values()), baseline.clustering if baseline else None))
    routine = model_routine(grid, rooms, baseline, fitted.clusters) if baseline else None
    similarity = routine.scores["time"] if routine else np.nan
    days = report.days.assign(**score_columns(features, fitted), similarity=similarity)
    return replace(report, days=days, weights=weights_table(features, fitted), k=features.k, routine=routine)


def outlier_factors(report: Report, scores: str) -> pd.DataFrame:
    """Each category's factors before they are scaled to [0, 1], as that value of `scores` computes them."""
    grid = grid_of(report)
    report = replace(report, activities=describe_activities(report, grid, room_use(report)))
    features = FEATURES[scores](report, grid)
    factors = {category: local_outlier_factor(days) for category, days in features.outliers.items()}
    return pd.DataFrame(factors, index=grid.dates[features.scored])
