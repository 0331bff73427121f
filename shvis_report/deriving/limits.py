"""How long this person may be still at home, by time of day and room, learnt from the weeks before."""

import numpy as np

from shvis_report.deriving.behaviour import AT_THE_DOOR
from shvis_report.deriving.home import Home
from shvis_report.deriving.signals import latest_before
from shvis_report.deriving.track import LONG_PAUSE, Track
from shvis_report.model.spans import Floats, Ints, Spans, counting_from, within
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.rooms import BATHROOM, BEDROOM, PASSAGES

DAYS_BEFORE = 42
DAYS_TO_LEARN = 3
SLOT = 30
NEAR = (0, 1, 2)  # the slots before one whose pauses count for it too
MARGIN = 2  # times the longest earlier pause
ROOM_SHARE = 0.25  # how far that is the longest in the same room, and not in any
DOUBT = 2  # after n days, the limit is wider by DOUBT / n
LEAST_LIMIT, LONGEST_LIMIT = 2.5 * HOUR, 16 * HOUR
BEDROOM_NIGHT = (23 * HOUR, 8 * HOUR)  # anyone may sleep through for once
# Before anything is learnt: so long by day, and a pause that reaches the night has until its end.
SAFE_BY_DAY, SAFE_NIGHT = 6 * HOUR, (23 * HOUR, 12 * HOUR)
LONGEST_OUTING = 12 * HOUR


def limits(home: Home, away: Spans) -> tuple[Ints, Floats, Floats]:
    """The track's pauses that could be too long, the limit of each, and the longest before (or NaN)."""
    track = home.track
    long = np.flatnonzero(track.pauses.minutes >= SLOT / 2)
    pauses, room = track.pauses[long], track.room[track.before_pause[long]]
    after_door = pauses.start - latest_before(track.time.compress(track.is_door), pauses.start) <= AT_THE_DOOR
    at_home = (away.minutes_in(pauses) == 0) & ~after_door
    teaches = at_home & (home.system.down.minutes_in(pauses) == 0) & (pauses.minutes <= LONGEST_LIMIT)
    judged = np.flatnonzero(pauses.minutes > LEAST_LIMIT)
    start, day = pauses.start[judged], (pauses.start[judged] / DAY).astype(np.intp)
    known = days_known(track, day)
    in_bedroom = track.in_room(BEDROOM)[track.before_pause[long[judged]]]
    least = _through_the_night(start - track.night_shift, LEAST_LIMIT, BEDROOM_NIGHT) * in_bedroom
    not_bedward = ~np.isin(track.rooms, ("", BATHROOM, *PASSAGES))[room[judged]]
    not_bedward &= start - latest_before(track.time.compress(track.in_room(BEDROOM)), start) > LONG_PAUSE
    last_sensor = track.sensor[track.before_pause[long[judged]]]
    least[np.array([signal.may_lead_out for signal in track.signals])[last_sensor]] = LONGEST_OUTING
    taught = Spans(pauses.start, pauses.end.copy())
    # A pause teaches only up to its limit, or one long lie on the floor would hide the next.
    for _ in range(2):
        longest = _longest_before(taught[teaches], room[teaches], track)
        here, anywhere = longest[day, room[judged]], longest.max(axis=1)[day]
        limit, usual = _first_passed(start, ROOM_SHARE * here + (1 - ROOM_SHARE) * anywhere, known)
        # Nights in bed are no reason to wait all night for someone who was not on their way there.
        cap = np.maximum(margin(known) * here.max(axis=1), SAFE_BY_DAY)
        is_capped = not_bedward & (cap < limit)
        limit, usual = np.where(is_capped, (cap, here.max(axis=1)), (limit, usual))
        limit = _made_safe(np.maximum(limit, least), start, known, home)
        over = np.flatnonzero(taught.minutes[judged] > limit)
        over = over[teaches[judged[over]]]
        if not len(over):
            break
        taught.end[judged[over]] = start[over] + limit[over]
    return long[judged], limit, np.where(known < DAYS_TO_LEARN, np.nan, usual)


def margin(known: Ints) -> Floats:
    return np.asarray(MARGIN * (1 + DOUBT / np.maximum(known, 1)))


def most_before(by_day: Floats) -> Floats:
    """For each day, the most of the DAYS_BEFORE."""
    most, covered = np.concatenate([np.zeros_like(by_day[:1]), by_day[:-1]]), 1
    while step := min(covered, DAYS_BEFORE - covered):
        most[step:] = np.maximum(most[step:], most[:-step])
        covered += step
    return most


def days_known(track: Track, day: Ints) -> Ints:
    """On how many of the DAYS_BEFORE each there was any sign of the person."""
    recorded = np.flatnonzero(np.bincount((track.pauses.start / DAY).astype(np.intp)))
    return recorded.searchsorted(day) - recorded.searchsorted(day - DAYS_BEFORE)


def _longest_before(pauses: Spans, room: Ints, track: Track) -> Floats:
    """By day, room and slot: the longest that a pause had lasted by that time of day, on earlier days."""
    first = (pauses.start / SLOT).astype(np.intp)
    count = (pauses.end / SLOT).astype(np.intp) - first + 1
    pause, slot = counting_from(first, count)
    lasted = np.minimum((slot + 1) * SLOT, pauses.end[pause]) - pauses.start[pause]
    longest = np.zeros((int(track.time[-1] // DAY) + 2, len(track.rooms), DAY // SLOT))
    day, slot = np.divmod(slot, DAY // SLOT)
    np.maximum.at(longest, (day, room[pause], slot), lasted)
    return most_before(np.maximum.reduce([np.roll(longest, by, axis=2) for by in NEAR]))


def _first_passed(start: Floats, longest: Floats, known: Ints) -> tuple[Floats, Floats]:
    """How long after each start a pause is first too long for the time of day, and the longest by then."""
    slots = (start[:, None] / SLOT).astype(np.intp) + np.arange(LONGEST_LIMIT // SLOT + 1)
    before = np.take_along_axis(longest, slots % (DAY // SLOT), axis=1)
    allowed = np.clip(margin(known)[:, None] * before, LEAST_LIMIT, LONGEST_LIMIT)
    passed = np.maximum(allowed, slots * SLOT - start[:, None])
    first = np.arange(len(start)), (start[:, None] + passed < (slots + 1) * SLOT).argmax(axis=1)
    return passed[first], before[first]


def _through_the_night(start: Floats, limit: float, night: tuple[float, float]) -> Floats:
    """The limit, or until the night's end where it would pass in the night."""
    opens, closes = night
    to_morning = np.maximum((closes - opens) % DAY - (start + limit - opens) % DAY, 0)
    return np.asarray(np.minimum(limit + to_morning, LONGEST_LIMIT))


def _made_safe(limit: Floats, start: Floats, known: Ints, home: Home) -> Floats:
    """Where their own limit is not yet known, or no longer holds."""
    safe = _through_the_night(start - home.track.night_shift, SAFE_BY_DAY, SAFE_NIGHT)
    limit = np.where(known < DAYS_TO_LEARN, safe, limit)
    limit = np.where(within(start + limit, home.room_unwatched), np.maximum(limit, safe), limit)
    limit = np.where(within(start + limit, home.door_unwatched), np.maximum(limit, LONGEST_OUTING), limit)
    return np.where(within(start + limit, home.rooms_unwatched), LONGEST_LIMIT, limit)
