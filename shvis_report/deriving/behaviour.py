"""What a sensor's first days show where its name says nothing: the outside door, and the bedroom."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from shvis_report.deriving.signals import Signal, earliest_after, latest_before
from shvis_report.deriving.track import FIRST_DAYS, LONG_PAUSE, Track
from shvis_report.model.spans import Floats, Ints, each_day
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.rooms import BEDROOM
from shvis_report.model.vocabulary.sensors import UNKNOWN, WATCH_A_ROOM, Kind, may_lead_outside

AT_THE_DOOR = 2  # minutes between a door and the last movement of someone leaving
RETURNS, SHARE_OF_RETURNS = 2, 0.1
MOST_OPENINGS = 70  # a day: three times the busiest outside door of the labelled homes
NIGHT = (1 * HOUR, 6 * HOUR)
SHARE_OF_NIGHT, LEAST_NIGHT = 0.15, 2 * HOUR
FEWEST_FIRINGS = 20


def adopt_unknown(signals: Sequence[Signal]) -> None:
    """Where nothing is known to watch a room, switches that are often on, and briefly, are taken to."""
    if any(signal.kind in WATCH_A_ROOM for signal in signals):
        return
    brief = [signal for signal in signals if UNKNOWN in signal.described.basis and _is_brief(signal)]
    # One alone may as well be a boiler or a pump.
    if len(brief) > 1 and max(signal.ons for signal in brief) >= FEWEST_FIRINGS:
        for signal in brief:
            basis = "taken for motion, since it comes on often and briefly; if it is a door, say so"
            signal.described = signal.described._replace(kind=Kind.MOTION, basis=basis)


def _is_brief(signal: Signal) -> bool:
    held = signal.held
    early = held.minutes[held.start < held.start.min(initial=np.inf) + FIRST_DAYS]
    return signal.ons > 0 and 2 * int((early > LONG_PAUSE).sum()) <= len(early)


def settle_by_behaviour(track: Track) -> Track:
    """Describes the track's signals anew, and gives the track as they now show it."""
    long = np.flatnonzero(track.pauses.minutes[:-1] >= LONG_PAUSE)
    doors, bedside = _outside_doors(track, long), _bedside(track, long)
    for signal in doors:
        basis = "taken for an outside door, since the home falls still after it and stirs when it next opens"
        signal.described = signal.described._replace(kind=Kind.OUTSIDE_DOOR, basis=basis)
    passages = [signal for signal in track.signals if _is_passed_through(signal)]
    for signal in passages:
        basis = f"taken for an inside door despite its name, since it opens over {MOST_OPENINGS} times a day"
        signal.described = signal.described._replace(kind=Kind.INSIDE_DOOR, basis=basis)
        signal.may_lead_out = True
    for signal in bedside:
        basis = f"{signal.described.basis}; taken for the bedroom, since the night’s long pauses begin there"
        signal.described = signal.described._replace(room=BEDROOM, basis=basis)
    return replace(track) if doors or passages or bedside else track


def _outside_doors(track: Track, long: Ints) -> list[Signal]:
    """Someone at home passes a motion sensor on the way to a door. Someone coming home does not."""
    signals, pauses = track.signals, track.pauses[long]
    unsettled = [
        signal.kind == Kind.INSIDE_DOOR and not signal.is_stated and may_lead_outside(signal.id, signal.name)
        for signal in signals
    ]
    if not any(unsettled) or not any(signal.kind in WATCH_A_ROOM for signal in signals):
        return []
    doors = track.time[np.array(unsettled)[track.sensor] | track.is_door]
    between_doors = (pauses.start - latest_before(doors, pauses.start) <= AT_THE_DOOR) & (
        earliest_after(doors, pauses.end) == pauses.end
    )
    opener = track.sensor[track.before_pause[long] + 1]
    early = between_doors & (pauses.end < _first_days_end(signals)[opener])
    returns = np.bincount(opener[early], minlength=len(signals))
    enough = returns >= max(RETURNS, SHARE_OF_RETURNS * returns.sum())
    return list(compress(signals, enough & unsettled))


def _is_passed_through(door: Signal) -> bool:
    """Believed, such a door would turn every sit into an outing, and hide a stop."""
    if door.kind != Kind.OUTSIDE_DOOR or door.is_stated or not door.ons:
        return False
    early = door.onsets[door.onsets < door.onsets[0] + FIRST_DAYS]
    return bool(len(early) > MOST_OPENINGS * max(3, len(np.unique(early // DAY))))


def _bedside(track: Track, long: Ints) -> list[Signal]:
    signals, pauses = track.signals, track.pauses[long]
    watchers = [signal for signal in signals if signal.kind in WATCH_A_ROOM]
    if len(watchers) < 2 or any(signal.room == BEDROOM for signal in signals):
        return []
    at_night = each_day(int(FIRST_DAYS / DAY), *NIGHT).minutes_in(pauses)
    minutes = np.bincount(track.sensor[track.before_pause[long]], at_night, len(signals))
    enough = minutes >= max(LEAST_NIGHT, SHARE_OF_NIGHT * minutes.sum())
    return [signal for signal in compress(signals, enough) if signal.kind in WATCH_A_ROOM and not signal.room]


def _first_days_end(signals: Sequence[Signal]) -> Floats:
    return np.array([signal.time.min(initial=np.inf) + FIRST_DAYS for signal in signals])
