"""Each date's status, and the score that ranks it."""

import numpy as np
import pandas as pd

from shvis_report.judging.days import Coverage
from shvis_report.model.report import Finding, Routine
from shvis_report.model.settings import CATEGORIES

SUPPORT = 0.3  # what each finding but the strongest adds, for every point of its evidence above 2
ALARM_BONUS = 0.5


def judge_days(
    outliers: pd.DataFrame, findings: dict[int, list[Finding]], routine: Routine | None, coverage: Coverage
) -> pd.DataFrame:
    """The score is the strongest evidence, part of the rest, and the mean of the paper's three scores."""
    status = coverage.status.copy()
    score = np.where(status == "usual", outliers[list(CATEGORIES)].mean(axis=1).fillna(0), np.nan)
    for day, found in findings.items():
        alarms = sum(finding.alarming for finding in found)
        if alarms and status[day] in ("usual", "partial"):
            status[day] = "unusual" if status[day] == "usual" else status[day]
            # An alarm gives a rank even to a date that is not judged as a whole.
            score[day] = np.nan_to_num(score[day]) + ALARM_BONUS * alarms
        strongest, *rest = sorted((finding.evidence for finding in found), reverse=True)
        score[day] += strongest + SUPPORT * sum(evidence - 2 for evidence in rest)
    similarity = routine.scores["time"] if routine else np.nan
    days = outliers.assign(status=status, score=score, similarity=similarity, whole=coverage.whole)
    return days[["status", "score", *CATEGORIES, "similarity", "x", "y", "whole"]]
