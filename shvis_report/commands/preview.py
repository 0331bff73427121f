"""The site that `serve` shows. A rebuild reads and judges only what has changed."""

import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path

from pydantic import BaseModel

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.commands.run import unread
from shvis_report.config import DEFAULT_PATH, load_config
from shvis_report.delivery.classification import Classification, save_classification
from shvis_report.delivery.notes import add_note
from shvis_report.delivery.site import index_cards
from shvis_report.errors import ConfigError, LogError, ShvisError
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.model.unread import Unread
from shvis_report.reading.notes import note_files
from shvis_report.reading.sources import Source, find_sources
from shvis_report.rendering.pages.cards import Card, card_for
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.resident import resident_files
from shvis_report.rendering.pages.site import site_files

_NOT_FOR_READING = {"since", "groups", "categories", "k", "notes", "exclude", "baseline", "holidays"}
_SECONDS_CURRENT = 15 * 60  # a home that has fallen silent changes no file, so time alone rebuilds too


class NewNote(BaseModel):
    resident: str
    date: date
    text: str
    by: str = ""
    explained: bool = False


@dataclass(frozen=True)
class _Built:
    cards: list[Card] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    recordings: list[Recording] = field(default_factory=list)
    read_from: object = None  # everything that the recordings depend on
    made_from: object = None  # everything that the files depend on


class Preview:
    def __init__(self, logs: Sequence[Path], config_path: Path | None, now: datetime | None = None) -> None:
        self.files: dict[str, str] = {}
        self.build = 0  # counts the rebuilds that changed anything
        self.problem = ""  # why the last change could not be built
        self._logs, self._config_path, self._stated_now = logs, config_path, now
        self._began = time.time()
        self._cards: list[Card] = []
        self._built: dict[str, _Built] = {}
        self._lock = threading.RLock()
        self._rebuild()

    def refresh(self) -> None:
        """Rebuild if anything has changed, or keep the last good site and note why."""
        with self._lock:
            try:
                self._rebuild()
            except (ShvisError, OSError) as error:  # a file can go while it is being looked at
                self.problem = str(error)

    def apply(self, classification: Classification) -> None:
        with self._lock:
            home = self._card(classification.resident).source
            save_classification(self._config_path or DEFAULT_PATH, classification, home)
            self._rebuild()

    def note(self, new: NewNote) -> None:
        with self._lock:
            config, resident_id = load_config(self._config_path), self._card(new.resident).id
            add_note(config, resident_id, new.date, new.text, new.by, new.explained, Now(self._stated_now))
            self.refresh()  # the note is saved, whatever becomes of the build

    def _card(self, resident_id: str) -> Card:
        card = next((card for card in self._cards if card.id == resident_id), None)
        if card is None:
            raise ConfigError(f"There is no resident called {resident_id}.")
        return card

    def _rebuild(self) -> None:
        frame = Frame(load_config(self._config_path), "served")
        sources = find_sources(self._logs, frame.config)
        built = {source.id: self._build_source(source, frame) for source in sources}
        if built.keys() != self._built.keys() or any(
            each is not self._built[key] for key, each in built.items()
        ):
            cards = index_cards(
                [card for each in built.values() for card in each.cards],
                [person for each in built.values() for person in each.unread],
                self._cards,
            )
            files = {path: text for each in built.values() for path, text in each.files.items()}
            files |= site_files(cards, frame)
            self.build += files != self.files
            self.files, self._cards, self._built = files, cards, built
        self.problem = ""

    def _build_source(self, source: Source, frame: Frame) -> _Built:
        config, before, now = frame.config, self._built.get(source.id, _Built()), Now(self._stated_now)
        read_from = self._read_from(source, config)
        if before.made_from == _made_from(read_from, source, before.recordings, config):
            return before
        try:
            is_read = before.recordings and before.read_from == read_from
            recordings = before.recordings if is_read else recordings_of(source, config, now)
            made_from = _made_from(read_from, source, recordings, config)
            reports = [report_on(recording, config) for recording in recordings]
        except (LogError, ConfigError) as error:
            failed = [unread(source, source, error, config, now)]
            return _Built([], failed, before.files, made_from=_made_from(read_from, source, [], config))
        files = {path: text for report in reports for path, text in resident_files(report, frame).items()}
        return _Built(list(map(card_for, reports)), [], files, recordings, read_from, made_from)

    def _read_from(self, source: Source, config: Config) -> object:
        settings = config.settings_for(source.id)
        files = [*source.files, *filter(None, (settings.floor_plan, settings.sensors))]
        named = {key: each.labels for key, each in config.residents.items() if each.labels}
        period = self._stated_now or (time.time() - self._began) // _SECONDS_CURRENT
        return _stamps(files), settings.model_dump(exclude=_NOT_FOR_READING), named, period


def _made_from(read_from: object, source: Source, recordings: list[Recording], config: Config) -> object:
    ids = [source.id, *(recording.id for recording in recordings)]
    templates = sorted(config.templates.rglob("*")) if config.templates else []
    return (
        read_from,
        [(config.settings_for(each, source.id), _stamps(note_files(each, config))) for each in ids],
        (config.title, config.simulated, _stamps(templates)),
    )


def _stamps(paths: Iterable[Path]) -> list[tuple[Path, int, int]]:
    return [(path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths if path.exists()]
