"""When the system that records a home was running, and when nothing can be known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from shvis_report.deriving.health import unavailable
from shvis_report.deriving.signals import NEVER, Clock, Signal, earliest_after, without
from shvis_report.model.recording import Recording, State
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Floats, Spans
from shvis_report.model.time import DAY, ENDED_AFTER, HOUR
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON

SHORTEST_OUTAGE = 15  # a restart hides nothing that matters
LONGEST_BETWEEN_BEATS = 12 * HOUR
PULSE = 2 * HOUR  # shorter than any limit on stillness
# An outage is at least so many homes, and most of those in use, all silent for longer than any night.
FEWEST_HOMES = 3
IN_USE = 7 * DAY  # since it was last heard
LONGER_THAN_A_NIGHT = 16 * HOUR


def with_shared_outages(recordings: Sequence[Recording]) -> list[Recording]:
    """What the homes of one log show of the system that they share: when it ran, and when it did not."""
    moments = {
        number: recording.events["time"].to_numpy()
        for number, recording in enumerate(recordings)
        if recording.events is not None and len(recording.events)
    }
    compared = list(recordings)
    if len(moments) < 2:
        return compared
    clock = Clock.of(min(own[0] for own in moments.values()))
    homes = {number: clock.minutes(own) for number, own in moments.items()}
    until = max(times[-1] for times in homes.values())
    shared = _shared_silences(list(homes.values()), until)
    in_use = {number: times[-1] for number, times in homes.items() if until - times[-1] < IN_USE}
    for number, times in homes.items():
        silent = _silences(times, until)
        silent = silent[shared.minutes_in(silent) >= np.minimum(silent.minutes / 2, LONGER_THAN_A_NIGHT)]
        # A few homes may still get through when the system fails, so it takes half of them to vouch for it.
        others = sorted(last for other, last in in_use.items() if other != number)
        own = recordings[number]
        vouching = [] if _has_a_pulse(own) else others[: len(others) // 2 + 1]
        heard = clock.moment(max([times[-1], *vouching]))
        outages = tuple(sorted({*own.outages, *clock.pairs(silent)}))
        compared[number] = replace(own, outages=outages, heard_until=max(heard, own.heard_until or heard))
    return compared


def _has_a_pulse(recording: Recording) -> bool:
    """Did its sensors report by themselves all through its last day? Then silence is its own hub's."""
    assert recording.events is not None
    time, state = recording.events["time"].to_numpy(), recording.events["state"].to_numpy()
    day = np.array([time[-1] - np.timedelta64(1, "D"), time[-1]])
    first = time.searchsorted(day[0])
    beats = time[first:][np.isin(state[first:], (State.READING, State.HEARD))]
    return bool(np.diff(np.concatenate([day[:1], beats, day[1:]])).max() <= np.timedelta64(PULSE, "m"))


def _silences(times: Floats, until: float) -> Spans:
    gaps = Spans(times, np.append(times[1:], until))
    return gaps[gaps.minutes >= LONGER_THAN_A_NIGHT]


def _shared_silences(homes: Sequence[Floats], until: float) -> Spans:
    hours = np.arange(0, until, HOUR)
    silent, in_use = np.zeros((2, len(hours)), np.intp)
    for times in homes:
        before = times.searchsorted(hours) - 1
        recent = (before >= 0) & (hours - times[before] < IN_USE)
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
    is_shared: bool  # only the other homes of its log can show that it was running

    @classmethod
    def of(
        cls, recording: Recording, settings: Resident, clock: Clock, signals: Sequence[Signal]
    ) -> "System":
        last_heard = max(signal.time[-1] for signal in signals if len(signal.time))
        as_of = max(last_heard, clock.minutes(recording.as_of).item())
        heard_until = max(last_heard, clock.minutes(recording.heard_until or clock.moment(0)).item())
        is_shared = recording.home is not None
        if as_of - (last_heard if is_shared else heard_until) > ENDED_AFTER:
            until = last_heard
        else:
            until = as_of if as_of - heard_until <= settings.silent_after_hours * HOUR else heard_until
        starts, ends = np.reshape(clock.minutes(recording.outages), (-1, 2)).T
        if is_shared:  # an outage that nothing from this home has ended does not end with the log's last row
            ends = np.where(ends > last_heard, np.maximum(ends, until), ends)
        down = Spans.union([Spans.of(starts, ends), _all_unavailable(signals, until)])
        beats = np.sort(np.concatenate([_beats(signal) for signal in signals]))
        down = down[down.minutes >= SHORTEST_OUTAGE]
        return cls(
            until, as_of, last_heard, heard_until, down, beats, is_shared and not _has_a_pulse(recording)
        )

    def ran(self, noticed: float, end: float) -> bool:
        """Is it known to have been running when a pause passed its limit?"""
        here = earliest_after(self.beats, noticed) < min(end, noticed + LONGEST_BETWEEN_BEATS)
        return bool(here or (self.heard_until >= noticed and (self.is_shared or np.isinf(end))))

    def unheard(self, noticed: float, end: float) -> Spans:
        """The parts of the rest of that pause in which nothing came from this home."""
        since, until = self.beats.searchsorted([noticed, end])
        vouched = (
            [self.heard_until] if np.isinf(end) and not self.is_shared and self.heard_until > noticed else []
        )
        edges = np.array([noticed, *self.beats[since:until], *vouched, min(end, self.until)])
        gaps = Spans(edges[:-1], edges[1:])
        return (
            gaps[gaps.minutes > LONGEST_BETWEEN_BEATS]
            if self.ran(noticed, end)
            else Spans(edges[:1], edges[-1:])
        )


def _beats(signal: Signal) -> Floats:
    if signal.kind in MOVED_BY_A_PERSON:
        return signal.time.compress(
            (signal.state == State.READING.value) | (signal.state == State.HEARD.value)
        )
    return signal.time.compress(signal.state != State.UNAVAILABLE.value)


def _all_unavailable(signals: Sequence[Signal], until: float) -> Spans:
    lost = [(signal, unavailable(signal)) for signal in signals if signal.kind in MOVED_BY_A_PERSON]
    if not any(len(spans) for _, spans in lost):
        return NEVER
    working = Spans.union(without(Spans.of(signal.time[:1], [np.inf]), spans) for signal, spans in lost)
    return without(Spans.of([min(signal.time[0] for signal, _ in lost)], [until]), working)
