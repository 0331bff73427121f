"""What the sensors say of the person and of themselves, as the later stages take it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.deriving.blind import find_refits
from shvis_report.deriving.company import find_company
from shvis_report.deriving.health import as_fault, lapse_as_fault
from shvis_report.deriving.home import Home
from shvis_report.deriving.signals import NEVER
from shvis_report.deriving.stillness import Overrun
from shvis_report.deriving.track import Track, attended
from shvis_report.model.presence import MOVEMENT, OUT, Presence, Stillness
from shvis_report.model.recording import Recording, State
from shvis_report.model.spans import Spans, within
from shvis_report.model.time import HOUR
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, Kind


def presence_of(recording: Recording, home: Home, overruns: Sequence[Overrun]) -> Presence:
    assert recording.events is not None
    clock, track, system = home.clock, home.track, home.system
    unheard = [system.unheard(each.noticed, each.end) for each in overruns if not _stirs(each, track)]
    faults = [as_fault(trouble, clock) for trouble in home.troubles]
    faults += [
        lapse_as_fault(*times, track, clock) for times in zip(home.lapses.start, home.lapses.end, strict=True)
    ]
    # A label may run on a little after the last movement. A later one is no sensor's doing.
    ends = home.labels.certain.end
    last_seen = ends[ends < track.time[-1] + HOUR].max(initial=track.time[-1])
    return Presence(
        moves=_moves(recording.events, track),
        blind=_blind(home),
        faults=tuple(sorted(faults, key=lambda fault: fault.noticed)),
        stillness=tuple(_stillness(overrun, home) for overrun in overruns),
        company=clock.pairs(find_company(track)),
        silences=clock.pairs(Spans.union([system.down, *unheard])),
        refitted=tuple((clock.moment(time), key) for time, key in find_refits(track, home.troubles)),
        last_seen=clock.moment(last_seen),
        last_room=track.room_at(-1),
    )


def _stirs(overrun: Overrun, track: Track) -> bool:
    """Movement in the bathroom or in bed shows by itself that the system is running."""
    return bool(track.time.searchsorted(overrun.noticed) < track.time.searchsorted(overrun.end))


def _stillness(overrun: Overrun, home: Home) -> Stillness:
    kind, start, noticed, end, room, usual, stirred = overrun
    no_door = Spans.union([home.blind_to(OUT), home.door_unwatched])
    return Stillness(
        kind,
        home.clock.moment(start),
        home.clock.moment(noticed),
        home.clock.end(end),
        room,
        confirmed=_stirs(overrun, home.track) or home.system.ran(noticed, end),
        usual=None if np.isnan(usual) else float(usual),
        may_be_out=kind == "still" and bool(within(start, home.unless_labelled(OUT, no_door))),
        stirred=stirred,
    )


def _blind(home: Home) -> pd.DataFrame:
    """Where labels give an activity, no sensor is needed for it."""
    parts, activities = [(NEVER.start, NEVER.end)], []
    for activity in sorted({each.activity for each in home.blind}):
        spans = home.blind_to(activity)
        spans = Spans(spans.start, np.minimum(spans.end, home.system.as_of))
        spans = spans if activity == MOVEMENT else home.unless_labelled(activity, spans)
        parts.append((spans.start, spans.end))
        activities += [activity] * len(spans)
    start, end = home.clock.moments(np.concatenate(parts, axis=1))
    columns = {"start": start, "end": end, "activity": pd.array(activities, "str")}
    return pd.DataFrame(columns, copy=False)


def _moves(events: pd.DataFrame, track: Track) -> pd.DataFrame:
    sensor = pd.Categorical(events["sensor"])
    is_move = events["state"].to_numpy() == State.ON.value
    for number, signal in enumerate(track.signals):
        if signal.kind == Kind.APPLIANCE:
            _, on = signal.switching()
            on[on] = attended(signal, track.signals)
            is_move[sensor.codes == number] = on
        elif len(signal.chatter) or (signal.ons and signal.kind not in MOVED_BY_A_PERSON):
            is_move[sensor.codes == number] = signal.switching()[1] & (signal.kind in MOVED_BY_A_PERSON)
    time, codes = events["time"].to_numpy()[is_move], sensor.codes[is_move]
    columns = {
        "time": time,
        "sensor": pd.Categorical.from_codes(codes, dtype=sensor.dtype, validate=False),
        "room": _by_code([signal.room for signal in track.signals], codes),
        "kind": _by_code([signal.kind.value for signal in track.signals], codes),
    }
    return pd.DataFrame(columns, copy=False)


def _by_code(words: Sequence[str], codes: NDArray[np.signedinteger]) -> "pd.Categorical[str]":
    names = sorted(set(words))
    numbers = np.array([names.index(word) for word in words], codes.dtype)
    return pd.Categorical.from_codes(numbers[codes], pd.Index(names), validate=False)
