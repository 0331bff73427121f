"""Every letter ever written, and who has been sent it. No letter is ever rewritten.

archive.json                         the format version
index.html                           the latest letter on each shelf
<shelf>/index.html                   all the letters about one resident, or of one digest
<shelf>/.last-known.json             the last run's assessment
<shelf>/<first>_<last>/<revision>/   summary.eml, summary.html, summary.json
    due/, sent/, refused/<address>   empty files: sending was tried; it was accepted; it never will be
"""

import json
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Literal
from urllib.parse import quote, unquote

from pydantic import AwareDatetime, BaseModel, ValidationError

from shvis_report.delivery.output import GITIGNORE, MANIFEST, check_gitignore, locked, write_files
from shvis_report.errors import OutputError
from shvis_report.judging.summary import Tone
from shvis_report.model.assessment import Assessment, Attention
from shvis_report.model.files import write_whole
from shvis_report.rendering.mail.address import parse_address
from shvis_report.rendering.mail.letter import Fact, Kind
from shvis_report.rendering.pages.frame import Frame, hash_source

FORMAT = {"format": "shvis-report archive", "version": 1}
MARKER = "archive.json"
DEFAULT_SITE = Path("site")
Stage = Literal["due", "sent", "refused"]
_LAST_KNOWN = ".last-known.json"
_MARK_EXPIRED = """for (const each of document.querySelectorAll("[data-expires]"))
  each.classList.toggle("expired", new Date(each.dataset.expires) < Date.now());"""


class Record(BaseModel, frozen=True):
    """summary.json."""

    name: str
    first: date
    last: date
    tone: Tone
    verdict: str
    is_notice: bool  # true only of the time at which it was written
    digest: str  # of the settings and templates that shaped it
    written: AwareDatetime
    # The earliest archives have none of the rest.
    kind: Kind | None = None
    attention: Attention | None = None
    subject: str = ""
    is_revised: bool = False
    expires: datetime | None = None
    facts: dict[str, Fact] = {}
    assessment: Assessment | None = None


@dataclass(frozen=True)
class Revision:
    folder: Path
    record: Record

    @property
    def shelf(self) -> str:
        return self.folder.parts[-3]

    @property
    def recency(self) -> tuple[date, bool, datetime, int]:
        """By period, so that a summary of last March written today does not displace this morning's."""
        record = self.record
        return record.last, record.kind not in ("period", "review"), record.written, int(self.folder.name)

    def addresses(self, stage: Stage) -> list[str]:
        return sorted(unquote(path.name) for path in self.folder.glob(f"{stage}/*@*"))

    def has(self, stage: Stage, mailbox: str) -> bool:
        marked = (each if each.isascii() else parse_address(each).addr_spec for each in self.addresses(stage))
        return mailbox.lower() in marked

    def is_settled_for(self, mailbox: str) -> bool:
        return self.has("sent", mailbox) or self.has("refused", mailbox)

    def mark(self, stage: Stage, mailbox: str) -> None:
        write_files(self.folder, {f"{stage}/{quote(mailbox.lower(), safe='@')}": b""})


@dataclass(frozen=True)
class Archive:
    folder: Path

    def revisions(self, shelf: str, since: date = date.min) -> Iterator[Revision]:
        """Those whose periods end on or after a date, the latest first. They are read only as asked for."""
        periods = sorted((self.folder / shelf).glob("*_*"), key=_last_date, reverse=True)
        for last, folders in groupby(periods, _last_date):
            if last < since.isoformat():
                return
            found = [each for folder in folders for each in _revisions_in(folder)]
            yield from sorted(found, key=lambda each: each.recency, reverse=True)

    def next_revision(self, shelf: str, record: Record) -> Revision:
        period = self.folder / shelf / f"{record.first}_{record.last}"
        taken = (int(path.name) for path in period.glob("*") if path.name.isdecimal())
        return Revision(period / str(1 + max(taken, default=0)), record)

    def add(self, revision: Revision, files: Mapping[str, str | bytes]) -> None:
        """It appears whole or not at all. Each shelf has its own draft, so processes can file at once."""
        draft = self.folder / revision.shelf / ".draft"
        shutil.rmtree(draft, ignore_errors=True)
        write_files(draft, {**files, "summary.json": revision.record.model_dump_json(indent=2) + "\n"})
        revision.folder.parent.mkdir(exist_ok=True)
        draft.rename(revision.folder)

    def remember(self, assessment: Assessment) -> None:
        """Whether or not it is mailed, so that a later notice of a failed log can say what was last known."""
        (self.folder / assessment.id).mkdir(exist_ok=True)
        write_whole(self.folder / assessment.id / _LAST_KNOWN, assessment.model_dump_json())

    def last_known(self, resident_id: str) -> Assessment | None:
        with suppress(FileNotFoundError, ValidationError):
            return Assessment.model_validate_json((self.folder / resident_id / _LAST_KNOWN).read_bytes())
        return None

    def write_indexes(self, frame: Frame, changed: Collection[str]) -> None:
        script = {"script": _MARK_EXPIRED, "script_source": hash_source(_MARK_EXPIRED)}
        index = partial(frame.render, "email/archive.html", **script)
        latest = []
        for shelf in sorted(path.name for path in self.folder.iterdir() if path.is_dir()):
            page = self.folder / shelf / "index.html"
            wanted = None if shelf in changed or not page.exists() else 1
            revisions = list(islice(self.revisions(shelf), wanted))
            latest += revisions[:1]
            if revisions and wanted is None:
                write_whole(page, index(revisions=revisions, shelf=True))
        write_whole(self.folder / "index.html", index(revisions=sorted(latest, key=_place), shelf=False))


def _last_date(period: Path) -> str:
    return period.name.rpartition("_")[2]


def _revisions_in(period: Path) -> Iterator[Revision]:
    for path in period.glob("[0-9]*/summary.json"):
        # A damaged revision stays where it is, and must not stop today's summary.
        with suppress(ValidationError):
            if path.parent.name.isdecimal():
                yield Revision(path.parent, Record.model_validate_json(path.read_bytes()))


def _place(revision: Revision) -> tuple[object, ...]:
    """On the front page: digests, residents in the order of every list, and then those with no assessment."""
    assessment = revision.record.assessment
    return (1, assessment.order) if assessment else (0 if revision.record.kind else 2, revision.shelf)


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
                write_whole(folder / name, content)
        yield archive


def _check_format(marker: Path) -> None:
    try:
        known = json.loads(marker.read_bytes()) == FORMAT
    except ValueError:
        known = False
    if not known:
        raise OutputError(f"{marker} names a format that this version of shvis-report does not know.")
