"""Too long without moving, too long in the bathroom, and not up long after the usual time."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from shvis_report.deriving import limits
from shvis_report.deriving.home import Home
from shvis_report.deriving.signals import earliest_after, latest_before, runs
from shvis_report.model.spans import Spans, within
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.rooms import BATHROOM, BEDROOM

# Going back to bed is often not seen, so the night has its own limit on a stay in the bathroom.
NIGHT_HOURS = (20, 8)
LEAST_IN_BATHROOM = (1.5 * HOUR, 3 * HOUR)  # by day, and at night
MORNINGS_TO_LEARN = 7
LATE_UP, LATER_THAN_EVER = 3 * HOUR, HOUR
ONE_NIGHT = HOUR  # spells in bed that are closer than this are of one night
SHORTEST_NIGHT = 3 * HOUR
BRIEFLY_UP = 15
STIRS = 3  # with more firings than this in an hour, they are moving again


class Overrun(NamedTuple):
    """A Stillness in minutes. `end` is infinite while it lasts."""

    kind: Literal["still", "bathroom", "not_up"]
    start: float
    noticed: float
    end: float
    room: str
    usual: float  # NaN if not learnt
    stirred: bool = False


def find_overruns(home: Home, away: Spans, in_bed: Spans) -> list[Overrun]:
    explained = Spans.union([away, home.labels.certain, home.system.down, home.lapses])
    stays = [*_long_bathroom_stays(home), *_late_risings(home, in_bed)]
    found = [*_long_pauses(home, away), *(s for s in stays if not within(s.noticed, home.room_unwatched))]
    told: list[Overrun] = []
    for overrun in sorted(found, key=lambda each: each.noticed):
        # One stop is told once, by whichever limit it passes first.
        if not (told and overrun.noticed < told[-1].end) and not within(overrun.noticed, explained):
            is_stop = overrun.kind == "still" and home.system.ran(overrun.noticed, overrun.end)
            told.append(_until_up(overrun, home, explained) if is_stop else overrun)
    return told


def _until_up(stop: Overrun, home: Home, explained: Spans) -> Overrun:
    """Someone on the floor may stir, so a firing now and then where they were last seen ends nothing."""
    track = home.track
    pauses, latest = track.pauses, float(earliest_after(explained.start, stop.noticed))
    sensor, ends = track.sensor[track.before_pause], np.append(pauses.end[:-1], [np.inf] * (STIRS + 1))
    for pause in range(int(ends.searchsorted(stop.end)), len(pauses) - 1):
        is_stir = track.is_lone[pause + 1] and sensor[pause + 1] == sensor[pause]
        if not is_stir or ends[pause + STIRS] < ends[pause] + HOUR or ends[pause] >= latest:
            break
        stop = stop._replace(end=min(ends[pause + 1], latest), stirred=True)
    return stop


def _long_pauses(home: Home, away: Spans) -> Iterator[Overrun]:
    track = home.track
    long, limit, usual = limits.limits(home, away)
    pauses = track.pauses[long]
    # A logged row is a sign of the person too.
    start = np.maximum(pauses.start, latest_before(home.labels.certain.end, np.nextafter(pauses.end, 0)))
    end = np.where(long == len(track.pauses) - 1, np.inf, pauses.end)
    for over in np.flatnonzero(pauses.end - start > limit):
        seen_then = start[over] - pauses.start[over] < HOUR
        room = track.room_at(track.before_pause[long[over]]) if seen_then else ""
        yield Overrun("still", start[over], start[over] + limit[over], end[over], room, usual[over])


def _long_bathroom_stays(home: Home) -> Iterator[Overrun]:
    track, there = home.track, home.track.in_room(BATHROOM)
    if there.all() or not there.any():
        return
    stays = runs(track.time, there)
    so_far = Spans(stays.start, np.minimum(stays.end, track.until))
    day, hour = (stays.start / DAY).astype(np.intp), (stays.start - track.night_shift) / HOUR % 24
    at_night = ((hour >= NIGHT_HOURS[0]) | (hour < NIGHT_HOURS[1])).astype(np.intp)
    teaches = (so_far.minutes <= limits.LONGEST_LIMIT) & (home.system.down.minutes_in(so_far) == 0)
    longest = np.zeros((day[-1] + 1, 2))
    np.maximum.at(longest, (day[teaches], at_night[teaches]), so_far.minutes[teaches])
    usual, known = limits.most_before(longest)[day, at_night], limits.days_known(track, day)
    noticed = stays.start + np.maximum(limits.margin(known) * usual, np.take(LEAST_IN_BATHROOM, at_night))
    # Leaving trips the bathroom's sensor. Someone who next stirs elsewhere had left by its last firing.
    last_there = np.where(np.isinf(stays.end), track.until, latest_before(track.time[there], stays.end))
    for stay in np.flatnonzero((noticed < last_there) & (known >= limits.DAYS_TO_LEARN)):
        end = np.inf if np.isinf(stays.end[stay]) else last_there[stay]
        yield Overrun("bathroom", stays.start[stay], noticed[stay], end, BATHROOM, usual[stay])


def _late_risings(home: Home, in_bed: Spans) -> Iterator[Overrun]:
    nights, stays = in_bed.joined(ONE_NIGHT), in_bed.joined(BRIEFLY_UP)
    shift = home.track.night_shift
    day, rising = np.divmod(nights.end[nights.minutes >= SHORTEST_NIGHT] - shift, DAY)
    first_of_day = np.diff(day, prepend=-1) > 0  # any other is a nap
    day, rising = day[first_of_day], rising[first_of_day]
    # Only a rising later than the earliest possible limit needs its own worked out.
    for night in np.flatnonzero(rising > np.minimum.accumulate(rising) + LATE_UP):
        earlier = rising[day.searchsorted(day[night] - limits.DAYS_BEFORE) : night]
        if len(earlier) < MORNINGS_TO_LEARN or rising[night] <= earlier.max() + LATER_THAN_EVER:
            continue
        midnight, usual = day[night] * DAY + shift, float(np.median(earlier))
        noticed = midnight + max(usual + LATE_UP, earlier.max() + LATER_THAN_EVER)
        stay = stays.start.searchsorted(midnight + usual) - 1
        if stay >= 0 and stays.end[stay] > noticed:
            up = float(earliest_after(home.track.time[~home.track.in_room(BEDROOM)], noticed))
            yield Overrun("not_up", stays.start[stay], noticed, up, BEDROOM, (usual + shift) % DAY)
