"""How long each sensor was active, by day and activity, and how busy the home was by the ten minutes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.model.recording import Sensing
from shvis_report.reading.columns import State
from shvis_report.reading.events import Events
from shvis_report.reading.ledger import Damage, Ledger, Repair
from shvis_report.reading.meanings import Meanings
from shvis_report.reading.rows import NONE
from shvis_report.reading.times import DAY, HOUR, MINUTE, SECOND, Times, as_datetimes

SLOT = 10 * MINUTE
# No one keeps a sensor on for so long, or trips it in every slot of a whole day.
STUCK_ON = 18 * HOUR
STUCK_SLOTS = DAY // SLOT
# Where a room's sensors share one name, ON, ON, OFF, OFF is one stretch if the steps are this short.
SHARED_STEP = MINUTE


def measure(
    events: Events, intervals: pd.DataFrame, meanings: Meanings, rooms: dict[str, str], ledger: Ledger
) -> Sensing:
    """`intervals` are one resident's, in order of start."""
    sensors, first, last = meanings.sensors, events.time[0], events.time[-1]
    ons, offs = ((sensors.state == state)[events.kind].sum() for state in (State.ON, State.OFF))
    has_offs = 2 * offs >= ons > 0
    timeline = _Timeline.of(intervals, first, last)
    slot_edges = np.arange(first // SLOT, last // SLOT + 2) * SLOT
    heard = _count_between(slot_edges, events.time)
    triggers = np.zeros_like(heard)
    amounts = np.zeros((len(timeline.cells), len(sensors.names)))

    switched = np.where(sensors.state <= State.OFF, sensors.number, NONE).astype(np.int16)[events.kind]
    for sensor in np.unique(sensors.number[sensors.state <= State.OFF]):
        own = np.flatnonzero(switched == sensor)
        time, on = events.time[own], sensors.state[events.kind[own]] == State.ON
        stuck = _never_rests(time, on) | (has_offs & _held_on(time, on, last))
        if stuck.any():
            labelled = meanings.doing[events.kind[own[stuck]]] != NONE
            ledger.note(Damage.STUCK, events.line[own[stuck][~labelled]])
            ledger.note(Repair.LABEL_KEPT, events.line[own[stuck][labelled]])
            heard -= _count_between(slot_edges, time[stuck])
            time, on = time[~stuck], on[~stuck]
        triggers += _count_between(slot_edges, time[on])
        pieces = (
            _seconds_between(timeline.edges, time, on)
            if has_offs
            else _count_between(timeline.edges, time[on])
        )
        amounts[:, sensor] = np.bincount(timeline.cell, pieces, minlength=len(amounts))

    slots = pd.DatetimeIndex(as_datetimes(slot_edges[:-1]))
    use = _use(amounts.round(6), timeline.cells, sensors.names, rooms)
    return Sensing("seconds" if has_offs else "triggers", use, pd.Series(triggers, slots)[heard > 0])


def _use(
    amounts: NDArray[np.float64], cells: pd.DataFrame, sensors: list[str], rooms: dict[str, str]
) -> pd.DataFrame:
    cell, sensor = np.nonzero(amounts)
    return pd.DataFrame(
        {
            "date": cells["date"].array.take(cell),
            "sensor": pd.array(sensors, "str").take(sensor),
            "room": pd.array([rooms.get(name, "") for name in sensors], "str").take(sensor),
            "activity": cells["activity"].array.take(cell),
            "amount": amounts[cell, sensor],
        }
    )


@dataclass(frozen=True)
class _Timeline:
    """Time cut at every midnight and every edge of an interval."""

    edges: Times
    cell: NDArray[np.intp]  # for the piece after each edge, its row in `cells`
    cells: pd.DataFrame  # date, activity

    @classmethod
    def of(cls, intervals: pd.DataFrame, first: int, last: int) -> "_Timeline":
        start, end = (intervals[column].to_numpy().view(np.int64) for column in ("start", "end"))
        # The event that ends an activity is still part of it.
        end = end + 1
        edges = np.unique(np.concatenate([start, end, np.arange(first // DAY, last // DAY + 2) * DAY]))
        codes, names = pd.factorize(intervals["activity"], sort=True)
        activity = np.zeros(len(edges) - 1, np.int64)
        # Where activities overlap, the one begun last is the one being done.
        pieces = (np.searchsorted(edges, start).tolist(), np.searchsorted(edges, end).tolist())
        for since, until, code in zip(*pieces, codes.tolist(), strict=True):
            activity[since:until] = code + 1
        labels = pd.Index(["", *names], dtype="str")
        keys, cell = np.unique(edges[:-1] // DAY * len(labels) + activity, return_inverse=True)
        days, activities = np.divmod(keys, len(labels))
        return cls(
            edges, cell, pd.DataFrame({"date": as_datetimes(days * DAY), "activity": labels[activities]})
        )


def _held_on(time: Times, on: NDArray[np.bool_], log_end: int) -> NDArray[np.bool_]:
    """Each ON that lasts too long, and its OFF if one came."""
    held = on & np.append(~on[1:], not on.all()) & (np.diff(time, append=log_end) > STUCK_ON)
    return np.asarray(held | np.append(False, held[:-1]))


def _never_rests(time: Times, on: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The events of any day or more in which the sensor was tripped in every slot."""
    slots = time[on] // SLOT
    stuck = np.zeros(len(time), bool)
    if len(slots):
        breaks = np.flatnonzero(np.diff(slots) > 1)
        first, last = slots[np.append(0, breaks + 1)], slots[np.append(breaks, -1)]
        for stretch in np.flatnonzero(last - first >= STUCK_SLOTS):
            since, until = np.searchsorted(time, [first[stretch] * SLOT, (last[stretch] + 1) * SLOT])
            stuck[since:until] = True
    return stuck


def _count_between(edges: Times, times: Times) -> NDArray[np.intp]:
    return np.diff(np.searchsorted(times, edges))


def _seconds_between(edges: Times, time: Times, on: NDArray[np.bool_]) -> NDArray[np.float64]:
    """How long a sensor was active between each edge and the next."""
    if len(time) < 2:
        return np.zeros(len(edges) - 1)
    step = np.diff(time)
    after_two_ons = np.concatenate([[False, False], on[:-2] & on[1:-1]])[:-1]
    active = np.where(on[:-1] == on[1:], (on[:-1] | after_two_ons) & (step <= SHARED_STEP), on[:-1])
    step *= active
    so_far = np.zeros(len(time))
    np.cumsum(step, out=so_far[1:])
    del step  # a busy sensor in a long log has millions of events
    return np.asarray(np.diff(np.interp(edges, time, so_far)) / SECOND)
