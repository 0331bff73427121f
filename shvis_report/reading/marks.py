"""Intervals from begin and end marks. Each activity is paired alone, so a lost mark harms one interval."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.model.time import DAY, HOUR
from shvis_report.reading.events import Events, untied
from shvis_report.reading.intervals import Checker, spans
from shvis_report.reading.ledger import Damage
from shvis_report.reading.lines import Mask
from shvis_report.reading.times import NO_TIME, minutes

Indices = NDArray[np.intp]


def pair_marks(events: Events, checker: Checker) -> pd.DataFrame:
    """A begin that has no end is left open."""
    catalogue = checker.catalogue
    marks = np.flatnonzero((catalogue.begins | catalogue.ends)[events.entry])
    activity = catalogue.activity[events.entry[marks]]
    pairs = [_pair(marks[activity == number], events, checker) for number in np.unique(activity)]
    begin, end = np.concatenate([np.empty((2, 0), np.intp), *pairs], axis=1)

    def between(first: Indices, last: Indices) -> pd.DataFrame:
        own = catalogue.activity[events.entry[first]]
        return spans(events.time[first], events.time[last], own, events.line[first], events.line[last])

    unpaired = np.setdiff1d(marks, np.concatenate([begin, end]))
    is_begin = catalogue.begins[events.entry[unpaired]]
    lone_begins, lone_ends = unpaired[is_begin], unpaired[~is_begin]
    checker.without(between(lone_ends, lone_ends), lone_ends >= 0, Damage.NO_BEGIN)
    found = between(begin, end)
    # An outage can swallow one occurrence's end and the next one's begin.
    long = np.flatnonzero((found["end"] - found["start"] > minutes(DAY)) & ~checker.is_absence(found))
    outages = [n for n in long if np.diff(events.time[begin[n] : end[n] + 1]).max() > minutes(DAY)]
    found = checker.without(found, np.isin(found.index, outages), Damage.OUTAGE)
    return pd.concat(
        [found, between(lone_begins, lone_begins).assign(end=np.full(len(lone_begins), NO_TIME))]
    )


def _pair(marks: Indices, events: Events, checker: Checker) -> Indices:
    """The begins and the ends that follow them, for one activity, as two rows of event numbers."""
    begins = checker.catalogue.begins[events.entry[marks]]
    order = untied(events.time[marks], begins)
    by_time = _adjacent(marks[order], begins[order])
    if by_time.size == len(marks):
        return by_time
    # Where the clock went back in the middle of an activity, only the order of the lines is right.
    order = np.argsort(events.line[marks])
    by_line = _adjacent(marks[order], begins[order])
    start, end = events.time[by_line]
    in_sequence = (np.diff(start) > -minutes(HOUR)).all()
    sound = in_sequence and ((end >= start) | checker.across_clock_change(start, end)).all()
    return by_line if sound and by_line.size > by_time.size else by_time


def _adjacent(marks: Indices, begins: Mask) -> Indices:
    first = np.flatnonzero(begins[:-1] & ~begins[1:])
    return np.array([marks[first], marks[first + 1]])
