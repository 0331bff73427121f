"""What one email says, before it is laid out. The HTML and the plain text both show all of it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from shvis_report.judging.summary import Day
from shvis_report.model.assessment import ATTENTION_NAMES, Assessment, Attention, Reason
from shvis_report.model.notes import Note
from shvis_report.model.settings import Config
from shvis_report.model.wording import clock_at, date_range, short_date
from shvis_report.rendering.mail.timeline import Timeline

# The present, as a routine summary, between summaries, or where the log failed; then the past.
Kind = Literal["morning", "alert", "unread", "ended", "period", "review"]
OF_THE_PRESENT: tuple[Kind, ...] = ("morning", "alert", "unread")


class Fact(BaseModel, frozen=True):
    """Something that a letter tells, under a key that holds while its wording and its age change."""

    words: str
    attention: Attention | None = None  # only a Reason has one
    alerts: bool = False  # worth a message of its own


@dataclass(frozen=True)
class Item:
    text: str
    title: str = ""
    attention: Attention | None = None
    is_new: bool = False
    details: tuple[str, ...] = ()
    link: str | None = None
    phone: str | None = None


@dataclass(frozen=True)
class Picture:
    svg: str
    caption: str
    alt: str


@dataclass(frozen=True)
class Section:
    title: str
    items: list[Item]  # the most important first, since a long list is cut short
    # "table" sets each title and text on one line; "residents" makes each title a heading.
    layout: Literal["list", "table", "residents"] = "list"
    picture: Picture | None = None


@dataclass(frozen=True)
class Letter:
    kind: Kind
    name: str
    first: date
    last: date
    as_of: datetime
    attention: Attention  # its colour
    level: str  # empty for a past period, which asks nothing of today
    headline: str
    lead: tuple[str, ...]
    sections: tuple[Section, ...]
    facts: dict[str, Fact] = field(default_factory=dict)
    assessment: Assessment | None = None  # None in a digest
    expires: datetime | None = None
    warning: Item | None = None  # the present, where the letter is about the past
    timeline: Timeline | None = None
    calendar: tuple[Day, ...] = ()
    link: str | None = None
    phone: str | None = None
    revised: tuple[str, ...] = ()  # what has changed since an earlier message about the same period
    news: tuple[str, ...] = ()  # what an alert is sent for

    @property
    def first_line(self) -> str:
        return f"{self.level}: {self.headline}" if self.level else self.headline

    @property
    def subject(self) -> str:
        """Dated, so that mail programs do not fold one morning's into another's."""
        dated = "" if self.kind == "review" else f", {self.when}"
        return f"{'Revised – ' if self.revised else ''}{self.first_line} – {self.name}{dated}"

    @property
    def when(self) -> str:
        if self.kind in OF_THE_PRESENT:
            return f"{short_date(self.as_of)} at {clock_at(self.as_of)}"
        return date_range(self.first, self.last)


def reason_fact(reason: Reason, whose: str = "") -> Fact:
    pressing = reason.attention in ("urgent", "check") or (reason.attention == "watch" and reason.is_new)
    alerts = pressing and not reason.can_wait
    return Fact(words=f"{whose}{reason.headline}.", attention=reason.attention, alerts=alerts)


def note_words(note: Note) -> str:
    return f"Note{f' by {note.by}' if note.by else ''}, {short_date(note.date)}: {note.text}"


def level_of(assessment: Assessment) -> str:
    return ATTENTION_NAMES[assessment.attention]


def link_to(config: Config, resident_id: str | None = None, page: str | None = None) -> str | None:
    """Whom and what a link is about go in its fragment, which reaches no server. It never holds a key."""
    if not (config.publish and config.publish.url):
        return None
    fragment = f"#resident={resident_id}" if resident_id else ""
    return config.publish.url + fragment + (f"&page={page}" if page else "")
