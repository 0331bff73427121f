"""home-assistant_v2.db, read without changing it, also while Home Assistant is writing."""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from shvis_report.errors import LogError
from shvis_report.model.recording import LogAccount
from shvis_report.model.wording import writable
from shvis_report.reading import limits
from shvis_report.reading.home_assistant.entities import Entity, may_be_read, worth_taking
from shvis_report.reading.home_assistant.recognise import Form, open_read_only, state_columns
from shvis_report.reading.home_assistant.states import (
    EARLIEST,
    INSTANT,
    SCHEMA,
    Instants,
    Span,
    States,
    table_of,
)

# How long after starting Home Assistant may still be giving sensors their first state.
STARTING_UP = np.timedelta64(5, "m")


class Dialect(NamedTuple):
    """SQL for what has moved between versions of the schema."""

    keys: str  # a query for each entity's key in `states`, and its id
    key: str
    updated: str  # in seconds since 1970
    changed: str
    attributes: str


def read_database(path: Path, listed: Collection[str]) -> States:
    """The sensors worth taking and those `listed`. No other entity's states are ever selected."""
    try:
        with closing(open_read_only(path)) as database:
            database.execute("BEGIN")  # so that every query sees the same moment
            return _read(database, writable(path.name), listed)
    except (sqlite3.Error, OSError) as error:
        raise LogError(
            f"The database cannot be read: {error}. If it is a copy, make it again while Home Assistant "
            "is stopped, or take it from a backup."
        ) from error


def _read(database: sqlite3.Connection, name: str, listed: Collection[str]) -> States:
    dialect = _dialect(database)
    keys = {entity: key for key, entity in database.execute(dialect.keys) if may_be_read(str(entity))}
    entities = {entity: _entity(database, dialect, entity, key) for entity, key in keys.items()}
    taken = sorted(worth_taking(entities.values()).keys() | (keys.keys() & listed))
    runs = list(_runs(database, dialect))
    starts = np.array([start for _, start in runs], INSTANT)
    tables, count = [SCHEMA.empty_table()], 0
    for entity in taken:
        tables.append(_rows(database, dialect, entity, keys[entity], starts))
        limits.LINES.check(count := count + len(tables[-1]))
    (last,) = database.execute(f"SELECT max({dialect.updated}) FROM states").fetchone()
    return States(
        pa.concat_tables(tables),
        LogAccount(name, Form.DATABASE.value, count, count),
        {entity: entities[entity] for entity in taken},
        heard_until=_instants([last])[0] if last else None,
        outages=runs[1:],
    )


def _dialect(database: sqlite3.Connection) -> Dialect:
    columns = state_columns(database)
    keys, key = "SELECT metadata_id, entity_id FROM states_meta", "metadata_id"
    if key not in columns:  # before 2023.4
        keys, key = "SELECT DISTINCT entity_id, entity_id FROM states", "entity_id"
    updated, changed = "last_updated_ts", "last_changed_ts"
    if updated not in columns:  # before 2023.2
        updated, changed = _seconds("last_updated"), _seconds("last_changed")
    attributes = "attributes" if "attributes" in columns else "NULL"
    if "attributes_id" in columns:  # from 2022.4
        shared = "SELECT shared_attrs FROM state_attributes WHERE attributes_id = states.attributes_id"
        attributes = f"coalesce(({shared}), {attributes})"
    return Dialect(keys, key, updated, changed, attributes)


def _seconds(column: str) -> str:
    return f"round((julianday({column}) - julianday('1970-01-01')) * 86400, 3)"


def _instants(seconds: ArrayLike) -> Instants:
    return np.asarray(np.round(np.asarray(seconds, float) * 1e6), "datetime64[us]").astype(INSTANT)


def _entity(database: sqlite3.Connection, dialect: Dialect, entity_id: str, key: object) -> Entity:
    """As it was last called. The row that removes an entity has no state and no attributes."""
    query = (
        f"SELECT {dialect.attributes} FROM states WHERE {dialect.key} = ? AND state != '' "
        f"ORDER BY {dialect.updated} DESC LIMIT 1"
    )
    with suppress(TypeError, ValueError, AttributeError):
        return Entity.with_attributes(entity_id, json.loads(database.execute(query, [key]).fetchone()[0]))
    return Entity(entity_id)


def _rows(
    database: sqlite3.Connection, dialect: Dialect, entity: str, key: object, starts: Instants
) -> pa.Table:
    # A row whose state changed before it was written is only of new attributes.
    query = (
        f"SELECT coalesce(state, '') || '', {dialect.updated} FROM states WHERE {dialect.key} = ? "
        f"AND {dialect.updated} >= ? AND coalesce({dialect.changed}, {dialect.updated}) = {dialect.updated} "
        "ORDER BY 2, state_id"
    )
    found = database.execute(query, [key, int(EARLIEST.astype("datetime64[s]").astype(int))]).fetchall()
    if not found:
        return SCHEMA.empty_table()
    states, seconds = zip(*found, strict=True)
    time = _instants(seconds)
    first_in_run = np.searchsorted(time, starts)
    restored = np.zeros(len(time), bool)
    restored[first_in_run[first_in_run < np.searchsorted(time, starts + STARTING_UP)]] = True
    return table_of(pa.repeat(entity, len(time)), states, time, restored)


def _runs(database: sqlite3.Connection, dialect: Dialect) -> Iterator[Span]:
    """For each run of the recorder, the last sign of life before it, and its start."""
    if not database.execute("SELECT 1 FROM pragma_table_info('recorder_runs')").fetchone():
        return
    # A run that a power cut ended is given the next one's start for its end.
    end = f"""CASE WHEN closed_incorrect THEN NULL ELSE {_seconds('"end"')} END"""
    runs = f"SELECT {_seconds('start')} AS began, {end} FROM recorder_runs WHERE began > 0 ORDER BY 1"
    last_row = f"SELECT max({dialect.updated}) FROM states WHERE {dialect.updated} < ?"
    stopped = None
    for start, ends in database.execute(runs).fetchall():
        signs = filter(None, [stopped, database.execute(last_row, [start]).fetchone()[0]])
        down, up = _instants([max(signs, default=start), start])
        yield down, up
        stopped = ends
