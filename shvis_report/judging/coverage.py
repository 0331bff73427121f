"""Which stretches and days the record covers well enough to be judged."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shvis_report.judging.absences import TRIP, Absences, find_absences
from shvis_report.judging.gaps import Gaps, Pace, as_each_day_closes, find_gaps
from shvis_report.judging.past import LEARNING_DAYS, past_days
from shvis_report.judging.timeline import Timeline
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Bools, Ints, Spans, each_day
from shvis_report.model.time import DAY, HOUR

# The share of an ordinary day's entries that may go unseen before a lack means nothing, and before the
# day is only partly recorded.
LACK_TOLERANCE, DAY_TOLERANCE = 0.1, 0.3
NEARLY_OVER = 4 * HOUR  # a day with more than this to run is not judged whole, however little is to come


@dataclass(frozen=True)
class Coverage:
    first: float  # when the resident was first and last recorded
    last: float
    absences: Absences
    outings: Spans  # of a trip, only the part before it was known to be one
    trips: Spans  # and the rest of it
    gaps: Gaps
    outages: Spans  # the system is known to have been down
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
    def has_learnt(self) -> bool:
        return bool(self.learnt_from.sum() >= LEARNING_DAYS)

    @cached_property
    def unrecorded(self) -> Spans:
        """Gaps and outages within the record."""
        spans = Spans.union([self.gaps.spans, self.outages])
        return spans[spans.end <= self.last]

    def has_seen(self, windows: Spans) -> Bools:
        return self.pace.share(self.unseen, windows) <= LACK_TOLERANCE


def find_coverage(recording: Recording, timeline: Timeline, settings: Resident) -> Coverage:
    days, calendar, absences = timeline.each_day, each_day(timeline.days), find_absences(timeline)
    known = Spans.union([*timeline.own.values(), absences.all])
    outages = timeline.stretches(
        [*recording.outages, *(recording.presence.silences if recording.presence else ())]
    )
    recorded = (known.touching(calendar) > 0) & (outages.minutes_in(calendar) < DAY)
    pace = Pace.of(timeline.entries, timeline, recorded)
    gaps = find_gaps(known, absences.trips, pace, recorded, timeline)

    away, _, away_so_far = as_each_day_closes(absences.all, days)
    out, _, out_so_far = as_each_day_closes(absences.outings, days)
    trips = away[away_so_far.minutes >= TRIP]
    edges = Spans.union([Spans.of([-DAY, timeline.heard], [known.start[0], days.end[-1] + DAY]), trips])
    dark = Spans.union([edges, outages, gaps.long_pieces])
    unseen = Spans.union([dark, gaps.pieces])

    is_partial = (pace.share(edges, days) > LACK_TOLERANCE) | (pace.share(unseen, days) > DAY_TOLERANCE)
    is_partial[gaps.long_on] = True
    has_just_begun = (days.end > timeline.now) & np.append(True, recorded[:-1])
    unjudged = {
        "excluded": _excluded(timeline, settings),
        "no_data": ~recorded & ~has_just_begun,
        "away": trips.minutes_in(days) >= DAY / 2,
        "partial": is_partial | (days.end - timeline.now > NEARLY_OVER),
    }
    whole = ~np.any(list(unjudged.values()), axis=0)
    explained = timeline.dates.isin([np.datetime64(note.date) for note in recording.notes if note.explained])
    learnt_from = whole & ~explained & ((days.end <= timeline.heard) | timeline.has_ended)
    otherwise = "usual" if learnt_from.sum() >= LEARNING_DAYS else "learning"
    return Coverage(
        first=float(known.start[0]),
        last=float(known.end[-1]),
        absences=absences,
        outings=Spans.union([out[out_so_far.minutes < TRIP], absences.outings.starts]),
        trips=trips,
        gaps=gaps,
        outages=outages,
        unseen=unseen,
        dark=dark,
        pace=pace,
        status=np.select(list(unjudged.values()), list(unjudged), otherwise).astype(object),
        whole=whole,
        explained=explained,
        learnt_from=learnt_from,
    )


def _excluded(timeline: Timeline, settings: Resident) -> Bools:
    excluded = np.zeros(timeline.days, dtype=bool)
    for entry in settings.exclude:
        excluded |= timeline.on_dates(*((entry, entry) if isinstance(entry, date) else entry))
    return excluded
