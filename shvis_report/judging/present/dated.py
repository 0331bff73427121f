"""Occurrences and absences as arrays, each timed from the midnight of the date that counts it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.model.report import Report
from shvis_report.model.spans import Floats, minutes_after


class Dated(NamedTuple):
    date: NDArray[np.datetime64]
    start: Floats  # minutes after that date's midnight
    end: Floats


def occurrences_of(report: Report, families: tuple[str, ...]) -> dict[str, Dated]:
    """By activity, for those of these families."""
    rows, family = report.occurrences, report.activities["family"]
    every, activity = _dated(rows, rows["date"].to_numpy("datetime64[D]")), rows["activity"].to_numpy(object)
    chosen = {key: activity == key for key, its in family.items() if its in families}
    return {str(key): Dated(every.date[own], every.start[own], every.end[own]) for key, own in chosen.items()}


def absences_of(report: Report) -> Dated:
    return _dated(report.absences, report.absences["start"].to_numpy("datetime64[D]"))


def _dated(rows: pd.DataFrame, dates: NDArray[np.datetime64]) -> Dated:
    return Dated(dates, minutes_after(dates, rows["start"]), minutes_after(dates, rows["end"]))
