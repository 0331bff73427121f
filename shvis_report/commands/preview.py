"""The site that `serve` shows. A rebuild reads and scores only what has changed."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.config import DEFAULT_PATH, load_config
from shvis_report.delivery.classification import Classification, save_classification
from shvis_report.delivery.site import index_cards
from shvis_report.errors import ConfigError, LogError, ShvisError
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.model.unread import Unread
from shvis_report.reading.sources import Source, find_sources
from shvis_report.rendering.pages.cards import Card, card_for
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.resident import resident_files
from shvis_report.rendering.pages.site import site_files

_SCORING_ONLY = {"since", "groups", "categories", "k", "notes", "exclude", "baseline", "holidays"}


@dataclass(frozen=True)
class _Built:
    cards: list[Card] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    recordings: list[Recording] = field(default_factory=list)
    read_from: object = None  # everything that the recordings depend on
    made_from: object = None  # everything that the files depend on


class Preview:
    def __init__(self, logs: Sequence[Path], config_path: Path | None) -> None:
        self.logs = logs
        self.config_path = config_path or DEFAULT_PATH
        self.files: dict[str, str] = {}
        self.cards: list[Card] = []
        self.build = 0  # counts the rebuilds that changed anything
        self.problem = ""  # why the last change could not be built
        self.folders: set[Path] = set()  # where its inputs are
        self._given_config = config_path
        self._built: dict[str, _Built] = {}
        self._lock = threading.RLock()
        self._rebuild()

    def refresh(self) -> None:
        """Rebuild, or keep the last good site and note why."""
        with self._lock:
            try:
                self._rebuild()
                self.problem = ""
            except ShvisError as error:
                self.problem = str(error)

    def apply(self, classification: Classification) -> None:
        with self._lock:
            card = next((card for card in self.cards if card.id == classification.resident), None)
            if card is None:
                raise ConfigError(f"There is no resident called {classification.resident}.")
            save_classification(self.config_path, classification, card.source)
            self._rebuild()
            self.problem = ""

    def _rebuild(self) -> None:
        config = load_config(self._given_config)
        sources = find_sources(self.logs, config)
        frame = Frame(config, "served")
        built = {source.id: self._build_source(source, frame) for source in sources}
        cards = index_cards(
            [card for each in built.values() for card in each.cards],
            [unread for each in built.values() for unread in each.unread],
            self.cards,
        )
        files = site_files(cards, frame)
        for each in built.values():
            files |= each.files
        self.build += files != self.files
        self.files, self.cards, self._built = files, cards, built
        inputs = [self.config_path, *(file for source in sources for file in _inputs(source, config))]
        folders = {path.resolve().parent for path in [*inputs, *_templates(config)]}
        self.folders = set(filter(Path.is_dir, folders | {path.resolve() for path in self.logs}))

    def _build_source(self, source: Source, frame: Frame) -> _Built:
        config, before = frame.config, self._built.get(source.id, _Built())
        settings = [
            config.settings_for(each, source.id)
            for each in (source.id, *(one.id for one in before.recordings))
        ]
        named = {key: each.labels for key, each in config.residents.items() if each.labels}
        read_from = (_stamps(_inputs(source, config)), settings[0].model_dump(exclude=_SCORING_ONLY), named)
        look = (config.title, config.simulated, frame.assets, _stamps(_templates(config)))
        if before.made_from == (read_from, settings, look):
            return before
        try:
            recordings = (
                before.recordings if before.read_from == read_from else recordings_of(source, config, Now())
            )
            reports = [report_on(recording, config) for recording in recordings]
        except (LogError, ConfigError) as error:
            return _Built(
                [], [Unread(source.id, source.name, str(error), shown_cause=str(error))], before.files
            )
        files = {path: text for report in reports for path, text in resident_files(report, frame).items()}
        cards = [card_for(report) for report in reports]
        settings = [settings[0], *(report.settings for report in reports)]
        return _Built(cards, [], files, recordings, read_from, (read_from, settings, look))


def _inputs(source: Source, config: Config) -> list[Path]:
    settings = config.settings_for(source.id)
    return [*source.files, *filter(None, (settings.floor_plan, settings.sensors))]


def _templates(config: Config) -> list[Path]:
    return sorted(config.templates.rglob("*")) if config.templates else []


def _stamps(paths: Iterable[Path]) -> list[tuple[Path, int, int]]:
    return [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths if path.is_file()]
