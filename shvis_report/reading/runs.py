"""Intervals from events that each carry a label."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.model.recording import State
from shvis_report.model.time import HOUR, MINUTE
from shvis_report.reading.catalogue import Catalogue
from shvis_report.reading.events import Events
from shvis_report.reading.intervals import spans
from shvis_report.reading.layout import NONE
from shvis_report.reading.times import minutes

# A sound sleeper can go eight hours without an event. A longer silence ends any activity.
OUTAGE = minutes(12 * HOUR)
BETWEEN_DOSES = minutes(HOUR)  # with nothing else logged, two doses must not become one long one
# So many events in the middle of an activity are strays, such as the late OFF of another room's sensor.
MOST_STRAYS = 3
BRIEF = minutes(MINUTE)


def join_runs(events: Events, catalogue: Catalogue, marked: pd.DataFrame) -> pd.DataFrame:
    """Occurrences of the labels that are not marks, except those that belong to a `marked` interval."""
    bare = (catalogue.activity != NONE) & ~catalogue.begins & ~catalogue.ends
    if not bare[events.entry].any():
        return marked[:0]
    # Readings come whatever the resident does, so unlabelled ones interrupt nothing.
    unlabelled = (catalogue.activity == NONE) & (catalogue.sensors.state <= State.OFF)
    # One person's events do not interrupt another's activity either.
    owners = (bare & (catalogue.owner[catalogue.activity] == owner) for owner in np.unique(catalogue.owner))
    found = pd.concat([_occurrences(events, own | unlabelled, catalogue) for own in owners if own.any()])
    return found if marked.empty else _outside(found, marked)


def _occurrences(events: Events, entries: NDArray[np.bool_], catalogue: Catalogue) -> pd.DataFrame:
    own = entries[events.entry]
    time, line, activity = events.time[own], events.line[own], catalogue.activity[events.entry[own]]
    if not len(time):
        return spans([], [], [])
    silence = np.diff(time, prepend=time[0])
    longest = np.append(np.where(catalogue.is_dose, BETWEEN_DOSES, OUTAGE), OUTAGE)
    first = np.flatnonzero((np.diff(activity, prepend=NONE - 1) != 0) | (silence > longest[activity]))
    last = np.append(first[1:], len(time)) - 1
    silence[first] = minutes(0)
    runs = spans(time[first], time[last], activity[first], line[first], line[last])
    runs["silence"] = np.maximum.reduceat(silence, first)
    runs["labelled"] = np.cumsum(np.where(activity[first] != NONE, last - first + 1, 0))
    runs["size"] = last - first + 1
    runs["ongoing"] = (runs["end"] == time[-1]) & (events.time[-1] - time[-1] <= BRIEF)
    runs = runs[runs["activity"] != NONE].sort_values(["activity", "start", "end"])

    before = runs[["end", "activity", "labelled"]].shift()
    gap = runs["start"] - before["end"]
    strays = np.searchsorted(time, runs["start"]) - np.searchsorted(time, before["end"], side="right")
    other_labels = runs["labelled"] - runs["size"] - before["labelled"]
    # Two or three events under another label are a short activity of their own, unless they are brief.
    longest_silence = runs.groupby("activity")["silence"].transform("max")
    bridged = (gap <= BRIEF) | ((gap <= longest_silence) & (other_labels <= 1))
    continues = (runs["activity"] == before["activity"]) & (strays <= MOST_STRAYS) & bridged
    return runs.groupby((~continues).cumsum().to_numpy()).agg(
        {
            "start": "first",
            "end": "last",
            "activity": "first",
            "line": "first",
            "end_line": "last",
            "ongoing": "last",
        }
    )


def _outside(found: pd.DataFrame, marked: pd.DataFrame) -> pd.DataFrame:
    """Drop bare labels in or just beside a marked occurrence of their activity, which they are part of."""
    reach = marked.assign(since=marked["start"] - BRIEF, until=marked[["start", "end"]].max(axis=1) + BRIEF)
    nearest = pd.merge_asof(
        found.sort_values("end"),
        reach[["activity", "since", "until"]].sort_values("since"),
        left_on="end",
        right_on="since",
        by="activity",
    )
    return nearest.loc[~(nearest["start"] <= nearest["until"]), found.columns]
