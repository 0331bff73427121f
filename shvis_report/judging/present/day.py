"""One date as a carer sees it: its status, findings, doses and notes."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

import numpy as np
import pandas as pd

from shvis_report.judging.present.ending import has_ended, heard_until
from shvis_report.judging.present.explaining import (
    explanation_of,
)
from shvis_report.model.assessment import Status
from shvis_report.model.notes import Note
from shvis_report.model.report import Finding, Report

LATE = timedelta(minutes=30)  # past the time by which a dose is usually recorded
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


@dataclass(frozen=True)
class Dose:
    key: str
    name: str
    due: datetime
    state: (
        str  # as in Report.doses, or "overdue" where it is pending although the record goes well past `due`
    )
    outcome: str


@dataclass(frozen=True)
class Day:
    date: date
    status: Status
    findings: tuple[Finding, ...]
    context: tuple[str, ...]
    notes: tuple[Note, ...]
    doses: tuple[Dose, ...]

    @property
    def dose_unconfirmed(self) -> bool:
        judged = self.status in ("usual", "unusual")
        return any(dose.state == "overdue" or (judged and dose.state == "unknown") for dose in self.doses)

    @property
    def dose_missed(self) -> bool:
        return bool(self.lesser_misses) or any(dose.state == "missed" for dose in self.doses)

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


def days_of(report: Report, first: date, last: date) -> tuple[Day, ...]:
    """Each date from first to last. One outside the record has nothing recorded."""
    dates = pd.date_range(first, last)
    statuses = report.days["status"].reindex(dates, fill_value="no_data")
    doses = _doses_by_date(report, first, last)
    return tuple(
        Day(
            day,
            status,
            report.findings.get(day, ()),
            report.context.get(day, ()),
            tuple(note for note in report.recording.notes if note.date == day),
            tuple(doses[day]),
        )
        for day, status in zip(dates.date, statuses, strict=True)
    )


def _doses_by_date(report: Report, first: date, last: date) -> dict[date, list[Dose]]:
    doses: dict[date, list[Dose]] = defaultdict(list)
    if len(report.doses):
        dates, heard = report.doses["date"].to_numpy("datetime64[D]"), heard_until(report)
        rows = np.flatnonzero((dates >= np.datetime64(first)) & (dates <= np.datetime64(last)))
        columns = [
            report.doses[name].to_numpy()[rows].tolist() for name in ("dose", "name", "state", "outcome")
        ]
        dues = report.doses["due"].to_numpy("datetime64[us]")[rows].tolist()
        for day, due, key, name, state, outcome in zip(dates[rows].tolist(), dues, *columns, strict=True):
            if due > heard and state == "unknown" and has_ended(report):
                continue  # after the end of the record
            is_overdue = state == "pending" and due + LATE <= heard
            doses[day].append(Dose(key, name, due, "overdue" if is_overdue else state, outcome))
    return doses
