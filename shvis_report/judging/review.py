"""A month in review."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from shvis_report.judging.present.amounts import compare
from shvis_report.judging.summary import UNJUDGED, Summary, last_day, summarise
from shvis_report.model.report import Change, Report
from shvis_report.model.review import Comparison
from shvis_report.model.wording import MONTHS, counted, day_month, listed


@dataclass(frozen=True)
class Review:
    month: date  # its first day
    title: str  # as "June 2025"
    before: str  # the name of the month before
    summary: Summary  # its days, verdict, doses, matters and notes, as far as the record covers it
    measures: tuple[Comparison, ...]  # against the month before
    changes: tuple[Change, ...]  # those that began, were noticed or were still moving in it
    completeness: str


def months_of(report: Report) -> tuple[date, ...]:
    """The first day of each month in which anything was recorded, in order."""
    recorded = report.days.index[report.days["status"] != "no_data"]
    return tuple(sorted({day.date().replace(day=1) for day in recorded}))


def review_of(report: Report, month: date) -> Review:
    """`month` is any date in it."""
    opens = month.replace(day=1)
    closes = (opens + timedelta(31)).replace(day=1) - timedelta(1)
    earlier = ((opens - timedelta(1)).replace(day=1), opens - timedelta(1))
    begins = report.days.index[0].date()
    first = begins if opens < begins <= closes else opens
    summary = summarise(report, first, max(first, min(closes, last_day(report))))
    return Review(
        month=opens,
        title=f"{MONTHS[opens.month - 1]} {opens.year}",
        before=MONTHS[earlier[0].month - 1],
        summary=summary,
        measures=tuple(
            compare(key, series, (opens, closes), earlier) for key, series in report.series.items()
        ),
        changes=tuple(one for one in summary.changes if one.since >= opens or summary.is_current(one)),
        completeness=_completeness(summary, opens, closes),
    )


def _completeness(summary: Summary, opens: date, closes: date) -> str:
    statuses = Counter(day.status for day in summary.days)
    whole = statuses["usual"] + statuses["unusual"] + statuses["learning"]
    rest = [
        f"{counted(statuses[status], 'day')} {words}"
        for status, words in UNJUDGED.items()
        if statuses[status] and status != "learning"
    ]
    recorded = f"Fully recorded on {whole} of {counted(len(summary.days), 'day')}"
    sentences = [f"{recorded}; {listed(rest)}." if rest else f"{recorded}."]
    if summary.first > opens:
        sentences.append(f"The record begins on {day_month(summary.first)}.")
    if summary.last < closes:
        sentences.append(f"The month is covered up to {day_month(summary.last)}.")
    return " ".join(sentences)
