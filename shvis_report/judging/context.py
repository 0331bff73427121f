"""What helps to read a date without being an alarm: visitors, holidays, and why it was not judged."""

from collections.abc import Iterator

import numpy as np

from shvis_report.judging.coverage import Coverage
from shvis_report.judging.doses import Dose
from shvis_report.judging.past import LEARNING_DAYS
from shvis_report.judging.timeline import Timeline
from shvis_report.model.presence import Presence
from shvis_report.model.report import Finding
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Bools
from shvis_report.model.time import HOUR
from shvis_report.model.wording import capitalised, clock, duration

# Dates that most homes keep. Others, and those that move, come from the config.
FIXED_HOLIDAYS = {(1, 1): "New Year’s Day", (12, 25): "Christmas Day", (12, 31): "New Year’s Eve"}
LONG_VISIT = HOUR
_GAP = "No record"

Remarks = Iterator[tuple[int, str]]


def find_context(
    timeline: Timeline,
    coverage: Coverage,
    doses: list[Dose],
    found: list[tuple[int, Finding]],
    presence: Presence | None,
    clocks_changed: Bools,
    settings: Resident,
) -> Remarks:
    yield from _unjudged(timeline, coverage)
    silences = [(day, finding.sentence) for day, finding in found if finding.kind == "silence"]
    for day, sentence in _missing_parts(timeline, coverage):
        hours = sentence.removeprefix(_GAP).rstrip(".")  # a gap is told once, by its finding if it has one
        if not any(day == its_day and hours in told for its_day, told in silences):
            yield day, sentence
    yield from _doses_in_doubt(doses, timeline, coverage)
    yield from _holidays(timeline, settings)
    company = timeline.stretches(presence.company if presence else ())
    for words, spans in (("Visitors were recorded", timeline.visits), ("Signs of a second person", company)):
        minutes = spans.minutes_in(timeline.each_day)
        for day in np.flatnonzero(spans.touching(timeline.each_day)).tolist():
            yield day, f"{words} for {duration(max(minutes[day], 0.1))}."
    for day in np.flatnonzero(clocks_changed).tolist() if settings.timezone else ():
        yield day, "The clocks changed in the night, so a length that spans it is an hour out."


def days_in_company(timeline: Timeline, settings: Resident) -> Bools:
    """Holidays and days with a long visit."""
    days = timeline.visits.minutes_in(timeline.each_day) >= LONG_VISIT
    days[[day for day, _ in _holidays(timeline, settings)]] = True
    return days


def _holidays(timeline: Timeline, settings: Resident) -> Remarks:
    for day, date in enumerate(timeline.dates.date):
        if name := settings.holidays.get(date, FIXED_HOLIDAYS.get((date.month, date.day))):
            yield day, f"Holiday: {name.rstrip('.')}."


def _unjudged(timeline: Timeline, coverage: Coverage) -> Remarks:
    visited, so_far = timeline.visits.touching(timeline.each_day) > 0, coverage.learnt_from.sum()
    for day, status in enumerate(coverage.status):
        if status == "excluded":
            yield day, "Excluded in the configuration."
        elif status == "no_data":
            yield day, "Nothing of the resident’s was recorded." if visited[day] else "Nothing was recorded."
        elif status == "learning":
            yield (
                day,
                f"Knowing what is usual takes {LEARNING_DAYS} fully recorded days; the log has {so_far}.",
            )


def _missing_parts(timeline: Timeline, coverage: Coverage) -> Remarks:
    absences, days = coverage.absences, timeline.each_day
    has_record = ~np.isin(coverage.status, ("no_data", "excluded"))
    first, last = timeline.day_of(coverage.first), timeline.day_of(coverage.last)
    if coverage.status[first] == "partial" and coverage.first > days.start[first]:
        yield first, f"The resident’s record begins at {timeline.moment(coverage.first, first)}."
    for words, spans in (("Away", absences.trips), (_GAP, coverage.unrecorded)):
        for at, (start, end) in enumerate(zip(spans.start, spans.end, strict=True)):
            for day in np.flatnonzero(has_record & (spans[at : at + 1].touching(days) > 0)).tolist():
                is_over = words == _GAP or end < timeline.heard or not absences.is_still_out
                hours = (
                    timeline.from_to(start, end, day) if is_over else f"since {timeline.moment(start, day)}"
                )
                yield day, f"{words} {hours}."
    for label, spans in absences.stays.items():
        for day in np.flatnonzero((spans.touching(days) > 0) & ~coverage.whole).tolist():
            yield (
                day,
                capitalised(f"{timeline.noun(label)} is taken as time away, as nothing else was recorded."),
            )
    if absences.is_still_out and len(absences.outings):
        yield (
            last,
            f"Went out at {timeline.moment(absences.outings.start[-1], last)}; no return is recorded yet.",
        )
    elif coverage.status[last] == "partial":
        yield last, f"The resident’s record ends at {timeline.moment(coverage.last, last)}."


def _doses_in_doubt(doses: list[Dose], timeline: Timeline, coverage: Coverage) -> Remarks:
    """A date must not pass for one on which every dose was seen."""
    for dose in doses:
        noun = capitalised(dose.subject.noun)
        is_overdue = (dose.state == "pending") & (dose.due <= timeline.heard)
        for day in np.flatnonzero(dose.expected & is_overdue).tolist():
            yield day, f"{noun} is not recorded yet (usually by {clock(dose.due[day])}). It may still come."
        unreadable = dose.subject.blind.starts_in(dose.hours) > 0
        is_unknown = (dose.state == "unknown") & (coverage.whole | unreadable)
        for day in np.flatnonzero(dose.expected & is_unknown).tolist():
            why = (
                "a row about it could not be read" if unreadable[day] else "the log does not cover its hours"
            )
            yield day, f"{noun} cannot be judged: {why}."
