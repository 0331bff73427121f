"""A report's activities as arrays, with a row for each date and a column for each activity."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from shvis_report.model.report import Report
from shvis_report.model.spans import Bools, Floats, Ints, Spans, minutes_after
from shvis_report.model.time import DAY, HOUR

ONE_NIGHT = 2 * HOUR  # sleep that resumes within this is the same night's


@dataclass(frozen=True)
class Occurrences:
    """One activity's, in order."""

    spans: Spans
    day: Ints  # the row that counts each

    def joined(self, within: float) -> "Occurrences":
        spans = self.spans.joined(within)
        return Occurrences(spans, self.day[np.searchsorted(self.spans.start, spans.start)])


@dataclass(frozen=True)
class Grid:
    dates: pd.DatetimeIndex
    keys: list[str]
    families: list[str]
    count: Floats
    minutes: Floats
    start: Floats  # minutes after the date's midnight, or before it, so that no start wraps round
    closed: Bools  # the activity's day was recorded to its end
    whole: Bools  # by date
    occurrences: list[Occurrences]  # by column
    logged: list[Spans]  # by column: the intervals as read, which may overlap

    @property
    def present(self) -> Bools:
        return self.count > 0

    @property
    def typical(self) -> Bools:
        return self.closed & self.whole[:, None]

    def spans_in(self, family: str) -> Spans:
        kin = zip(self.occurrences, self.families, strict=True)
        return Spans.union(own.spans for own, its_family in kin if its_family == family)


def grid_of(report: Report) -> Grid:
    dates, keys = pd.DatetimeIndex(report.days.index), report.activities.index
    shape = len(dates), len(keys)

    minutes = partial(minutes_after, dates[0])

    def days(table: pd.DataFrame) -> Ints:
        return (minutes(table["date"]) // DAY).astype(np.intp)

    def columns(table: pd.DataFrame) -> Ints:
        return keys.get_indexer(pd.Index(table["activity"]))

    def by_column(table: pd.DataFrame) -> list[tuple[Spans, Ints]]:
        start, end, column = minutes(table["start"]), minutes(table["end"]), columns(table)
        order = np.lexsort((start, column))
        edges = np.searchsorted(column[order], np.arange(len(keys) + 1))
        return [(Spans(start[rows], end[rows]), rows) for rows in np.split(order, edges)[1:-1]]

    cells = days(report.daily), columns(report.daily)

    def spread(name: str, kind: type) -> Any:
        values: Any = np.zeros(shape, kind)
        values[cells] = report.daily[name].fillna(0).to_numpy()
        return values

    day = days(report.occurrences)
    occurrences = [Occurrences(spans, day[rows]) for spans, rows in by_column(report.occurrences)]
    families = report.activities["family"].tolist()
    start = np.full(shape, np.nan)
    for column, (own, family) in enumerate(zip(occurrences, families, strict=True)):
        day, first = _bedtimes(own) if family == "sleep" else (own.day, own.spans.start)
        inside = (day >= 0) & (day < len(dates))
        np.fmin.at(start[:, column], day[inside], (first - day * DAY)[inside])
    return Grid(
        dates=dates,
        keys=keys.tolist(),
        families=families,
        count=spread("count", float),
        minutes=spread("minutes", float),
        start=start,
        closed=spread("closed", bool),
        whole=report.days["whole"].to_numpy(bool),
        occurrences=occurrences,
        logged=[spans for spans, _ in by_column(report.intervals)],
    )


def _bedtimes(sleep: Occurrences) -> tuple[Ints, Floats]:
    """When each date's main sleep began: a doze in the early evening is no bedtime."""
    nights = sleep.joined(ONE_NIGHT)
    ranked = np.lexsort((-sleep.spans.joined().minutes_in(nights.spans), nights.day))
    days, first = np.unique(nights.day[ranked], return_index=True)
    return days, nights.spans.start[ranked[first]]


def median(values: Floats) -> float:
    """Of those that are known, and NaN with none."""
    known = values[~np.isnan(values)]
    return float(np.median(known)) if len(known) else np.nan
