"""Which of a carer's notes explains a matter. A note cannot explain what its author could not know."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta

from shvis_report.model.notes import Note
from shvis_report.model.report import Change, Finding, Matter, Report
from shvis_report.model.vocabulary.words import any_of, words_of

# Findings that say someone may have come to harm, which no note can foresee.
GRAVE = ("emergency", "stillness", "out_at_night")
DRIFTS_ON = timedelta(days=28)  # a trend that is still moving this long after a note is news again
_OF_HARM = any_of(
    r"fall\w*|fell|slip\w*|trip\w*|stumbl\w*|tumbl\w*|collaps\w*|faint\w*|floor|chok\w*|seizure|fire|smoke",
    r"emergenc\w*|incident|accident\w*|alarm|alert|button|pendant|cord|false|mistake\w*|error|test\w*|drill",
    r"ambulance|paramedics?|hospital|a and e|doctor|dr|gp|nurse|999|911|112|111",
    r"(un)?(hurt|harm|injur)\w*|bruis\w*|pain|fine|ok|okay|alright|all right|well|safe|recover\w*",
    r"check\w*|seen|assessed|attended|helped|rang|phoned|called|spoken?|dealt|handled|sorted|resolved",
    r"know\w*|aware|explained|reviewed|followed up",
)


def explanation(
    notes: Iterable[Note], first: date, last: date, arose: datetime | None, *, foreseeable: bool = False
) -> Note | None:
    """The latest explained note on those dates that was written after the matter `arose`.

    A note written before its date announces a plan, and so also explains what is `foreseeable`.
    """
    for note in reversed([note for note in notes if note.explained and first <= note.date <= last]):
        written = note.written or datetime.combine(note.date, time.max)
        if arose is None or arose <= written or (foreseeable and written.date() < note.date):
            return note
    return None


def about_harm(notes: Iterable[Note]) -> list[Note]:
    """An emergency can reach the log hours late, so a note on a birthday party does not explain one."""
    return [note for note in notes if _OF_HARM.search(words_of(note.text))]


def explanation_of(finding: Finding, day: date, notes: Iterable[Note]) -> Note | None:
    notes = about_harm(notes) if finding.kind == "emergency" else notes
    arose = finding.at or (finding.window[0] if finding.window else None)
    return explanation(notes, day, day, arose, foreseeable=finding.kind not in GRAVE)


def explanation_of_matter(matter: Matter, report: Report) -> Note | None:
    """That something is still stopped is no news. Another day of a spell is, or another case of a pattern."""
    latest = matter.last if matter.kind == "spell" else matter.noticed
    if matter.kind == "pattern":
        cases = (
            day for day, found in report.findings.items() for one in found if one.subject == matter.subject
        )
        latest = max(latest, *cases, latest)
    notes = report.recording.notes
    if matter.kind != "stopped":
        # A note from after the time of the report speaks for its own date, and not for the days since.
        as_of = report.recording.as_of
        notes = tuple(one for one in notes if one.date >= latest or (one.written or as_of) <= as_of)
    until = date.max if matter.standing else matter.last
    return explanation(notes, matter.first, until, datetime.combine(latest, time()))


def explanation_of_change(change: Change, notes: Iterable[Note], today: date) -> Note | None:
    return explanation(
        notes, change.since, today, datetime.combine(max(change.noticed, today - DRIFTS_ON), time())
    )
