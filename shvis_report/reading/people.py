"""A home's checked intervals, shared out into a Recording for each person who lives there."""

import re
from dataclasses import replace

import pandas as pd

from shvis_report.errors import LogError
from shvis_report.model.ids import slug
from shvis_report.model.recording import FloorPlan, Recording
from shvis_report.model.settings import Config
from shvis_report.reading.events import Events
from shvis_report.reading.floor_plan import read_floor_plan, spelt_like
from shvis_report.reading.intervals import Checker
from shvis_report.reading.meanings import Meanings
from shvis_report.reading.sensing import measure
from shvis_report.reading.sensors import Sensors
from shvis_report.reading.sources import Source
from shvis_report.reading.times import as_datetimes


def share_out(
    source: Source, config: Config, found: pd.DataFrame, events: Events | None, checker: Checker
) -> list[Recording]:
    meanings = checker.meanings
    intervals, doubts = _named(found, meanings), _named(checker.doubts(found), meanings)
    plan = read_floor_plan(config.settings_for(source.id))
    plan = spelt_like(plan, meanings.sensors.names) if plan else None
    rooms = _rooms(meanings.sensors, plan)
    recordings = []
    for person, name in (meanings.people or {"": ""}).items():
        own, doubtful = (
            frame[frame["person"].isin(["", person])].reset_index(drop=True) for frame in (intervals, doubts)
        )
        if own["guest"].all():
            continue
        activities = sorted({*own["activity"].unique(), *doubtful["activity"].unique()})
        resident_id = slug(f"{source.id}-{slug(name)}") if person else source.id
        labels = meanings.labels | config.settings_for(resident_id, source.id).labels
        recordings.append(
            Recording(
                resident_id,
                f"{source.name} ({name})" if person else source.name,
                own[["start", "end", "activity", "guest", "ongoing"]].assign(source="logged"),
                {activity: labels[activity] for activity in activities},
                measure(events, own, meanings, rooms, checker.ledger) if events else None,
                doubtful[["start", "end", "activity"]],
                home=source.id if person else None,
                floor_plan=plan,
            )
        )
    if not recordings:
        raise LogError("All its activities are those of guests. Expected some of the resident’s own.")
    if len({recording.id for recording in recordings}) < len(recordings):
        raise LogError(f"Two of its people would get the same id: {', '.join(meanings.people.values())}.")
    accounts = checker.ledger.accounts()
    return [replace(recording, accounts=accounts) for recording in recordings]


def _named(found: pd.DataFrame, meanings: Meanings) -> pd.DataFrame:
    """The frame with real times, and its people and activities by name."""
    doings = pd.DataFrame(meanings.doings).take(found["doing"].to_numpy()).set_axis(found.index)
    return found.assign(start=as_datetimes(found["start"]), end=as_datetimes(found["end"]), **doings)


def _rooms(sensors: Sensors, plan: FloorPlan | None) -> dict[str, str]:
    # The 2025 CASAS release gives rooms in place of sensors, so a name with no number is a place.
    by_name = {name: name for name in sensors.names if not re.search(r"\d", name)}
    return by_name | (plan.rooms if plan else {}) | sensors.rooms
