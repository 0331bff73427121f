"""What each pause in movement was: keeping still at home, time in bed, or time out."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import cast

import numpy as np

from shvis_report.deriving.network import Network
from shvis_report.deriving.signals import earliest_after, latest_before
from shvis_report.deriving.track import LONG_PAUSE, Track
from shvis_report.model.spans import Bools, Floats, Ints, Spans, within
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.rooms import BATHROOM, BEDROOM, KITCHEN, PASSED_THROUGH

FITTED = Path(__file__).with_name("pauses.csv")
LOOK_AHEAD = 90  # nothing later than this after a pause bears on it, so a finished day stays as it is
LOOK_BACK = 4 * HOUR
LONGEST = 10 * HOUR  # the labelled homes have too few longer pauses to learn from
FIRST_SIGHT = HOUR
ONE_USE = 0.5  # of a door
DUSK, NIGHT = 20 * HOUR, 10 * HOUR
MUCH = 30  # minutes of movement

Columns = Iterator[tuple[str, Floats]]


@cache
def fitted() -> Network:
    return Network.from_csv(FITTED.read_text(encoding="utf-8"))


def read_pauses(track: Track, network: Network) -> tuple[Bools, Bools]:
    """Which of the track's pauses were in bed, and which out."""
    spans, count = candidates(track), len(track.pauses)
    unfinished = (spans.end > track.time[-1]) | (spans.start == track.time[-1])
    # An outing and a stop both go on and on, so only how an unfinished pause began tells them apart.
    early = Spans(spans.start, np.minimum(spans.end, spans.start + FIRST_SIGHT))[unfinished]
    both = Spans(np.append(spans.start, early.start), np.append(spans.end, early.end))
    chances = network.chances(features(track, both, np.append(unfinished, unfinished[unfinished])))
    _, in_bed, out = (chances > 0.5).T
    out, out_at_first = out[: len(spans)], out[len(spans) :]
    out[unfinished] = out_at_first
    # A long pause with no movement after the door, nor any before the next, needs no weighing.
    after_door = track.is_door[track.before_pause] & (track.pauses.minutes > LONG_PAUSE)
    out[:count] |= after_door & np.append(track.is_door, True)[track.before_pause + 1]
    if unfinished[-1] and len(spans) > count:
        run = np.flatnonzero(within(track.pauses.start, spans[-1:]))
        out[run] = out[-1] = _is_still_out(track, run, out[-1])
    is_out = out[:count] | within(track.pauses.start, spans[count:][out[count:]])
    is_out[1:] &= ~(is_out[:-1] & _only_came_in(track)[1:])
    return in_bed[:count] & ~is_out, is_out


def _is_still_out(track: Track, run: Ints, seems_so: bool) -> bool:
    """Of the pauses since a door, which only lone firings break. Those may be someone who stayed behind."""
    door, strays = track.before_pause[run[0]], track.before_pause[run[1:]]
    rooms = np.take(track.rooms, track.room[strays])
    since_dusk = (track.time[door] - track.night_shift - DUSK) % DAY + track.time[strays] - track.time[door]
    if (since_dusk[rooms == BEDROOM] < NIGHT).any():
        return False  # a door late in the evening, and the bedroom that night: they were locking up
    if track.is_door[door] and track.pauses.minutes[run[0]] > FIRST_SIGHT:
        return True
    return bool(seems_so and np.isin(rooms, PASSED_THROUGH).all())


def _only_came_in(track: Track) -> Bools:
    """For each pause, did the signs before it begin with one use of a door, and end indoors?"""
    first, last = np.append(0, track.before_pause[:-1] + 1), track.before_pause
    closed = latest_before(track.time.compress(track.is_door), track.time[last])
    return np.asarray(track.is_door[first] & ~track.is_door[last] & (closed - track.time[first] <= ONE_USE))


def candidates(track: Track) -> Spans:
    """Each pause, and then each run of them from door to door that only stray firings break.

    Sunlight or a heater trips a motion sensor in an empty home now and then.
    """
    pauses, last = track.pauses, track.before_pause
    first = np.append(0, last[:-1] + 1)
    doors = np.flatnonzero(track.is_door)
    has_door = doors.searchsorted(last, "right") > doors.searchsorted(first)
    real = np.flatnonzero(~track.is_lone)
    following = np.append(real[1:], len(pauses))
    runs = has_door[real] & np.append(has_door, True)[following] & (following - real > 1)
    start, end = pauses.start[real[runs]], pauses.end[following[runs] - 1]
    return Spans(np.append(pauses.start, start), np.append(pauses.end, end))


def features(track: Track, pauses: Spans, unfinished: Bools | bool = False) -> Floats:
    """A row for each pause. Of an unfinished one, nothing that follows is known."""
    columns = _features(track, pauses, np.broadcast_to(np.logical_not(unfinished), len(pauses)))
    table = np.empty((len(names_of_features()), len(pauses)), np.float32)
    for row, (_, column) in zip(table, columns, strict=True):
        row[:] = column
    return cast(Floats, table.T)


@cache
def names_of_features() -> tuple[str, ...]:
    empty = Track([], np.empty(0), np.empty(0, np.int16), 0)
    return tuple(name for name, _ in _features(empty, empty.pauses, np.empty(0, bool)))


def _features(track: Track, pauses: Spans, ended: Bools) -> Columns:
    """Lengths and counts are on a log scale."""
    length = np.minimum(pauses.minutes, LONGEST)
    yield "has ended", ended.astype(float)
    yield "length", np.log1p(length)
    yield "length, if ended", np.log1p(length) * ended
    turn = 2 * np.pi / DAY * (pauses.start + length / 2 - track.night_shift)
    yield "time of day, sine", np.sin(turn)
    yield "time of day, cosine", np.cos(turn)
    bedroom, bathroom, kitchen = (track.in_room(room) for room in (BEDROOM, BATHROOM, KITCHEN))
    by_day = ~(bedroom | bathroom | track.is_door)
    places = {"bedroom": bedroom, "bathroom": bathroom, "kitchen": kitchen, "other rooms": by_day & ~kitchen}
    for place, there in {**places, "outside door": track.is_door}.items():
        yield from _nearest(place, track.time[there], pauses, ended)
    in_bedroom = _minutes(track, bedroom)
    yield from _busy("bedroom", in_bedroom, pauses, ended)
    yield from _busy("day rooms", _minutes(track, by_day), pauses, ended)
    yield from _stay(in_bedroom, track.time[~bedroom], pauses, ended)
    yield from _between_doors(track, pauses, ended)


def _nearest(place: str, times: Floats, pauses: Spans, ended: Bools) -> Columns:
    since = np.minimum(pauses.start - latest_before(times, pauses.start), LOOK_BACK)
    until = np.minimum(earliest_after(times, pauses.end) - pauses.end, LOOK_AHEAD)
    # In tenths of a minute, since the order of the last few seconds tells most.
    yield f"time since {place}", np.log1p(10 * since)
    yield f"time until {place}", np.log1p(10 * until) * ended


def _busy(place: str, minutes: Floats, pauses: Spans, ended: Bools) -> Columns:
    to_start, to_end = minutes.searchsorted(pauses.start), minutes.searchsorted(pauses.end - 1)
    for window in (10, 30, LOOK_AHEAD):
        before = to_start - minutes.searchsorted(pauses.start - window)
        after = minutes.searchsorted(pauses.end + window) - to_end
        yield f"minutes moving in {place}, {window} before", np.log1p(before)
        yield f"minutes moving in {place}, {window} after", np.log1p(after) * ended


def _stay(in_bedroom: Floats, elsewhere: Floats, pauses: Spans, ended: Bools) -> Columns:
    """The unbroken stay in the bedroom that a pause is part of."""
    entered = np.maximum(latest_before(elsewhere, pauses.start), pauses.start - LONGEST)
    left = np.minimum(earliest_after(elsewhere, pauses.end), pauses.end + LOOK_AHEAD * ended)
    stay = np.minimum(left - entered, 2 * LONGEST)
    stirs = _count(in_bedroom, entered, pauses.start) + _count(in_bedroom, pauses.end, left)
    yield "length of the stay in the bedroom", np.log1p(stay)
    yield "restlessness in that stay", np.log((1 + stirs) / (1 + stay))
    yield "time since it began", np.log1p(pauses.start - entered)
    yield "time until it ends", np.log1p(left - pauses.end)


def _between_doors(track: Track, pauses: Spans, ended: Bools) -> Columns:
    """Between two uses of a door, an empty home has hardly any movement."""
    doors, minutes = track.time.compress(track.is_door), _minutes(track, ~track.is_door)
    since = _count(minutes, latest_before(doors, pauses.start), pauses.start)
    next_door = earliest_after(doors, pauses.end)
    until = np.where(next_door - pauses.end <= LOOK_AHEAD, _count(minutes, pauses.end - 1, next_door), MUCH)
    yield "stray firings", np.log1p(_count(minutes, pauses.start, pauses.end - 1)) * ended
    yield "minutes moving since the door", np.log1p(np.minimum(since, MUCH))
    yield "minutes moving until the door", np.log1p(np.minimum(until, MUCH)) * ended


def _count(times: Floats, since: Floats, until: Floats) -> Ints:
    return np.asarray(np.maximum(times.searchsorted(until) - times.searchsorted(since), 0))


def _minutes(track: Track, chosen: Bools) -> Floats:
    """Each whole minute that holds one of the chosen signs."""
    minutes = track.time[chosen]
    np.floor(minutes, out=minutes)
    return np.asarray(minutes[np.append(True, minutes[1:] > minutes[:-1])[: len(minutes)]])
