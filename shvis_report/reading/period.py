"""A record narrowed to the period that the settings ask for."""

from dataclasses import replace
from datetime import date

import pandas as pd

from shvis_report.errors import LogError
from shvis_report.model.recording import Recording


def since(recording: Recording, first: date) -> Recording:
    """The record as if it had begun on a date."""
    midnight = pd.Timestamp(first)
    intervals, doubtful = (
        spans[spans["end"] > midnight].assign(
            start=lambda kept: kept["start"].mask(kept["start"] < midnight, midnight)
        )
        for spans in (recording.intervals, recording.doubtful)
    )
    events = recording.events
    if events is not None:
        events = events.iloc[events["time"].searchsorted(midnight) :].reset_index(drop=True)
    if intervals["guest"].all() and (events is None or events.empty):
        raise LogError(f"{recording.name} has nothing recorded since {first}, the date that `since` gives.")
    sensing = recording.sensing
    if sensing:
        use = sensing.use[sensing.use["date"] >= midnight]
        sensing = replace(sensing, use=use, triggers=sensing.triggers[midnight:])
    return replace(
        recording,
        intervals=intervals.reset_index(drop=True),
        doubtful=doubtful,
        sensing=sensing,
        events=events,
    )
