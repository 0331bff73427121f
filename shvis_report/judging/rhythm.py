"""When in the day something tends to happen. Clock time is a circle here."""

from dataclasses import dataclass

import numpy as np

from shvis_report.model.spans import Floats, Spans
from shvis_report.model.time import DAY, HOUR

SLOT = 30
SLOTS = DAY // SLOT
_APART = np.abs((np.arange(SLOTS)[:, None] - np.arange(SLOTS) + SLOTS / 2) % SLOTS - SLOTS / 2) * SLOT


@dataclass(frozen=True)
class Rhythm:
    days: Floats  # for each half hour of the clock, the number of dates on which it was touched

    @classmethod
    def of(cls, spans: Spans) -> "Rhythm":
        slots = Spans(spans.start // SLOT, spans.end // SLOT + 1).joined()
        # Slots before a point, at each clock position: the difference counts those within a span.
        position = np.arange(SLOTS)

        def before(points: Floats) -> Floats:
            laps, rest = np.divmod(points.astype(int), SLOTS)
            return np.asarray(laps.sum() + len(rest) - np.searchsorted(np.sort(rest), position, "right"))

        return cls((before(slots.end) - before(slots.start)).astype(float))

    def smoothed(self, minutes: float) -> Floats:
        return np.asarray(np.exp(-0.5 * (_APART / minutes) ** 2) @ self.days)

    def quietest(self, after: float = 0, before: float = DAY) -> float:
        """The half hour between two clock times that lies furthest from the activity."""
        # The wide, faint term finds the middle of a stretch in which nothing ever happens.
        busy = self.smoothed(HOUR) + 0.01 * self.smoothed(4 * HOUR)
        slots = np.arange(after // SLOT, before // SLOT).astype(int)
        return float(slots[np.argmin(busy[slots % SLOTS].round(9))] * SLOT)

    def share(self, spans: Spans) -> Floats:
        """How much of an ordinary day's worth would have fallen in each span."""
        return self._warp(spans).minutes

    def share_lost(self, lost: Spans, windows: Spans) -> Floats:
        """The part of each window's ordinary activity that would have fallen in the lost spans."""
        whole = self._warp(windows)
        return self._warp(lost).minutes_in(whole) / whole.minutes

    def _warp(self, spans: Spans) -> Spans:
        """The spans on a clock that runs at the pace of the activity, one unit a day."""
        passed = np.append(0, np.cumsum(self.days + 1e-6))
        edges = np.arange(SLOTS + 1) * SLOT
        start, end = (
            t // DAY + np.interp(t % DAY, edges, passed / passed[-1]) for t in (spans.start, spans.end)
        )
        return Spans(start, end)
