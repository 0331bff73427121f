"""What helps to read a date without being an alarm: visitors, holidays, and why it was not judged."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from shvis_report.judging.days import MIN_DAYS, Coverage
from shvis_report.judging.habits import Habits
from shvis_report.judging.sentences import capitalised, from_to, moment
from shvis_report.judging.timeline import Timeline, is_still_out
from shvis_report.judging.usual import usual_rate
from shvis_report.model.report import Finding
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Bools, Spans, each_day
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.activities import names_a_visitor
from shvis_report.model.wording import clock, duration

# Dates that most homes keep. Others, and those that move, come from the config.
FIXED_HOLIDAYS = {(1, 1): "New Year’s Day", (12, 25): "Christmas Day", (12, 31): "New Year’s Eve"}
LONG_VISIT = HOUR
_GAP = "No record"

OVERDUE = 30  # minutes past a dose's usual time, as well as past its usual range
DUE = 0.5  # the share of nearby days that have a dose, for it to be expected

Remarks = Iterator[tuple[int, str]]


class Doubt(NamedTuple):
    """A regular dose that is neither recorded nor missed."""

    day: int
    sentence: str
    is_pressing: bool  # enough to keep a week from being called calm


def find_context(
    doses: list[Doubt],
    findings: dict[int, list[Finding]],
    timeline: Timeline,
    coverage: Coverage,
    settings: Resident,
) -> dict[int, list[str]]:
    context = defaultdict(list)
    for day, sentence in (
        *_unjudged(timeline, coverage),
        *((doubt.day, doubt.sentence) for doubt in doses),
        *_stays(timeline, coverage),
        *_holidays(timeline, settings),
        *_visits(timeline),
    ):
        if not any(_already_says(finding, sentence) for finding in findings.get(day, ())):
            context[int(day)].append(sentence)
    if settings.timezone:
        for day in np.flatnonzero(coverage.clocks_changed).tolist():
            context[day].append("The clocks changed in the night, so a length that spans it is an hour out.")
    return context


def _already_says(finding: Finding, sentence: str) -> bool:
    """A gap is told once on each date, by its finding where it has one."""
    return finding.kind == "silence" and sentence.removeprefix(_GAP).rstrip(".") in finding.sentence


def explained_days(timeline: Timeline, settings: Resident) -> Bools:
    """Holidays and days with a long visit, on which a change of pastimes is to be expected."""
    explained = _visitors(timeline).minutes_in(each_day(timeline.days)) >= LONG_VISIT
    explained[[day for day, _ in _holidays(timeline, settings)]] = True
    return explained


def _holidays(timeline: Timeline, settings: Resident) -> Remarks:
    for day, date in enumerate(timeline.dates.date):
        if name := settings.holidays.get(date, FIXED_HOLIDAYS.get((date.month, date.day))):
            yield day, f"Holiday: {name.rstrip('.')}."


def _visitors(timeline: Timeline) -> Spans:
    labels = [
        label for label in timeline.own if timeline.families[label] == "visitors" or names_a_visitor(label)
    ]
    return Spans.union([*timeline.guests.values(), timeline.spans_of(labels)])


def _visits(timeline: Timeline) -> Remarks:
    visitors = _visitors(timeline)
    minutes = visitors.minutes_in(each_day(timeline.days))
    for day in np.flatnonzero(timeline.touched_by(visitors)):
        yield int(day), f"Visitors were recorded for {duration(max(minutes[day], 0.1))}."


def _unjudged(timeline: Timeline, coverage: Coverage) -> Remarks:
    visited = timeline.touched_by(_visitors(timeline))
    for day in np.flatnonzero(coverage.status != "usual").tolist():
        match coverage.status[day]:
            case "excluded":
                yield day, "Excluded in the configuration."
            case "no_data":
                yield (
                    day,
                    "Nothing of the resident’s was recorded." if visited[day] else "Nothing was recorded.",
                )
            case "learning":
                so_far = coverage.whole.sum()
                yield (
                    day,
                    f"Knowing what is usual takes {MIN_DAYS} fully recorded days; the log has {so_far}.",
                )
            case _:
                yield from ((day, sentence) for sentence in _missing_parts(day, timeline, coverage))
    last_day = min(int(coverage.last // DAY), timeline.days - 1)
    if is_still_out(timeline):
        left = moment(coverage.outings.start[-1], last_day, timeline)
        yield last_day, f"Went out at {left}; no return is recorded yet."


def _missing_parts(day: int, timeline: Timeline, coverage: Coverage) -> Iterator[str]:
    opens, closes = day * DAY, (day + 1) * DAY
    if opens < coverage.first:
        yield f"The resident’s record begins at {moment(coverage.first, day, timeline)}."
    for words, spans in (("Away", coverage.trips), (_GAP, coverage.gaps)):
        for at in np.flatnonzero((spans.start < closes) & (spans.end > opens)):
            yield f"{words} {from_to(spans.start[at], spans.end[at], day, timeline)}."
    if coverage.last < closes:
        yield f"The resident’s record ends at {moment(coverage.last, day, timeline)}."


def _stays(timeline: Timeline, coverage: Coverage) -> Remarks:
    for label in timeline.stays:
        for day in np.flatnonzero(timeline.touched_by(timeline.own[label]) & ~coverage.whole).tolist():
            yield (
                day,
                capitalised(f"{timeline.noun(label)} is taken as time away, as nothing else was recorded."),
            )


def doses_in_doubt(subjects: list[Habits], timeline: Timeline, coverage: Coverage) -> Iterator[Doubt]:
    """A date must not pass for one on which every dose was seen."""
    for habits in (habits for habits in subjects if habits.subject.role == "dose"):
        features, usual, noun = habits.features, habits.usual("start"), capitalised(habits.subject.noun)
        rate = usual_rate(features.present, habits.neighbours)
        is_open = ~features.closed & ~features.present & (rate.times >= DUE * rate.out_of)
        for day in np.flatnonzero(is_open & np.isin(coverage.status, ("usual", "partial"))).tolist():
            overdue_at = day * DAY + np.maximum(usual.high[day], usual.middle[day] + OVERDUE)
            if features.unreadable[day]:
                yield Doubt(day, f"{noun} cannot be judged: a row about it could not be read.", True)
            elif features.seen[day] and coverage.last >= overdue_at:
                sentence = (
                    f"{noun} is not recorded yet (usually by {clock(usual.high[day])}). It may still come: "
                    f"the log ends at {moment(coverage.last, day, timeline)}."
                )
                yield Doubt(day, sentence, True)
            elif coverage.status[day] == "usual":
                why = (
                    "the log ends before its hours are over"
                    if features.seen[day]
                    else "part of its hours went unrecorded"
                )
                yield Doubt(day, f"{noun} cannot be judged: {why}.", False)
