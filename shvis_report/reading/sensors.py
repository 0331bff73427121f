"""Which sensor each kind of line is from, what it reported, and which room it is in."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shvis_report.model.recording import State
from shvis_report.reading import limits
from shvis_report.reading.columns import state_of
from shvis_report.reading.labels import is_garbled, totals, usual_spellings
from shvis_report.reading.rows import ANY_READING, NONE, Kind

# What is seen no more often than this may be damage, if the log is long enough to tell.
RARE, ENOUGH_EVENTS = 2, 200

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Sensors:
    names: list[str]  # sorted
    rooms: dict[str, str]
    classes: dict[str, str]
    number: NDArray[np.int16]  # by kind, an index into `names`; NONE if the sensor or its value is garbage
    state: NDArray[np.uint8]  # by kind


def find_sensors(kinds: Sequence[Kind], counts: Counts) -> Sensors:
    """`counts` are the events of each kind."""
    written = usual_spellings([kind.sensor for kind in kinds], counts)
    values = np.array([kind.value for kind in kinds], object)
    state = _states(written, values, counts)
    seen = totals(written, counts)
    understood = totals(written, counts * (state <= State.READING))
    real = _real_names(seen)
    # An unknown word is garbage from a switch or a meter, but may be all that another device says.
    others = {name for name in real if seen[name] > RARE and not understood[name]}
    readable = [
        name if (name in real if known else name in others and value) else ""
        for name, value, known in zip(written, values, state != State.HEARD, strict=True)
    ]
    names = sorted(set(readable) - {""})
    limits.SENSORS.check(len(names))
    numbers = {name: number for number, name in enumerate(names)}
    number = np.array([numbers.get(name, NONE) for name in readable], np.int16)
    state[number == NONE] = State.HEARD
    return Sensors(
        names,
        _rooms(kinds, readable, counts),
        {name: kind.device_class for name, kind in zip(readable, kinds, strict=True) if kind.device_class},
        number,
        state,
    )


def _states(sensors: list[str], values: NDArray[np.object_], counts: Counts) -> NDArray[np.uint8]:
    state = np.array([state_of(value) for value in values], np.uint8)
    if not counts[state <= State.OFF].any():
        # Where nothing is ever ON, the sensors that only ever read 1 or 0 are the switches.
        meters = totals(sensors, counts * (values == ANY_READING))
        is_switch = np.array([sensor not in meters for sensor in sensors])
        state[is_switch & (values == "1")] = State.ON
        state[is_switch & (values == "0")] = State.OFF
    return state


def _real_names(seen: Counter[str]) -> set[str]:
    """A rare name is damage if it is unlike the others, as "c" is unlike "M001"."""
    shapes = {name: re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", name)) for name in seen}
    usual = {shapes[name] for name in seen if seen[name] > RARE or seen.total() < ENOUGH_EVENTS}
    return {name for name in seen if shapes[name] in usual and not is_garbled(name)}


def _rooms(kinds: Sequence[Kind], sensors: list[str], counts: Counts) -> dict[str, str]:
    """The room that the log most often gives for each sensor."""
    votes: Counter[tuple[str, str]] = Counter()
    rooms = usual_spellings([kind.room for kind in kinds], counts)
    for sensor, room, count in zip(sensors, rooms, counts.tolist(), strict=True):
        # CASAS logs write "Ignore" for a sensor that is in no room.
        if sensor and room and room != "Ignore":
            votes[sensor, room] += count
    return dict(sorted(votes, key=lambda pair: (votes[pair], pair)))
