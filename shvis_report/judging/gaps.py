"""Stretches with nothing recorded, where this person's past days had something.

A day is judged as it closes, so a pause counts on each day by how long it had lasted then.
"""

from dataclasses import dataclass

import numpy as np

from shvis_report.judging.past import past_days, share_of_past
from shvis_report.judging.rhythm import SLOT, SLOTS, slots_from
from shvis_report.judging.timeline import Timeline
from shvis_report.model.spans import Bools, Floats, Ints, Spans
from shvis_report.model.time import DAY, HOUR

GAP = 3 * HOUR  # both on the clock, and of time in which something is ordinarily recorded
SPARSE_GAP = 2 * HOUR  # in a sparse log half a day's entries are a gap, if they come to this
LONG_GAP = 5 * HOUR  # too long to be someone lying awake, or a pastime that nobody labelled
WAKING_DAY = 15 * HOUR  # what an ordinary day's entries stand for, however brief they are


@dataclass(frozen=True)
class Pace:
    """A clock that runs as fast as the past days were recorded at that hour."""

    edges: Floats
    passed: Floats

    @classmethod
    def of(cls, spans: Spans, timeline: Timeline, recorded: Bools) -> "Pace":
        slots = slots_from(timeline.hours.opens, timeline.days)
        ordinary = share_of_past(spans.touching(slots).reshape(-1, SLOTS) > 0, past_days(recorded))
        return cls(np.append(slots.start, slots.end[-1]), np.append(0, np.cumsum(ordinary + 1e-6) * SLOT))

    def timed(self, spans: Spans) -> Spans:
        return Spans(*(np.interp(times, self.edges, self.passed) for times in (spans.start, spans.end)))

    def share(self, lost: Spans, windows: Spans) -> Floats:
        """The part of each window's ordinary record that would have fallen in the lost spans."""
        whole = self.timed(windows)
        return self.timed(lost).minutes_in(whole) / np.maximum(whole.minutes, 1e-3)


@dataclass(frozen=True)
class Gaps:
    spans: Spans  # from end to end, as they are shown
    pieces: Spans  # the parts of them that lie in a day by whose close they were gaps
    long_pieces: Spans  # and long ones
    long: Spans  # the long ones from end to end
    long_on: Ints  # and the day on which each became long


def as_each_day_closes(spans: Spans, days: Spans) -> tuple[Spans, Ints, Spans]:
    """Each day's piece of each span, that day, and the span from its beginning to the end of the piece."""
    pieces, day = spans.cut(days)
    began = spans.start[np.searchsorted(spans.start, pieces.start, "right") - 1]
    return pieces, day, Spans(began, pieces.end)


def find_gaps(known: Spans, trips: Spans, entries: Pace, recorded: Bools, timeline: Timeline) -> Gaps:
    days, filled = timeline.each_day, Pace.of(known, timeline, recorded)
    pauses = Spans(known.end, np.append(known.start[1:], timeline.heard))
    pauses = pauses[pauses.minutes >= GAP]
    pieces, day, so_far = as_each_day_closes(pauses, days)
    worth = filled.timed(so_far).minutes
    enough = np.clip(filled.timed(days).minutes[day] / 2, SPARSE_GAP, GAP)
    is_gap = ((so_far.minutes >= GAP) & (worth >= enough)) | (so_far.minutes >= 2 * DAY)

    worth = np.maximum(worth, entries.timed(so_far).minutes / entries.timed(days).minutes[day] * WAKING_DAY)
    is_long = is_gap & (np.minimum(worth, so_far.minutes) >= LONG_GAP)
    # A stay that is logged in whole days ends at midnight, and says nothing of the night that follows.
    is_long &= ~(np.isin(so_far.start, trips.end) & (so_far.minutes < DAY / 2))
    long, first = np.unique(so_far.start[is_long], return_index=True)
    return Gaps(
        spans=pauses[np.isin(pauses.start, so_far.start[is_gap])],
        pieces=pieces[is_gap],
        long_pieces=pieces[is_long],
        long=pauses[np.isin(pauses.start, long)],
        long_on=day[is_long][first],
    )
