"""The site, as a job. A resident whose log fails keeps their earlier pages, marked as out of date."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from shvis_report.delivery.job import Job
from shvis_report.delivery.output import Draft, replacing, write_files
from shvis_report.errors import LogError
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.unread import Unread
from shvis_report.rendering.pages.cards import Card, card_for, cards_after_failure, read_cards
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.resident import resident_files
from shvis_report.rendering.pages.site import CARDS_FILE, site_files


@contextmanager
def building(config: Config, out: Path) -> Iterator[Job[Card, list[Card]]]:
    frame = Frame(config)
    with replacing(out, simulated=config.simulated) as draft:
        yield Job(partial(_write_resident, frame, draft.folder), partial(_write_index, frame, draft))


def index_cards(built: Sequence[Card], unread: Sequence[Unread], earlier: Sequence[Card]) -> list[Card]:
    """A card for every resident, built or not. With nothing to show at all, the build fails."""
    cards = [*built, *(card for each in unread for card in cards_after_failure(each, earlier))]
    if not any(card.has_pages for card in cards):
        raise LogError("\n".join(each.cause for each in unread))
    return cards


def _write_resident(frame: Frame, folder: Path, report: Report) -> Card:
    write_files(folder, resident_files(report, frame))
    return card_for(report)


def _write_index(frame: Frame, draft: Draft, built: Sequence[Card], unread: Sequence[Unread]) -> list[Card]:
    cards = index_cards(built, unread, read_cards(draft.previous(CARDS_FILE)))
    write_files(draft.folder, site_files(cards, frame))
    kept = [card for card in cards if card.problem and draft.keep(f"residents/{card.id}")]
    if kept:
        draft.keep("assets")  # earlier pages name the assets that they were built with
    return cards
