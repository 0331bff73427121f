"""Where a record begins and ends: the date that the settings ask for, and the time of the report."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from shvis_report.errors import LogError
from shvis_report.model.recording import Recording
from shvis_report.model.time import DAY, HOUR, Now
from shvis_report.reading.lines import Lines
from shvis_report.reading.times import minutes

# A pause is one that the log is known to have if it had one as long in the fortnight before.
FORTNIGHT = minutes(14 * DAY)
SHORTEST_PAUSE, LONGEST_PAUSE = minutes(2 * HOUR), minutes(18 * HOUR)


def time_of_report(files: Sequence[Lines], now: Now, zone: ZoneInfo | None) -> np.datetime64:
    """What the home's clock shows. In no known zone that may be ahead of this machine's.

    It is taken to be only as far ahead as a log runs on with no unusual pause, so that a row typed
    in advance does not make a silent home look current.
    """
    shown, latest = np.datetime64(now.on_clock(zone), "us"), np.datetime64(now.latest(zone), "us")
    found = shown
    for lines in files:
        ahead = lines.start[(lines.start > shown) & (lines.start <= latest)]
        if not len(ahead):
            continue
        recent = [
            times[(times > shown - FORTNIGHT) & (times <= latest)] for times in (lines.start, lines.end)
        ]
        times = np.unique(np.concatenate(recent))
        pauses, is_ahead = np.diff(times), times[1:] > shown
        usual = min(np.append(pauses[~is_ahead], SHORTEST_PAUSE).max(), LONGEST_PAUSE)
        reached = next(iter(times[:-1][is_ahead & (pauses > usual)]), times[-1])
        if reached >= ahead.min():
            found = max(found, reached)
    return found


def since(recording: Recording, first: date) -> Recording:
    """The record as if it had begun on a date."""
    midnight = pd.Timestamp(first)
    intervals, doubtful = (
        spans[(spans["end"] > midnight) | (spans["start"] >= midnight)].assign(
            start=lambda kept: kept["start"].mask(kept["start"] < midnight, midnight)
        )
        for spans in (recording.intervals, recording.doubtful)
    )
    events = recording.events
    if events is not None:
        events = events.iloc[int(events["time"].searchsorted(midnight)) :].reset_index(drop=True)
    if intervals["guest"].all() and (events is None or events.empty):
        raise LogError(f"{recording.name} has nothing recorded since {first}, the date that `since` gives.")
    outages = tuple((max(start, midnight), end) for start, end in recording.outages if end > midnight)
    return replace(
        recording,
        intervals=intervals.reset_index(drop=True),
        doubtful=doubtful,
        events=events,
        outages=outages,
    )
