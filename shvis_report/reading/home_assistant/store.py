"""The history that `pull` keeps: a CSV file for each month, and a manifest."""

import csv
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, ValidationError

from shvis_report.errors import LogError, OutputError
from shvis_report.model.files import write_whole
from shvis_report.reading.home_assistant.recognise import MANIFEST

FORMAT = 1
COLUMNS = ("entity_id", "state", "last_changed")
LOCK_WAIT_SECONDS = 60


class Row(NamedTuple):
    time: str  # as 2025-10-13T07:00:17.025Z, which sorts as text
    sensor: str
    state: str


class Sensor(BaseModel):
    name: str = ""
    device_class: str = ""
    fetched_until: AwareDatetime
    has_rows: bool = False


class Manifest(BaseModel):
    format: Literal[1] = 1
    time_zone: str | None = None
    heard_until: AwareDatetime | None = None  # on Home Assistant's clock, as the rows are
    last_row: AwareDatetime | None = None
    unreachable_since: AwareDatetime | None = None
    unreachable: list[tuple[AwareDatetime, AwareDatetime]] = []  # the first and last of each run of failures
    purged: list[tuple[AwareDatetime, AwareDatetime]] = []
    sensors: dict[str, Sensor] = {}


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def months(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9][0-9][0-9][0-9]-[0-9][0-9].csv"))

    def manifest(self) -> Manifest | None:
        path = self.folder / MANIFEST
        try:
            found = json.loads(path.read_bytes())
            if found["format"] > FORMAT:
                raise LogError(f"The store in {self.folder} is from a later version. Upgrade shvis-report.")
            return Manifest.model_validate(found)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise LogError(f"{path} cannot be read: {error.strerror}.") from error
        except (ValidationError, ValueError, KeyError, TypeError) as error:
            raise LogError(
                f"{path} is damaged. Delete it and run `shvis-report pull`: the months beside it are kept."
            ) from error

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make the folder, private and hidden from git, and keep other pulls out of it."""
        from filelock import FileLock, Timeout

        try:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.mkdir(0o700, exist_ok=True)
            with FileLock(self.folder / ".lock", timeout=LOCK_WAIT_SECONDS, mode=0o600):
                if not (self.folder / ".gitignore").exists():
                    self._replace(".gitignore", "*\n")
                yield
        except Timeout as error:
            raise OutputError(f"Another pull is still writing to {self.folder}.") from error
        except OSError as error:
            raise OutputError(f"{self.folder} cannot be written: {error.strerror}.") from error

    def add(self, rows: Iterable[Row]) -> int:
        """Keep those that are not here already, and count them."""
        added = 0
        for month, given in groupby(sorted(rows, key=_time), lambda row: row.time[: len("2025-10")]):
            held = dict.fromkeys(self._rows_of(f"{month}.csv"))
            if new := [row for row in dict.fromkeys(given) if row not in held]:
                lines = (f"{row.sensor},{row.state},{row.time}\n" for row in sorted([*held, *new], key=_time))
                self._replace(f"{month}.csv", f"{','.join(COLUMNS)}\n{''.join(lines)}")
                added += len(new)
        return added

    def save(self, manifest: Manifest) -> None:
        """After the rows that it vouches for, so that a pull that is killed only fetches them again."""
        self._replace(MANIFEST, f"{manifest.model_dump_json(indent=1)}\n")

    def _rows_of(self, name: str) -> list[Row]:
        try:
            with (self.folder / name).open(encoding="utf-8", newline="") as file:
                header, *lines = filter(None, csv.reader(file))
            if tuple(header) != COLUMNS:
                raise ValueError(header)
            return [Row(time, sensor, state) for sensor, state, time in lines]
        except FileNotFoundError:
            return []
        except (ValueError, csv.Error) as error:
            raise LogError(edited(self.folder / name)) from error

    def _replace(self, name: str, text: str) -> None:
        write_whole(self.folder / name, text, 0o600)


def edited(month: Path) -> str:
    return (
        f"{month} is not as `pull` wrote it. Move it out of that folder, and name it under the resident’s "
        "`logs` in shvis.toml, so that its history is still read."
    )


def _time(row: Row) -> str:
    return row.time
