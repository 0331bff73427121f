"""Which stretches and dates the record covers well enough to be judged."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from functools import cached_property
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from shvis_report.judging.rhythm import SLOT, Rhythm
from shvis_report.judging.timeline import MIN_TRIP, ONE_STAY, Timeline, outings
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Bools, Floats, Spans, each_day
from shvis_report.model.time import DAY, HOUR

MIN_DAYS = 10  # whole days needed before any is judged
MIN_GAP = 3 * HOUR  # both on the clock, and of time in which something is ordinarily recorded
SPARSE_GAP = 2 * HOUR
WAKING_DAY = 15 * HOUR  # what an ordinary day's entries stand for, however brief they are
# The part of an ordinary day that a whole one can lack: where recording starts or stops, and in gaps.
EDGE_TOLERANCE, GAP_TOLERANCE = 0.1, 0.3
# With no zone configured, the clocks may have changed on any night on which they did in one of these.
COMMON_ZONES = ("America/New_York", "Europe/Paris", "Australia/Sydney")


@dataclass(frozen=True)
class Coverage:
    first: float  # when the resident was first and last recorded
    last: float
    outings: Spans
    trips: Spans
    gaps: Spans
    gap_worth: Floats  # for each gap, how many minutes of an ordinary day's record it lacks
    status: NDArray[np.object_]  # by date; "usual" stands for any day that can be judged
    whole: Bools
    clocks_changed: Bools

    @cached_property
    def unrecorded(self) -> Spans:
        """Everything before the last record about which the log says nothing."""
        return Spans.union([Spans.of([-2 * DAY], [self.first]), self.gaps, self.trips])


def find_coverage(timeline: Timeline, settings: Resident) -> Coverage:
    away = outings(timeline)
    away = away[~_is_outage(away, timeline)]
    trips = away[away.minutes >= MIN_TRIP]
    at_home = timeline.spans_of(timeline.own)
    known = Spans.union([at_home, away])
    first, last = float(known.start[0]), float(known.end[-1])
    recorded = timeline.touched_by(known)
    rhythm = Rhythm.of(known)

    pauses = known.pauses()
    ordinary_day = rhythm.days.sum() * SLOT / recorded.sum()
    worth = rhythm.share(pauses) * ordinary_day
    # In a sparse log, half a day's events are enough. With only one or two, silence is all a miss looks like.
    enough = np.clip(ordinary_day / 2, SPARSE_GAP, MIN_GAP)
    is_gap = ((pauses.minutes >= MIN_GAP) & (worth >= enough)) | (pauses.minutes >= 2 * DAY)
    entries = np.sort(np.concatenate([spans.start for spans in timeline.own.values()]))
    worth = np.maximum(worth, Rhythm.of(Spans(entries, entries)).share(pauses) * WAKING_DAY)
    # A stay that is logged in whole days ends at midnight, and says nothing of the night that follows.
    worth[np.isin(pauses.start, trips.end[-trips.end % DAY <= ONE_STAY])] = 0

    dates = each_day(timeline.days)
    outages = pauses[is_gap & (pauses.minutes >= DAY)]
    edges = Spans.union([Spans.of([-DAY, last], [first, dates.end[-1] + DAY]), trips, outages])
    partial = (rhythm.share_lost(edges, dates) > EDGE_TOLERANCE) | (
        rhythm.share_lost(pauses[is_gap], dates) > GAP_TOLERANCE
    )
    unjudged = {
        "excluded": _excluded(timeline, settings),
        "no_data": ~recorded,
        "away": trips.minutes_in(dates) >= DAY / 2,
        "partial": partial,
    }
    whole = ~np.any(list(unjudged.values()), axis=0)
    otherwise = "usual" if whole.sum() >= MIN_DAYS else "learning"
    status = np.select(list(unjudged.values()), list(unjudged), otherwise).astype(object)
    zones = [settings.timezone] if settings.timezone else [ZoneInfo(name) for name in COMMON_ZONES]
    changed = np.any([_clocks_changed(timeline, zone) for zone in zones], axis=0)
    return Coverage(first, last, away, trips, pauses[is_gap], worth[is_gap], status, whole, changed)


def _is_outage(away: Spans, timeline: Timeline) -> Bools:
    """Where sensors that report even in an empty home fell silent, the log says nothing of the resident."""
    if timeline.triggers is None or not (timeline.triggers == 0).any():
        return np.zeros(len(away), dtype=bool)
    heard = Spans.of(timeline.triggers.index, timeline.triggers.index).pauses()
    return heard[heard.minutes >= DAY].minutes_in(away) >= MIN_TRIP


def _excluded(timeline: Timeline, settings: Resident) -> Bools:
    excluded = np.zeros(timeline.days, dtype=bool)
    for entry in settings.exclude:
        excluded |= timeline.between(*((entry, entry) if isinstance(entry, date) else entry))
    return excluded


def _clocks_changed(timeline: Timeline, zone: ZoneInfo) -> Bools:
    """Dates whose noon is not 24 hours after the noon before."""
    first = timeline.date(0).toordinal()
    days = map(date.fromordinal, range(first - 1, first + timeline.days))
    noons = [datetime.combine(day, time(12), zone).astimezone(UTC).timestamp() for day in days]
    return np.asarray(np.diff(noons) != DAY * 60)
