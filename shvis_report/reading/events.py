"""The events of one home, in order of time and each once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shvis_report.reading.ledger import Damage, Ledger, Repair
from shvis_report.reading.meanings import Meanings
from shvis_report.reading.rows import NONE
from shvis_report.reading.times import MINUTE, Times

# Events a little out of order are normal, and a log with many jumps was sorted by something else.
SMALLEST_JUMP = MINUTE
MOST_JUMPS_SHARE = 0.01
CHUNK = 1_000_000  # events at a time, where a copy of them all would set the peak of memory


@dataclass
class Events:
    """Changed in place, so that a large log is never held twice."""

    time: Times
    kind: NDArray[np.uint16]
    line: NDArray[np.int32]
    reading: NDArray[np.float32]

    @classmethod
    def joined(cls, parts: "list[Events]") -> "Events":
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0])))

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        self.time, self.kind, self.line, self.reading = (
            _closed_up(each, wanted) for each in vars(self).values()
        )

    def sort(self) -> None:
        order = np.argsort(self.time, kind="stable")
        for each in vars(self).values():
            each[:] = each[order]


def _closed_up(array: NDArray[Any], wanted: NDArray[np.bool_]) -> NDArray[Any]:
    filled = 0
    for first in range(0, len(array), CHUNK):
        chosen = array[first : first + CHUNK][wanted[first : first + CHUNK]]
        array[filled : filled + len(chosen)] = chosen
        filled += len(chosen)
    return array[:filled]


def put_in_order(events: Events, meanings: Meanings, ledger: Ledger) -> None:
    back = np.flatnonzero(events.time[1:] < events.time[:-1])
    if len(back):
        before, after = events.line[back], events.line[back + 1]
        is_jump = events.time[back] - events.time[back + 1] > SMALLEST_JUMP
        jumps = after[is_jump & (ledger.file_of(before) == ledger.file_of(after))]
        if len(jumps) <= max(1, MOST_JUMPS_SHARE * len(events.time)) and np.any(meanings.doing != NONE):
            ledger.note(Repair.CLOCK_JUMP, jumps)
        events.sort()
    _settle_ties(events, meanings, ledger)


def _settle_ties(events: Events, meanings: Meanings, ledger: Ledger) -> None:
    """Order the events of one instant by what they say, which also brings repeats together."""
    same = np.concatenate([[False], events.time[1:] == events.time[:-1], [False]])
    tied = np.flatnonzero(same[1:] | same[:-1])
    facts = np.array(
        [
            meanings.doing,
            meanings.begins,
            meanings.ends,
            meanings.sensors.state,
            meanings.sensors.number,
            meanings.person,
        ]
    )
    rank = np.unique(facts, axis=1, return_inverse=True)[1].astype(np.uint16)
    ordered = tied[np.lexsort((events.reading[tied], rank[events.kind[tied]], events.time[tied]))]
    events.kind[tied], events.line[tied] = events.kind[ordered], events.line[ordered]
    events.reading[tied] = events.reading[ordered]
    later = tied[same[tied]]
    repeats = later[rank[events.kind[later]] == rank[events.kind[later - 1]]]
    if len(repeats):
        # A sensor can report twice in one tick of a coarse clock, which is no damage to the log.
        no_damage = (meanings.doing[events.kind[repeats]] == NONE) & _in_one_place(events, tied, repeats)
        ledger.note(Damage.REPEAT, events.line[repeats[~no_damage]])
        first_seen = np.ones(len(events.time), bool)
        first_seen[repeats] = False
        events.keep(first_seen)


def _in_one_place(events: Events, tied: NDArray[np.intp], repeats: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether each repeat is as near its original in the file as the events of one instant are."""
    times, instants = events.time[tied], events.time[repeats]
    together = np.searchsorted(times, instants, side="right") - np.searchsorted(times, instants)
    return np.asarray(np.abs(events.line[repeats] - events.line[repeats - 1]) < together)
