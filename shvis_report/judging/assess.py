"""One assessment of a resident, as of the report's time."""

from dataclasses import replace
from datetime import datetime

from shvis_report.judging.summary import summarise
from shvis_report.model.assessment import Assessment, WeekDay
from shvis_report.model.report import Report


def assessed(report: Report) -> Report:
    """The report with its assessment."""
    return replace(report, _assessment=assess(report))


def assess(report: Report) -> Assessment:
    week = summarise(report)
    return Assessment(
        id=report.recording.id,
        name=report.name,
        as_of=report.recording.as_of,
        expires=None,
        attention="calm" if week.tone == "calm" else "watch",
        headline=week.verdict,
        last_recorded=report.last_recorded_in_zone,
        week=tuple(
            WeekDay(date=d.date, status=d.status, needs_attention=d.needs_attention) for d in week.days
        ),
        week_verdict=week.verdict,
    )


def assess_unread(resident_id: str, name: str, as_of: datetime, earlier: Assessment | None) -> Assessment:
    """For a resident whose log cannot be read, given what an earlier run said of them, if any."""
    headline = "The record could not be read"
    return Assessment(
        id=resident_id, name=name, as_of=as_of, expires=as_of, attention="check", headline=headline
    )
