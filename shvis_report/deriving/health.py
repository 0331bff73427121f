"""Sensors that have gone quiet, stuck, unavailable or low on battery."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

import numpy as np

from shvis_report.deriving.quiet import gone_quiet
from shvis_report.deriving.signals import Clock, Signal, runs, spans_from, without
from shvis_report.deriving.track import Track
from shvis_report.model.presence import Fault
from shvis_report.model.recording import State
from shvis_report.model.spans import Spans
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, WATCH_A_ROOM, Kind
from shvis_report.model.wording import clock_at, day_month

LONG_UNAVAILABLE = HOUR
GONE = 28 * DAY
LOW_BATTERY, FRESH_BATTERY = 15, 40  # per cent; apart, since the level wavers with the temperature


class Trouble(NamedTuple):
    """A Fault in minutes. `until` is infinite while it lasts."""

    signal: Signal
    kind: Literal["quiet", "stuck", "unavailable", "battery"]
    since: float
    noticed: float
    until: float
    # When a sensor that has not been heard since was taken to be gone for good, and the one in its place.
    given_up: float = np.inf
    successor: Signal | None = None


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
    for signal, since, noticed, until in gone_quiet(track):
        time, on = signal.switches
        left_on = signal.reports_off and on[time.searchsorted(noticed) - 1]
        is_told = any(known.signal is signal and known.since <= noticed < known.until for known in troubles)
        if not is_told and not (left_on and signal.kind == Kind.INSIDE_DOOR):
            troubles.append(Trouble(signal, "stuck" if left_on else "quiet", since, noticed, until))
    troubles = [_if_gone(each, track) if np.isinf(each.until) else each for each in troubles]
    return sorted(troubles, key=lambda trouble: (trouble.noticed, trouble.signal.id))


def _if_gone(trouble: Trouble, track: Track) -> Trouble:
    """A warning that never ends teaches people to pass over the next."""
    gone, last = trouble.signal, trouble.signal.time[-1]
    for signal in track.signals:
        is_alike = (signal.kind, signal.room) == (gone.kind, gone.room) and gone.kind != Kind.BATTERY
        if is_alike and len(signal.time) and signal.time[0] > last:
            return trouble._replace(given_up=max(signal.time[0], trouble.noticed), successor=signal)
    return trouble._replace(given_up=last + GONE) if last + GONE < track.time[-1] else trouble


def failed(signal: Signal, troubles: Sequence[Trouble]) -> Spans:
    return spans_from((each.since, each.until) for each in troubles if each.signal is signal)


def working(signals: Iterable[Signal], troubles: Sequence[Trouble]) -> Spans:
    """When at least one of them was fitted and had not failed."""
    return Spans.union(without(Spans.of(each.time[:1], [np.inf]), failed(each, troubles)) for each in signals)


def unavailable(signal: Signal) -> Spans:
    return runs(signal.time, signal.state == State.UNAVAILABLE.value)


def _each(
    signal: Signal, kind: Literal["stuck", "unavailable", "battery"], spans: Spans, delay: float
) -> list[Trouble]:
    return [Trouble(signal, kind, a, a + delay, b) for a, b in zip(spans.start, spans.end, strict=True)]


def _low_battery(signal: Signal) -> list[Trouble]:
    time, low = signal.switches
    if len(signal.readings):
        level = signal.readings
        is_volts = (level < 5) & (level % 1 > 0)
        if is_volts.any():
            return []
        telling = (level <= LOW_BATTERY) | (level >= FRESH_BATTERY)
        time, low = signal.time[signal.state == State.READING.value][telling], level[telling] <= LOW_BATTERY
    return _each(signal, "battery", runs(time, low), 0)


def _when(since: datetime, until: datetime | None) -> str:
    began, *ended = (f"{clock_at(moment)} on {day_month(moment)}" for moment in (since, until) if moment)
    return f"from {began} to {ended[0]}" if ended else f"since {began}"


def lapse_as_fault(start: float, end: float, track: Track, clock: Clock) -> Fault:
    last = track.signals[int(track.sensor[track.time.searchsorted(start)])]
    since, until = clock.moment(start), clock.end(end)
    showed = "showed" if until else "has shown"
    sentence = f"No sensor {showed} any movement {_when(since, until)}, although activities were logged."
    return Fault(
        last.id, "quiet", since, clock.moment(start + DAY), until, sentence, "The sensors have gone quiet"
    )


def as_fault(trouble: Trouble, clock: Clock) -> Fault:
    signal, kind = trouble.signal, trouble.kind
    since, until = clock.moment(trouble.since), clock.end(trouble.until)
    when, ended = _when(since, until), until is not None
    has, has_been = ("", "was") if ended else ("has ", "has been")
    name = f"Sensor “{signal.name}”"
    if np.isfinite(trouble.given_up):
        until, headline = clock.moment(trouble.given_up), f"{name} seems to have been taken away"
        fate = f"replaced by “{trouble.successor.name}”" if trouble.successor else "taken away"
        sentence = f"{name} has not worked {when}, and seems to have been {fate}."
    elif kind == "quiet":
        unused = "nobody went near it" if signal.kind in WATCH_A_ROOM else "it was not used"
        headline = f"{name} has gone quiet"
        sentence = f"{name} {has}reported nothing {when}, while others did. Either it failed, or {unused}."
    elif kind == "stuck":
        state = "open" if signal.kind in (Kind.OUTSIDE_DOOR, Kind.FRIDGE) else "on"
        headline, sentence = f"{name} seems stuck", f"{name} {has_been} {state} {when}, and may be stuck."
    elif kind == "unavailable":
        headline, sentence = f"{name} is unavailable", f"{name} {has_been} unavailable {when}."
    else:
        headline, sentence = f"Low battery: {signal.name}", f"“{signal.name}” {has_been} low {when}."
    return Fault(signal.id, kind, since, clock.moment(trouble.noticed), until, sentence, headline)
