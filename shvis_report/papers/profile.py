"""A home's ordinary day in five figures, to set beside other homes'."""

from datetime import date

import numpy as np
from pydantic import BaseModel

from shvis_report.model.report import Report
from shvis_report.model.spans import Floats, Spans, minutes_after
from shvis_report.model.time import DAY

MIN_DAYS = 3
SERIES = ("sleep", "out", "toilet", "movement")
_SAMPLE = 5  # minutes between the moments at which two days are compared


class Spread(BaseModel, frozen=True):
    """The 10th, 50th and 90th percentiles of the days on which something was measured."""

    low: float
    middle: float
    high: float
    days: int


class Profile(BaseModel, frozen=True):
    first: date
    last: date
    whole_days: int
    derived: bool  # some activities were worked out from sensors
    measures: dict[str, Spread]  # by a name in SERIES, or "regularity"; what is not known is absent


def profile_of(report: Report) -> Profile:
    whole = report.days["whole"].to_numpy(bool)
    daily = {
        name: np.where(whole, report.series[name].days["value"].reindex(report.days.index), np.nan)
        for name in SERIES
        if name in report.series
    }
    if "sleep" in daily:
        # No time in bed at all says more of the sensors than of the night.
        if report.series["sleep"].estimated:
            daily["sleep"][daily["sleep"] == 0] = np.nan
        daily["regularity"] = _regularity(report, daily["sleep"])
    known = {name: values[~np.isnan(values)] for name, values in daily.items()}
    return Profile(
        first=report.days.index[0].date(),
        last=report.days.index[-1].date(),
        whole_days=int(whole.sum()),
        derived=bool((report.recording.intervals["source"] == "derived").any()),
        measures={name: _spread(values) for name, values in known.items() if len(values) >= MIN_DAYS},
    )


def _spread(values: Floats) -> Spread:
    low, middle, high = np.quantile(values, [0.1, 0.5, 0.9]).round(2).tolist()
    return Spread(low=low, middle=middle, high=high, days=len(values))


def _regularity(report: Report, slept: Floats) -> Floats:
    """For each date but the first, the per cent of the time spent asleep, or awake, as 24 hours before."""
    labels = report.activities.index[report.activities["family"] == "sleep"]
    rows = report.occurrences[report.occurrences["activity"].isin(labels)]
    start, end = (minutes_after(report.days.index[0], rows[edge]) for edge in ("start", "end"))
    moments = report.hours.night_opens + np.arange(_SAMPLE / 2, len(slept) * DAY, _SAMPLE)
    asleep = Spans.of(start, end).joined().touching(Spans(moments, moments)).reshape(len(slept), -1)
    alike = 100 * (asleep[1:] == asleep[:-1]).mean(axis=1)
    return np.where(np.isnan(slept[1:] + slept[:-1]), np.nan, alike)
