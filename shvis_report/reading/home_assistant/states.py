"""What every form of Home Assistant's history is read into. Its times are UTC, to the millisecond."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from shvis_report.model.recording import LogAccount
from shvis_report.reading.home_assistant.entities import Entity

Instants = NDArray[np.datetime64]
Span = tuple[np.datetime64, np.datetime64]

INSTANT = "datetime64[ms]"
# A computer with no battery for its clock starts in 1970.
EARLIEST = np.datetime64("2000", "ms")
TEXT = pa.dictionary(pa.int32(), pa.string())
# `restored` marks a state that the sensor was found in, and did not change to just then.
SCHEMA = pa.schema({"sensor": TEXT, "state": TEXT, "time": pa.timestamp("ms"), "restored": pa.bool_()})


@dataclass(frozen=True)
class States:
    """What one file holds."""

    rows: pa.Table  # in SCHEMA
    account: LogAccount
    entities: Mapping[str, Entity] = field(default_factory=dict)  # where more is known than an id
    heard_until: np.datetime64 | None = None  # where it may be later than the last row
    outages: Sequence[Span] = ()
    unreachable: Sequence[Span] = ()  # from the first failed pull to the last, of each run of them
    unreachable_since: np.datetime64 | None = None
    zone: str | None = None


@dataclass(frozen=True)
class Rows:
    """The rows of all of a home's files, each once, in order of sensor and then of time."""

    sensors: list[str]
    states: list[str]
    sensor: NDArray[np.int16]  # indexes `sensors`
    state: NDArray[np.int32]  # indexes `states`
    time: Instants
    restored: NDArray[np.bool_]

    @classmethod
    def merged(cls, tables: Sequence[pa.Table]) -> Self:
        table = pa.concat_tables(tables).unify_dictionaries()
        sensors, states, times, marks = (column.combine_chunks() for column in table.columns)
        sensor, time = sensors.indices.to_numpy().astype(np.int16), times.to_numpy()
        order = np.argsort(time.view(np.int64), kind="stable")
        order = order[np.argsort(sensor[order], kind="stable")]
        sensor, time, state = sensor[order], time[order], states.indices.to_numpy()[order]
        new = np.flatnonzero(differs(sensor) | differs(time) | differs(state))
        # One file may know that a row was restored where another does not.
        restored = np.logical_or.reduceat(marks.to_numpy(zero_copy_only=False)[order], new)
        names = sensors.dictionary.to_pylist(), states.dictionary.to_pylist()
        return cls(*names, sensor[new], state[new], time[new], restored)


def differs(values: NDArray[np.generic]) -> NDArray[np.bool_]:
    """Whether each value is unlike the one before. The first is."""
    unlike = np.ones(len(values), bool)
    unlike[1:] = values[1:] != values[:-1]
    return unlike


def table_of(sensor: object, state: object, time: object, restored: object) -> pa.Table:
    return pa.table([sensor, state, time, restored], names=SCHEMA.names).cast(SCHEMA)


def instant(moment: datetime) -> np.datetime64:
    return np.datetime64(moment.astimezone(UTC).replace(tzinfo=None), "ms")
