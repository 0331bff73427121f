"""For notebooks: read, analyse, render."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.config import load_config
from shvis_report.delivery.output import replacing, write_files
from shvis_report.model.recording import Recording
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.reading.sources import find_sources
from shvis_report.rendering.pages.cards import card_for
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.resident import resident_files
from shvis_report.rendering.pages.site import site_files

__all__ = ["Config", "Recording", "Report", "analyse", "load_config", "read", "render"]


def read(*logs: str | PathLike[str], config: Config | None = None) -> list[Recording]:
    """A recording for each resident in the logs or, with none given, in the config."""
    config = config or Config()
    sources = find_sources([Path(log) for log in logs], config)
    return [recording for source in sources for recording in recordings_of(source, config, Now())]


def analyse(recording: Recording, config: Config | None = None) -> Report:
    """Score every day, and find what was unusual and what has changed."""
    return report_on(recording, config or Config())


def render(
    reports: Iterable[Report], out: str | PathLike[str] = "site", config: Config | None = None
) -> Path:
    """Write the site, and return the path of its first page."""
    frame = Frame(config or Config())
    with replacing(Path(out), simulated=frame.config.simulated) as draft:
        cards = []
        for report in reports:
            write_files(draft.folder, resident_files(report, frame))
            cards.append(card_for(report))
        write_files(draft.folder, site_files(cards, frame))
    return Path(out) / "index.html"
