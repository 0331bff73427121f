"""Which of a carer's notes explains a matter. A note cannot explain what its author could not know."""

from collections.abc import Iterable
from datetime import date, datetime, time

from shvis_report.model.notes import Note
from shvis_report.model.report import Finding

# Findings that say someone may have come to harm, which no note can foresee.
GRAVE = ("emergency", "still")


def explanation(
    notes: Iterable[Note], first: date, last: date, arose: datetime | None = None, *, grave: bool = False
) -> Note | None:
    """The latest explained note on those dates, unless the matter `arose` after it was written.

    A note written before its date announces a plan, and so explains whatever is not `grave`.
    """
    for note in reversed([note for note in notes if note.explained and first <= note.date <= last]):
        written = note.written or datetime.combine(note.date, time.max)
        if arose is None or arose <= written or (written.date() < note.date and not grave):
            return note
    return None


def explanation_of(finding: Finding, day: date, notes: Iterable[Note]) -> Note | None:
    grave = finding.kind in GRAVE
    if finding.window:
        return explanation(notes, day, day, finding.window[0], grave=grave)
    return explanation(notes, day, day, datetime.combine(day, time.max) if grave else None, grave=grave)
