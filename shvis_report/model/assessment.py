"""How things stand for one resident at a stated time. Every output shows this, and decides nothing."""

import datetime
from collections.abc import Iterable
from typing import Literal, get_args

from pydantic import BaseModel

from shvis_report.model.notes import Note

Attention = Literal["urgent", "check", "watch", "calm", "learning", "ended"]
ATTENTION: tuple[Attention, ...] = get_args(Attention)
ATTENTION_NAMES: dict[Attention, str] = {
    "urgent": "Urgent",
    "check": "Check today",
    "watch": "Keep an eye",
    "calm": "As usual",
    "learning": "Still learning",
    "ended": "Record ended",
}
WHEREABOUTS = ("still", "out", "unseen", "unreadable", "unreachable", "silent", "down")  # kinds of Reason
Status = Literal["usual", "unusual", "partial", "away", "no_data", "excluded", "learning"]


class Reason(BaseModel, frozen=True):
    """One matter."""

    key: str  # the same for as long as the matter is, so that it can be mailed once
    kind: str
    attention: Attention  # what it asks for by itself; "calm" once explained, or "watch" if nothing is known
    headline: str  # short and with no full stop, to serve as a subject line
    sentence: str  # in full, with what is usual
    date: datetime.date | None = None  # the day whose page shows it
    arose: datetime.datetime | None = None  # when it could first be known, with no zone
    is_new: bool = False  # since yesterday morning
    can_wait: bool = False  # it may well pass by itself, and so is worth no message of its own
    explained_by: Note | None = None


def lead_of(reasons: Iterable[Reason]) -> Reason | None:
    return next((one for one in reasons if one.attention != "calm" or one.explained_by), None)


class WeekDay(BaseModel, frozen=True):
    date: datetime.date
    status: Status
    needs_attention: bool
    has_page: bool = True


class Assessment(BaseModel, frozen=True):
    """Times are the home's wall clock, with its offset where the zone is known."""

    id: str
    name: str
    as_of: datetime.datetime
    expires: datetime.datetime | None  # past this a page must not look calm; None once the record has ended
    attention: Attention
    headline: str
    reasons: tuple[Reason, ...] = ()  # the gravest first, and all of them: a view that shortens says so
    precedence: tuple[float, ...] = ()  # orders residents of one level, the lowest first
    last_recorded: datetime.datetime | None = None  # the resident's own last activity
    last_recorded_sentence: str = ""  # with its age at `as_of`
    today: str = ""  # the day so far
    last_night: str = ""  # against the usual
    week: tuple[WeekDay, ...] = ()
    week_verdict: str = ""
    doses: tuple[str, ...] = ()  # the week's counts, as "Morning medication: 5 of 7"
    notes: tuple[Note, ...] = ()  # the week's, the latest first
    # Lately, and so far as could matter to a notice about the whole system. The end is None while it lasts.
    silences: tuple[tuple[datetime.datetime, datetime.datetime | None], ...] = ()

    @property
    def lead(self) -> Reason | None:
        """The reason that the headline names, if it names one."""
        return None if self.attention == "ended" else lead_of(self.reasons)

    @property
    def unaccounted_for(self) -> Reason | None:
        """The alarm, if there is one, that it is not known how the person is."""
        alarms = (one for one in self.reasons if one.attention in ("urgent", "check"))
        return next((one for one in alarms if one.kind in WHEREABOUTS), None)

    @property
    def is_new(self) -> bool:
        """Whether anything at its own level has arisen since yesterday morning."""
        return any(reason.is_new and reason.attention == self.attention for reason in self.reasons)

    @property
    def order(self) -> tuple[int, tuple[float, ...], str, str]:
        """The key by which every list of residents is sorted."""
        return ATTENTION.index(self.attention), self.precedence, self.name.casefold(), self.id
