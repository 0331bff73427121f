"""Stretches of time as arrays of minutes since the record's first midnight."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shvis_report.model.time import DAY

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Spans:
    """In order of start. The methods that take windows need spans that do not overlap: see `joined`."""

    start: Floats
    end: Floats

    @classmethod
    def of(cls, start: ArrayLike, end: ArrayLike) -> "Spans":
        starts, ends = np.asarray(start, dtype=float), np.asarray(end, dtype=float)
        order = np.argsort(starts, kind="stable")
        return cls(starts[order], ends[order])

    @classmethod
    def pooled(cls, parts: Iterable["Spans"]) -> "Spans":
        """All of them, overlapping or not."""
        every = [cls(np.empty(0), np.empty(0)), *parts]
        starts, ends = [part.start for part in every], [part.end for part in every]
        return cls.of(np.concatenate(starts), np.concatenate(ends))

    @classmethod
    def union(cls, parts: Iterable["Spans"]) -> "Spans":
        return cls.pooled(parts).joined()

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Bools | Ints | slice) -> "Spans":
        return Spans(self.start[which], self.end[which])

    @property
    def minutes(self) -> Floats:
        return self.end - self.start

    @property
    def starts(self) -> "Spans":
        """The moment at which each begins."""
        return Spans(self.start, self.start)

    def joined(self, within: float = 0) -> "Spans":
        """One span for each run that overlaps, or pauses for at most `within` minutes."""
        if not len(self):
            return self
        reach = np.maximum.accumulate(self.end)
        breaks = self.start[1:] - reach[:-1] > within
        return Spans(self.start[np.append(True, breaks)], reach[np.append(breaks, True)])

    def pauses(self) -> "Spans":
        return Spans(self.end[:-1], self.start[1:])

    def starts_in(self, windows: "Spans") -> Ints:
        return np.searchsorted(self.start, windows.end) - np.searchsorted(self.start, windows.start)

    def begun_in(self, windows: "Spans") -> "Spans":
        """Those that start in one of the windows, which must not overlap."""
        return self[within(self.start, windows)]

    def touching(self, windows: "Spans") -> Ints:
        """How many spans start in each window, or run on into it."""
        before = np.searchsorted(self.start, windows.start)
        over = np.searchsorted(self.end, windows.start, side="right")
        return np.asarray(self.starts_in(windows) + np.maximum(before - over, 0))

    def minutes_in(self, windows: "Spans") -> Floats:
        return np.asarray((self._minutes_before(windows.end) - self._minutes_before(windows.start)).round(7))

    def best_in(self, windows: "Spans", merit: Floats) -> Ints:
        """For each window, the span of most merit that starts in it, or -1."""
        best = np.full(len(windows), -1)
        window = np.searchsorted(windows.start, self.start, side="right") - 1
        inside = np.flatnonzero((window >= 0) & (self.start < windows.end[window]))
        ranked = inside[np.lexsort((-merit[inside], window[inside]))]
        found, first = np.unique(window[ranked], return_index=True)
        best[found] = ranked[first]
        return best

    def cut(self, windows: "Spans") -> tuple["Spans", Ints]:
        """The pieces that lie in the windows, and the window of each. Only the windows must not overlap."""
        first = np.searchsorted(windows.end, self.start, "right")
        stop = np.searchsorted(windows.start, np.maximum(self.end, np.nextafter(self.start, np.inf)))
        span, window = counting_from(first, np.maximum(stop - first, 0))
        start = np.maximum(self.start[span], windows.start[window])
        return Spans(start, np.minimum(self.end[span], windows.end[window])), window

    def meets(self, start: float, end: float) -> "Spans":
        """Those that touch one stretch of time, uncut."""
        return self[(self.start < end) & ((self.end > start) | (self.start >= start))]

    def near(self, start: float, end: float) -> "Spans":
        """All that touch one stretch of time and perhaps a few more, found at once among millions."""
        first, stop = self.start.searchsorted([start - self._longest - 1, end + 1])
        return self[first:stop]

    @cached_property
    def _longest(self) -> float:
        return float(self.minutes.max(initial=0))

    def _minutes_before(self, times: Floats) -> Floats:
        begun = np.searchsorted(self.start, times)
        still_to_run = np.maximum(np.append(-np.inf, self.end)[begun] - times, 0)
        return np.asarray(np.append(0, np.cumsum(self.minutes))[begun] - still_to_run)


def each_day(days: int, opens: float | Floats = 0, closes: float | Floats = DAY) -> Spans:
    """The same hours of every date. They may begin the evening before, or end the morning after."""
    midnights = np.arange(days, dtype=float) * DAY
    return Spans(midnights + opens, midnights + closes)


def pick(values: Floats, positions: Ints) -> Floats:
    """The values at these positions, and NaN for -1."""
    return np.append(values, np.nan)[positions]


def minutes_after(origin: Any, moments: Any) -> Floats:
    """Moments of any type as minutes, from one origin or from one for each."""
    since = np.asarray(moments, "datetime64[us]") - np.asarray(origin, "datetime64[us]")
    return np.asarray(since / np.timedelta64(1, "m"))


def within(times: Floats | float, spans: Spans) -> Bools:
    """Which times fall in one of the spans, which must not overlap."""
    return np.asarray(times < np.append(-np.inf, spans.end)[spans.start.searchsorted(times, "right")])


def counting_from(first: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Runs of whole numbers, end to end: which run each number is of, and the number."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) + (first - lengths.cumsum() + lengths)[run]
