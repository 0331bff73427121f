"""The findings that come from comparing a day with this person's past."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from shvis_report.judging.coverage import Coverage
from shvis_report.judging.doses import Dose
from shvis_report.judging.matters import STOPPED_AFTER, days_running, spell_words
from shvis_report.judging.policy import minded
from shvis_report.judging.sentences import capitalised, headline, seen_in, sentence
from shvis_report.judging.timeline import Timeline
from shvis_report.judging.verdicts import Verdicts
from shvis_report.model.report import Finding
from shvis_report.model.spans import Bools
from shvis_report.model.wording import clock

MOST_A_DAY = 5
RARE = 3  # the surprise at which a lack, or anything on a day that is unusual anyway, is worth a sentence
MENTION = 1.5  # and the excess at which anything is

Found = Iterator[tuple[int, Finding]]


def measured_findings(verdicts: Verdicts, judged: Bools, timeline: Timeline, coverage: Coverage) -> Found:
    """All but the missed doses."""
    evidence = verdicts.evidence
    measures = [question.observed.measure for question in evidence.questions]
    is_dose = np.array([measure.key in ("missed_dose", "no_doses") for measure in measures], bool)
    is_lack = np.array([measure.tally.is_lack for measure in measures], bool)[:, None]
    is_rare, excess = evidence.surprise >= RARE, evidence.excess[1]
    level = np.array([minded(one.observed.measure.key, one.side) for one in evidence.questions])
    is_unusual = verdicts.by_itself | evidence.grave.any(axis=0)
    worth_telling = evidence.grave | (excess >= MENTION) | (is_rare & (is_lack | is_unusual & (excess > 0)))
    worth_telling &= ~is_dose[:, None]
    for day in np.flatnonzero(judged & (worth_telling.any(axis=0) | verdicts.by_itself)).tolist():
        alarms = np.flatnonzero(evidence.grave[:, day]).tolist()
        alarms += verdicts.reasons(day, 1) if verdicts.by_itself[day] else []
        others = np.flatnonzero(worth_telling[:, day])
        others = others[np.argsort(-evidence.surprise[others, day] - np.log(level[others]), kind="stable")]
        rows = [row for row in verdicts.one_a_topic(alarms + others.tolist()) if not is_dose[row]]
        for row in rows[:MOST_A_DAY]:
            yield day, _finding(verdicts, row, day, row in alarms, timeline, coverage)
    for day in np.flatnonzero(verdicts.spell_begins).tolist():
        days = range(day - verdicts.run[day] + 1, day + 1)
        brief, told = spell_words(verdicts, days, day, timeline)
        strength = -np.log(max(evidence.chance[len(days)][day], 1e-300))
        at = timeline.time(min(timeline.each_day.end[day], timeline.heard))
        yield day, Finding("spell", "spell", told, float(strength), True, headline=brief, at=at)


def missed_doses(
    doses: list[Dose], verdicts: Verdicts, judged: Bools, timeline: Timeline, coverage: Coverage
) -> Found:
    """Each is told. It makes its day unusual if it is out of character, or as it turns into a stop."""
    evidence = verdicts.evidence
    keys = [question.observed.measure.key for question in evidence.questions]
    none_all_day = evidence.grave[np.array(keys, str) == "no_doses"].any(axis=0)
    rows = {
        id(evidence.questions[row].observed.subject): row
        for row, key in enumerate(keys)
        if key == "missed_dose"
    }
    for dose in doses:
        row = rows[id(dose.subject)]
        question, noun = evidence.questions[row], capitalised(dose.subject.noun)
        stops = days_running(dose.missed, dose.state == "recorded") == STOPPED_AFTER
        for day in np.flatnonzero(dose.missed).tolist():
            is_reason = verdicts.by_itself[day] and row in verdicts.reasons(day, 1)
            is_odd = judged[day] and (evidence.grave[row, day] or none_all_day[day] or is_reason)
            found = _finding(verdicts, row, day, bool(is_odd or stops[day]), timeline, coverage)
            told = found.sentence if question.usual.has_past[day] else f"{found.headline}."
            if day in dose.outcomes:
                at, label = dose.outcomes[day]
                said = f"{noun}: {timeline.meanings[label].outcome}"
                told = f"{said}, recorded at {timeline.moment(at, day)}."
                found = replace(found, headline=said, at=timeline.time(at), activities=(label,))
            elif len(out := coverage.outings.meets(dose.due[day] - 1, dose.due[day])):
                told += (
                    f" Out of the home at {clock(dose.due[day])}, since {timeline.moment(out.start[0], day)}."
                )
            yield day, replace(found, kind="missed_dose", sentence=told)


def _finding(
    verdicts: Verdicts, row: int, day: int, alarming: bool, timeline: Timeline, coverage: Coverage
) -> Finding:
    question = verdicts.evidence.questions[row]
    observed, usual = question.observed, question.usual
    measure, seen = observed.measure, seen_in(observed, day)
    opens, closes = observed.hours.start[day], observed.hours.end[day]
    facts: dict[str, float | str] = {"measure": measure.key, "value": float(observed.values[day])}
    if measure.tally.unit == "happened":
        kind = (
            "absent" if measure.tally.is_lack else "out_at_night" if measure.key == "out_at_night" else "more"
        )
        facts |= {"days": float(usual.low[day]), "out_of": float(usual.high[day])}
    else:
        is_clock = measure.tally.unit == "clock"
        kind = {"more": "late", "less": "early"}[question.side] if is_clock else question.side
        facts |= {"low": float(usual.low[day]), "high": float(usual.high[day])}
    past = coverage.past[day][coverage.past[day] >= 0]
    past = past[~np.isnan(observed.settled[past]) & ((day - past) % 7 == 0 if usual.weekly[day] else True)]
    return Finding(
        kind=kind,
        subject=observed.subject.key if observed.subject.noun else measure.key,
        sentence=sentence(question, day, timeline, coverage.absences.is_still_out),
        evidence=float(verdicts.evidence.surprise[row, day]),
        alarming=alarming,
        activities=observed.subject.labels,
        facts=facts,
        window=(timeline.time(opens), timeline.time(closes)),
        compared=tuple(timeline.times(past * 1440.0).astype("datetime64[D]").tolist()),
        headline=capitalised(headline(question, day)),
        at=timeline.time(
            seen.start[-1] if len(seen) and question.side == "more" else min(closes, timeline.heard)
        ),
    )
