"""The reading stage: a home's files, of whatever formats, to a Recording for each person in them."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

import pandas as pd
from pandas.api.types import union_categoricals

from shvis_report.errors import LogError
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.reading.floor_plan import read_floor_plan
from shvis_report.reading.home_assistant.recognise import is_home_assistant
from shvis_report.reading.intervals import spans
from shvis_report.reading.logs import read_logs
from shvis_report.reading.sensor_table import laid_over, read_sensor_table, spelt_like
from shvis_report.reading.sources import Source

if TYPE_CHECKING:
    from shvis_report.reading.home_assistant.history import History


def read_source(source: Source, config: Config, now: Now) -> list[Recording]:
    """One Recording, or several where the logs are of several people. Raises LogError."""
    settings = config.settings_for(source.id)
    histories = tuple(filter(is_home_assistant, source.files))
    logs = replace(source, files=tuple(file for file in source.files if file not in histories))
    recordings, why_nobody = read_logs(logs, config, now) if logs.files else ([], "")
    if histories:
        from shvis_report.reading.home_assistant.history import read_history  # most builds have none

        table = read_sensor_table(settings.sensors, settings.encoding) if settings.sensors else None
        as_of = now.on_clock(settings.timezone)
        history = read_history(histories, settings, table, as_of)
        recordings = [_with_history(each, history) for each in recordings or [_empty(source, as_of)]]
        if recordings[0].heard_until is None:
            raise LogError(
                f"{source.logs}: All of it is later than the time of the report, {as_of:%Y-%m-%d %H:%M}."
            )
    if not recordings:
        raise LogError(f"{source.logs}: {why_nobody}")
    return [_with_places(recording, config) for recording in recordings]


def _empty(source: Source, as_of: datetime) -> Recording:
    rows = spans([], [], [])[["start", "end", "activity"]].astype({"activity": "str"})
    intervals = rows.assign(guest=False, ongoing=False, source="logged")
    return Recording(source.id, source.name, intervals, {}, doubtful=rows, as_of=as_of)


def _with_history(recording: Recording, history: "History") -> Recording:
    """With what Home Assistant had recorded by the time of the report."""
    as_of, events = recording.as_of, history.events
    events = events.iloc[: int(events["time"].searchsorted(pd.Timestamp(as_of), side="right"))]
    heard = [min(history.heard_until, as_of)] if len(events) else []
    # An outage that had begun was not known to be one, but nothing was heard in it.
    heard = [start for start, end in history.outages if start <= as_of < end] or heard
    events = events.assign(sensor=events["sensor"].cat.remove_unused_categories())
    sensors = history.sensors.loc[events["sensor"].cat.categories]
    if recording.events is not None and recording.sensors is not None:
        sensor = union_categoricals([recording.events["sensor"], events["sensor"]], sort_categories=True)
        events = pd.concat([recording.events, events]).assign(sensor=sensor)
        events = events.sort_values("time", kind="stable", ignore_index=True)
        sensors = recording.sensors.combine_first(sensors).loc[sensor.categories, sensors.columns]
    failing = history.unreachable_since
    return replace(
        recording,
        events=events,
        sensors=sensors,
        accounts=recording.accounts + history.accounts,
        heard_until=max(filter(None, [*heard, recording.heard_until]), default=None),
        outages=tuple((start, end) for start, end in history.outages if end <= as_of),
        unreachable_since=failing if failing and failing <= as_of else None,
    )


def _with_places(recording: Recording, config: Config) -> Recording:
    """With what the resident's sensors table and floor plan say."""
    settings, sensors = config.settings_for(recording.id, recording.home), recording.sensors
    table = read_sensor_table(settings.sensors, settings.encoding) if settings.sensors else None
    if table is not None and sensors is not None:
        table = spelt_like(table, sensors.index)
        sensors = laid_over(sensors, table)
    return replace(recording, sensors=sensors, floor_plan=read_floor_plan(settings, table))
