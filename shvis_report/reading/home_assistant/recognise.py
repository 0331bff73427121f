"""Which files are Home Assistant's, by their first bytes. Nothing heavy is imported."""

import re
import sqlite3
import zlib
from contextlib import closing
from enum import Enum
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from shvis_report.model.settings import HomeAssistant
from shvis_report.reading.opening import OPENING_BYTES, ZIP_MAGIC, opening_of

MANIFEST = "store.json"
SQLITE_MAGIC = b"SQLite format 3"
_WAL_VERSION_AT, _WAL = 18, b"\x02"
_HEADINGS = (rb"entity[ _-]?id", rb"\bstate\b", rb"last[ _-]?(changed|updated)")
_WORKBOOK_TEXT = ("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml")


class Form(Enum):
    EXPORT = "Home Assistant history export"
    DATABASE = "Home Assistant database"
    STORE = "history pulled from Home Assistant"


def manifest_of(resident_id: str, settings: HomeAssistant) -> Path:
    """The one path that stands for a resident's store. It need not exist yet."""
    return settings.store / resident_id / MANIFEST


def is_home_assistant(path: Path) -> bool:
    return form_of(path) is not None


def form_of(path: Path) -> Form | None:
    if path.name == MANIFEST:
        return Form.STORE
    opening = opening_of(path)
    if opening.startswith(SQLITE_MAGIC):
        return Form.DATABASE if _has_states(path) else None
    lines = (_workbook_opening(path) if opening.startswith(ZIP_MAGIC) else opening).lower().splitlines()
    has_header = any(all(re.search(heading, line) for heading in _HEADINGS) for line in lines)
    return Form.EXPORT if has_header else None


def open_read_only(path: Path) -> sqlite3.Connection:
    path = path.resolve()
    with path.open("rb") as file:
        file.seek(_WAL_VERSION_AT)
        at_rest = file.read(1) == _WAL and not path.with_name(f"{path.name}-wal").exists()
    # Even a reader would make -wal and -shm files, which Home Assistant's own user might not be able to open.
    return sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable={at_rest:d}", uri=True, timeout=10)


def state_columns(database: sqlite3.Connection) -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM pragma_table_info('states')")}


def _has_states(path: Path) -> bool:
    try:
        with closing(open_read_only(path)) as database:
            return "state_id" in state_columns(database)
    except sqlite3.Error:
        return True  # so that it is refused as a damaged database, and not as text


def _workbook_opening(path: Path) -> bytes:
    try:
        with ZipFile(path) as book:
            parts = (part for part in _WORKBOOK_TEXT if part in book.namelist())
            return b"".join(book.open(part).read(OPENING_BYTES) for part in parts)
    except (OSError, EOFError, BadZipFile, zlib.error, RuntimeError):
        return b""
