"""The methods that ours is compared with. Each gives a score to every date that it can."""

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest

from shvis_report.model.report import Report
from shvis_report.papers.add import outlier_factors
from shvis_report.papers.fit import unit_range

TREES = 50


def baseline_scores(report: Report) -> dict[str, "pd.Series[float]"]:
    return {"paper": _lof(report, "paper"), "scaled": _lof(report, "adjusted"), "forest": _forest(report)}


def chance_of_flag(scores: "pd.Series[float]", day: pd.Timestamp, share: float) -> float:
    """If the top `share` of the record's days are flagged. Ties, and a fraction of a day, are drawn for."""
    if day not in scores.index:
        return 0
    above, level = (scores > scores[day]).sum(), (scores == scores[day]).sum()
    return float(np.clip((share * len(scores) - above) / level, 0, 1))


def _lof(report: Report, scores: str) -> "pd.Series[float]":
    """The mean of the paper's three scores, from the code that draws them."""
    return outlier_factors(report, scores).apply(lambda factors: unit_range(factors.to_numpy())).mean(axis=1)


def _forest(report: Report) -> "pd.Series[float]":
    """On each activity's count, minutes and start. A tree's splits do not depend on their scale."""
    daily = report.daily[report.daily["date"].isin(report.days.index[report.days["whole"]])]
    table = daily.pivot(index="date", columns="activity", values=["count", "minutes", "start"])
    points = table.loc[:, table.notna().any()].fillna(table.median()).to_numpy(float)
    forest = IsolationForest(n_estimators=TREES, random_state=0).fit(points)
    return pd.Series(-forest.score_samples(points), daily["date"].unique())
