"""Pauses at home that outlast this person's own limit, which is learnt from the weeks before."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from shvis_report.deriving.behaviour import AT_THE_DOOR
from shvis_report.deriving.signals import earliest_after, latest_before, within
from shvis_report.deriving.track import Track, counting
from shvis_report.model.spans import Floats, Ints, Spans
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.rooms import BATHROOM, BEDROOM

DAYS_BEFORE = 42
DAYS_TO_LEARN = 3
SLOT = 30
NEAR = (0, 1, 2)  # the slots before one whose pauses count for it too
MARGIN = 2.25  # times the longest earlier pause
ROOM_SHARE = 0.25  # how far that is the longest in the same room, and not in any
DOUBT = 2  # days: after n of them, the limit is wider by DOUBT / n
LEAST_LIMIT = 2.5 * HOUR
LEAST_IN_BATHROOM = (1.5 * HOUR, 3 * HOUR)  # by day, and at night
MORNINGS_TO_LEARN = 7
# Before anything is learnt: so long by day, and a pause that reaches the night has until the morning's end.
SAFE_BY_DAY, SAFE_NIGHT = 6 * HOUR, (23 * HOUR, 12 * HOUR)
LONGEST_LIMIT = 16 * HOUR
LONGEST_OUTING = 12 * HOUR
LATE_UP, LATER_THAN_EVER = 3 * HOUR, HOUR
ONE_NIGHT = HOUR  # spells in bed that are closer than this are of one night


class Overrun(NamedTuple):
    """A Stillness in minutes. `end` is infinite while it lasts."""

    kind: Literal["still", "bathroom", "not_up"]
    start: float
    noticed: float
    end: float
    room: str
    usual: float  # NaN if not learnt


@dataclass(frozen=True)
class Known:
    """What else is known of the time that pauses fall in."""

    out: Spans
    in_bed: Spans
    logged: Spans  # a label says what the person was doing
    unheard: Spans  # the system was not recording
    # A sensor had lately failed, so the person may have been where it should see.
    room_unwatched: Spans
    door_unwatched: Spans


def find_overruns(track: Track, known: Known) -> list[Overrun]:
    still = list(_long_pauses(track, known))
    told = Spans.of([each.start for each in still], [each.end for each in still])
    stays = [*_long_bathroom_stays(track, known), *_late_risings(track, known)]
    # One stop is told once, by whichever limit it passes first.
    stays = [stay for stay in stays if not any(each.noticed <= stay.noticed < each.end for each in still)]
    first = Spans.of([stay.noticed for stay in stays], [stay.end for stay in stays]).joined()
    repeats = within(np.array([each.noticed for each in still]), first) if len(told) else []
    kept = [each for each, repeat in zip(still, repeats, strict=True) if not repeat]
    return sorted([*kept, *stays], key=lambda each: each.noticed)


def limits(track: Track, known: Known) -> tuple[Floats, Floats]:
    """For each of the track's pauses, how long it may last and the longest before at that hour (or NaN)."""
    pauses = track.pauses
    limit, usual = np.full((2, len(pauses)), [[LEAST_LIMIT], [np.nan]])
    long = np.flatnonzero(pauses.minutes >= SLOT / 2)
    pauses, room = pauses[long], track.room[track.before_pause[long]]
    after_door = pauses.start - latest_before(track.time.compress(track.is_door), pauses.start) <= AT_THE_DOOR
    teaches = ~after_door & (known.out.minutes_in(pauses) == 0) & (known.unheard.minutes_in(pauses) == 0)
    teaches &= pauses.minutes <= LONGEST_LIMIT
    judged = np.flatnonzero(pauses.minutes > LEAST_LIMIT)
    day = (pauses.start[judged] / DAY).astype(np.intp)
    days_known = _days_before(track, day)
    taught = Spans(pauses.start, pauses.end.copy())
    # A pause teaches only up to its own limit, or one long lie on the floor would hide the next.
    for _ in range(2):
        longest = _longest_before(
            taught[teaches], room[teaches], len(track.rooms), int(track.until // DAY) + 2
        )
        own, before = _first_passed(pauses.start[judged], longest[day, room[judged]], days_known)
        own = _made_safe(own, pauses.start[judged], days_known, known)
        taught.end[judged] = np.minimum(pauses.end[judged], pauses.start[judged] + own)
    limit[long[judged]], usual[long[judged]] = own, np.where(days_known < DAYS_TO_LEARN, np.nan, before)
    return limit, usual


def _longest_before(pauses: Spans, room: Ints, rooms: int, days: int) -> Floats:
    """By day, room and slot: the longest that a pause had lasted by that time of day, on earlier days."""
    first = (pauses.start / SLOT).astype(np.intp)
    slots = (pauses.end / SLOT).astype(np.intp) - first + 1
    day, slot = np.divmod(np.repeat(first, slots) + counting(slots), DAY // SLOT)
    lasted = np.minimum(day * DAY + (slot + 1) * SLOT, np.repeat(pauses.end, slots)) - np.repeat(
        pauses.start, slots
    )
    longest = np.zeros((days, rooms, DAY // SLOT))
    np.maximum.at(longest, (day, np.repeat(room, slots), slot), lasted)
    longest = _most_before(np.maximum.reduce([np.roll(longest, by, axis=2) for by in NEAR]))
    return np.asarray(ROOM_SHARE * longest + (1 - ROOM_SHARE) * longest.max(axis=1, keepdims=True))


def _first_passed(start: Floats, longest: Floats, days_known: Ints) -> tuple[Floats, Floats]:
    """How long after each start a pause is first too long for the time of day, and the longest by then."""
    slots = (start[:, None] / SLOT).astype(np.intp) + np.arange(LONGEST_LIMIT // SLOT + 1)
    before = np.take_along_axis(longest, slots % (DAY // SLOT), axis=1)
    allowed = np.clip(_margin(days_known)[:, None] * before, LEAST_LIMIT, LONGEST_LIMIT)
    passed = np.maximum(allowed, slots * SLOT - start[:, None])
    first = (start[:, None] + passed < (slots + 1) * SLOT).argmax(axis=1)
    return passed[np.arange(len(start)), first], before[np.arange(len(start)), first]


def _margin(days_known: Ints) -> Floats:
    return np.asarray(MARGIN * (1 + DOUBT / np.maximum(days_known, 1)))


def _most_before(by_day: Floats) -> Floats:
    """For each day, the most of the DAYS_BEFORE."""
    most, covered = np.concatenate([np.zeros_like(by_day[:1]), by_day[:-1]]), 1
    while step := min(covered, DAYS_BEFORE - covered):
        most[step:] = np.maximum(most[step:], most[:-step])
        covered += step
    return most


def _days_before(track: Track, day: Ints) -> Ints:
    """On how many of the days before each there was any record."""
    recorded = np.flatnonzero(np.bincount((track.pauses.start / DAY).astype(np.intp)))
    return recorded.searchsorted(day) - recorded.searchsorted(day - DAYS_BEFORE)


def _made_safe(limit: Floats, start: Floats, days_known: Ints, known: Known) -> Floats:
    """Where their own limit is not yet known, or no longer holds."""
    safe = _safe_limit(start)
    limit = np.where(days_known < DAYS_TO_LEARN, safe, limit)
    limit = np.where(within(start + limit, known.room_unwatched), np.maximum(limit, safe), limit)
    return np.where(within(start + limit, known.door_unwatched), np.maximum(limit, LONGEST_OUTING), limit)


def _safe_limit(start: Floats) -> Floats:
    opens, closes = SAFE_NIGHT
    since_dusk = (start + SAFE_BY_DAY - opens) % DAY
    to_morning = np.maximum((closes - opens) % DAY - since_dusk, 0)
    return np.asarray(np.minimum(SAFE_BY_DAY + to_morning, LONGEST_LIMIT))


def _long_pauses(track: Track, known: Known) -> Iterator[Overrun]:
    pauses = track.pauses
    limit, usual = limits(track, known)
    # A logged row is a sign of the person too.
    since = np.maximum(pauses.start, latest_before(known.logged.end, np.nextafter(pauses.end, 0)))
    over = np.flatnonzero(pauses.end - since > limit)
    for pause in over[_unexplained(since[over] + limit[over], known)]:
        start, end = since[pause], pauses.end[pause] if pause + 1 < len(pauses) else np.inf
        room = track.room_at(track.before_pause[pause])
        yield Overrun("still", start, start + limit[pause], end, room, usual[pause])


def _unexplained(moments: Floats, known: Known) -> np.ndarray:
    return ~within(moments, Spans.union([known.out, known.logged, known.unheard]))


def _long_bathroom_stays(track: Track, known: Known) -> Iterator[Overrun]:
    there = track.in_room(BATHROOM)
    if there.all() or not there.any():
        return
    edges = np.append(track.time, track.until)[np.diff(there, prepend=False, append=False)]
    stays = Spans(edges[::2], edges[1::2])
    day, hour = np.divmod((stays.start / HOUR).astype(np.intp), 24)
    # Going back to bed is often not seen, so the night has a limit of its own.
    at_night = ((hour >= 20) | (hour < 8)).astype(np.intp)
    counts = (stays.minutes <= LONGEST_LIMIT) & (known.unheard.minutes_in(stays) == 0)
    longest = np.zeros((day[-1] + 1, 2))
    np.maximum.at(longest, (day[counts], at_night[counts]), stays.minutes[counts])
    usual = _most_before(longest)[day, at_night]
    days_known = _days_before(track, day)
    noticed = stays.start + np.maximum(_margin(days_known) * usual, np.take(LEAST_IN_BATHROOM, at_night))
    over = (noticed < stays.end) & (days_known >= DAYS_TO_LEARN) & ~within(noticed, known.room_unwatched)
    for stay in np.flatnonzero(over & _unexplained(noticed, known)):
        end = np.inf if there[-1] and stay + 1 == len(stays) else stays.end[stay]
        yield Overrun("bathroom", stays.start[stay], noticed[stay], end, BATHROOM, usual[stay])


def _late_risings(track: Track, known: Known) -> Iterator[Overrun]:
    nights = known.in_bed.joined(ONE_NIGHT)
    nights = nights[nights.minutes >= 3 * HOUR]
    day, rising = np.divmod(nights.end, DAY)
    stays = known.in_bed.joined(15)
    # Only a rising later than the earliest possible limit needs its own worked out.
    for night in np.flatnonzero(rising > np.minimum.accumulate(rising) + LATE_UP):
        earlier = rising[day.searchsorted(day[night] - DAYS_BEFORE) : day.searchsorted(day[night])]
        if len(earlier) < MORNINGS_TO_LEARN or rising[night] <= earlier.max() + LATER_THAN_EVER:
            continue
        usual = float(np.median(earlier))
        noticed = day[night] * DAY + max(usual + LATE_UP, earlier.max() + LATER_THAN_EVER)
        stay = stays.start.searchsorted(noticed) - 1
        if stay < 0 or stays.start[stay] > day[night] * DAY + usual or stays.end[stay] <= noticed:
            continue
        if not within(np.array([noticed]), Spans.union([known.logged, known.unheard, known.room_unwatched]))[
            0
        ]:
            end = earliest_after(track.time[~track.in_room(BEDROOM)], np.array([noticed]))[0]
            yield Overrun("not_up", stays.start[stay], noticed, end, BEDROOM, usual)
