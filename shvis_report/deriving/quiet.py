"""Sensors that report nothing while the others show the person going about as ever."""

from collections.abc import Iterator

import numpy as np

from shvis_report.deriving.signals import Signal
from shvis_report.deriving.track import Track
from shvis_report.model.spans import Bools, Ints
from shvis_report.model.time import HOUR
from shvis_report.model.vocabulary.rooms import KITCHEN
from shvis_report.model.vocabulary.sensors import Kind

# All in hours. A silence is counted in those in which the person was up and about.
LEAST_UP = 8
MARGIN = 1.25  # times its longest silence of the weeks before
DOUBT = 3 * 24  # after so long the margin is double, and after twice as long half as much again
WEEKS_BEFORE = 28 * 24
# By the clock. A room is entered every day, but a door or a fridge may be left alone for one.
LEAST_FOR_A_ROOM, LEAST_FOR_OTHERS = 22, 40
_MUCH_DEPENDS_ON = (Kind.OUTSIDE_DOOR, Kind.BED, Kind.FRIDGE)


def gone_quiet(track: Track) -> Iterator[tuple[Signal, float, float, float]]:
    """Each silence: its sensor, and when it began, was noticed and ended (infinite if it has not)."""
    fired = track.fired[:, : int(track.time[-1] // HOUR) + 1]
    firing, fitted = fired.sum(axis=0), np.logical_or.accumulate(fired, axis=1).sum(axis=0)
    # One other sensor may be a sleeper turning over. Two are someone going about.
    enough = np.clip(fitted - 2, 1, 2)
    for number, signal in enumerate(track.signals):
        up = np.cumsum(firing - fired[number] >= enough)
        for last, noticed in _overdue(track, fired, number, up):
            since = track.time[_signs_in(track, number, last)][-1]
            again = np.flatnonzero(fired[number, noticed:])
            until = track.time[_signs_in(track, number, noticed + again[0])][0] if len(again) else np.inf
            if (noticed + 1) * HOUR <= track.until:
                yield signal, since, (noticed + 1) * HOUR, until


def _signs_in(track: Track, sensor: int, hour: int) -> Ints:
    first, last = track.time.searchsorted([hour * HOUR, (hour + 1) * HOUR])
    return np.asarray(first + np.flatnonzero(track.sensor[first:last] == sensor))


def _overdue(track: Track, fired: Bools, number: int, up: Ints) -> Iterator[tuple[int, int]]:
    """The hour in which the sensor last fired, and that in which its silence became too long."""
    signal, own = track.signals[number], np.flatnonzero(fired[number])
    if not len(own):
        return
    next_fired = np.append(own[1:], len(up))
    silence = (up[next_fired - 1] - up[own]).astype(float)
    alone = track.watches_alone(signal)
    least = LEAST_FOR_A_ROOM if alone else LEAST_FOR_OTHERS
    long = (silence >= LEAST_UP) & (next_fired - own > least)
    long &= np.arange(len(own)) >= LEAST_UP if alone else own - own[0] >= DOUBT
    if not alone and signal.kind not in _MUCH_DEPENDS_ON:
        # One of many in a room, or a cupboard, is missed only if it was used every day for a week.
        days = np.unique(own // 24)
        long &= days.searchsorted(own // 24) - days.searchsorted(own // 24 - 7) == 7
    for gap in np.flatnonzero(long):
        last, longest = own[gap], silence[own.searchsorted(own[gap] - WEEKS_BEFORE) : gap].max(initial=0)
        limit = max(LEAST_UP, MARGIN * longest * (1 + DOUBT / max(last - own[0], 24)))
        due = np.arange(max(up.searchsorted(up[last] + limit), last + least), next_fired[gap])
        if len(due) and len(due := due[_life_goes_on(track, fired, number, last, due)]):
            if alone:
                silence[gap] = limit  # or one flat battery would hide the next
            yield last, due[0]


def _life_goes_on(track: Track, fired: Bools, quiet: int, since: int, hours: Ints) -> Bools:
    """In each of the hours, do the other sensors in daily use show the person on their feet?

    Most must still be firing, or the kitchen's, and one in the same room. If not, it is likelier that the
    person keeps to their bed, or out of that room.
    """
    before = np.array_split(fired[:, max(0, since - DOUBT) : since], 3, axis=1)
    daily = np.logical_and.reduce([day.any(axis=1) for day in before])
    daily[quiet] = False
    so_far = np.cumsum(fired[daily, since : hours[-1] + 1], axis=1)
    lately = so_far[:, hours - since] > so_far[:, np.maximum(hours - since - 24, LEAST_FOR_A_ROOM // 2)]
    rooms = np.array([signal.room for signal in track.signals])
    beside = (rooms[daily] == rooms[quiet]) & bool(rooms[quiet])
    on_their_feet = (3 * lately.sum(axis=0) >= 2 * daily.sum()) | lately[rooms[daily] == KITCHEN].any(axis=0)
    return np.asarray(on_their_feet & (lately[beside].any(axis=0) | ~beside.any()))
