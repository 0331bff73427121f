"""The events of one home, in order of time and each once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.model.recording import State
from shvis_report.model.time import MINUTE
from shvis_report.reading.catalogue import Catalogue, count_entries
from shvis_report.reading.layout import NONE
from shvis_report.reading.ledger import Damage, Ledger, Repair
from shvis_report.reading.lines import Mask
from shvis_report.reading.sensors import Sensors
from shvis_report.reading.times import Times, minutes

# Events a little out of order are normal, and a log with many jumps was sorted by something else.
SMALLEST_JUMP = minutes(MINUTE)
MOST_JUMPS_SHARE = 0.01
CHUNK = 1_000_000  # events at a time, where a copy of them all would set the peak of memory


@dataclass
class Events:
    """Changed in place, so that a large log is never held twice."""

    time: Times
    entry: NDArray[np.uint16]
    line: NDArray[np.int32]
    reading: NDArray[np.float32]

    @classmethod
    def joined(cls, parts: "list[Events]") -> "Events":
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0])))

    def __len__(self) -> int:
        return len(self.time)

    def only(self, wanted: Mask) -> "Events":
        return self if wanted.all() else Events(*(each[wanted] for each in vars(self).values()))

    def keep(self, wanted: Mask) -> None:
        if not wanted.all():
            vars(self).update({name: _closed_up(each, wanted) for name, each in vars(self).items()})

    def move(self, places: NDArray[np.intp] | slice, order: NDArray[np.intp]) -> None:
        for each in vars(self).values():
            each[places] = each[order]


def _closed_up(array: NDArray[Any], wanted: Mask) -> NDArray[Any]:
    filled = 0
    for first in range(0, len(array), CHUNK):
        chosen = array[first : first + CHUNK][wanted[first : first + CHUNK]]
        array[filled : filled + len(chosen)] = chosen
        filled += len(chosen)
    return array[:filled]


def put_in_order(events: Events, catalogue: Catalogue, ledger: Ledger) -> None:
    back = np.flatnonzero(events.time[1:] < events.time[:-1])
    if len(back):
        before, after = events.line[back], events.line[back + 1]
        is_jump = events.time[back] - events.time[back + 1] > SMALLEST_JUMP
        jumps = after[is_jump & (ledger.file_of(before) == ledger.file_of(after))]
        # Exports with no labels are often sorted by sensor or by resident, which is no damage.
        if catalogue.activities and len(jumps) <= max(1, MOST_JUMPS_SHARE * len(events)):
            ledger.note(Repair.CLOCK_JUMP, jumps)
        events.move(slice(None), np.argsort(events.time, kind="stable"))
    _settle_ties(events, catalogue, ledger)


def _settle_ties(events: Events, catalogue: Catalogue, ledger: Ledger) -> None:
    """Order the events of one instant by what they say, which also brings repeats together."""
    same = np.concatenate([[False], events.time[1:] == events.time[:-1], [False]])
    tied, sensors = np.flatnonzero(same[1:] | same[:-1]), catalogue.sensors
    facts = [
        catalogue.activity,
        catalogue.begins,
        catalogue.ends,
        sensors.state,
        sensors.number,
        catalogue.person,
    ]
    rank = np.unique(np.array(facts), axis=1, return_inverse=True)[1].astype(np.uint16)
    events.move(tied, tied[np.lexsort((events.reading[tied], rank[events.entry[tied]], events.time[tied]))])
    later = tied[same[tied]]
    repeats = later[rank[events.entry[later]] == rank[events.entry[later - 1]]]
    if len(repeats):
        # A sensor can report twice in one tick of a coarse clock, which is no damage to the log.
        no_damage = (catalogue.activity[events.entry[repeats]] == NONE) & _in_one_place(events, tied, repeats)
        ledger.note(Damage.REPEAT, events.line[repeats[~no_damage]])
        first_seen = np.ones(len(events), bool)
        first_seen[repeats] = False
        events.keep(first_seen)


def _in_one_place(events: Events, tied: NDArray[np.intp], repeats: NDArray[np.intp]) -> Mask:
    """Whether each repeat is as near its original in the file as the events of one instant are."""
    times, instants = events.time[tied], events.time[repeats]
    together = np.searchsorted(times, instants, side="right") - np.searchsorted(times, instants)
    return np.asarray(np.abs(events.line[repeats] - events.line[repeats - 1]) < together)


def untied(times: Times, opens: Mask) -> NDArray[np.intp]:
    """An order: of an opening and a closing at one instant, the one that can be next is first."""
    order = np.arange(len(times))
    for first in np.flatnonzero(times[:-1] == times[1:]):
        is_open = first > 0 and opens[order[first - 1]]
        if opens[order[first]] == is_open:
            order[first], order[first + 1] = order[first + 1], order[first]
    return order


def as_frames(events: Events, sensors: Sensors) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The events and their sensors, as a Recording holds them."""
    stated = sensors.stated(count_entries(events.entry, len(sensors.number)))
    codes = np.append(stated.index.get_indexer(pd.Index(sensors.names)), NONE)[sensors.number].astype(
        np.int16
    )
    sensor, state = codes[events.entry], sensors.state[events.entry]
    is_switch = state <= State.OFF
    tied = np.flatnonzero(events.time[1:] == events.time[:-1])
    tied = np.union1d(tied, tied + 1)
    ties = pd.DataFrame({"time": events.time[tied], "sensor": sensor[tied]})[is_switch[tied]]
    for code in ties.loc[ties.duplicated(), "sensor"].unique():
        own = np.flatnonzero((sensor == code) & is_switch)
        state[own] = state[own][untied(events.time[own], state[own] == State.ON)]
    events.reading[state != State.READING] = np.nan
    columns = {
        "time": events.time,
        "sensor": pd.Categorical.from_codes(sensor, stated.index.rename(None)),
        "state": state,
        "value": events.reading,
    }
    return pd.DataFrame(columns, copy=False), stated
