"""When the system that records a home was running, and when nothing can be known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from shvis_report.deriving.health import unavailable
from shvis_report.deriving.signals import NEVER, Clock, Signal, earliest_after, without
from shvis_report.model.recording import Recording, State
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Floats, Spans
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON

ENDED = timedelta(days=30)
SHORTEST_OUTAGE = 15  # a restart hides nothing that matters
# An outage is at least so many homes, and most of those in use, all silent for longer than any night.
FEWEST_HOMES = 3
LONGER_THAN_A_NIGHT = 16 * HOUR


def compare_homes(recordings: Sequence[Recording]) -> list[Recording]:
    """What the homes of one log show of the system that they share: when it ran, and when it did not."""
    times = [
        each.events["time"].to_numpy() for each in recordings if each.events is not None and len(each.events)
    ]
    if len(times) < 2:
        return list(recordings)
    clock = Clock(min(own[0] for own in times).astype("datetime64[D]").astype("datetime64[us]"))
    heard_until = max(own[-1] for own in times).item()
    homes = [clock.minutes(own) for own in times]
    shared = _shared_silences(homes)
    compared = []
    for recording in recordings:
        if recording.events is not None and len(recording.events):
            silent = _silences(homes.pop(0), clock.minutes(heard_until).item())
            own = silent[shared.minutes_in(silent) >= np.minimum(silent.minutes / 2, LONGER_THAN_A_NIGHT)]
            recording = replace(
                recording,
                outages=tuple(sorted({*recording.outages, *clock.pairs(own)})),
                heard_until=max(heard_until, recording.heard_until or heard_until),
            )
        compared.append(recording)
    return compared


def _silences(times: Floats, until: float) -> Spans:
    gaps = Spans(times, np.append(times[1:], until))
    return gaps[gaps.minutes >= LONGER_THAN_A_NIGHT]


def _shared_silences(homes: Sequence[Floats]) -> Spans:
    until = max(times[-1] for times in homes)
    hours = np.arange(0, until, HOUR)
    silent, in_use = np.zeros((2, len(hours)), np.intp)
    for times in homes:
        before = times.searchsorted(hours) - 1
        recent = (before >= 0) & (hours - times[before] < 7 * DAY)
        in_use += recent
        silent += recent & (np.append(times, until)[before + 1] - times[before] >= LONGER_THAN_A_NIGHT)
    down = hours[(silent >= FEWEST_HOMES) & (2 * silent > in_use)]
    return Spans(down, down + HOUR).joined()


@dataclass(frozen=True)
class System:
    until: float  # how far episodes may reach: the time of the report, unless the log is stale
    as_of: float
    last_heard: float  # from this home
    heard_until: float  # from any home of the log
    down: Spans
    beats: Floats  # reports that come whatever the person does
    is_shared: bool

    @classmethod
    def of(
        cls, recording: Recording, settings: Resident, clock: Clock, signals: Sequence[Signal]
    ) -> "System":
        last_heard = max(signal.time[-1] for signal in signals if len(signal.time))
        as_of = max(last_heard, clock.minutes(recording.as_of).item())
        heard_until = max(last_heard, clock.minutes(recording.heard_until or clock.moment(0)).item())
        if as_of - last_heard > ENDED / timedelta(minutes=1):
            until = last_heard
        else:
            until = as_of if as_of - heard_until <= settings.silent_after_hours * HOUR else heard_until
        starts, ends = np.reshape(clock.minutes(recording.outages), (-1, 2)).T
        down = Spans.union([Spans.of(starts, ends), _all_unavailable(signals, until)])
        beats = np.sort(np.concatenate([_beats(signal) for signal in signals]))
        down = down[down.minutes >= SHORTEST_OUTAGE]
        return cls(until, as_of, last_heard, heard_until, down, beats, recording.home is not None)

    def ran(self, noticed: float, end: float) -> tuple[bool, bool]:
        """Is it known to have been running once a pause had passed its limit: at all, and in this home?"""
        here = earliest_after(self.beats, np.array([noticed]))[0] < end
        vouched = self.heard_until >= noticed and (self.is_shared or np.isinf(end))
        return bool(here or vouched), bool(here or (vouched and not self.is_shared))


def _beats(signal: Signal) -> Floats:
    if signal.kind in MOVED_BY_A_PERSON:
        return signal.time[(signal.state == State.READING.value) | (signal.state == State.HEARD.value)]
    return signal.time[signal.state != State.UNAVAILABLE.value]


def _all_unavailable(signals: Sequence[Signal], until: float) -> Spans:
    lost = [(signal, unavailable(signal)) for signal in signals if signal.kind in MOVED_BY_A_PERSON]
    if not any(len(spans) for _, spans in lost):
        return NEVER
    working = Spans.union(without(Spans.of(signal.time[:1], [np.inf]), spans) for signal, spans in lost)
    return without(Spans.of([min(signal.time[0] for signal, _ in lost)], [until]), working)
