"""A record's events sensor by sensor, in minutes since its first midnight."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from shvis_report.model.recording import State
from shvis_report.model.spans import Bools, Floats, Ints, Spans, within
from shvis_report.model.time import DAY
from shvis_report.model.vocabulary.sensors import Described, Kind, describe

MICROSECONDS = 60e6  # in a minute
SLOT = 10
RUNNING_WATTS = 30  # above any standby


@dataclass(frozen=True)
class Clock:
    """Turns moments into minutes, and back."""

    origin: np.datetime64

    @classmethod
    def of(cls, first: np.datetime64) -> "Clock":
        return cls(first.astype("datetime64[D]").astype("datetime64[us]"))

    def minutes(self, moments: ArrayLike | datetime | Sequence[tuple[datetime, datetime]]) -> Floats:
        since = np.asarray(moments, "datetime64[us]").view(np.int64) - self.origin.astype(np.int64)
        return np.asarray(since / MICROSECONDS)

    def moments(self, minutes: ArrayLike) -> NDArray[np.datetime64]:
        return np.asarray(self.origin + np.rint(np.multiply(minutes, MICROSECONDS)).astype("timedelta64[us]"))

    def moment(self, minutes: float) -> datetime:
        return cast(datetime, self.moments(minutes).item())

    def end(self, minutes: float) -> datetime | None:
        """None for what has not ended."""
        return self.moment(minutes) if np.isfinite(minutes) else None

    def spans(self, rows: pd.DataFrame) -> Spans:
        return Spans.of(self.minutes(rows["start"]), self.minutes(rows["end"]))

    def pairs(self, spans: Spans) -> tuple[tuple[datetime, datetime], ...]:
        return tuple(zip(self.moments(spans.start).tolist(), self.moments(spans.end).tolist(), strict=True))


@dataclass(eq=False)
class Signal:
    """One sensor, and all that it reported."""

    id: str
    name: str
    described: Described
    is_stated: bool  # its kind is the user's word, which its behaviour does not overrule
    time: Floats
    state: NDArray[np.int8]
    readings: NDArray[np.float32]  # one for each state that is a reading
    may_lead_out: bool = False  # taken for an inside door against its name

    @property
    def kind(self) -> Kind:
        return self.described.kind

    @property
    def room(self) -> str:
        return self.described.room

    def switching(self) -> tuple[Bools, Bools]:
        """Which of its reports are a going on or off, and which an on. A meter is on while power is drawn."""
        on, switched = self.state == State.ON.value, self.state <= State.OFF.value
        if self.kind == Kind.APPLIANCE and len(self.readings):
            read, running = self.state == State.READING.value, self.readings >= RUNNING_WATTS
            on[read], switched[read] = running, np.diff(running, prepend=running[0])
        if len(self.chatter):
            switched &= ~within(self.time, self.chatter)
        return switched, on & switched

    @cached_property
    def switches(self) -> tuple[Floats, Bools]:
        """When it went on or off, and which of the two."""
        switched, on = self.switching()
        return (self.time, on) if switched.all() else (self.time[switched], on[switched])

    @cached_property
    def ons(self) -> int:
        return int(np.count_nonzero(self.switches[1]))

    @cached_property
    def reports_off(self) -> bool:
        on = self.switches[1]
        return bool((on[:-1] & ~on[1:]).any())

    # These two are not kept, since a long log's would fill the memory.
    @property
    def onsets(self) -> Floats:
        time, on = self.switches
        return time.compress(on)

    @property
    def held(self) -> Spans:
        """From each ON to the OFF that follows it. An ON whose OFF was lost has no known length."""
        time, on = self.switches
        ended = np.flatnonzero(on[:-1] & ~on[1:])
        return Spans(time[ended], time[ended + 1])

    @cached_property
    def chatter(self) -> Spans:
        """Each day or more in which it was tripped in every slot, as no person does."""
        tripped = self.time.compress(self.state == State.ON.value)
        if len(tripped) < DAY / SLOT:
            return NEVER
        slots = np.arange(tripped[0] // SLOT, tripped[-1] // SLOT + 2) * SLOT
        busy = slots[:-1][np.diff(tripped.searchsorted(slots)) > 0]
        runs = Spans(busy, busy + SLOT).joined()
        return runs[runs.minutes > DAY]


NEVER, ALWAYS = Spans.of([], []), Spans.of([-np.inf], [np.inf])


def signals_of(events: pd.DataFrame, sensors: pd.DataFrame) -> tuple[Clock, list[Signal]]:
    """Each sensor as its name and what was stated describe it."""
    moments, codes = events["time"].to_numpy("datetime64[us]"), events["sensor"].array.codes
    clock = Clock.of(moments[0])
    state, value = events["state"].to_numpy(), events["value"].to_numpy()
    stated = zip(*(sensors[key].tolist() for key in ("name", "device_class", "room", "kind")), strict=True)
    # One block for all, which the system takes back once it is freed, as it does not many small ones.
    signals, unfilled = [], np.empty(len(moments))
    for number, (sensor, (name, device_class, room, kind)) in enumerate(
        zip(sensors.index, stated, strict=True)
    ):
        rows = np.flatnonzero(codes == number)
        own = state[rows]
        readings = value[rows[own == State.READING.value]]
        numeric = len(readings) > np.count_nonzero(own <= State.OFF.value)
        described = describe(sensor, name if name != sensor else "", device_class, room, kind, numeric)
        time, unfilled = np.split(unfilled, [len(rows)])
        time[:] = clock.minutes(moments[rows])
        signals.append(Signal(sensor, name or sensor, described, bool(kind), time, own, readings))
    return clock, signals


def spans_from(pairs: Iterable[tuple[float, float]]) -> Spans:
    """Joined where they overlap."""
    return Spans.of(*np.reshape(list(pairs), (-1, 2)).T).joined()


def runs(times: Floats, holds: Bools) -> Spans:
    """From each time at which something comes to hold to the next at which it does not, or for ever."""
    if not holds.any():
        return NEVER
    changes = np.append(times, np.inf)[np.diff(holds, prepend=False, append=False)]
    return Spans(changes[::2], changes[1::2])


def without(spans: Spans, holes: Spans) -> Spans:
    """What is left of spans when holes are cut in them. Neither may overlap among themselves."""
    if not len(spans) or not len(holes):
        return spans
    edges = np.unique(np.concatenate([spans.start, spans.end, holes.start, holes.end]))
    kept = within(edges[:-1], spans) & ~within(edges[:-1], holes)
    return Spans(edges[:-1][kept], edges[1:][kept])


def only_in(spans: Spans, windows: Spans) -> Spans:
    return spans if windows is ALWAYS else without(spans, without(ALWAYS, windows))


def latest_before(times: Floats, moments: Floats) -> Floats:
    """For each moment, the last of the times that is no later."""
    return _at(times, times.searchsorted(moments, "right") - 1, -np.inf)


def earliest_after(times: Floats, moments: Floats | float) -> Floats:
    """For each moment, the first of the times that is no earlier."""
    return _at(times, np.asarray(times.searchsorted(moments)), np.inf)


def _at(times: Floats, positions: Ints, otherwise: float) -> Floats:
    found = times.take(positions, mode="clip") if len(times) else otherwise
    return np.where((positions >= 0) & (positions < len(times)), found, otherwise)
