"""The carer's verdict on a stretch of days, for the calendar, day pages, emails and reviews."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

import pandas as pd

from shvis_report.judging.present.explaining import explanation_of
from shvis_report.model.assessment import Status
from shvis_report.model.notes import Note
from shvis_report.model.report import Change, Finding, Matter, Report
from shvis_report.model.review import DoseCount
from shvis_report.model.wording import counted, listed

WEEK = 7
ENDED_AFTER = timedelta(days=30)
_STILL_RECENT = timedelta(days=28)
Tone = Literal["attention", "unknown", "calm"]

# What each status is called, and how it reads after a number of days.
STATUS_NAMES: dict[Status, str] = {
    "unusual": "Unusual",
    "usual": "Usual",
    "partial": "Partly recorded",
    "away": "Away",
    "no_data": "Nothing recorded",
    "excluded": "Excluded",
    "learning": "Too few days to judge",
}
UNJUDGED: dict[Status, str] = {
    "no_data": "with nothing recorded",
    "away": "away",
    "partial": "partly recorded",
    "excluded": "excluded",
    "learning": "too early to judge",
}


@dataclass(frozen=True)
class Day:
    date: date
    status: Status
    findings: tuple[Finding, ...]
    context: tuple[str, ...]
    notes: tuple[Note, ...]
    dose_unconfirmed: bool

    @property
    def note(self) -> str | None:
        """The text of all its notes."""
        return " ".join(note.text for note in self.notes) or None

    @property
    def stands_out(self) -> bool:
        """Unusual, or not judged as a whole although something alarming did happen."""
        return self.status == "unusual" or any(finding.alarming for finding in self.findings)

    @property
    def explained(self) -> bool:
        """A note explains the day, and nothing alarming has happened on it since the note."""
        return any(note.explained for note in self.notes) and all(
            explanation_of(finding, self.date, self.notes) for finding in self.findings if finding.alarming
        )

    @property
    def needs_attention(self) -> bool:
        return self.stands_out and not self.explained

    @property
    def verdict(self) -> str:
        """A heading for its page."""
        alarms = {finding.kind for finding in self.findings if finding.alarming}
        if alarms == {"rule"} and self.status != "unusual":
            words = "One of your rules was broken"
        elif self.stands_out:
            words = "An unusual day" if self.status == "unusual" else "Something unusual"
        else:
            words = "A usual day" if self.status == "usual" else STATUS_NAMES[self.status]
        return (
            f"{words}, explained" if self.explained and (self.stands_out or self.status != "usual") else words
        )

    @property
    def tone(self) -> Tone:
        if self.needs_attention or (self.status == "no_data" and not self.explained):
            return "attention"
        return "calm" if self.status == "usual" and not self.stands_out else "unknown"

    @property
    def gravity(self) -> tuple[bool, bool, bool]:
        """An emergency, then an alarming missed dose, then any other reason for attention."""
        alarms = {finding.kind for finding in self.findings if finding.alarming}
        return "emergency" in alarms, "missed_dose" in alarms, self.needs_attention

    @property
    def lesser_misses(self) -> tuple[Finding, ...]:
        """Doses that were not recorded on a day that needs no attention otherwise."""
        return tuple(one for one in self.findings if one.kind == "missed_dose" and not self.stands_out)

    @property
    def headlines(self) -> tuple[str, ...]:
        """What a summary of its week has to say about it, if anything."""
        findings = self.findings if self.stands_out else self.lesser_misses
        return (*(one.sentence for one in findings), *(self.context if self.dose_unconfirmed else ()))


@dataclass(frozen=True)
class Summary:
    first: date
    last: date
    tone: Tone
    verdict: str  # no full stop, so that it can be a subject line
    days: tuple[Day, ...]
    changes: tuple[Change, ...]  # those begun by the last day, the new ones first
    matters: tuple[Matter, ...]  # spells, patterns and stopped habits that touch the period
    doses: tuple[DoseCount, ...]

    @property
    def notable(self) -> tuple[Day, ...]:
        """The days that stand out, explained or not."""
        return tuple(day for day in self.days if day.stands_out)

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(note for day in self.days for note in day.notes)

    @property
    def no_changes(self) -> str:
        """What to say where `changes` is empty."""
        if any(day.status == "learning" for day in self.days):
            return "The record is too short to show a lasting change."
        return "No lasting change has been found."

    def is_new(self, change: Change) -> bool:
        return self.first <= change.noticed <= self.last

    def is_current(self, change: Change) -> bool:
        return _is_current(change, self.first, self.last)

    @property
    def worth_telling(self) -> tuple[Day, ...]:
        """The gravest first, so that a list cut short keeps them, and between equals the latest."""
        told = (day for day in self.days if day.headlines)
        return tuple(sorted(told, key=lambda day: (day.gravity, day.date), reverse=True))


def has_ended(report: Report) -> bool:
    """Nothing has come for a month, and nobody is trying to fetch more."""
    recording = report.recording
    heard = max(report.last_recorded, recording.heard_until or report.last_recorded)
    return recording.as_of - heard > ENDED_AFTER and recording.unreachable_since is None


def last_day(report: Report) -> date:
    """Today, or the resident's last day in a record that has ended."""
    return (report.last_recorded if has_ended(report) else report.recording.as_of).date()


def days_of(report: Report, first: date, last: date) -> tuple[Day, ...]:
    """Each date from first to last. One outside the record has nothing recorded."""
    dates = pd.date_range(first, last)
    statuses = report.days["status"].reindex(dates, fill_value="no_data")
    return tuple(
        Day(
            day,
            status,
            report.findings.get(day, ()),
            report.context.get(day, ()),
            tuple(note for note in report.recording.notes if note.date == day),
            day in report.unconfirmed,
        )
        for day, status in zip(dates.date, statuses, strict=True)
    )


def summarise(report: Report, first: date | None = None, last: date | None = None) -> Summary:
    """Judge a period, by default the seven days up to `last_day`."""
    last = last or last_day(report)
    first = first or min(last, max(last - timedelta(WEEK - 1), report.days.index[0].date()))
    days = days_of(report, first, last)
    begun = (change for change in report.changes if change.since <= last)
    changes = tuple(sorted(begun, key=lambda change: not first <= change.noticed <= last))
    new_changes = sum(first <= change.noticed <= last for change in changes)
    tone, verdict = _verdict(days, new_changes)
    missed = sum(bool(day.lesser_misses) for day in days)
    unconfirmed = sum(day.dose_unconfirmed for day in days)
    caveats = [
        words
        for applies, words in (
            (missed, f"a dose not recorded on {counted(missed, 'day')}"),
            (unconfirmed, f"a dose unconfirmed on {counted(unconfirmed, 'day')}"),
            (tone == "calm" and any(_is_current(one, first, last) for one in changes), "a lasting change"),
        )
        if applies
    ]
    if caveats and tone != "attention":
        opening = "No unusual days, but" if tone == "calm" else f"{verdict}, with"
        tone, verdict = "unknown", f"{opening} {listed(caveats)}"
    matters = tuple(one for one in report.matters if one.first <= last and first <= one.last)
    return Summary(first, last, tone, verdict, days, changes, matters, count_doses(report, first, last))


def count_doses(report: Report, first: date, last: date) -> tuple[DoseCount, ...]:
    if report.doses.empty:
        return ()
    doses = report.doses[report.doses["date"].between(pd.Timestamp(first), pd.Timestamp(last))]
    return tuple(
        DoseCount(
            name=str(name),
            recorded=int((rows["state"] == "recorded").sum()),
            missed=tuple(rows.loc[rows["state"] == "missed", "date"].dt.date),
            unknown=int((rows["state"] == "unknown").sum()),
        )
        for name, rows in doses[doses["state"] != "pending"].groupby("name", sort=False, observed=True)
    )


def _is_current(change: Change, first: date, last: date) -> bool:
    """Still recent, or a trend that is still moving: a decline must not read as calm."""
    moving = change.fitted[pd.Timestamp(first) : pd.Timestamp(last)].nunique() > 1
    return moving or timedelta(0) <= last - change.noticed < _STILL_RECENT


def _verdict(days: tuple[Day, ...], new_changes: int) -> tuple[Tone, str]:
    notable = sum(day.needs_attention for day in days)
    rest = [day.status for day in days if not day.needs_attention]
    if rest.count("no_data") == len(days):
        return "attention", "Nothing recorded"
    if not notable and "learning" in rest and "usual" not in rest:
        return "unknown", "Too few days to judge"
    unjudged = {status: f"{counted(rest.count(status), 'day')} {words}" for status, words in UNJUDGED.items()}
    alarms = [
        words
        for number, words in (
            (notable, counted(notable, "unusual day")),
            (new_changes, counted(new_changes, "new lasting change")),
            (rest.count("no_data"), unjudged["no_data"]),
        )
        if number
    ]
    if alarms:
        return "attention", listed(alarms)
    # In a daily run the last day is nearly always still being recorded; that alone is no caveat.
    settled = rest[:-1] if rest[-1] == "partial" and "usual" in rest else rest
    if set(settled) == {"usual"}:
        return "calm", "Nothing unusual"
    usual = [counted(rest.count("usual"), "usual day")] if "usual" in rest else []
    return "unknown", listed(usual + [words for status, words in unjudged.items() if status in rest])
