"""A measure's level over some days, and how it is written."""

import math
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from shvis_report.model.report import Report, Series
from shvis_report.model.review import Comparison, Standing
from shvis_report.model.spans import Floats
from shvis_report.model.wording import clock, duration

FEWEST_DAYS = 3  # for a level
NOTICEABLE = {"minutes": 15, "clock": 15, "count": 0.3}  # a smaller difference is not worth telling

Dates = tuple[date, date]


class Measured(NamedTuple):
    """One day's value, and what was usual then."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    standing: Standing = "unknown"


def on_day(report: Report, key: str, day: date) -> Measured:
    series, stamp = report.series.get(key), pd.Timestamp(day)
    if series is None or stamp not in series.days.index:
        return Measured()
    value, low, high = (float(series.days[column][stamp]) for column in ("value", "low", "high"))
    margin = 0.5 if series.unit == "count" else NOTICEABLE[series.unit]
    return Measured(value, low, high, standing_of(value, low - margin, high + margin))


def values_in(series: Series, period: Dates) -> Floats:
    dates, values = series.days.index.to_numpy(), series.days["value"].to_numpy(float)
    inside = (dates >= np.datetime64(period[0])) & (dates <= np.datetime64(period[1]))
    return np.asarray(values[inside & ~np.isnan(values)])


def level(series: Series, period: Dates) -> float:
    return _level_of(series, values_in(series, period))


def _level_of(series: Series, values: Floats) -> float:
    """The median; for a count the mean, since small whole numbers would hide a rise from 1 to 1.5."""
    if len(values) < FEWEST_DAYS:
        return math.nan
    return float(values.mean() if series.unit == "count" else np.median(values))


def written(series: Series, value: float) -> str:
    if math.isnan(value):
        return ""
    if series.unit == "count":
        return f"{value:,.0f}" if value >= 10 else f"{round(value, 1):g}"
    return clock(value) if series.unit == "clock" else duration(value)


def written_range(series: Series, low: float, high: float) -> str:
    if series.unit == "count":
        low, high = round(low, 0), round(high, 0)
    return " to ".join(dict.fromkeys([written(series, low), written(series, high)]))


def standing_of(value: float, low: float, high: float) -> Standing:
    if math.isnan(value + low + high):
        return "unknown"
    return "above" if value > high else "below" if value < low else "usual"


def direction(series: Series, standing: Standing) -> str:
    less, more = {"clock": ("earlier", "later"), "count": ("fewer", "more")}.get(
        series.unit, ("less", "more")
    )
    return more if standing == "above" else less


def compare(key: str, series: Series, period: Dates, earlier: Dates) -> Comparison:
    """A difference is told where it is noticeable, and more than twice its standard error."""
    both = values_in(series, period), values_in(series, earlier)
    value, before = (_level_of(series, values) for values in both)
    error = math.sqrt(sum(values.var(ddof=1) / len(values) for values in both if len(values) > 1))
    noticeable = max(NOTICEABLE[series.unit], before / 10 if series.unit == "count" else 0)
    margin = max(noticeable, 2 * error)
    standing = standing_of(value, before - margin, before + margin)
    if standing in ("above", "below"):
        size = (
            written(series, abs(value - before)) if series.unit == "count" else duration(abs(value - before))
        )
        change = f"{size} {direction(series, standing)}"
    elif standing == "usual":
        change = "No clear change" if abs(value - before) > noticeable else "About the same"
    else:
        change = ""
    return Comparison(
        key, series.title, series.estimated, standing, written(series, value), written(series, before), change
    )
