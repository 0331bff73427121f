"""A home's checked intervals, shared out into a Recording for each person who lives there."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from shvis_report.errors import LogError
from shvis_report.model.ids import slug
from shvis_report.model.recording import FloorPlan, Recording, State
from shvis_report.model.settings import Config
from shvis_report.model.wording import label_key
from shvis_report.reading.events import Events
from shvis_report.reading.floor_plan import read_floor_plan, read_stated, spelt_like
from shvis_report.reading.intervals import Checker
from shvis_report.reading.meanings import Meanings
from shvis_report.reading.rows import NONE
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
    stated = read_stated(config.settings_for(source.id))
    for number, (person, name) in enumerate((meanings.people or {"": ""}).items()):
        own_events = _events_of(number, events, meanings)
        own, doubtful = (
            frame[frame["person"].isin(["", person])].reset_index(drop=True) for frame in (intervals, doubts)
        )
        if own["guest"].all() and not own_events:
            continue
        activities = sorted({*own["activity"].unique(), *doubtful["activity"].unique()})
        resident_id = slug(f"{source.id}-{slug(name)}") if person else source.id
        labels = meanings.labels | config.settings_for(resident_id, source.id).labels
        frame = _frame(own_events, meanings.sensors) if own_events else None
        heard = [own["end"].mask(own["ongoing"], own["start"]).max()] if len(own) else []
        heard += [as_datetimes(own_events.time)[-1]] if own_events else []
        recordings.append(
            Recording(
                resident_id,
                f"{source.name} ({name})" if person else source.name,
                own[["start", "end", "activity", "guest", "ongoing"]].assign(source="logged"),
                {activity: labels[activity] for activity in activities},
                measure(own_events, own, meanings, rooms, checker.ledger) if own_events else None,
                doubtful[["start", "end", "activity"]],
                home=source.id if person else None,
                floor_plan=plan,
                events=frame,
                sensors=_sensors(list(frame["sensor"].cat.categories), meanings.sensors, stated)
                if frame is not None
                else None,
                heard_until=pd.Timestamp(max(heard)).to_pydatetime(),
            )
        )
    if not recordings:
        raise LogError("All its activities are those of guests. Expected some of the resident’s own.")
    if len({recording.id for recording in recordings}) < len(recordings):
        raise LogError(f"Two of its people would get the same id: {', '.join(meanings.people.values())}.")
    accounts = checker.ledger.accounts()
    return [replace(recording, accounts=accounts) for recording in recordings]


def _events_of(person: int, events: Events | None, meanings: Meanings) -> Events | None:
    if not events or (meanings.person == NONE).all():
        return events
    own = np.isin(meanings.person, [person, NONE])[events.kind]
    return Events(*(each[own] for each in vars(events).values())) if own.any() else None


def _frame(events: Events, sensors: Sensors) -> pd.DataFrame:
    number = sensors.number[events.kind]
    known = number != NONE
    rows = slice(None) if known.all() else known
    sensor = pd.Categorical.from_codes(number[rows], pd.Index(sensors.names, dtype="str"))
    state = sensors.state.astype(np.int8)[events.kind[rows]]
    events.reading[(sensors.state != State.READING)[events.kind]] = np.nan
    seen = np.zeros(len(sensors.names), bool)
    seen[sensor.codes] = True
    columns = {
        "time": as_datetimes(events.time[rows]),
        "sensor": sensor if seen.all() else sensor.remove_unused_categories(),
        "state": state,
        "value": events.reading[rows],
    }
    return pd.DataFrame(columns, copy=False)


def _sensors(names: list[str], sensors: Sensors, stated: dict[str, dict[str, str]]) -> pd.DataFrame:
    rows = []
    for name in names:
        row, room = stated.get(label_key(name), {}), sensors.rooms.get(name, "")
        basis = "table" if row.get("kind") or (row.get("room") and not room) else "log" if room else ""
        rows.append(
            (
                row.get("name") or name,
                room or row.get("room", ""),
                row.get("kind", ""),
                sensors.classes.get(name, ""),
                basis,
            )
        )
    return pd.DataFrame(
        rows,
        pd.Index(names, dtype="str", name="sensor"),
        ["name", "room", "kind", "device_class", "basis"],
        dtype="str",
    )


def _named(found: pd.DataFrame, meanings: Meanings) -> pd.DataFrame:
    """The frame with real times, and its people and activities by name."""
    types = {"person": "str", "activity": "str", "guest": "bool", "is_absence": "bool"}
    doings = (
        pd.DataFrame(meanings.doings, columns=list(types))
        .astype(types)
        .take(found["doing"].to_numpy())
        .set_axis(found.index)
    )
    return found.assign(start=as_datetimes(found["start"]), end=as_datetimes(found["end"]), **doings)


def _rooms(sensors: Sensors, plan: FloorPlan | None) -> dict[str, str]:
    # The 2025 CASAS release gives rooms in place of sensors, so a name with no number is a place.
    by_name = {name: name for name in sensors.names if not re.search(r"\d", name)}
    return by_name | (plan.rooms if plan else {}) | sensors.rooms
