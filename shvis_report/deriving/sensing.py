"""How long each sensor was active, by day and activity, and how busy the home was by the ten minutes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from shvis_report.deriving.signals import SLOT, Clock, Signal
from shvis_report.model.recording import Sensing
from shvis_report.model.spans import Bools, Floats, Ints, counting_from, within
from shvis_report.model.time import DAY, HOUR, MINUTE
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, UNKNOWN

STUCK_ON = 18 * HOUR  # no one keeps a sensor on for so long
# Where a room's sensors share one name, ON, ON, OFF, OFF is one stretch if the steps are this short.
SHARED_STEP = MINUTE
_INSTANT = 1e-8


def measure(signals: Sequence[Signal], intervals: pd.DataFrame, clock: Clock) -> Sensing:
    heard_from = [signal for signal in signals if len(signal.time)]
    first, last = min(each.time[0] for each in heard_from), max(each.time[-1] for each in heard_from)
    ons = sum(signal.ons for signal in signals)
    has_offs = 2 * (sum(len(signal.switches[0]) for signal in signals) - ons) >= ons > 0
    timeline = _Timeline.of(intervals, first, last, clock)
    slot_edges = np.arange(first // SLOT, last // SLOT + 2) * SLOT
    heard, triggers = np.zeros((2, len(slot_edges) - 1), np.intp)
    amounts = np.zeros((len(timeline.date), len(signals)))
    for number, signal in enumerate(signals):
        sound = signal.time[~within(signal.time, signal.chatter)] if len(signal.chatter) else signal.time
        heard += _count_between(slot_edges, sound)
        if not signal.ons:
            continue
        if signal.kind in MOVED_BY_A_PERSON or UNKNOWN in signal.described.basis:
            triggers += _count_between(slot_edges, signal.onsets)
        pieces = (
            _seconds_between(timeline.edges, *signal.switches)
            if has_offs
            else _count_between(timeline.edges, signal.onsets)
        )
        amounts[:, number] = np.bincount(timeline.cell, pieces, minlength=len(amounts))

    cell, sensor = np.nonzero(amounts.round(3))
    use = {
        "date": clock.moments(timeline.date[cell]),
        "sensor": pd.array([signal.id for signal in signals], "str").take(sensor),
        "room": pd.array([signal.room for signal in signals], "str").take(sensor),
        "activity": timeline.activity.array.take(cell),
        "amount": amounts[cell, sensor].round(3),
    }
    slots = pd.DatetimeIndex(clock.moments(slot_edges[:-1][heard > 0]))
    unit: Literal["seconds", "triggers"] = "seconds" if has_offs else "triggers"
    return Sensing(unit, pd.DataFrame(use, copy=False), pd.Series(triggers[heard > 0], slots))


@dataclass(frozen=True)
class _Timeline:
    """Time cut at every midnight and every edge of an interval, and gathered into cells."""

    edges: Floats
    cell: Ints  # for the piece after each edge
    date: Floats  # of each cell
    activity: "pd.Index[str]"  # likewise

    @classmethod
    def of(cls, intervals: pd.DataFrame, first: float, last: float, clock: Clock) -> "_Timeline":
        # The event that ends an activity is still part of it.
        start, end = clock.minutes(intervals["start"]), clock.minutes(intervals["end"]) + _INSTANT
        edges = np.unique(np.concatenate([start, end, np.arange(first // DAY, last // DAY + 2) * DAY]))
        codes, names = pd.factorize(intervals["activity"], sort=True)
        # Where activities overlap, a logged one is the one being done, and then the one begun last.
        order = np.argsort((intervals["source"] == "logged").to_numpy(bool), kind="stable")
        since, pieces = (
            edges.searchsorted(start)[order],
            np.diff(edges.searchsorted([start, end]), axis=0)[0, order],
        )
        rank = np.full(len(edges) - 1, -1)
        interval, piece = counting_from(since, pieces)
        np.maximum.at(rank, piece, interval)
        activity = np.append(codes[order] + 1, 0)[rank]
        labels = pd.Index(["", *names], dtype="str")
        day = (edges[:-1] // DAY).astype(np.intp)
        keys, cell = np.unique(day * len(labels) + activity, return_inverse=True)
        days, activities = np.divmod(keys, len(labels))
        return cls(edges, cell, days * float(DAY), labels[activities])


def _count_between(edges: Floats, times: Floats) -> Ints:
    return np.diff(times.searchsorted(edges))


def _seconds_between(edges: Floats, time: Floats, on: Bools) -> Floats:
    """How long a sensor was active between each edge and the next."""
    if len(time) < 2:
        return np.zeros(len(edges) - 1)
    step = np.diff(time)
    after_two_ons = np.concatenate([[False, False], on[:-2] & on[1:-1]])[:-1]
    shared = (on[:-1] == on[1:]) & (on[:-1] | after_two_ons) & (step <= SHARED_STEP)
    step *= shared | (on[:-1] & ~on[1:] & (step <= STUCK_ON))
    so_far = np.zeros(len(time))
    np.cumsum(step, out=so_far[1:])
    return np.asarray(np.diff(np.interp(edges, time, so_far)) * 60)
