"""The parts of a letter about one resident, and the facts that they tell."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby

import pandas as pd

from shvis_report.judging.review import Review
from shvis_report.judging.summary import Day, Summary
from shvis_report.model.assessment import Assessment, Reason
from shvis_report.model.notes import Note
from shvis_report.model.report import Finding, Matter, Report
from shvis_report.model.review import DoseCount
from shvis_report.model.wording import counted, full_date, listed, short_date
from shvis_report.rendering.charts.carer.by_date import change_chart, standalone
from shvis_report.rendering.mail.letter import Fact, Item, Picture, Section, note_words

_ALWAYS_TOLD = ("missed_dose", "not_done", "new_label")
_MOST_DATES = 6  # beyond which the count says enough


def present(assessment: Assessment) -> list[Section]:
    asking = [_reason(reason) for reason in assessment.reasons if reason.attention != "calm"]
    quiet = [_reason(reason) for reason in assessment.reasons if reason.attention == "calm"]
    days = {"Today so far": assessment.today, "Last night": assessment.last_night}
    return [
        Section("What to know", asking),
        *(Section(title, [Item(words)]) for title, words in days.items() if words),
        Section("Also this week", quiet),
    ]


def _reason(reason: Reason) -> Item:
    note = (note_words(reason.explained_by),) if reason.explained_by else ()
    if reason.attention == "calm":
        return Item(reason.sentence, "Explained" if note else "", details=note)
    return Item(reason.sentence, attention=reason.attention, is_new=reason.is_new, details=note)


def period(report: Report, summary: Summary, besides: Assessment | None = None) -> list[Section]:
    """What an assessment's reasons have told, `besides`, is not repeated."""
    told = " ".join(reason.sentence for reason in besides.reasons) if besides else ""
    findings = [
        Item(" ".join(one.sentence for _, one in found), short_date(day))
        for day, found in groupby(_findings(summary, besides), lambda pair: pair[0].date)
    ]
    matters = [Item(one.sentence) for one in _matters(summary, besides)]
    changes = [
        Item(one.sentence, is_new=summary.is_new(one)) for one in summary.changes if one.sentence not in told
    ]
    return [
        Section("Days that stood out", findings),
        Section("Over several days", matters),
        Section("Lasting changes", changes, picture=_new_change(summary)),
        Section("Doses recorded", [_dose(count) for count in summary.doses], "table"),
        notes(summary.notes[::-1]),
        Section("Other things to know", _context(report, summary)),
    ]


def _new_change(summary: Summary) -> Picture | None:
    """The chief change that was noticed in the period, as far as it had gone by the end of it."""
    for change in filter(summary.is_new, summary.changes):
        until = pd.Timestamp(summary.last)
        so_far = replace(change, values=change.values[:until], fitted=change.fitted[:until])
        return Picture(standalone(change_chart(so_far)), change.measure, change.sentence)
    return None


def _dose(count: DoseCount) -> Item:
    details = []
    if 0 < len(count.missed) <= _MOST_DATES:
        details.append(f"Not on {listed([short_date(day) for day in count.missed])}.")
    if count.unknown:
        details.append(f"Not known on {counted(count.unknown, 'day')}.")
    return Item(
        f"{count.recorded} of {count.out_of}" if count.out_of else "–", count.name, details=tuple(details)
    )


def _context(report: Report, summary: Summary) -> list[Item]:
    """Visitors, trips and gaps. Days in a row with the same words, as on a trip, are told together."""
    days = (day for day in summary.days if day.date < report.recording.as_of.date())
    begins = report.days.index[0].date()
    items = [Item(f"The record begins on {full_date(begins)}.")] if summary.first < begins else []
    for words, run in groupby(days, lambda day: () if day.status == "no_data" else day.context):
        dates = [short_date(day.date) for day in run]
        if words:
            items.append(Item(" ".join(words), " to ".join(dict.fromkeys([dates[0], dates[-1]]))))
    return items


def notes(latest_first: Sequence[Note]) -> Section:
    titles = [", ".join(filter(None, [short_date(note.date), note.by])) for note in latest_first]
    return Section(
        "Notes", [Item(note.text, title) for note, title in zip(latest_first, titles, strict=True)]
    )


def measures(review: Review) -> Section:
    items = [
        Item(
            one.value or "Not measured",
            f"{one.title}{' (estimated)' if one.estimated else ''}",
            details=(f"{one.change or 'Not compared'}; {one.before} in {review.before}.",)
            if one.before
            else (),
        )
        for one in review.measures
    ]
    return Section(f"Against {review.before}", items, "table")


def _told_from(besides: Assessment | None) -> date:
    return besides.week[0].date if besides and besides.week else date.max


def _matters(summary: Summary, besides: Assessment | None) -> list[Matter]:
    return [one for one in summary.matters if one.last < _told_from(besides)]


def _findings(summary: Summary, besides: Assessment | None) -> Iterator[tuple[Day, Finding]]:
    """The gravest day first. A label never seen before is told on any day, since it may be an emergency."""
    days = (day for day in summary.days if day.date < _told_from(besides))
    for day in sorted(days, key=lambda day: (day.gravity, day.date), reverse=True):
        for finding in day.findings:
            if finding.kind != "spell" and (day.stands_out or finding.kind in _ALWAYS_TOLD):
                yield day, finding


def period_facts(summary: Summary, besides: Assessment | None) -> dict[str, Fact]:
    words = {
        f"finding {day.date} {one.kind} {one.subject}": f"{short_date(day.date)}: {one.sentence}"
        for day, one in _findings(summary, besides)
    }
    words |= {f"matter {one.kind} {one.subject}": one.sentence for one in _matters(summary, besides)}
    if not besides:
        words |= {f"change {one.subject} {one.measure}": one.sentence for one in summary.changes}
    words |= {f"note {note.date} {note.by} {note.text}": note_words(note) for note in summary.notes}
    return {key: Fact(words=text) for key, text in words.items()}


def verdict_facts(summary: Summary) -> dict[str, Fact]:
    """A past period's verdict does not move with the clock, so any change in it is news."""
    return {f"verdict {summary.verdict}": Fact(words=f"{summary.verdict}.")}
