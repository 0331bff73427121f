"""The whole method, from one resident's record to their report."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime
from typing import TypeVar

import numpy as np
import pandas as pd

from shvis_report.judging import frames
from shvis_report.judging.changes import find_changes
from shvis_report.judging.context import days_in_company, find_context
from shvis_report.judging.coverage import Coverage, find_coverage
from shvis_report.judging.doses import find_doses, observe_doses
from shvis_report.judging.evidence import compare, weigh
from shvis_report.judging.findings import measured_findings, missed_doses, spells
from shvis_report.judging.incidents import find_incidents
from shvis_report.judging.matters import find_matters
from shvis_report.judging.nights import find_nights
from shvis_report.judging.observations import find_clock_changes, observe, windows_of
from shvis_report.judging.policy import FALSE_FLAGS
from shvis_report.judging.subjects import subjects_in
from shvis_report.judging.timeline import Timeline, lay_out
from shvis_report.judging.verdicts import Verdicts
from shvis_report.model.presence import Presence
from shvis_report.model.recording import Recording
from shvis_report.model.report import Change, Finding, Report
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Floats

Item = TypeVar("Item")
Told = TypeVar("Told", Finding, Change)


def analyse(recording: Recording, settings: Resident) -> Report:
    timeline, presence = lay_out(recording, settings), recording.presence
    coverage = find_coverage(recording, timeline, settings)
    nights = find_nights(timeline, coverage)
    windows = windows_of(timeline, coverage, nights)
    clocks_changed = find_clock_changes(timeline, settings.timezone)
    doses = find_doses(timeline, coverage)

    observed = [
        *observe(subjects_in(timeline, coverage, nights, presence), windows, coverage, clocks_changed),
        *observe_doses(doses, timeline, coverage),
    ]
    usual = compare(observed, coverage.past)
    judged = ~np.isin(coverage.status, ("excluded", "no_data")) & coverage.has_learnt
    evidence = weigh(observed, usual, days_in_company(timeline, settings), FALSE_FLAGS[settings.sensitivity])
    verdicts = Verdicts.of(evidence, judged)

    found = [
        *find_incidents(timeline, coverage, doses, presence),
        *missed_doses(doses, verdicts, timeline, coverage),
        *measured_findings(verdicts, timeline, coverage),
        *spells(verdicts, timeline),
    ]
    found = sorted((pair for pair in found if coverage.status[pair[0]] != "excluded"), key=_importance)
    context = find_context(timeline, coverage, doses, found, presence, clocks_changed, settings)
    changes, relabellings = find_changes(observed, coverage.whole, timeline)

    activities = frames.group_labels(timeline, settings)
    shown_as = {label: key for key, activity in activities.items() for label in activity.members}
    intervals = frames.intervals_table(recording, timeline, shown_as)
    gaps = coverage.unrecorded
    return Report(
        recording=recording,
        settings=settings,
        last_recorded=_last_recorded(timeline, presence),
        intervals=intervals,
        days=_days(found, verdicts.score, timeline, coverage),
        findings=_by_date(((day, _grouped(finding, shown_as)) for day, finding in found), timeline),
        context=_by_date(context, timeline),
        gaps=tuple(zip(map(timeline.time, gaps.start), map(timeline.time, gaps.end), strict=True)),
        changes=tuple(_grouped(change, shown_as) for change in changes),
        relabellings=tuple(_grouped(change, shown_as) for change in relabellings),
        matters=find_matters(verdicts, doses, {change.subject for change in relabellings}, timeline),
        hours=timeline.hours,
        activities=frames.activities_table(activities, intervals, timeline, settings),
        occurrences=frames.occurrences_table(activities, timeline),
        daily=frames.daily_table(activities, windows, timeline, coverage),
        series=frames.series_of(observed, usual, doses, timeline),
        doses=frames.doses_table(doses, timeline, coverage),
        absences=frames.absences_table(coverage.absences, timeline),
    )


def _last_recorded(timeline: Timeline, presence: Presence | None) -> datetime:
    """A derived episode may run on with no sign of the person."""
    seen = presence.last_seen if presence else None
    ends = [
        spans.end[-1] for label, spans in timeline.own.items() if not seen or label not in timeline.derived
    ]
    return max([*map(timeline.time, ends), *filter(None, [seen])])


def _importance(found: tuple[int, Finding]) -> tuple[bool, bool, bool, float]:
    _, finding = found
    return finding.kind != "emergency", not finding.alarming, finding.kind != "missed_dose", -finding.evidence


def _days(
    found: list[tuple[int, Finding]], score: Floats, timeline: Timeline, coverage: Coverage
) -> pd.DataFrame:
    """An alarm makes a whole day unusual, and gives a rank even to one that is not judged as a whole."""
    alarmed = np.zeros(timeline.days, bool)
    for day, finding in found:
        if finding.alarming:
            alarmed[day], score[day] = True, max(score[day], finding.evidence)
    is_judged = coverage.status == "usual"
    status = np.where(is_judged & alarmed, "unusual", coverage.status)
    score = np.where(is_judged | alarmed & (coverage.status != "no_data"), score, np.nan)
    return pd.DataFrame({"status": status, "score": score, "whole": coverage.whole}, timeline.dates)


def _grouped(told: Told, shown_as: dict[str, str]) -> Told:
    """Labels are judged as logged, so that a group cannot hide a missed dose, but shown as grouped."""
    shown = (shown_as[label] for label in told.activities if label in shown_as)
    return replace(told, activities=tuple(dict.fromkeys(shown)))


def _by_date(items: Iterable[tuple[int, Item]], timeline: Timeline) -> dict[date, tuple[Item, ...]]:
    by_day: dict[int, list[Item]] = {}
    for day, item in items:
        by_day.setdefault(day, []).append(item)
    return {timeline.date(day): tuple(by_day[day]) for day in sorted(by_day)}
