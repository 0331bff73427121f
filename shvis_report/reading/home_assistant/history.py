"""A home's Home Assistant files, of whatever forms, as one record of events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shvis_report.errors import LogError, blaming
from shvis_report.model.recording import LineProblem, LogAccount
from shvis_report.model.settings import Resident
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON
from shvis_report.model.wording import some_of
from shvis_report.reading import limits
from shvis_report.reading.home_assistant.changes import Changes, changes_in
from shvis_report.reading.home_assistant.clock import moment_on_wall_clock, on_wall_clock
from shvis_report.reading.home_assistant.database import read_database
from shvis_report.reading.home_assistant.entities import Entity, in_table
from shvis_report.reading.home_assistant.export import read_export
from shvis_report.reading.home_assistant.needs import why_useless, zone_of
from shvis_report.reading.home_assistant.one_home import refuse_two_homes
from shvis_report.reading.home_assistant.outages import outages_of
from shvis_report.reading.home_assistant.read_store import read_store
from shvis_report.reading.home_assistant.recognise import Form, form_of
from shvis_report.reading.home_assistant.states import Rows, Span, States
from shvis_report.reading.ledger import Damage


@dataclass(frozen=True)
class History:
    """Each field is as in Recording."""

    events: pd.DataFrame
    sensors: pd.DataFrame
    heard_until: datetime
    outages: tuple[tuple[datetime, datetime], ...]
    unreachable_since: datetime | None
    accounts: tuple[LogAccount, ...]


def read_history(
    paths: Sequence[Path], settings: Resident, table: pd.DataFrame | None, as_of: datetime = datetime.max
) -> History:
    """`table` is the user's table of sensors. Rows after `as_of` are counted, and the caller cuts them."""
    stated = in_table(table)
    files = [_read(path, settings, list(stated)) for path in paths]
    entities = _entities(files)
    described = {sensor: each.corrected(stated.get(sensor)).described() for sensor, each in entities.items()}
    moved = [sensor for sensor, about in described.items() if about.kind in MOVED_BY_A_PERSON]
    with blaming(some_of([file.account.file for file in files], 1)):
        if not moved:
            raise LogError(why_useless(files, described))
        refuse_two_homes(files, described)
        zone = zone_of(settings, files)

    failing = [file.unreachable_since for file in files if file.unreachable_since is not None]
    covered = [span for file in files if (span := _period(file, moved))]
    rows = Rows.merged([file.rows for file in files])
    changes = changes_in(rows)
    # Thermometers' hourly statistics outlast the history of movement, and would show a home with none.
    first = min(start for start, _ in covered)
    last = max(rows.time.max(), *(file.heard_until for file in files if file.heard_until is not None))
    events = _events(changes, rows.sensors, first, zone)
    outages = outages_of(files, covered, changes, np.sort(rows.time.view(np.int64)).view(rows.time.dtype))
    return History(
        events,
        _sensors([entities[sensor] for sensor in events["sensor"].cat.categories]),
        moment_on_wall_clock(last, zone),
        tuple(
            (moment_on_wall_clock(start, zone), moment_on_wall_clock(end, zone))
            for start, end in outages
            if first <= start < last
        ),
        moment_on_wall_clock(min(failing), zone) if failing else None,
        tuple(_account(file, zone, as_of) for file in files),
    )


def _read(path: Path, settings: Resident, listed: list[str]) -> States:
    form = form_of(path)
    if form == Form.STORE:
        return read_store(path.parent, listed)
    with blaming(path.name):
        return read_database(path, listed) if form == Form.DATABASE else read_export(path, settings)


def _entities(files: Sequence[States]) -> dict[str, Entity]:
    """Those that have rows."""
    known = {sensor: entity for file in files for sensor, entity in file.entities.items()}
    found = {sensor for file in files for sensor in pc.unique(file.rows["sensor"]).to_pylist()}
    limits.SENSORS.check(len(found))
    return {sensor: known.get(sensor, Entity(sensor)) for sensor in sorted(found)}


def _period(file: States, moved: list[str]) -> Span | None:
    """When a file would have shown movement, had there been any."""
    times = file.rows["time"].filter(pc.is_in(file.rows["sensor"], pa.array(moved, pa.string()))).to_numpy()
    return (times.min(), max(times.max(), file.heard_until or times.max())) if len(times) else None


def _account(file: States, zone: ZoneInfo, as_of: datetime) -> LogAccount:
    account = file.account
    later = int((on_wall_clock(file.rows["time"].to_numpy(), zone) > np.datetime64(as_of)).sum())
    notes = (LineProblem(Damage.LATER.value, later, (), is_damage=False),) if later else ()
    return replace(account, lines_used=account.lines_used - later, set_aside=account.set_aside + notes)


def _events(changes: Changes, sensors: list[str], first: np.datetime64, zone: ZoneInfo) -> pd.DataFrame:
    kept = np.flatnonzero(changes.time >= first)
    present = sorted(sensors[code] for code in np.flatnonzero(np.bincount(changes.sensor[kept])))
    # By name, so that the order of events at one moment does not depend on the form that they came in.
    code = pd.Index(present).get_indexer(pd.Index(sensors))[changes.sensor]
    kept = kept[np.argsort(changes.time[kept].view(np.int64) * len(present) + code[kept], kind="stable")]
    sensor = pd.Categorical.from_codes(code[kept], pd.Index(present))
    time = on_wall_clock(changes.time[kept], zone)
    limits.YEARS.check((time[-1] - time[0]) / np.timedelta64(366, "D"))
    return pd.DataFrame(
        {"time": time, "sensor": sensor, "state": changes.state[kept], "value": changes.value[kept]}
    )


def _sensors(entities: list[Entity]) -> pd.DataFrame:
    rows = [(each.title, "", "", each.device_class, "") for each in entities]
    index = pd.Index([each.id for each in entities], dtype="str")
    return pd.DataFrame(rows, index, ["name", "room", "kind", "device_class", "basis"], dtype="str")
