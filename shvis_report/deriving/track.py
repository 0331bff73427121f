"""Every sign of the person, in order: when, and at which sensor."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from shvis_report.deriving.signals import MICROSECONDS, Signal, earliest_after
from shvis_report.model.spans import Bools, Floats, Ints, Spans, counting_from
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.rooms import BEDROOM
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, WATCH_A_ROOM, Kind

SHORTEST_PAUSE, LONG_PAUSE = 2, 15
# Fewer than are needed to judge a day, so that no judged day is ever derived anew.
FIRST_DAYS = 9 * DAY
# The middle of most people's night, how far from it is still ordinary, and the rest needed to show otherwise.
MID_NIGHT, ORDINARY, TWO_NIGHTS = 3 * HOUR, 3 * HOUR, 12 * HOUR
# A motion sensor that stays on for longer is sensing presence, or is stuck.
LONGEST_MOVEMENT = HOUR
# With nobody seen for so long after it, an appliance was started by its timer or thermostat.
UNATTENDED = 30
ROOMS_IN_A_HOME = 6  # with no more sensors than this in unknown rooms, each is taken to have its own
JUST = 5
_SENSOR_BITS = 11  # more sensors than a log may have, and room for a century of microseconds
_KEPT_ON = 0.05  # a stretch on that is no longer than the shortest by this shows no further movement


@dataclass(frozen=True)
class Track:
    signals: Sequence[Signal]
    time: Floats
    sensor: NDArray[np.int16]  # a position in `signals`
    until: float  # how far the record reaches

    @cached_property
    def is_door(self) -> Bools:
        return np.array([signal.kind == Kind.OUTSIDE_DOOR for signal in self.signals], bool)[self.sensor]

    @cached_property
    def rooms(self) -> list[str]:
        return sorted({"", *(signal.room for signal in self.signals)})

    @cached_property
    def watched(self) -> set[str]:
        """The rooms that have a motion or presence sensor."""
        return {signal.room for signal in self.signals if signal.kind in WATCH_A_ROOM}

    @cached_property
    def room(self) -> NDArray[np.int16]:
        """A position in `rooms`. An outside door says nothing of which room someone is in."""
        named = ["" if signal.kind == Kind.OUTSIDE_DOOR else signal.room for signal in self.signals]
        return np.array([self.rooms.index(room) for room in named], np.int16)[self.sensor]

    @cached_property
    def before_pause(self) -> Ints:
        """The signs that a pause follows. The last sign is always one."""
        return np.flatnonzero(np.append(np.diff(self.time) >= SHORTEST_PAUSE, True)[: len(self.time)])

    @cached_property
    def pauses(self) -> Spans:
        """The last has not ended, and runs to `until`."""
        return Spans(
            self.time[self.before_pause],
            np.append(self.time[self.before_pause[:-1] + 1], self.until)[: len(self.time)],
        )

    @cached_property
    def is_lone(self) -> Bools:
        """For each pause, did only one firing of a motion sensor part it from the one before?"""
        first, last = np.append(0, self.before_pause[:-1] + 1), self.before_pause
        watches = np.array([signal.kind in WATCH_A_ROOM for signal in self.signals])[self.sensor[last]]
        is_brief = (last - first <= 1) & (self.time[last] - self.time[first] <= 1)
        return np.asarray(watches & is_brief & (self.sensor[first] == self.sensor[last]))

    @cached_property
    def fired(self) -> Bools:
        """By sensor, and by hour from the first midnight to the last, whether it gave a sign."""
        edges = self.time.searchsorted(np.arange((self.time[-1] // DAY + 1) * 24 + 1) * HOUR)
        fired = np.zeros((len(self.signals), len(edges) - 1), bool)
        fired[self.sensor, np.repeat(np.arange(len(edges) - 1, dtype=np.int32), np.diff(edges))] = True
        return fired

    @cached_property
    def night_shift(self) -> float:
        """How much later than most people they keep to the bedroom, by the first days. 0 if not by much."""
        pauses = self.pauses[:-1]
        rest = self.in_room(BEDROOM)[self.before_pause[:-1]] & (pauses.minutes >= LONG_PAUSE)
        pauses = pauses[rest & (pauses.end < self.time[:1] + FIRST_DAYS) & (pauses.minutes <= TWO_NIGHTS)]
        # Each minute of rest pulls towards its place on a 24-hour dial.
        turns = np.exp(2j * np.pi / DAY * (np.array([pauses.start, pauses.end]) - MID_NIGHT))
        pull = (turns[1] - turns[0]).sum() * DAY / (2j * np.pi)
        shift = round(np.angle(pull) / (2 * np.pi) * 24) * HOUR
        is_clear = abs(pull) >= max(TWO_NIGHTS, pauses.minutes.sum() / 2)
        return float(shift) if is_clear and abs(shift) > ORDINARY else 0

    def watches_alone(self, signal: Signal) -> bool:
        """Is it the only motion or presence sensor of its room?"""
        there = [each for each in self.signals if each.kind in WATCH_A_ROOM and each.room == signal.room]
        return signal in there and len(there) <= (1 if signal.room else ROOMS_IN_A_HOME)

    def in_room(self, room: str) -> Bools:
        return np.asarray(self.room == (self.rooms.index(room) if room in self.rooms else -1))

    def fires_around(self, room: str, spans: Spans) -> Bools:
        """For each span, is there a sign in that room during it, or just before or after?"""
        there = self.time.compress(self.in_room(room))
        return np.asarray(earliest_after(there, spans.start - JUST) <= spans.end + JUST)

    def room_at(self, sign: int) -> str:
        return self.rooms[int(self.room[sign])]


def track_of(signals: Sequence[Signal], until: float) -> Track:
    # Each sign is packed into one number, which sorts fastest and in place.
    packed = np.concatenate([_packed(signs_of(signal, signals), n) for n, signal in enumerate(signals)])
    packed.sort()
    sensor = packed.astype(np.int16) & (1 << _SENSOR_BITS) - 1
    packed >>= _SENSOR_BITS
    return Track(signals, packed / MICROSECONDS, sensor, until)


def _packed(times: Floats, sensor: int) -> NDArray[np.int64]:
    return np.rint(_thinned(times) * MICROSECONDS).astype(np.int64) << _SENSOR_BITS | sensor


def attended(appliance: Signal, signals: Sequence[Signal]) -> Bools:
    """Which of its starts were a person's doing, as far as the motion sensors can tell."""
    starts = appliance.onsets
    near = [
        earliest_after(signal.onsets, starts - UNATTENDED) <= starts + UNATTENDED
        for signal in signals
        if signal.kind in WATCH_A_ROOM
    ]
    return np.logical_or.reduce(near) if near else np.ones(len(starts), bool)


def signs_of(signal: Signal, signals: Sequence[Signal]) -> Floats:
    if signal.kind not in MOVED_BY_A_PERSON:
        return np.empty(0)
    if signal.kind == Kind.APPLIANCE:
        return signal.onsets[attended(signal, signals)]
    if signal.kind in (Kind.FRIDGE, Kind.WATER) or not signal.reports_off:
        return signal.onsets
    held = signal.held
    if signal.kind not in WATCH_A_ROOM:
        return np.sort(np.concatenate([signal.onsets, held.end]))
    # A sensor stays on for a set time after the last movement. Its shortest stretch so far shows how long.
    moving = held.minutes - np.minimum.accumulate(held.minutes)
    kept_on = np.flatnonzero(moving > _KEPT_ON)
    start, moving = held.start[kept_on], moving[kept_on]
    is_movement = (moving <= LONGEST_MOVEMENT) & (signal.kind == Kind.MOTION)
    whole_minutes = np.where(is_movement, moving, 0).astype(np.intp)
    stretch, minute = counting_from(np.zeros_like(whole_minutes), whole_minutes)
    between = start[stretch] + minute + 1
    return np.sort(np.concatenate([signal.onsets, between, start + moving]), kind="stable")


def _thinned(times: Floats) -> Floats:
    """Of one sensor's signs in a time too short to hold a pause, the first and last say all."""
    if len(times) < 3:
        return times
    grain = (times / SHORTEST_PAUSE).astype(np.int32)
    return times.compress(np.concatenate([[True], grain[:-2] != grain[2:], [True]]))
