"""A resident's entry on the index. The site keeps these, so that one outlives a log that fails."""

from collections.abc import Sequence

from pydantic import BaseModel, TypeAdapter, ValidationError

from shvis_report.judging.assess import assess_unread
from shvis_report.model.assessment import Assessment, WeekDay
from shvis_report.model.report import Report
from shvis_report.model.unread import Unread
from shvis_report.papers.profile import Profile, profile_of


class Card(BaseModel):
    id: str
    source: str  # the id of the logs that it came from, which may hold several people
    name: str
    assessment: Assessment
    team: str | None = None
    phone: str | None = None
    has_pages: bool = True
    week_read: tuple[WeekDay, ...] = ()  # the week as it was when the log was last read
    days_read: int = 0
    days_unusual: int = 0
    profile: Profile | None = None  # for comparing homes
    problem: str | None = None  # why the pages are out of date or missing


def write_cards(cards: list[Card]) -> str:
    return TypeAdapter(list[Card]).dump_json(cards).decode()


def read_cards(text: bytes | None) -> list[Card]:
    try:
        return TypeAdapter(list[Card]).validate_json(text or "[]")
    except ValidationError:
        return []


def cards_after_failure(unread: Unread, earlier: Sequence[Card]) -> list[Card]:
    """The source's earlier cards, or else a bare one, with the cause."""
    failed = {"problem": unread.shown_cause}
    cards = [
        card.model_copy(
            update=failed | {"assessment": assess_unread(card.id, card.name, unread.as_of, card.assessment)}
        )
        for card in earlier
        if unread.id in (card.source, card.id)
    ]
    return cards or [
        Card(
            id=unread.id,
            source=unread.id,
            name=unread.name,
            assessment=assess_unread(unread.id, unread.name, unread.as_of, None),
            has_pages=False,
            problem=unread.shown_cause,
        )
    ]


def card_for(report: Report) -> Card:
    statuses = report.days["status"]
    return Card(
        id=report.recording.id,
        source=report.recording.home or report.recording.id,
        name=report.name,
        assessment=report.assessment,
        team=report.settings.team,
        phone=report.settings.phone,
        week_read=report.assessment.week,
        profile=profile_of(report),
        days_read=int((statuses != "no_data").sum()),
        days_unusual=int((statuses == "unusual").sum()),
    )
