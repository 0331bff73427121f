"""One resident's whole report as a single HTML file."""

import base64
import gzip
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from shvis_report.delivery.job import Job
from shvis_report.delivery.output import Draft, replacing, write_files
from shvis_report.errors import LogError
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.unread import Unread
from shvis_report.rendering.pages.environment import compact_json
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.resident import resident_folder
from shvis_report.rendering.pages.site import help_pages


@dataclass(frozen=True)
class SingleFile:
    html: str
    policy: str  # its Content-Security-Policy, which says nothing of the resident


@contextmanager
def exporting(config: Config, out: Path) -> Iterator[Job[str, tuple[list[Path], list[str]]]]:
    """The result is the files written, and any problems. A failed log keeps its earlier file."""
    with replacing(out, kind="export", simulated=config.simulated) as draft:
        yield Job(partial(_write_export, config, draft.folder), partial(_keep_earlier, draft, out))


def _write_export(config: Config, folder: Path, report: Report) -> str:
    name = f"{report.recording.id}.html"
    write_files(folder, {name: single_file(report, config).html})
    return name


def _keep_earlier(
    draft: Draft, out: Path, written: Sequence[str], unread: Sequence[Unread]
) -> tuple[list[Path], list[str]]:
    problems = [each.cause for each in unread]
    if not written:
        raise LogError("\n".join(problems))
    # Exports are made one at a time and handed out, so an earlier one is never stale.
    for name in draft.own:
        draft.keep(name)
    return [out / name for name in written], problems


def single_file(report: Report, config: Config) -> SingleFile:
    """The overview stays plain HTML, to be read where scripts do not run; the rest is packed inside it."""
    frame = Frame(config, "single")
    files = help_pages(frame) | resident_folder(report, frame)
    overview = files.pop("index.html")
    packed = gzip.compress(compact_json(files).encode(), 3, mtime=0)
    inside = frame.render("packed.html", packed=base64.b64encode(packed).decode())
    before, closing, after = overview.rpartition("</body>")
    return SingleFile(before + inside + closing + after, frame.policy)
