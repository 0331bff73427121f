"""Surprise added up across measures and across days, into the chance of an ordinary day as odd as this.

This is a truncated product of probabilities. A question counts by how far it passes the level at
which it is minded. On ordinary days the number that do is Poisson, and each excess exponential, so the
chance of their sum is known however many questions were asked.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shvis_report.judging.measures import Side
from shvis_report.judging.observations import Observed
from shvis_report.judging.past import since_refit
from shvis_report.judging.policy import GRAVE, MUCH, SENSORS_ONLY, minded
from shvis_report.judging.surprise import Usual, compare_amounts, compare_happenings, surprise_at
from shvis_report.model.spans import Bools, Floats, Ints

RUNS = (3, 5)  # the lengths of the runs of days that are weighed, beside each day alone
# The share of the false flags that each length of run may use, and that a habit's lapse may by itself.
RUN_SHARE, LAPSE_SHARE = 0.3, 0.05
A_LITTLE_OFF, FAR_OFF = 0.5, 2.5  # in a run, each day's z must be the first and counts up to the second
_BATCH = 64  # measures compared at once, which bounds the memory


@dataclass(frozen=True)
class Question:
    """Is this measure far to this side?"""

    observed: Observed
    usual: Usual
    side: Side

    @property
    def key(self) -> str:
        return self.observed.measure.key

    @property
    def is_missed_dose(self) -> bool:
        return self.key in ("missed_dose", "no_doses")


@dataclass(frozen=True)
class Evidence:
    """Rows are questions and columns are days."""

    questions: list[Question]
    surprise: Floats
    grave: Bools  # out of character, and enough by itself
    excess: dict[int, Floats]  # by length of run: how far each passes its level, over the run to that day
    chance: dict[int, Floats]  # likewise by day, as a multiple of that run's share of the false flags
    allowance: Floats  # by day: the chance below which it is flagged


def compare(observed: list[Observed], all_past: Ints) -> list[Usual]:
    usual: dict[int, Usual] = {}
    alike: dict[tuple[bool, bytes], list[int]] = {}
    for row, one in enumerate(observed):
        alike.setdefault((one.is_happening, one.eras.tobytes()), []).append(row)
    for (happenings, _), rows in alike.items():
        past = since_refit(all_past, observed[rows[0]].eras)
        for batch in (rows[at : at + _BATCH] for at in range(0, len(rows), _BATCH)):
            some = [observed[row] for row in batch]
            values, settled = np.array([one.values for one in some]), np.array([one.settled for one in some])
            if happenings:
                prior_days = np.array([one.measure.prior_days for one in some])
                found = compare_happenings(values, settled, prior_days, past)
            else:
                least = np.array([one.measure.least_spread or one.measure.tally.least_spread for one in some])
                found = compare_amounts(values, settled, least, past)
            usual.update(zip(batch, found, strict=True))
    return [usual[row] for row in range(len(observed))]


def weigh(observed: list[Observed], usual: list[Usual], in_company: Bools, false_flags: float) -> Evidence:
    """On days `in_company`, a change of routine is to be expected, and only what is minded much counts."""
    pairs = sorted(zip(observed, usual, strict=True), key=lambda pair: pair[0].topic)
    questions = [Question(one, its, side) for one, its in pairs for side in one.measure.sides]

    def table(of: Callable[[Question], ArrayLike], kind: type = float) -> Any:
        rows: Any = np.empty((len(questions), len(in_company)), kind)
        for row, question in enumerate(questions):
            rows[row] = of(question)
        return rows

    level = table(lambda one: minded(one.key, one.side))
    asked = table(lambda one: one.usual.has_past & one.observed.asked, bool)
    asked &= ~in_company | (level == MUCH) | table(lambda one: one.key in GRAVE, bool)
    z = np.where(asked, table(_toward), np.nan)
    surprise = np.nan_to_num(surprise_at(z))
    by_itself = GRAVE | {"pacing": false_flags * SENSORS_ONLY["pacing"]}
    grave = np.exp(-surprise) < table(lambda one: by_itself.get(one.key, 0))
    is_paced = (asked & table(lambda one: one.key == "pacing", bool)).any(axis=0)
    allowance = false_flags * np.where(is_paced, SENSORS_ONLY["rest"], 1)

    is_happening = table(lambda one: one.observed.is_happening, bool)
    least_chance = np.where(is_happening, table(lambda one: one.usual.middle), 0)
    _, topics = np.unique([question.observed.topic for question in questions], return_index=True)
    in_runs = np.where(table(lambda one: one.is_missed_dose, bool), np.nan, z)  # those are told as a stop
    excess, chance = {}, {}
    for days in (1, *RUNS):
        over_run = surprise if days == 1 else _over_run(in_runs, surprise, is_happening, days)
        excess[days] = over_run + np.log(level)
        total = np.maximum.reduceat(excess[days], topics).clip(0).sum(axis=0)
        # A happening that is too common ever to count is no chance of a false flag.
        chance[days] = _chance_of(
            total, expected=(level * (asked & (least_chance**days < level))).sum(axis=0)
        )
        if days > 1:
            lapse = np.exp(-(over_run * is_happening).max(axis=0, initial=0))
            chance[days] = np.minimum(chance[days] / RUN_SHARE, lapse / LAPSE_SHARE)
    return Evidence(questions, surprise, grave, excess, chance, allowance)


def _toward(question: Question) -> Floats:
    """Z on the question's side. Too much can be seen at once, and too little only at the end."""
    observed, z = question.observed, question.usual.z
    if question.side == "more" and not observed.measure.tally.is_lack:
        return z
    return np.where(observed.final, z if question.side == "more" else -z, np.nan)


def _over_run(z: Floats, surprise: Floats, is_happening: Bools, days: int) -> Floats:
    """Chances of a happening multiply. Amounts are averaged, so that no one day can carry the rest."""
    each = np.where(z >= A_LITTLE_OFF, np.where(is_happening, surprise, np.minimum(z, FAR_OFF)), np.nan)
    padded = np.hstack([np.full((len(z), days - 1), np.nan), each])
    total = np.sum([padded[:, lag : lag + z.shape[1]] for lag in range(days)], axis=0)
    return np.nan_to_num(np.where(is_happening, total, surprise_at(total / np.sqrt(days))))


def _chance_of(total: Floats, expected: Floats) -> Floats:
    """That a Poisson number of standard exponentials, `expected` on average, add up to more than `total`."""
    steps = np.arange(1, 30)[:, None]

    def poisson(mean: Floats) -> Floats:
        return np.asarray(np.exp(-mean) * np.cumprod(np.vstack([np.ones_like(mean), mean / steps]), axis=0))

    at_least = np.cumsum(poisson(expected)[::-1], axis=0)[::-1]
    return np.where(total > 0, (poisson(total)[:-1] * at_least[1:]).sum(axis=0), 1.0)
