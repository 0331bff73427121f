"""Each date's few most important findings."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from shvis_report.judging.checks import ALARM, MENTION, Answer, Check, ask
from shvis_report.judging.days import Coverage
from shvis_report.judging.features import night_of
from shvis_report.judging.habits import Habits
from shvis_report.judging.sentences import capitalised, describe_distance, describe_rarity, from_to
from shvis_report.judging.timeline import Timeline
from shvis_report.model.report import Finding
from shvis_report.model.spans import Bools, Floats, Spans, each_day
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import clock, duration, listed

MAX_FINDINGS = 5
EMERGENCY = 20.0
LEVELS_OFF = 6  # beyond this, evidence grows ever more slowly: thirty spreads are not five times six
EXPLAINED = 3.0  # the most that a lesser finding has on a holiday or a day with visitors
A_SILENT_HOUR = 0.8  # the evidence for each hour of a gap in which something is ordinarily recorded
LONG_SILENCE = ALARM  # and no more, since it is as likely to be about the sensors as about the person
_ASPECTS = {"start": "time", "end": "time", "night": "night", "at_night": "night", "restless": "night"}


@dataclass(frozen=True)
class Candidate:
    evidence: float
    is_alarming: bool
    answer: Answer


def find_findings(
    subjects: list[Habits], timeline: Timeline, coverage: Coverage, explained: Bools
) -> dict[int, list[Finding]]:
    findings: dict[int, list[Finding]] = defaultdict(list)
    for day, finding in (*_emergencies(timeline), *_silences(timeline, coverage)):
        findings[day].append(finding)
    for day, candidates in _candidates(subjects, timeline, coverage, explained).items():
        findings[day] += [_finding(one, day, timeline, coverage) for one in _distinct(candidates)]
    return {
        day: sorted(found, key=_importance)[:MAX_FINDINGS]
        for day, found in findings.items()
        if coverage.status[day] != "excluded"
    }


def _importance(finding: Finding) -> tuple[bool, bool, bool, float]:
    return finding.kind != "emergency", not finding.alarming, finding.kind != "missed_dose", -finding.evidence


def _levelled(evidence: Floats) -> Floats:
    return np.minimum(evidence, LEVELS_OFF) + np.log1p(np.maximum(evidence - LEVELS_OFF, 0))


def _candidates(
    subjects: list[Habits], timeline: Timeline, coverage: Coverage, explained: Bools
) -> dict[int, list[Candidate]]:
    candidates = defaultdict(list)
    can_be_judged = np.isin(coverage.status, ("usual", "partial", "away"))
    for habits in subjects:
        for answer in ask(habits, timeline, coverage):
            evidence = _levelled(answer.evidence)
            if not answer.is_vital:
                evidence = np.where(explained, np.minimum(evidence, EXPLAINED), evidence)
            for day in np.flatnonzero(can_be_judged & (evidence >= MENTION)):
                is_alarming = bool(evidence[day] >= ALARM and answer.may_alarm[day])
                candidates[int(day)].append(Candidate(float(evidence[day]), is_alarming, answer))
    return candidates


def _distinct(candidates: list[Candidate]) -> Iterator[Candidate]:
    """The strongest about each matter, so that "no meals" is not followed by "no breakfast"."""
    told: set[tuple[str, str]] = set()
    for candidate in sorted(candidates, key=lambda one: (not one.is_alarming, -one.evidence)):
        subject, question = candidate.answer.habits.subject, candidate.answer.question
        measure = question.measure if isinstance(question, Check) else question.event
        aspect = _ASPECTS.get(measure, "amount")
        # Being up and about sums up the other labels, so any of them says it better.
        if (subject.topic, aspect) not in told:
            told |= {(subject.topic, aspect), ("moving", aspect)}
            yield candidate


def _finding(candidate: Candidate, day: int, timeline: Timeline, coverage: Coverage) -> Finding:
    habits, question = candidate.answer.habits, candidate.answer.question
    subject = habits.subject
    if isinstance(question, Check):
        said = describe_distance(question, habits, day, timeline)
    else:
        said = describe_rarity(question, habits, day, timeline, coverage)
    hours = (
        each_day(timeline.days, *night_of(subject))
        if "night" in said.kind
        else subject.windows(timeline.days)
    )
    is_medication = subject.role in ("dose", "medicine")
    return Finding(
        kind="missed_dose" if is_medication and said.kind == "absent" else said.kind,
        subject=subject.key,
        sentence=said.sentence,
        evidence=candidate.evidence,
        alarming=candidate.is_alarming,
        activities=timeline.shown(subject.labels),
        facts=said.facts,
        window=timeline.times(hours[day : day + 1])[0],
        compared=tuple(timeline.dates[said.compared[said.compared >= 0]].date),
    )


def _emergencies(timeline: Timeline) -> Iterator[tuple[int, Finding]]:
    """Whoever's row it is, and even if its end could not be read."""
    for label in (label for label, family in timeline.families.items() if family == "emergency"):
        rows = [of[label].start for of in (timeline.own, timeline.guests, timeline.doubtful) if label in of]
        starts = Spans.union(Spans(times, times) for times in rows).joined(HOUR).start
        for day in np.intersect1d(starts // DAY, range(timeline.days)).astype(int).tolist():
            when = listed([clock(start) for start in starts[starts // DAY == day]])
            sentence = capitalised(f"{timeline.noun(label)} recorded at {when}.")
            yield day, Finding("emergency", label, sentence, EMERGENCY, True, timeline.shown([label]))


def _silences(timeline: Timeline, coverage: Coverage) -> Iterator[tuple[int, Finding]]:
    """Each gap, on the date that holds most of it, or on which it began if it lasts for days."""
    gaps = coverage.gaps

    # A row that could not be read may be all that is missing. A minute's margin takes in its marks.
    unreadable = timeline.doubts(timeline.doubtful).starts_in(Spans(gaps.start - 1, gaps.end + 1)) > 0
    visited = Spans.union(timeline.guests.values()).touching(gaps) > 0
    for at, (start, end) in enumerate(zip(gaps.start, gaps.end, strict=True)):
        day = int((max(start - 1, 0) if end - start >= DAY else (start + end) / 2) // DAY)
        length = duration(end - start) if end - start < 2 * DAY else f"{(end - start) // DAY:.0f} days"
        what = "Nothing of the resident’s" if visited[at] else "Nothing"
        sentence = f"{what} recorded for {length}, {from_to(start, end, day, timeline)}"
        if unreadable[at]:
            sentence += "; part of the log there could not be read"
        elif _sensors_fired(start, end, timeline):
            sentence += ", although sensors were triggered"
        evidence = float(np.clip(A_SILENT_HOUR * coverage.gap_worth[at] / HOUR, MENTION, LONG_SILENCE))
        evidence = LONG_SILENCE if end - start >= DAY else MENTION if unreadable[at] else evidence
        window = (timeline.time(start), timeline.time(end))
        yield day, Finding("silence", "record", f"{sentence}.", evidence, evidence >= ALARM, window=window)


def _sensors_fired(start: float, end: float, timeline: Timeline) -> bool:
    return timeline.triggers is not None and bool(timeline.triggers.loc[start : end - 10].any())
