"""The questions asked of every subject on every date, and how much each answer weighs.

Evidence is counted in spreads (robust standard deviations) from the usual, times a weight for how
much a carer would mind.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import ndtri

from shvis_report.judging.days import MIN_DAYS, Coverage
from shvis_report.judging.features import CLOCK_TIMES, Measure
from shvis_report.judging.habits import Habits
from shvis_report.judging.shifts import MIN_LEVEL
from shvis_report.judging.subjects import Role, Subject
from shvis_report.judging.timeline import Timeline
from shvis_report.judging.usual import usual_rate
from shvis_report.model.spans import Bools, Floats, each_day
from shvis_report.model.time import HOUR

MENTION = 2.6  # evidence worth a sentence
ALARM = 4.0  # evidence that makes a day unusual
BEYOND_CHANCE = 2.7  # the spreads that an alarm needs as well, however much its subject matters
UNBROKEN_WEEKS = 7
LONG_ODDS = 0.005  # the chance below which a run of absences is an alarm
REGULAR_START = 5 * HOUR  # the widest usual range in which a start can be early or late

Event = Literal["absent", "repeated", "at_night"]
MORE, LESS = 1, -1


@dataclass(frozen=True)
class Check:
    """Is a measure far to one side of its usual range?"""

    measure: Measure
    side: int
    weight: float
    # The least difference from the usual that can be an alarm, however regular the person.
    enough: float
    most: float = np.inf  # the evidence that it never passes
    if_fixed: float = 0  # the evidence that any difference has, where the usual range is a single value


@dataclass(frozen=True)
class Rarity:
    """Did something happen that seldom does?"""

    event: Event
    weight: float
    common: float = 0.15  # if it happens on a larger share of other days, it is no news
    least: float = 0  # the evidence that it has even where it is not so rare
    runs: float = 0  # a run of it can alarm, if it happens on at most this share of the days outside the run


def _either(measure: Measure, weight: float, enough: float, most: float = np.inf) -> tuple[Check, Check]:
    return Check(measure, MORE, weight, enough, most), Check(measure, LESS, weight, enough, most)


Question = Check | Rarity

_BY_ROLE: dict[Role, tuple[Question, ...]] = {
    "label": (
        Rarity("absent", 1.4),
        Rarity("at_night", 1.3),
        *_either("count", 0.7, 4),
        *_either("minutes", 0.7, 2 * HOUR),
        *_either("start", 0.6, 3 * HOUR, most=3.3),
        Check("longest", MORE, 0.6, 100),
    ),
    "dose": (
        Rarity("absent", 2.5, common=1 / 3, least=ALARM, runs=0.5),
        Rarity("repeated", 2.3),
        *_either("start", 0.6, 3 * HOUR),
    ),
    "medicine": (Rarity("absent", 1.4, common=0.25, least=MENTION, runs=0.25),),
    "sleep": (
        Rarity("absent", 3),
        Check("minutes", LESS, 1.5, 110),
        Check("longest", MORE, 1.3, 110),  # without the afternoon before, which is daytime sleep
        *_either("start", 0.8, 150),
        Check("end", MORE, 1.5, 110),
        Check("end", LESS, 1, 140),
        Check("restless", MORE, 0.8, 15),
    ),
    "day_sleep": (Check("minutes", MORE, 1.3, 150),),
    "meals": (
        Rarity("absent", 3.6, common=1 / 3, least=ALARM),
        Rarity("at_night", 2.7),
        Check("count", LESS, 1, 2),
        Check("count", MORE, 0.7, 4),
        Check("longest", MORE, 0.6, 2 * HOUR),
    ),
    "toilet": (
        Rarity("absent", 2.5),
        Check("count", MORE, 2.5, 5.5),
        Check("count", LESS, 0.9, 4),
        Check("longest", MORE, 1, 40),
        Check("night", MORE, 2.1, 2.7),
    ),
    "rest": (
        Check("minutes", MORE, 2.1, 160),
        Check("minutes", LESS, 0.6, 4 * HOUR),
        Check("longest", MORE, 1.5, 160),
    ),
    "out": (
        Rarity("at_night", 3, least=ALARM),
        Rarity("absent", 1.6),
        Check("count", MORE, 0.8, 4),
        Check("minutes", MORE, 0.9, 200),
    ),
    "moving": (Check("minutes", LESS, 1.2, 70), Check("night", MORE, 0.8, 75)),
}
_WASHING = (Rarity("absent", 1.65), Check("longest", MORE, 1, 40))
_OPTIONAL_DOSE = (Rarity("absent", 1.4, common=0.25, least=MENTION, runs=0.5),)
# It may be a medicine, and one taken several times a day.
_UNKNOWN_LABEL = (
    Rarity("absent", 1.4, common=0, least=MENTION, runs=0.05),
    Check("count", LESS, 0.7, 4, if_fixed=MENTION),
)
UNFAMILIAR = 1.3  # where the vocabulary knows few labels, any of them may be the medication or the meals


@dataclass(frozen=True)
class Answer:
    habits: Habits
    question: Question
    evidence: Floats  # by date; 0 where the question cannot be asked
    may_alarm: Bools

    @property
    def is_vital(self) -> bool:
        """Does it matter even on a holiday?"""
        is_label = self.habits.subject.role == "label"
        return self.question.weight >= 1 and not (is_label and isinstance(self.question, Rarity))


def ask(habits: Habits, timeline: Timeline, coverage: Coverage) -> Iterator[Answer]:
    subject, features = habits.subject, habits.features
    # On a partial date only a dose or a night, with hours of their own, can be known to be lacking.
    complete = features.closed if subject.role in ("dose", "sleep") else features.typical
    if subject.role == "label" and (variants := timeline.variants(subject.key)):
        stood_in = timeline.spans_of(variants).touching(subject.windows(timeline.days)) > 0
        complete = complete & ~stood_in
    is_unfamiliar = not (subject.family or subject.role == "moving" or timeline.labels_in("meals", "toilet"))
    emphasis = UNFAMILIAR if is_unfamiliar else 1
    for question in _questions(subject):
        if isinstance(question, Rarity):
            evidence = _rarity(question, habits, complete)
            yield Answer(habits, question, evidence * emphasis, evidence > 0)
        elif features.has(question.measure):
            evidence = _distance(question, habits, complete, coverage)
            is_clear = np.abs(habits.usual(question.measure).surprise) >= BEYOND_CHANCE
            yield Answer(habits, question, evidence * emphasis, is_clear)


def _questions(subject: Subject) -> tuple[Question, ...]:
    if subject.optional:
        return _OPTIONAL_DOSE
    if subject.role == "label" and not subject.family:
        return _BY_ROLE["label"] + _UNKNOWN_LABEL
    return _BY_ROLE[subject.role] + (_WASHING if subject.family == "washing" else ())


def happened(event: Event, habits: Habits) -> Bools:
    values = habits.features.values
    events = {
        "absent": values["present"] == 0,
        "repeated": values["count"] > 1,
        "at_night": values["night"] > 0,
    }
    return np.asarray(events[event])


def _rarity(question: Rarity, habits: Habits, complete: Bools) -> Floats:
    event, typical = happened(question.event, habits), habits.features.typical
    rate = usual_rate(event, habits.neighbours)
    times, others = rate.times - (event & typical), rate.out_of - typical
    asked = event & (times <= others * question.common) & (rate.weekly | (others >= MIN_DAYS - 1))
    if question.event == "absent":
        asked &= complete
    if question.event == "repeated":
        asked &= habits.features.values["repeats"] > 1  # two labels may well be two medicines
    # The chance of it, by Jeffreys' rule, as a distance in a normal distribution.
    spreads = -ndtri((times + 0.5) / (others + 1))
    # A weekly habit has too few dates behind it to earn a sentence by that rule alone.
    is_unbroken = rate.weekly & (times == 0) & (others >= UNBROKEN_WEEKS)
    least = np.maximum(question.least, MENTION * is_unbroken)
    evidence = np.where(asked, np.maximum(question.weight * spreads, least), 0)
    if question.runs:
        evidence[_unlikely_runs(event & complete, habits, question.runs) & (evidence < ALARM)] = ALARM
    return evidence


def _unlikely_runs(missed: Bools, habits: Habits, common: float) -> Bools:
    """The first days of each run of absences that is too long for chance, going by the days outside it."""
    run = habits.features.present.cumsum()  # the same number until it is next recorded
    days = np.flatnonzero(missed & (run > 0))
    length, so_far = (
        np.bincount(run[days])[run[days]],
        np.arange(len(days)) - run[days].searchsorted(run[days]),
    )
    near = habits.neighbours.days[days]
    is_absent = ~habits.features.present[near]
    outside = (near >= 0) & ~(is_absent & (run[near] == run[days, None]))
    others = outside.sum(axis=1)
    chance = ((is_absent & outside).sum(axis=1) + 0.5) / (others + 1)
    unlikely = (length > 1) & (chance**length <= LONG_ODDS) & (chance <= common) & (others >= MIN_DAYS - 1)
    return np.isin(np.arange(len(missed)), days[unlikely & (so_far < MIN_LEVEL)])


def _distance(check: Check, habits: Habits, complete: Bools, coverage: Coverage) -> Floats:
    features, usual = habits.features, habits.usual(check.measure)
    values = features.values[check.measure]
    difference = check.side * (values - usual.middle)
    asked = values > usual.high if check.side == MORE else values < usual.low
    if check.measure in CLOCK_TIMES:
        asked &= (usual.high - usual.low <= REGULAR_START) & features.seen
    if check.measure == "start" and habits.subject.role != "sleep":
        asked &= features.values["count"] == 1  # or another may have been at the usual time
    if check.side == LESS and check.measure != "start":
        asked &= complete & features.present  # none at all is an absence, and is asked as that
    if check.measure in ("count", "minutes") and check.side == MORE and habits.subject.role == "label":
        asked &= usual.middle > 0  # of an occasional activity, any at all would look like a lot
    spreads = check.side * usual.surprise
    if features.is_length(check.measure):
        # An hour of a length that spans a change of the clocks may never have passed.
        small_hours = each_day(len(values), HOUR, 3 * HOUR)
        spanned = coverage.clocks_changed & (habits.subject.spans.touching(small_hours) > 0)
        if habits.subject.opens > HOUR:
            spanned |= np.roll(spanned, -1)
        spreads = spreads * (1 - spanned * HOUR / np.maximum(difference, HOUR))
        difference = difference - spanned * HOUR
    evidence = np.minimum(check.weight * spreads, ALARM * difference / check.enough)
    evidence = np.maximum(evidence, check.if_fixed * (usual.low == usual.high))
    if habits.subject.role == "dose":
        # One taken in another's hours would otherwise have been a miss, so it is always told.
        strayed = (values < habits.subject.opens) | (values >= habits.subject.closes)
        evidence = np.maximum(evidence, MENTION * strayed)
    return np.where(asked, np.minimum(evidence, check.most), 0)
