"""Sensors that have gone quiet, stuck, unavailable or low on battery."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from shvis_report.deriving.signals import Clock, Signal, within
from shvis_report.deriving.track import Track
from shvis_report.model.presence import Fault
from shvis_report.model.recording import State
from shvis_report.model.spans import Bools, Floats, Spans
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, WATCH_A_ROOM, Kind
from shvis_report.model.wording import clock_at, day_month

# A sensor's silence is counted in the hours in which the person was up and about without tripping it.
LEAST_QUIET_HOURS = 10
QUIET_MARGIN = 1.5  # times its longest silence of the weeks before
WEEKS_BEFORE = 28 * DAY
KNOWN_AFTER = 3 * DAY
LONG_UNAVAILABLE = HOUR
LOW_BATTERY, FRESH_BATTERY = 15, 40  # per cent; apart, since the level wavers with the temperature


class Trouble(NamedTuple):
    """A Fault in minutes. `until` is infinite while it lasts."""

    signal: Signal
    kind: Literal["quiet", "stuck", "unavailable", "battery"]
    since: float
    noticed: float
    until: float


def find_troubles(track: Track, last_heard: float) -> list[Trouble]:
    troubles = []
    for signal in track.signals:
        if signal.kind == Kind.BATTERY:
            troubles += _low_battery(signal)
        elif signal.kind in MOVED_BY_A_PERSON or signal.kind == Kind.TEMPERATURE:
            lost = unavailable(signal)
            lost = lost[np.minimum(lost.end, track.until) - lost.start >= LONG_UNAVAILABLE]
            troubles += _each(signal, "unavailable", lost, LONG_UNAVAILABLE)
            chatter = signal.chatter
            ends = np.where(chatter.end >= last_heard, np.inf, chatter.end)
            troubles += _each(signal, "stuck", Spans(chatter.start, ends), DAY)
    explained = list(troubles)
    for quiet in _gone_quiet(track):
        own = (known for known in explained if known.signal is quiet.signal)
        if not any(known.since <= quiet.noticed < known.until for known in own):
            troubles.append(quiet)
    return sorted(troubles, key=lambda trouble: (trouble.noticed, trouble.signal.id))


def unavailable(signal: Signal) -> Spans:
    return _while(signal.time, signal.state == State.UNAVAILABLE.value)


def _while(time: Floats, holds: Bools) -> Spans:
    changes = (
        np.append(time, np.inf)[np.diff(holds, prepend=False, append=False)] if holds.any() else time[:0]
    )
    return Spans(changes[::2], changes[1::2])


def _each(
    signal: Signal, kind: Literal["stuck", "unavailable", "battery"], spans: Spans, delay: float
) -> list[Trouble]:
    return [Trouble(signal, kind, a, a + delay, b) for a, b in zip(spans.start, spans.end, strict=True)]


def _low_battery(signal: Signal) -> list[Trouble]:
    time, low, _ = signal.switches
    if len(signal.readings):
        level = signal.readings
        is_volts = (level < 5) & (level % 1 > 0)
        if is_volts.any():
            return []
        telling = (level <= LOW_BATTERY) | (level >= FRESH_BATTERY)
        time, low = signal.time[signal.state == State.READING.value][telling], level[telling] <= LOW_BATTERY
    return _each(signal, "battery", _while(time, low), 0)


def _gone_quiet(track: Track) -> Iterator[Trouble]:
    hour = (track.time / HOUR).astype(np.intp)
    fired = np.zeros((len(track.signals), hour[-1] + 1), bool)
    fired[track.sensor, hour] = True
    sensors_firing = fired.sum(axis=0)
    for number, signal in enumerate(track.signals):
        own = np.flatnonzero(fired[number])
        if not len(own):
            continue
        # One other sensor may be a sleeper turning over. Two are someone going about.
        up_hours = np.cumsum(sensors_firing - fired[number] >= min(2, max(1, fired.any(axis=1).sum() - 2)))
        silence = np.append(up_hours[own[1:] - 1], up_hours[-1]) - up_hours[own]
        for gap in np.flatnonzero((silence >= LEAST_QUIET_HOURS) & ((own - own[0]) * HOUR >= KNOWN_AFTER)):
            earlier = silence[own.searchsorted(own[gap] - WEEKS_BEFORE / HOUR) : gap]
            limit = max(LEAST_QUIET_HOURS, QUIET_MARGIN * earlier.max(initial=0))
            end = own[gap + 1] if gap + 1 < len(own) else len(up_hours)
            due = np.arange(up_hours.searchsorted(up_hours[own[gap]] + limit), end)
            due = due[_life_goes_on(fired, number, own[gap], due)] if len(due) else due
            if len(due) and (due[0] + 1) * HOUR <= track.until:
                yield from _quiet(signal, track.time[track.sensor == number], (due[0] + 1) * HOUR)


def _life_goes_on(fired: Bools, quiet: int, since: int, hours: np.ndarray) -> Bools:
    """Are most other sensors in daily use still firing? If not, the person may be keeping to one room."""
    days = fired[:, max(0, since - 72) : since]
    daily = np.logical_and.reduce([part.any(axis=1) for part in np.array_split(days, 3, axis=1)])
    daily[quiet] = False
    so_far = np.cumsum(fired[daily, since : hours[-1] + 1], axis=1)
    lately = so_far[:, hours - since] > so_far[:, np.maximum(hours - since - 24, (hours - since) // 2)]
    return np.asarray(3 * lately.sum(axis=0) >= 2 * daily.sum())


def _quiet(signal: Signal, signs: Floats, noticed: float) -> Iterator[Trouble]:
    after = signs.searchsorted(noticed - HOUR)
    since, until = signs[after - 1], np.append(signs, np.inf)[after]
    time, on, _ = signal.switches
    left_on = within(np.array([noticed - HOUR]), _while(time, on))[0] and not on[time <= since].all()
    if not (left_on and signal.kind == Kind.INSIDE_DOOR):
        yield Trouble(signal, "stuck" if left_on else "quiet", since, noticed, until)


def as_fault(trouble: Trouble, clock: Clock) -> Fault:
    signal, kind = trouble.signal, trouble.kind
    since, until = clock.moment(trouble.since), clock.end(trouble.until)
    began, *ended = (f"{clock_at(moment)} on {day_month(moment)}" for moment in (since, until) if moment)
    when = f"from {began} to {ended[0]}" if ended else f"since {began}"
    has, has_been = ("", "was") if ended else ("has ", "has been")
    name = f"Sensor “{signal.name}”"
    if kind == "quiet":
        doubt = (
            "It may have failed"
            if signal.kind in WATCH_A_ROOM
            else "It may have failed, or just not been used"
        )
        headline = f"{name} has gone quiet"
        sentence = f"{name} {has}reported nothing {when}, while others did. {doubt}."
    elif kind == "stuck":
        state = "open" if signal.kind in (Kind.OUTSIDE_DOOR, Kind.FRIDGE) else "on"
        headline, sentence = f"{name} seems stuck", f"{name} {has_been} {state} {when}, and may be stuck."
    elif kind == "unavailable":
        headline, sentence = f"{name} is unavailable", f"{name} {has_been} unavailable {when}."
    else:
        headline, sentence = f"Low battery: {signal.name}", f"“{signal.name}” {has_been} low {when}."
    if kind != "battery":
        sentence += " What depends on it is not judged."
    return Fault(signal.id, kind, since, clock.moment(trouble.noticed), until, sentence, headline)
