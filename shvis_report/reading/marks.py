"""Intervals from begin and end marks. Each activity is paired alone, so a lost mark harms one interval."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.reading.events import Events
from shvis_report.reading.intervals import Checker, spans
from shvis_report.reading.ledger import Damage
from shvis_report.reading.times import DAY, HOUR, OPEN, Times

Indices = NDArray[np.intp]


def pair_marks(events: Events, checker: Checker) -> pd.DataFrame:
    """A begin that has no end is left OPEN."""
    meanings = checker.meanings
    marks = np.flatnonzero((meanings.begins | meanings.ends)[events.kind])
    doing = meanings.doing[events.kind[marks]]
    pairs = [_pair(marks[doing == number], events, checker) for number in np.unique(doing)]
    begin, end = np.concatenate([np.empty((2, 0), np.intp), *pairs], axis=1)

    unpaired = np.setdiff1d(marks, np.concatenate([begin, end]))
    is_begin = meanings.begins[events.kind[unpaired]]
    lone_begins, lone_ends = unpaired[is_begin], unpaired[~is_begin]
    checker.without(_spans(lone_ends, lone_ends, events, checker), lone_ends >= 0, Damage.NO_BEGIN)
    found = _spans(begin, end, events, checker)
    # An outage can swallow one occurrence's end and the next one's begin.
    long = np.flatnonzero(((found["end"] - found["start"]) > DAY) & ~checker.is_absence(found))
    outages = [number for number in long if np.diff(events.time[begin[number] : end[number] + 1]).max() > DAY]
    found = checker.without(found, np.isin(found.index, outages), Damage.OUTAGE)
    return pd.concat([found, _spans(lone_begins, lone_begins, events, checker).assign(end=OPEN)])


def _spans(begin: Indices, end: Indices, events: Events, checker: Checker) -> pd.DataFrame:
    doing = checker.meanings.doing[events.kind[begin]]
    return spans(events.time[begin], events.time[end], doing, events.line[begin], events.line[end])


def _pair(marks: Indices, events: Events, checker: Checker) -> Indices:
    """The begins and the ends that follow them, for one activity, as two rows of event numbers."""
    begins = checker.meanings.begins[events.kind[marks]]
    order = _untied(events.time[marks], begins)
    by_time = _adjacent(marks[order], begins[order])
    if by_time.size == len(marks):
        return by_time
    # Where the clock went back in the middle of an activity, only the order of the lines is right.
    order = np.argsort(events.line[marks])
    by_line = _adjacent(marks[order], begins[order])
    start, end = events.time[by_line]
    in_sequence = (np.diff(start) > -HOUR).all()
    sound = in_sequence and ((end >= start) | checker.across_clock_change(start, end)).all()
    return by_line if sound and by_line.size > by_time.size else by_time


def _adjacent(marks: Indices, begins: NDArray[np.bool_]) -> Indices:
    first = np.flatnonzero(begins[:-1] & ~begins[1:])
    return np.array([marks[first], marks[first + 1]])


def _untied(times: Times, begins: NDArray[np.bool_]) -> Indices:
    """An order in which, of two marks at one instant, the end comes first just if the activity is open."""
    order = np.arange(len(times))
    for first in np.flatnonzero(times[:-1] == times[1:]):
        is_open = first > 0 and begins[order[first - 1]]
        if begins[order[first]] == is_open:
            order[[first, first + 1]] = order[[first + 1, first]]
    return order
