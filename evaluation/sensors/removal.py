"""Whether a report blames a sensor that has died, and not the person."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from evaluation.sensors.homes import until
from shvis_report.commands.pipeline import report_on
from shvis_report.model.recording import Recording
from shvis_report.model.report import Change, Matter, Report
from shvis_report.model.settings import Config

FIRST_DAYS, TO_BLAME, WATCHED = 19, timedelta(days=2), timedelta(days=7)


class Trial(NamedTuple):
    sensor: str
    in_daily_use: bool  # on each of the seven recorded days before
    blamed: bool
    # After those two days, what needs attention that did not with the sensor in place
    findings: list[str]


def trials(recording: Recording) -> Iterator[Trial]:
    """Each sensor in turn removed from the twentieth day on, in a home recorded for three days more."""
    events = recording.events
    assert events is not None
    date = events["time"].dt.normalize()
    days = date.unique()
    if len(days) < FIRST_DAYS + 3 or days[FIRST_DAYS + 2] - days[FIRST_DAYS] > TO_BLAME:
        return
    removed = days[FIRST_DAYS].to_pydatetime()
    end = min(removed + TO_BLAME + WATCHED, days[-1].to_pydatetime())
    untouched = _findings(report_on(until(recording, end), Config()), removed + TO_BLAME)
    for sensor in events["sensor"][date < removed].unique():
        own = events["sensor"] == sensor
        lacking = replace(recording, events=events[~own | (date < removed)].reset_index(drop=True))
        soon, later = (report_on(until(lacking, moment), Config()) for moment in (removed + TO_BLAME, end))
        new = [told for key, told in _findings(later, removed + TO_BLAME).items() if key not in untouched]
        in_daily_use = set(days[FIRST_DAYS - 7 : FIRST_DAYS]) <= set(date[own].unique())
        yield Trial(sensor, in_daily_use, _blames(soon, sensor), new)


def _blames(report: Report, sensor: str) -> bool:
    assert report.recording.presence is not None
    faults = [each for each in report.recording.presence.faults if each.sensor == sensor and not each.until]
    return any(fault.sentence in reason.sentence for fault in faults for reason in report.assessment.reasons)


def _findings(report: Report, since: datetime) -> dict[object, str]:
    found: dict[object, str] = {
        (day, finding.kind, finding.subject): finding.sentence
        for day, findings in report.findings.items()
        for finding in findings
        if day >= since.date() and finding.alarming
    }
    lasting: list[Change | Matter] = [*report.changes, *report.matters]
    return found | {(each.kind, each.subject): each.sentence for each in lasting}
