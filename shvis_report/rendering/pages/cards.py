"""A resident's entry on the index. The site keeps these, so that one outlives a log that fails."""

from collections.abc import Sequence
from datetime import date, datetime

from pydantic import BaseModel, TypeAdapter, ValidationError

from shvis_report.judging.summary import Day, Tone, summarise
from shvis_report.model.assessment import Status
from shvis_report.model.report import Report
from shvis_report.model.unread import Unread

_MOST_DAYS = 3
_MOST_SENTENCES = 2


class CardDay(BaseModel):
    date: date
    status: Status
    needs_attention: bool
    sentences: list[str]


class Card(BaseModel):
    id: str
    source: str  # the id of the logs that it came from, which may hold several people
    name: str
    tone: Tone = "attention"
    verdict: str = ""
    week: list[CardDay] = []  # empty where there are no pages
    notable: list[CardDay] = []
    changes: list[str] = []
    last_recorded: datetime | None = None
    days_read: int = 0
    days_unusual: int = 0
    problem: str | None = None  # why the pages are out of date or missing

    @property
    def urgency(self) -> tuple[int, int, str]:
        rank = 0 if self.problem else ("attention", "unknown", "calm").index(self.tone)
        worrying = sum(day.needs_attention or day.status == "no_data" for day in self.week)
        return rank, -worrying, self.name.casefold()


_CARDS = TypeAdapter(list[Card])


def write_cards(cards: list[Card]) -> str:
    return _CARDS.dump_json(cards).decode()


def read_cards(text: bytes | None) -> list[Card]:
    try:
        return _CARDS.validate_json(text or "[]")
    except ValidationError:
        return []


def cards_after_failure(unread: Unread, earlier: Sequence[Card]) -> list[Card]:
    """The source's earlier cards, or else a bare one, with the cause."""
    bare = Card(id=unread.id, source=unread.id, name=unread.name)
    cards = [card for card in earlier if card.source == unread.id] or [bare]
    return [card.model_copy(update={"problem": unread.shown_cause}) for card in cards]


def card_for(report: Report) -> Card:
    week = summarise(report)
    statuses = report.days["status"]
    return Card(
        id=report.recording.id,
        source=report.recording.home or report.recording.id,
        name=report.name,
        tone=week.tone,
        verdict=week.verdict,
        week=[_card_day(day) for day in week.days],
        notable=[_card_day(day) for day in week.worth_telling[:_MOST_DAYS]],
        changes=[change.sentence for change in week.changes[:_MOST_SENTENCES]],
        last_recorded=report.last_recorded_in_zone,
        days_read=int((statuses != "no_data").sum()),
        days_unusual=int((statuses == "unusual").sum()),
    )


def _card_day(day: Day) -> CardDay:
    sentences = list(day.headlines[:_MOST_SENTENCES])
    return CardDay(date=day.date, status=day.status, needs_attention=day.needs_attention, sentences=sentences)
