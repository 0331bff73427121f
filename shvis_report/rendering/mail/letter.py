"""What one summary says, in words and pictures, before it becomes an email."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from shvis_report.judging.summary import Summary, Tone, summarise
from shvis_report.model.report import Report
from shvis_report.model.unread import Unread
from shvis_report.model.wording import clock_at, counted, date_range, full_date, short_date, weekday_date
from shvis_report.rendering.charts.period import Picture, period_pictures

SILENT_AFTER = timedelta(days=2)


@dataclass(frozen=True)
class Letter:
    resident_id: str
    name: str
    first: date
    last: date
    tone: Tone
    verdict: str
    # Why the present is unknown. It leads the letter, and is only true on the day it was written.
    notice: str | None = None
    summary: Summary | None = None
    gaps: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()

    @property
    def subject(self) -> str:
        period = "" if self.notice else f", {date_range(self.first, self.last)}"
        return f"{self.verdict}: {self.name}{period}"


def letter_about(report: Report, first: date | None, last: date | None, today: date) -> Letter:
    """The summary of a period. One with no stated end begins by saying if the record has stopped."""
    record_end = report.days.index[-1].date()
    summary = summarise(report, first, last or max(record_end, first or record_end))
    tone, verdict, notice = summary.tone, summary.verdict, None
    if last is None and today - record_end > SILENT_AFTER:
        seen = report.last_recorded
        tone, verdict = "attention", f"Nothing recorded since {full_date(seen)}"
        notice = (
            f"The last activity was recorded on {weekday_date(seen)} at {clock_at(seen)}, "
            f"{counted((today - seen.date()).days, 'day')} before this message. "
            "The sensors or their hub may have stopped, so nothing is known about the days since. "
            "Please check."
        )
    return Letter(
        resident_id=report.recording.id,
        name=report.name,
        first=summary.first,
        last=summary.last,
        tone=tone,
        verdict=verdict,
        notice=notice,
        summary=summary,
        gaps=_gaps(report, summary.first, summary.last),
        pictures=tuple(period_pictures(report, summary.first, summary.last)),
    )


def letter_without_report(resident: Unread, today: date) -> Letter:
    """What carers get in place of a summary, so that a broken log does not pass for a quiet week."""
    notice = (
        f"On {weekday_date(today)} the record from this home could not be read, so there is no summary. "
        "That says nothing either way about how things are at home. "
        "Please check, and tell whoever looks after these reports."
    )
    verdict = "No summary, the record could not be read"
    return Letter(resident.id, resident.name, today, today, "attention", verdict, notice)


def _gaps(report: Report, first: date, last: date) -> tuple[str, ...]:
    opens, closes = datetime.combine(first, time.min), datetime.combine(last, time.max)
    record_start, record_end = report.days.index[0].date(), report.days.index[-1].date()
    sentences = [f"The record begins on {full_date(record_start)}."] if first < record_start else []
    sentences += [
        f"Nothing recorded from {short_date(start)} at {clock_at(start)} "
        f"to {short_date(end)} at {clock_at(end)}."
        for start, end in report.gaps
        if start < closes and end > opens
    ]
    if last > record_end:
        sentences.append(f"The record ends on {full_date(record_end)}.")
    return tuple(sentences)
