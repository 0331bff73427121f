"""history.csv, as the History panel saves it or as a spreadsheet saves it again."""

import re
from collections.abc import Iterator
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.model.settings import Resident
from shvis_report.model.wording import writable
from shvis_report.reading import limits
from shvis_report.reading.cells import SEPARATORS, Splitter
from shvis_report.reading.home_assistant.entities import may_be_read
from shvis_report.reading.home_assistant.recognise import Form
from shvis_report.reading.home_assistant.states import EARLIEST, INSTANT, Instants, States, table_of
from shvis_report.reading.ledger import Damage, Ledger
from shvis_report.reading.text import Blocks, split_lines
from shvis_report.reading.times import TimeParser

HEADER_LINES = 50
_UTC = ZoneInfo("UTC")


def read_export(path: Path, settings: Resident) -> States:
    blocks = Blocks(path)
    sensor, state, text = pa.concat_tables(_cells(blocks)).combine_chunks().columns
    sensor, state = (pc.utf8_lower(column.chunk(0)).dictionary_encode() for column in (sensor, state))
    time = _times(text.chunk(0), settings)
    names, code = sensor.dictionary.to_pylist(), sensor.indices.to_numpy()
    is_header = np.array([_plain(name) == "entityid" for name in names])[code]
    is_entity = np.array([bool(re.fullmatch(r"[a-z_]+\.\w+", name)) for name in names])[code]
    timed = time >= EARLIEST

    ledger = Ledger()
    ledger.add_file(writable(path.name), Form.EXPORT.value, len(time), blocks.encoding)
    ledger.note(Damage.NO_TIME, np.flatnonzero(is_entity & ~timed))
    ledger.note(Damage.BAD_VALUE, np.flatnonzero(timed & ~is_entity))

    kept = timed & np.array([may_be_read(name) for name in names])[code]
    restored = _carried_over(np.cumsum(is_header)[kept], code[kept], time[kept])
    rows = table_of(sensor.filter(kept).cast(pa.string()), state.filter(kept), time[kept], restored)
    heard_until = time[timed & is_entity].max() if (timed & is_entity).any() else None
    return States(rows, ledger.accounts()[0], heard_until=heard_until)


def _cells(blocks: Blocks) -> Iterator[pa.Table]:
    """The entity, state and time of every line, as text."""
    layout, count = None, 0
    for block in blocks:
        lines = split_lines(block)
        limits.LINES.check(count := count + len(lines))
        splitter, places = layout = layout or _layout(lines[:HEADER_LINES])
        columns, _ = splitter.columns(splitter.prepare(lines, '"' in block), max(places) + 1)
        yield pa.table([pc.utf8_trim_whitespace(columns[at]) for at in places], ["sensor", "state", "time"])


def _layout(lines: pa.Array) -> tuple[Splitter, list[int]]:
    for splitter in map(Splitter, SEPARATORS):
        for line in splitter.prepare(lines, has_quotes=True).to_pylist():
            names = [_plain(cell) for cell in splitter.cells(line)]
            wanted = ("entityid", "state", "lastchanged" if "lastchanged" in names else "lastupdated")
            if all(name in names for name in wanted):
                return splitter, [names.index(name) for name in wanted]
    raise LogError("Expected a header that names the columns entity_id, state and last_changed.")


def _plain(heading: str) -> str:
    return re.sub(r"[^a-z]", "", heading.lower())


def _times(texts: pa.Array, settings: Resident) -> Instants:
    """In UTC, whether or not a spreadsheet has kept the Z."""
    parser = TimeParser(_UTC, settings.date_order or "dmy")
    times = parser.parse(texts)
    if (order := parser.settled_order(settings.date_order)) != parser.order:
        times = TimeParser(_UTC, order).parse(texts)
    return times.astype(INSTANT)


def _carried_over(
    download: NDArray[np.int64], sensor: NDArray[np.int32], time: Instants
) -> NDArray[np.bool_]:
    """A download opens each sensor with its earlier state, stamped with the start that was asked for.

    That stamp is a round one, or shared between sensors, as the time of a real change hardly ever is.
    """
    millisecond = time.view(np.int64)
    rows = pd.DataFrame({"download": download, "sensor": sensor, "time": millisecond})
    first = rows.loc[rows.groupby(["download", "sensor"])["time"].idxmin()]
    round_to = 1_000 if (millisecond % 1_000).any() else 60_000
    carried = np.zeros(len(time), bool)
    carried[first.index] = (first["time"] % round_to == 0) | first["time"].duplicated(keep=False)
    return carried
