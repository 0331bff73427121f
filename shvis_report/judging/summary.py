"""The carer's verdict on a stretch of days, for the calendar, day pages, emails and reviews."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

import pandas as pd

from shvis_report.judging.present.day import STATUS_NAMES, Day, Tone, days_of
from shvis_report.judging.present.ending import last_day
from shvis_report.judging.present.explaining import (
    explanation_of_change,
    explanation_of_matter,
)
from shvis_report.judging.present.telling import in_sentence, together
from shvis_report.model.assessment import Status
from shvis_report.model.notes import Note
from shvis_report.model.report import Change, Matter, Report
from shvis_report.model.review import DoseCount
from shvis_report.model.wording import capitalised, counted, day_month, listed

__all__ = ["STATUS_NAMES", "WEEK", "Day", "Summary", "Tone", "days_of", "last_day", "summarise"]

WEEK = 7
_STILL_RECENT = timedelta(days=28)

UNJUDGED: dict[Status, str] = {
    "no_data": "with nothing recorded",
    "away": "away",
    "partial": "partly recorded",
    "excluded": "excluded",
    "learning": "too early to judge",
}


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
    def worth_telling(self) -> tuple[Day, ...]:
        """The gravest first, so that a list cut short keeps them, and between equals the latest."""
        told = (day for day in self.days if day.headlines)
        return tuple(sorted(told, key=lambda day: (day.gravity, day.date), reverse=True))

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

    def is_moving(self, change: Change) -> bool:
        """A trend that goes on in this period: a decline must not read as calm."""
        fitted = change.fitted[pd.Timestamp(self.first) : pd.Timestamp(self.last)]
        return change.kind == "trend" and change.noticed <= self.last and fitted.nunique() > 1

    def is_current(self, change: Change) -> bool:
        return self.is_moving(change) or timedelta(0) <= self.last - change.noticed < _STILL_RECENT


def summarise(report: Report, first: date | None = None, last: date | None = None) -> Summary:
    """Judge a period, by default the seven days up to `last_day`."""
    last = last or last_day(report)
    first = first or min(last, max(last - timedelta(WEEK - 1), report.days.index[0].date()))
    days = days_of(report, first, last)
    begun = (change for change in report.changes if change.since <= last)
    changes = tuple(sorted(begun, key=lambda change: not first <= change.noticed <= last))
    matters = tuple(one for one in report.matters if one.first <= last and first <= one.last)
    summary = Summary(first, last, "unknown", "", days, changes, matters, _count_doses(days))
    tone, verdict = _verdict(summary, report)
    return replace(summary, tone=tone, verdict=verdict)


def told_together(matters: Sequence[Matter]) -> list[Matter]:
    """What stopped on the same days is one matter: "No morning or evening medication recorded for 5 days"."""
    alike: dict[object, list[Matter]] = defaultdict(list)
    for one in matters:
        alike[(one.first, one.last, one.standing) if one.kind == "stopped" else one].append(one)
    told = []
    for first, *others in alike.values():
        subjects = together([one.subject for one in (first, *others)]).replace(" and ", " or ")
        sentence = " ".join(one.sentence for one in (first, *others))
        headline = first.headline.replace(first.subject, subjects)
        if any(one.headline.replace(one.subject, subjects) != headline for one in others):
            # Today counts for the morning's dose, and not yet for the evening's.
            headline = f"No {subjects} recorded from {day_month(first.first)} on"
        told.append(replace(first, headline=headline, sentence=sentence) if others else first)
    return told


def _count_doses(days: tuple[Day, ...]) -> tuple[DoseCount, ...]:
    dates: dict[str, dict[str, list[date]]] = defaultdict(lambda: defaultdict(list))
    # By their hour, so that the morning's comes first whichever the period opens with.
    every = sorted(
        ((day.date, dose) for day in days for dose in day.doses),
        key=lambda one: one[1].due - datetime.combine(one[0], time()),
    )
    for day, dose in every:
        if dose.state != "pending":
            dates[dose.name][dose.state].append(day)
    return tuple(
        DoseCount(name, len(on["recorded"]), tuple(sorted(on["missed"] + on["overdue"])), len(on["unknown"]))
        for name, on in dates.items()
    )


def _verdict(summary: Summary, report: Report) -> tuple[Tone, str]:
    days = summary.days
    # Today may have nothing yet. Whether that is too long is for the assessment to say.
    blanks = [day.status == "no_data" for day in days[-2:]]
    if blanks == [False, True] and days[-1].date == report.recording.as_of.date():
        days = days[:-1]
    if all(day.status == "no_data" for day in days):
        return "attention", "Nothing recorded"
    matters = [one for one in summary.matters if not explanation_of_matter(one, report)]
    changes = [
        one for one in summary.changes if not explanation_of_change(one, report.recording.notes, summary.last)
    ]
    rest = Counter(day.status for day in days if not day.stands_out)
    unusual = sum(day.needs_attention for day in days)
    emergencies = sum(day.needs_attention and day.gravity[0] for day in days)
    emergency = (
        ""
        if not emergencies
        else " with an emergency"
        if emergencies == unusual
        else f" ({emergencies} with an emergency)"
    )
    alarms = _told(
        (unusual, counted(unusual, "unusual day") + emergency),
        *((1, in_sentence(one.headline)) for one in told_together(matters) if one.kind == "stopped"),
        (new := sum(map(summary.is_new, changes)), counted(new, "new lasting change")),
        (
            blank := sum(day.tone == "attention" and not day.stands_out for day in days),
            f"{counted(blank, 'day')} {UNJUDGED['no_data']}",
        ),
    )
    if alarms:
        return "attention", capitalised(listed(alarms))

    unexplained = [day for day in days if not day.explained]
    caveats = _told(
        (
            missed := sum(day.dose_missed for day in unexplained),
            f"a dose not recorded on {counted(missed, 'day')}",
        ),
        (
            doubts := sum(day.dose_unconfirmed for day in unexplained),
            f"a dose unconfirmed on {counted(doubts, 'day')}",
        ),
        (not missed and any(one.kind == "pattern" for one in matters), "a dose that is often not recorded"),
        (any(map(summary.is_current, changes)), "a lasting change"),
    )
    # In a daily run the last day is nearly always still being recorded; that alone is no caveat.
    settled = {day.status for day in (days[:-1] if days[-1].status == "partial" else days)}
    explained = sum(day.stands_out for day in days)
    if settled == {"usual"} and not explained:
        return (
            ("unknown", f"No unusual days, but {listed(caveats)}") if caveats else ("calm", "Nothing unusual")
        )
    verdict = "Too few days to judge"
    if rest["usual"] or not rest["learning"]:
        unjudged = (
            (rest[status], f"{counted(rest[status], 'day')} {words}") for status, words in UNJUDGED.items()
        )
        verdict = listed(
            _told(
                (rest["usual"], counted(rest["usual"], "usual day")),
                (explained, f"{counted(explained, 'day')} explained"),
                *unjudged,
            )
        )
    return "unknown", f"{verdict}, with {listed(caveats)}" if caveats else verdict


def _told(*parts: tuple[int, str]) -> list[str]:
    return [words for number, words in parts if number]
