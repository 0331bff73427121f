"""Every summary ever written, and who has been sent it. Only the index pages are ever rewritten.

archive.json                      the format version
index.html                        each resident's latest summary
<id>/index.html                   all of one resident's summaries
<id>/<first>_<last>/<revision>/   summary.eml, summary.html, summary.json
    due/<address>, sent/<address> empty files: sending was tried; the server accepted it
"""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote

from pydantic import AwareDatetime, BaseModel, ValidationError

from shvis_report.delivery.output import GITIGNORE, MANIFEST, check_gitignore, locked, write_files
from shvis_report.errors import OutputError
from shvis_report.judging.summary import Tone
from shvis_report.rendering.pages.frame import Frame

FORMAT = {"format": "shvis-report archive", "version": 1}
MARKER = "archive.json"
DEFAULT_SITE = Path("site")
Stage = Literal["due", "sent"]


class Record(BaseModel, frozen=True):
    """summary.json."""

    name: str
    first: date
    last: date
    tone: Tone
    verdict: str
    is_notice: bool
    digest: str  # of the content, to tell whether it has changed
    written: AwareDatetime


@dataclass(frozen=True)
class Revision:
    folder: Path
    record: Record

    @property
    def number(self) -> int:
        return int(self.folder.name)

    def addresses(self, stage: Stage) -> list[str]:
        return sorted(unquote(path.name) for path in self.folder.glob(f"{stage}/*@*"))

    def has(self, stage: Stage, address: str) -> bool:
        return address.lower() in self.addresses(stage)

    def mark(self, stage: Stage, address: str) -> None:
        if not self.has(stage, address):
            write_files(self.folder, {f"{stage}/{quote(address.lower(), safe='@')}": b""})


@dataclass(frozen=True)
class Archive:
    folder: Path

    def revisions(self, resident_id: str) -> list[Revision]:
        """Newest first."""
        found = []
        for path in (self.folder / resident_id).glob("*_*/[0-9]*/summary.json"):
            try:
                if path.parent.name.isdecimal():
                    found.append(Revision(path.parent, Record.model_validate_json(path.read_bytes())))
            except ValidationError:
                continue  # a damaged revision stays where it is, and must not stop today's summary
        return sorted(found, key=lambda each: each.record.written, reverse=True)

    def current(self, resident_id: str) -> dict[tuple[date, date], Revision]:
        """The last revision of each period."""
        in_order = sorted(self.revisions(resident_id), key=lambda each: each.number)
        return {(each.record.first, each.record.last): each for each in in_order}

    def add(self, resident_id: str, record: Record, files: Mapping[str, str | bytes]) -> Revision:
        """File a new revision, which appears whole or not at all."""
        draft = self.folder / resident_id / ".draft"
        shutil.rmtree(draft, ignore_errors=True)
        write_files(draft, {**files, "summary.json": record.model_dump_json(indent=2) + "\n"})
        period = self.folder / resident_id / f"{record.first}_{record.last}"
        period.mkdir(parents=True, exist_ok=True)
        number = 1 + max((int(path.name) for path in period.iterdir() if path.name.isdecimal()), default=0)
        return Revision(draft.rename(period / str(number)), record)

    def write_indexes(self, frame: Frame) -> None:
        index = partial(frame.render, "email/archive.html")
        latest = []
        for home in sorted(filter(Path.is_dir, self.folder.iterdir())):
            if revisions := self.revisions(home.name):
                latest.append(revisions[0])
                self.rewrite(home / "index.html", index(revisions=revisions, resident=True))
        self.rewrite(self.folder / "index.html", index(revisions=latest, resident=False))

    def rewrite(self, path: Path, content: str) -> None:
        write_files(self.folder, {".next": content})
        (self.folder / ".next").replace(path)


@contextmanager
def open_archive(folder: Path) -> Iterator[Archive]:
    """The archive in a folder, started if need be, and locked so that nothing is sent twice."""
    real = folder.resolve()
    for place in (real, *real.parents):
        if (place / MANIFEST).exists() or place == DEFAULT_SITE.resolve():
            raise OutputError(f"The archive must lie outside {place}, whose pages may be published.")
    with locked(folder):
        archive = Archive(folder)
        if (folder / MARKER).exists():
            _check_format(folder / MARKER)
        elif any(not path.name.startswith(".") for path in folder.iterdir()):
            raise OutputError(f"{folder} holds other files. Choose a new or empty folder for the archive.")
        check_gitignore(folder)
        for name, content in {GITIGNORE: "*\n", MARKER: json.dumps(FORMAT) + "\n"}.items():
            if not (folder / name).exists():
                archive.rewrite(folder / name, content)
        yield archive


def _check_format(marker: Path) -> None:
    try:
        known = json.loads(marker.read_bytes()) == FORMAT
    except ValueError:
        known = False
    if not known:
        raise OutputError(f"{marker} names a format that this version of shvis-report does not know.")
