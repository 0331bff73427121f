"""Which sensor each entry is from, what it reported, and what the log says of that sensor."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.model.recording import State
from shvis_report.reading import limits
from shvis_report.reading.labels import is_garbled, totals, usual_spellings
from shvis_report.reading.layout import ANY_READING, NONE, Entry

# What is seen no more often than this may be damage, if the log is long enough to tell.
RARE, ENOUGH_EVENTS = 2, 200
CODED = re.compile(r"[A-Za-z]{1,4}\d{2,}")  # as CASAS names its sensors
NUMBER = r"\+?(?P<number>-?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?) ?(?:%|° ?[cf]|[cfwv]|kwh?|lu?x)?"

_WHAT = r"(motion|movement|presence|occupancy|door|contact)"
_STATES = {
    State.ON: rf"({_WHAT} )?(on|open(ed)?|true|yes|active|detected|occupied|present|triggered|pressed)"
    r"|motion|movement|presence|in (bed|use)",
    State.OFF: rf"({_WHAT} )?(off|closed?|shut|false|no|inactive|clear(ed)?|vacant|unoccupied|absent|stopped"
    rf"|ended|idle)|(no|not) ({_WHAT}|{_WHAT} detected|detected|occupied|present)|empty|out of bed",
    State.READING: NUMBER,
    State.UNAVAILABLE: "unavailable|unknown|null|none|nan|n/a|offline|disconnected",
}
# A CASAS item sensor reads ABSENT while the item is in use.
_ITEM_STATES = {"absent": State.ON, "present": State.OFF}

Counts = NDArray[np.int64]


@lru_cache(maxsize=4096)
def state_of(value: str) -> State:
    plain = value.lower().replace("_", " ")
    return next((state for state, words in _STATES.items() if re.fullmatch(words, plain)), State.HEARD)


@dataclass(frozen=True)
class Sensors:
    names: list[str]  # sorted
    number: NDArray[np.int16]  # by entry, an index into `names`; NONE if the sensor or its value is garbage
    state: NDArray[np.int8]  # by entry
    rooms: list[str]  # by entry
    classes: list[str]  # by entry

    def stated(self, counts: Counts) -> pd.DataFrame:
        """What the log most often says of each sensor that has any of these counts of entries."""
        rooms, classes = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
        seen = np.flatnonzero((counts > 0) & (self.number != NONE))
        for entry in seen:
            rooms[self.number[entry], self.rooms[entry]] += counts[entry]
            classes[self.number[entry], self.classes[entry]] += counts[entry]
        room, device_class = (
            dict(sorted(votes, key=lambda vote: (bool(vote[1]), votes[vote], vote)))
            for votes in (rooms, classes)
        )
        rows = [(self.names[n], room[n], "", device_class[n], "log" if room[n] else "") for n in sorted(room)]
        frame = pd.DataFrame(rows, columns=["name", "room", "kind", "device_class", "basis"], dtype="str")
        return frame.set_axis(pd.Index(frame["name"], name="sensor"))


def find_sensors(entries: Sequence[Entry], counts: Counts) -> Sensors:
    """`counts` are the events of each entry."""
    # CASAS logs write "Ignore" for a sensor that is in no room.
    rooms = usual_spellings(["" if entry.room == "Ignore" else entry.room for entry in entries], counts)
    written = _told_apart(
        entries, usual_spellings([entry.sensor for entry in entries], counts), rooms, counts
    )
    values = np.array([entry.value for entry in entries], object)
    state = _states(written, values, counts)
    seen, understood = totals(written, counts), totals(written, counts * (state <= State.READING))
    real = _real_names(seen)
    # An unknown word is garbage from a CASAS switch or meter, but may be what another device says.
    others = {
        name for name in real if not CODED.fullmatch(name) or (seen[name] > RARE and not understood[name])
    }
    readable = [
        name if (name in real if known else name in others and value) else ""
        for name, value, known in zip(written, values, state != State.HEARD, strict=True)
    ]
    names = sorted(set(readable) - {""})
    limits.SENSORS.check(len(names))
    numbers = {name: number for number, name in enumerate(names)}
    number = np.array([numbers.get(name, NONE) for name in readable], np.int16)
    state[number == NONE] = State.HEARD
    return Sensors(names, number, state, rooms, [entry.device_class for entry in entries])


def _told_apart(entries: Sequence[Entry], names: list[str], rooms: list[str], counts: Counts) -> list[str]:
    """A "Door" in the kitchen is not the "Door" in the hall, nor is a device's battery its motion."""
    places, classes = defaultdict[tuple[str, str], set[str]](set), defaultdict[str, set[str]](set)
    for entry, name, room in compress(zip(entries, names, rooms, strict=True), counts):
        # A numbered sensor is one, wherever it is said to be.
        places[entry.person, name].add("" if re.search(r"\d", name) else room)
        classes[name].add("" if CODED.fullmatch(name) else entry.device_class)
    return [
        name
        and " ".join(
            [room] * (len(places[entry.person, name] - {""}) > 1)
            + [name]
            + [entry.device_class] * (len(classes[name] - {""}) > 1)
        ).strip()
        for entry, name, room in zip(entries, names, rooms, strict=True)
    ]


def _states(sensors: list[str], values: NDArray[np.object_], counts: Counts) -> NDArray[np.int8]:
    state = np.array(list(map(state_of, values)), np.int8)
    is_coded = np.array([bool(CODED.fullmatch(sensor)) for sensor in sensors], bool)
    for entry in np.flatnonzero(is_coded):
        state[entry] = _ITEM_STATES.get(values[entry].lower(), state[entry])
    # A sensor that only ever reads 1 or 0 is a switch, unless CASAS's own say ON and it is a dim light.
    meters = totals(sensors, counts * (values == ANY_READING))
    is_switch = np.array([sensor not in meters for sensor in sensors], bool)
    if counts[is_coded & (state <= State.OFF)].any():
        is_switch &= ~is_coded
    state[is_switch & (values == "1")] = State.ON
    state[is_switch & (values == "0")] = State.OFF
    return state


def _real_names(seen: Counter[str]) -> set[str]:
    """Among numbered sensors, a rare name is damage if it is unlike the others, as "c" is unlike "M001"."""
    shapes = {name: re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", name)) for name in seen}
    usual = {shapes[name] for name in seen if seen[name] > RARE or seen.total() < ENOUGH_EVENTS}
    any_name = usual != {"a0"}
    return {name for name in seen if (any_name or shapes[name] in usual) and not is_garbled(name)}
