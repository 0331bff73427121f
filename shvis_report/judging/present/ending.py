"""How far a record goes, and whether it has ended."""

from datetime import date, datetime

from shvis_report.model.report import Report
from shvis_report.model.time import ENDED_AFTER, minutes_between


def heard_until(report: Report) -> datetime:
    """How far the record is known to be complete."""
    return report.recording.heard_until or report.last_recorded


def last_arrival(report: Report) -> datetime:
    """From this home. Where a log holds many homes, the others' rows do not show that this one is sending."""
    recording = report.recording
    if recording.home and recording.events is not None and len(recording.events):
        last: datetime = recording.events["time"].iloc[-1].to_pydatetime()
        return last
    return heard_until(report)


def has_ended(report: Report) -> bool:
    """Nothing has come for a month, and nobody is trying to fetch more."""
    recording = report.recording
    return (
        minutes_between(last_arrival(report), recording.as_of) > ENDED_AFTER
        and recording.unreachable_since is None
    )


def last_day(report: Report) -> date:
    """Today, or the resident's last day in a record that has ended."""
    return (report.last_recorded if has_ended(report) else report.recording.as_of).date()
