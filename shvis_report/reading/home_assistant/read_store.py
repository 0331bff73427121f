"""The store, read for a report."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from shvis_report.errors import LogError
from shvis_report.model.recording import LogAccount
from shvis_report.reading import limits
from shvis_report.reading.home_assistant.entities import Entity
from shvis_report.reading.home_assistant.recognise import Form
from shvis_report.reading.home_assistant.states import SCHEMA, TEXT, States, instant, table_of
from shvis_report.reading.home_assistant.store import COLUMNS, Store, edited

_TYPES = dict(zip(COLUMNS, (TEXT, TEXT, pa.timestamp("ms", "UTC")), strict=True))


def read_store(folder: Path, listed: list[str]) -> States:
    """With a sensors table, a sensor that has left it is no longer used."""
    store = Store(folder)
    # The manifest comes first, since a pull that is running writes it last.
    manifest = store.manifest()
    if manifest is None:
        raise LogError("Nothing has been fetched from Home Assistant yet. Run `shvis-report pull`.")
    rows = pa.concat_tables([SCHEMA.empty_table(), *map(_month, store.months())])
    limits.LINES.check(count := len(rows))
    if listed and not (wanted := pc.is_in(rows["sensor"], pa.array(listed))).to_numpy().all():
        rows = rows.filter(wanted)
    return States(
        rows,
        LogAccount(f"{folder.parent.name}/{folder.name}", Form.STORE.value, count, count),
        {
            sensor: Entity(sensor, about.name, about.device_class)
            for sensor, about in manifest.sensors.items()
        },
        heard_until=instant(manifest.heard_until) if manifest.heard_until else None,
        outages=[(instant(start), instant(end)) for start, end in manifest.purged],
        unreachable=[(instant(first), instant(last)) for first, last in manifest.unreachable],
        unreachable_since=instant(manifest.unreachable_since) if manifest.unreachable_since else None,
        zone=manifest.time_zone,
    )


def _month(path: Path) -> pa.Table:
    options = csv.ConvertOptions(column_types=_TYPES, include_columns=COLUMNS, null_values=[])
    try:
        table = csv.read_csv(path, csv.ReadOptions(use_threads=False), convert_options=options)
    except OSError as error:
        raise LogError(f"{path.name} cannot be read: {error.strerror or error}.") from error
    except pa.ArrowException as error:
        raise LogError(edited(path)) from error
    sensor, state, time = table.columns
    return table_of(sensor, state, time, np.zeros(len(table), bool))
