"""Ours and the two methods that it is compared with. Each gives a score and a flag for every date."""

import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor

from shvis_report.judging.lof import unit_range
from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES

LOF_FLAG = 1.5  # scikit-learn's own threshold


def detect(report: Report) -> dict[str, pd.DataFrame]:
    features = _calendar_features(report)
    return {
        "ours": pd.DataFrame({"score": report.days["score"], "flagged": report.days["status"] == "unusual"}),
        "paper": _plain_lof(features, report.k),
        "forest": _isolation_forest(features),
    }


def _calendar_features(report: Report) -> list[pd.DataFrame]:
    """The paper's features as it describes them: by calendar day, unscaled, with 0 for what is absent."""
    rows = report.intervals
    date = rows["start"].dt.normalize()
    length, at = (
        span.dt.total_seconds() / 3600 for span in (rows["end"] - rows["start"], rows["start"] - date)
    )
    rows = rows.assign(date=date, length=length, at=at)
    daily = rows.groupby(["date", "activity"]).agg(
        duration=("length", "sum"), times=("length", "size"), start_time=("at", "min")
    )
    members = {category: report.activities.index[report.activities[category]] for category in CATEGORIES}
    return [daily[name].unstack(fill_value=0)[keys] for name, keys in members.items() if len(keys)]


def _plain_lof(features: list[pd.DataFrame], k: int) -> pd.DataFrame:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate values")  # a weakness of the method, left as it is
        factors = np.array([-LocalOutlierFactor(k).fit(table).negative_outlier_factor_ for table in features])
    score = np.mean([unit_range(factor) for factor in factors], axis=0)
    return pd.DataFrame({"score": score, "flagged": factors.max(axis=0) > LOF_FLAG}, features[0].index)


def _isolation_forest(features: list[pd.DataFrame]) -> pd.DataFrame:
    points = np.hstack(features)
    score = -IsolationForest(random_state=0).fit(points).decision_function(points)
    return pd.DataFrame({"score": score, "flagged": score > 0}, features[0].index)
