"""A home's checked intervals and events, as a Recording for each person who lives there."""

from collections import Counter
from dataclasses import replace
from datetime import datetime

import numpy as np
import pandas as pd

from shvis_report.errors import LogError
from shvis_report.model.ids import slug
from shvis_report.model.recording import OutcomeCount, Recording
from shvis_report.model.settings import Config
from shvis_report.reading.catalogue import Catalogue
from shvis_report.reading.events import Events, as_frames
from shvis_report.reading.intervals import Checker
from shvis_report.reading.layout import NONE
from shvis_report.reading.lines import Mask
from shvis_report.reading.sources import Source


def recordings_by_person(
    source: Source, config: Config, found: pd.DataFrame, events: Events | None, checker: Checker
) -> list[Recording]:
    """Rows that name nobody are everyone's. Someone who has only guests' rows gets none."""
    catalogue, accounts = checker.catalogue, checker.ledger.accounts()
    intervals, doubts = _named(found, catalogue), _named(checker.doubts(found), catalogue)
    recordings = []
    for number, (person, name) in enumerate((catalogue.people or {"": ""}).items()):
        own, doubtful = (
            frame[frame["person"].isin(["", person])].reset_index(drop=True) for frame in (intervals, doubts)
        )
        is_own = np.isin(catalogue.person, [number, NONE])
        sensed = events and events.only((is_own & (catalogue.sensors.number != NONE))[events.entry])
        if own["guest"].all() and not sensed:
            continue
        activities = sorted({*own["activity"].unique(), *doubtful["activity"].unique()})
        resident_id = slug(f"{source.id}-{slug(name)}") if person else source.id
        labels = catalogue.labels | config.settings_for(resident_id, source.id).labels
        recording = Recording(
            resident_id,
            f"{source.name} ({name})" if person else source.name,
            own[["start", "end", "activity", "guest", "ongoing"]].assign(source="logged"),
            {activity: labels[activity] for activity in activities},
            doubtful=doubtful[["start", "end", "activity"]],
            accounts=accounts,
            home=source.id if person else None,
            as_of=pd.Timestamp(checker.until).to_pydatetime(),
            meanings={activity: catalogue.meanings[activity] for activity in activities},
            heard_until=_last_heard(own, sensed),
            outcomes=_outcomes(catalogue, is_own),
        )
        if sensed:
            frame, sensors = as_frames(sensed, catalogue.sensors)
            recording = replace(recording, events=frame, sensors=sensors)
        recordings.append(recording)
    if len({recording.id for recording in recordings}) < len(recordings):
        raise LogError(f"Two of its people would get the same id: {', '.join(catalogue.people.values())}.")
    return recordings


def _named(found: pd.DataFrame, catalogue: Catalogue) -> pd.DataFrame:
    """The frame with its people and activities by name."""
    types = {"person": "str", "activity": "str", "guest": "bool"}
    activities = pd.DataFrame(catalogue.activities, columns=list(types)).astype(types)
    return found.assign(**activities.take(found["activity"].to_numpy()).set_axis(found.index))


def _last_heard(intervals: pd.DataFrame, events: Events | None) -> datetime:
    """The end of what is ongoing was not recorded, so it shows nothing."""
    ends = np.where(intervals["ongoing"], intervals["start"], intervals["end"])
    last: datetime = np.concatenate([ends, events.time[-1:] if events else ends]).max().item()
    return last


def _outcomes(catalogue: Catalogue, is_own: Mask) -> tuple[OutcomeCount, ...]:
    rows: Counter[OutcomeCount] = Counter()
    for entry in np.flatnonzero(is_own):
        for each in catalogue.outcomes[entry]:
            rows[replace(each, rows=0)] += each.rows
    counted = (replace(each, rows=count) for each, count in rows.items() if count)
    return tuple(sorted(counted, key=lambda each: (each.column, -each.rows, each.words, each.outcome)))
