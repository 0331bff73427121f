"""Which stretches and days the record covers well enough to be judged.

A day is judged as it closes, so a pause or an absence counts by how long it had lasted then.
"""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shvis_report.judging.absences import TRIP, Absences, find_absences
from shvis_report.judging.past import LEARNING_DAYS, past_days
from shvis_report.judging.rhythm import SLOT, SLOTS, slots_from
from shvis_report.judging.timeline import Timeline
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Bools, Floats, Ints, Spans, each_day
from shvis_report.model.time import DAY, HOUR

GAP = 3 * HOUR  # of time in which something is ordinarily recorded
SPARSE_GAP = 2 * HOUR  # in a sparse log half a day's entries are a gap, if they come to this
LONG_GAP = 5 * HOUR  # too long to be someone lying awake, or a pastime that nobody labelled
WAKING_DAY = 15 * HOUR  # what an ordinary day's entries stand for, however brief they are
# The share of an ordinary day's entries that may go unseen before a lack means nothing, and before the
# day is only partly recorded.
LACK_TOLERANCE, DAY_TOLERANCE = 0.1, 0.3


@dataclass(frozen=True)
class Pace:
    """A clock that runs as fast as this person's past days were recorded at that hour."""

    edges: Floats
    passed: Floats

    @classmethod
    def of(cls, spans: Spans, timeline: Timeline, recorded: Bools) -> "Pace":
        slots = slots_from(timeline.hours.opens, timeline.days)
        touched = (spans.touching(slots) > 0).reshape(-1, SLOTS)
        past = past_days(recorded)
        ordinary = np.vstack([touched, np.zeros(SLOTS, bool)])[past].sum(axis=1)
        ordinary = ordinary / np.maximum((past >= 0).sum(axis=1), 1)[:, None]
        return cls(np.append(slots.start, slots.end[-1]), np.append(0, np.cumsum(ordinary + 1e-6) * SLOT))

    def of_spans(self, spans: Spans) -> Spans:
        return Spans(*(np.interp(times, self.edges, self.passed) for times in (spans.start, spans.end)))

    def share(self, lost: Spans, windows: Spans) -> Floats:
        """The part of each window's ordinary record that would have fallen in the lost spans."""
        whole = self.of_spans(windows)
        return self.of_spans(lost).minutes_in(whole) / np.maximum(whole.minutes, 1e-9)


@dataclass(frozen=True)
class Coverage:
    first: float  # when the resident was first and last recorded
    last: float
    absences: Absences
    outings: Spans  # of a trip, only the beginning
    gaps: Spans  # from end to end, as they are shown
    long_gaps: Ints  # for each gap, the day on which it became a long one, or -1
    outages: Spans  # those that the system itself is known to have caused
    unseen: Spans  # all that the log says nothing about, the future too
    dark: Spans  # likewise, without the gaps that are not long
    pace: Pace  # of entries
    status: NDArray[np.object_]  # by day; "usual" stands for any day that can be judged
    whole: Bools
    explained: Bools
    learnt_from: Bools  # the days that make up what is usual

    @cached_property
    def past(self) -> Ints:
        return past_days(self.learnt_from)

    @property
    def is_learning(self) -> bool:
        return bool(self.learnt_from.sum() < LEARNING_DAYS)

    def has_seen(self, windows: Spans) -> Bools:
        return self.pace.share(self.unseen, windows) <= LACK_TOLERANCE


def find_coverage(recording: Recording, timeline: Timeline, settings: Resident) -> Coverage:
    days, absences = timeline.each_day, find_absences(timeline)
    known = Spans.union([*timeline.own.values(), absences.all])
    first, last = float(known.start[0]), float(known.end[-1])
    silences = recording.presence.silences if recording.presence else ()
    outages = timeline.stretches([*recording.outages, *silences])
    calendar = each_day(timeline.days)
    recorded = (known.touching(calendar) > 0) & (outages.minutes_in(calendar) < DAY)
    entries = Spans.pooled(
        spans for label, spans in timeline.own.items() if timeline.family(label) != "sleep"
    )
    pace = Pace.of(entries.starts, timeline, recorded)

    pauses = Spans(known.end, np.append(known.start[1:], timeline.heard))
    pauses = pauses[pauses.minutes >= GAP]
    pieces, day, so_far = _as_each_day_closes(pauses, days)
    filled = Pace.of(known, timeline, recorded)
    enough = np.clip(filled.of_spans(days).minutes[day] / 2, SPARSE_GAP, GAP)
    worth = filled.of_spans(so_far).minutes
    is_gap = ((so_far.minutes >= GAP) & (worth >= enough)) | (so_far.minutes >= 2 * DAY)
    in_entries = pace.of_spans(so_far).minutes / pace.of_spans(days).minutes[day] * WAKING_DAY
    is_long = is_gap & (np.minimum(np.maximum(worth, in_entries), so_far.minutes) >= LONG_GAP)
    # A stay that is logged in whole days ends at midnight, and says nothing of the night that follows.
    is_long &= ~np.isin(so_far.start, absences.all.end[absences.all.minutes >= TRIP])
    gaps = Spans.union([pauses[np.isin(pauses.start, so_far.start[is_gap])], outages])
    long_gaps = np.full(len(gaps), -1)
    long_gaps[np.searchsorted(gaps.start, so_far.start[is_long], "right")[::-1] - 1] = day[is_long][::-1]

    away, _, away_so_far = _as_each_day_closes(absences.all, days)
    trips = away[away_so_far.minutes >= TRIP]
    left, _, left_so_far = _as_each_day_closes(absences.outings, days)
    outings = Spans.union([left[left_so_far.minutes < TRIP], absences.outings.starts])
    edges = Spans.union([Spans.of([-DAY, timeline.heard], [first, days.end[-1] + DAY]), trips])
    dark = Spans.union([edges, outages, pieces[is_long]])
    unseen = Spans.union([dark, pieces[is_gap]])
    is_today = (days.end > timeline.now) & np.append(True, recorded[:-1])
    unjudged = {
        "excluded": _excluded(timeline, settings),
        "no_data": ~recorded & ~is_today,
        "away": trips.minutes_in(days) >= DAY / 2,
        "partial": (pace.share(edges, days) > LACK_TOLERANCE)
        | (pace.share(unseen, days) > DAY_TOLERANCE)
        | np.isin(np.arange(timeline.days), long_gaps)
        | (days.end - timeline.now > DAY / 6),
    }
    whole = ~np.any(list(unjudged.values()), axis=0)
    explained = np.isin(timeline.dates.date, [note.date for note in recording.notes if note.explained])
    learnt_from = whole & ~explained & (days.end <= timeline.heard)
    otherwise = "usual" if learnt_from.sum() >= LEARNING_DAYS else "learning"
    status = np.select(list(unjudged.values()), list(unjudged), otherwise).astype(object)
    return Coverage(
        first,
        last,
        absences,
        outings,
        gaps,
        long_gaps,
        outages,
        unseen,
        dark,
        pace,
        status,
        whole,
        explained,
        learnt_from,
    )


def _as_each_day_closes(spans: Spans, days: Spans) -> tuple[Spans, Ints, Spans]:
    """Each day's piece of each span, that day, and the span from its beginning to the end of the piece."""
    pieces, day = spans.cut(days)
    began = spans.start[np.searchsorted(spans.start, pieces.start, "right") - 1]
    return pieces, day, Spans(began, pieces.end)


def _excluded(timeline: Timeline, settings: Resident) -> Bools:
    excluded = np.zeros(timeline.days, dtype=bool)
    for entry in settings.exclude:
        excluded |= timeline.on_dates(*((entry, entry) if isinstance(entry, date) else entry))
    return excluded
