"""Pauses at home that outlast this person's own limit, which is learnt from the weeks before."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from shvis_report.deriving.signals import latest_before, within
from shvis_report.deriving.track import Track
from shvis_report.model.spans import Floats, Ints, Spans
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.rooms import BATHROOM, BEDROOM

DAYS_BEFORE = 42
DAYS_TO_LEARN = 7
NEAR_HOURS = 2
MARGIN, ALLOWANCE = 1.25, 45  # the limit is the longest earlier pause times the one, plus the other
LEAST_LIMIT = 2 * HOUR
LEAST_IN_BATHROOM = 1.5 * HOUR
# Before anything is learnt: so long by day, and a pause that reaches the night has until the morning's end.
SAFE_BY_DAY, SAFE_NIGHT = 6 * HOUR, (23 * HOUR, 11 * HOUR)
LONGEST_LIMIT = 16 * HOUR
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
    unwatched: Spans  # a sensor had lately failed, so the person may have been where it should see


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
    """For each of the track's pauses, how long it may last and the longest like it before (or NaN)."""
    pauses, room = track.pauses, track.room[track.before_pause]
    counts = (known.out.minutes_in(pauses) < pauses.minutes / 2) & (known.unheard.minutes_in(pauses) == 0)
    counts &= pauses.minutes <= LONGEST_LIMIT
    in_bedroom = track.in_room(BEDROOM)[track.before_pause]
    day, hour = np.divmod((pauses.start / HOUR).astype(np.intp), 24)
    longest = np.zeros((day[-1] + 1, 2, 24))
    place = in_bedroom.astype(np.intp)
    np.maximum.at(longest, (day[counts], place[counts], hour[counts]), pauses.minutes[counts])
    del room
    # Someone who rests in the living room may as well lie down.
    longest[:, 1] = longest.max(axis=1)
    longest = np.maximum.reduce([np.roll(longest, by, axis=2) for by in range(-NEAR_HOURS, NEAR_HOURS + 1)])
    usual = _most_before(longest)[day, place, hour]
    usual[_days_before(day) < DAYS_TO_LEARN] = np.nan
    learnt = np.clip(MARGIN * usual + ALLOWANCE, LEAST_LIMIT, LONGEST_LIMIT)
    limit = np.where(np.isnan(usual), _safe_limit(pauses.start), learnt)
    return np.where(within(pauses.start, known.unwatched), LONGEST_LIMIT, limit), usual


def _most_before(by_day: Floats) -> Floats:
    padded = np.concatenate([np.zeros((DAYS_BEFORE, *by_day.shape[1:])), by_day[:-1]])
    return np.asarray(sliding_window_view(padded, DAYS_BEFORE, axis=0).max(axis=-1))


def _days_before(day: Ints) -> Ints:
    """On how many of the days before each there was any record."""
    recorded = np.flatnonzero(np.bincount(day))
    return recorded.searchsorted(day) - recorded.searchsorted(day - DAYS_BEFORE)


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
    noticed = stays.start + np.maximum(MARGIN * usual + ALLOWANCE, LEAST_IN_BATHROOM)
    over = (noticed < stays.end) & (_days_before(day) >= DAYS_TO_LEARN) & ~within(noticed, known.unwatched)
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
        if len(earlier) < DAYS_TO_LEARN or rising[night] <= earlier.max() + LATER_THAN_EVER:
            continue
        usual = float(np.median(earlier))
        noticed = day[night] * DAY + max(usual + LATE_UP, earlier.max() + LATER_THAN_EVER)
        stay = stays.start.searchsorted(noticed) - 1
        if stay < 0 or stays.start[stay] > day[night] * DAY + usual or stays.end[stay] <= noticed:
            continue
        if not within(np.array([noticed]), Spans.union([known.logged, known.unheard, known.unwatched]))[0]:
            end = stays.end[stay] if stays.end[stay] < track.until else np.inf
            yield Overrun("not_up", stays.start[stay], noticed, end, BEDROOM, usual)
