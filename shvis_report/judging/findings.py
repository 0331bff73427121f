"""The findings that come from comparing a day with this person's past."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from shvis_report.judging.coverage import Coverage
from shvis_report.judging.doses import Dose
from shvis_report.judging.evidence import Question
from shvis_report.judging.matters import days_without_meals, is_a_new_stop, spell_words
from shvis_report.judging.sentences import headline, seen_in, sentence
from shvis_report.judging.timeline import Timeline
from shvis_report.judging.verdicts import Verdicts
from shvis_report.model.report import Finding
from shvis_report.model.spans import Bools
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import capitalised

MOST_A_DAY = 5
RARE = 3  # the surprise at which a lack, or anything on a day that is unusual anyway, is worth a sentence
MENTION = 1.5  # and the excess at which anything is
FAR_FROM_DUE = 2 * HOUR  # outside its usual range

Found = Iterator[tuple[int, Finding]]


def measured_findings(verdicts: Verdicts, timeline: Timeline, coverage: Coverage) -> Found:
    """Each day's few most important, but for the missed doses."""
    evidence = verdicts.evidence
    is_dose = np.array([one.is_missed_dose for one in evidence.questions], bool)
    is_lack = np.array([one.observed.measure.tally.is_lack for one in evidence.questions], bool)[:, None]
    excess, is_unusual = evidence.excess[1], verdicts.by_itself | evidence.grave.any(axis=0)
    worth_telling = (excess >= MENTION) | (evidence.surprise >= RARE) & (is_lack | is_unusual & (excess > 0))
    stops = np.zeros_like(worth_telling)
    for row, question in enumerate(evidence.questions):
        worth_telling[row] |= _is_always_told(question) & question.observed.asked
        if question.key == "no_meals":
            lacking = days_without_meals(question.observed, timeline)
            worth_telling[row] |= lacking & question.usual.has_past
            stops[row] = is_a_new_stop(lacking, question.observed.values == 0) & worth_telling[row]
    for day in np.flatnonzero(verdicts.judged & (worth_telling.any(axis=0) | is_unusual)).tolist():
        alarms = np.flatnonzero(stops[:, day]).tolist() + verdicts.alarms(day)
        others = np.flatnonzero(worth_telling[:, day])
        others = others[np.argsort(-excess[others, day], kind="stable")]
        rows = [row for row in verdicts.one_a_topic(alarms + others.tolist()) if not is_dose[row]]
        for row in rows[:MOST_A_DAY]:
            yield day, _finding(verdicts, row, day, row in alarms, timeline, coverage)


def _is_always_told(question: Question) -> Bools | bool:
    observed, usual = question.observed, question.usual
    if question.key == "dose_time":  # it may have come too near another
        late, early = observed.settled - usual.high, usual.low - observed.settled
        return (late if question.side == "more" else early) >= FAR_FROM_DUE
    if question.key in ("label_times", "meals") and question.side == "less":  # an unknown label may be a dose
        return np.asarray((usual.low == usual.high) & (observed.settled < usual.low) & (observed.settled > 0))
    return False


def spells(verdicts: Verdicts, timeline: Timeline) -> Found:
    for day in np.flatnonzero(verdicts.spell_begins).tolist():
        days = range(day - verdicts.run[day] + 1, day + 1)
        brief, told = spell_words(verdicts, days, day, timeline)
        strength = -np.log(max(verdicts.evidence.chance[len(days)][day], 1e-300))
        at = timeline.time(min(timeline.each_day.end[day], timeline.heard))
        if (
            verdicts.evidence.questions[verdicts.reasons(day, len(days))[0]].key != "no_meals"
        ):  # told as a stop
            yield day, Finding("spell", "spell", told, float(strength), True, headline=brief, at=at)


def missed_doses(doses: list[Dose], verdicts: Verdicts, timeline: Timeline, coverage: Coverage) -> Found:
    """Each is told. It makes its day unusual if it is out of character, or as it turns into a stop."""
    evidence = verdicts.evidence
    rows = [row for row, question in enumerate(evidence.questions) if question.is_missed_dose]
    all_day = [row for row in rows if evidence.questions[row].key == "no_doses"]
    for dose in doses:
        row = next(row for row in rows if evidence.questions[row].observed.subject is dose.subject)
        question, noun = evidence.questions[row], capitalised(dose.subject.noun)
        stops = is_a_new_stop(dose.missed, dose.state == "recorded")
        for day in np.flatnonzero(dose.missed).tolist():
            is_odd = verdicts.judged[day] and (not {row, *all_day}.isdisjoint(verdicts.alarms(day)))
            found = _finding(verdicts, row, day, bool(is_odd or stops[day]), timeline, coverage)
            told = found.sentence if question.usual.has_past[day] else f"{found.headline}."
            if day in dose.outcomes:
                at, label = dose.outcomes[day]
                said = f"{noun}: {timeline.meanings[label].outcome}"
                told = f"{said}, recorded at {timeline.moment(at, day)}."
                found = replace(found, headline=said, at=timeline.time(at), activities=(label,))
            elif len(out := coverage.outings.meets(dose.due[day] - 1, dose.due[day])):
                left = timeline.moment(out.start[0], day)
                told += f" Out of the home from {left}, past the time when it was due."
            yield day, replace(found, kind="missed_dose", sentence=told)


def _finding(
    verdicts: Verdicts, row: int, day: int, alarming: bool, timeline: Timeline, coverage: Coverage
) -> Finding:
    question = verdicts.evidence.questions[row]
    observed, usual = question.observed, question.usual
    measure, seen = observed.measure, seen_in(observed, day)
    opens, closes = observed.hours.start[day], observed.hours.end[day]
    facts: dict[str, float | str] = {"measure": measure.key, "value": float(observed.values[day])}
    names = ("days", "out_of") if observed.is_happening else ("low", "high")
    facts |= zip(names, (float(usual.low[day]), float(usual.high[day])), strict=True)
    at = seen.start[-1] if len(seen) and question.side == "more" else min(closes, timeline.heard)
    past = coverage.past[day]
    past = past[(past >= 0) & (observed.eras[past] == observed.eras[day])]
    past = past[~np.isnan(observed.settled[past]) & ((day - past) % 7 == 0 if usual.weekly[day] else True)]
    return Finding(
        kind=_kind(question),
        subject=observed.name,
        sentence=sentence(question, day, timeline, coverage.absences.is_still_out),
        evidence=float(verdicts.evidence.surprise[row, day]),
        alarming=alarming,
        activities=observed.subject.labels,
        facts=facts,
        window=(timeline.time(opens), timeline.time(closes)),
        compared=tuple(timeline.times(past * float(DAY)).astype("datetime64[D]").tolist()),
        headline=capitalised(headline(question, day)),
        at=timeline.time(at),
    )


def _kind(question: Question) -> str:
    tally = question.observed.measure.tally
    if tally.unit == "clock":
        return "late" if question.side == "more" else "early"
    return "absent" if tally.is_lack else "out_at_night" if question.key == "out_at_night" else question.side
