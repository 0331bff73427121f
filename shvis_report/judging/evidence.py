"""Surprise added up across measures and across days, into the chance of an ordinary day as odd as this.

This is Zaykin's truncated product of probabilities. A question counts by how far it passes the level at
which it is minded. On ordinary days the number that do is Poisson, and each excess exponential, so the
chance of their sum is known however many questions were asked.
"""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from shvis_report.judging.measures import Side
from shvis_report.judging.observations import Observed
from shvis_report.judging.policy import GRAVE, LITTLE, MUCH, minded
from shvis_report.judging.surprise import Usual, compare_amounts, compare_happenings, surprise_at
from shvis_report.model.spans import Bools, Floats, Ints

# The lengths of the runs of days that are weighed, and the share of the false flags that each may use.
RUNS = {1: 0.7, 2: 0.1, 3: 0.1, 5: 0.1}
A_LITTLE_OFF, FAR_OFF = 0.5, 2.5  # in a run, each day's z must be the first and counts up to the second
LIKE_YESTERDAY = 0.1  # the correlation between days of one run
_BATCH = 64  # measures compared at once, which bounds the memory


@dataclass(frozen=True)
class Question:
    """Is this measure far to this side?"""

    observed: Observed
    usual: Usual
    side: Side


@dataclass(frozen=True)
class Evidence:
    """Rows are questions and columns are days."""

    questions: list[Question]
    surprise: Floats
    grave: Bools  # out of character, and enough by itself
    excess: dict[int, Floats]  # by length of run: what each question adds, over the run ending that day
    chance: dict[int, Floats]  # likewise by day, as a multiple of that run's share of the false flags


def compare(observed: list[Observed], past: Ints) -> list[Usual]:
    usual: dict[int, Usual] = {}
    units = [one.measure.tally.unit for one in observed]
    for unit, group in groupby(sorted(range(len(units)), key=units.__getitem__), key=units.__getitem__):
        rows = list(group)
        for batch in (rows[at : at + _BATCH] for at in range(0, len(rows), _BATCH)):
            values = np.array([observed[row].values for row in batch])
            settled = np.array([observed[row].settled for row in batch])
            if unit == "happened":
                usual.update(zip(batch, compare_happenings(values, settled, past), strict=True))
            else:
                usual.update(zip(batch, compare_amounts(unit, values, settled, past), strict=True))
    return [usual[row] for row in range(len(observed))]


def weigh(observed: list[Observed], usual: list[Usual], in_company: Bools) -> Evidence:
    """On days `in_company`, a change of pastimes is to be expected, and what is minded little is left out."""
    pairs = sorted(zip(observed, usual, strict=True), key=lambda pair: pair[0].topic)
    questions = [Question(one, its, side) for one, its in pairs for side in one.measure.sides]
    shape = len(questions), len(in_company)
    level = np.reshape([minded(one.observed.measure.key, one.side) for one in questions], (-1, 1))
    asked = np.reshape([one.usual.has_past & one.observed.asked for one in questions], shape).astype(bool)
    asked &= ~(in_company & (level == LITTLE))
    z = np.where(asked, np.reshape([_toward(question) for question in questions], shape), np.nan)
    surprise = np.nan_to_num(surprise_at(z))
    rarer_than = np.reshape([GRAVE.get(one.observed.measure.key, 1e-300) for one in questions], (-1, 1))
    grave = surprise >= -np.log(rarer_than)

    is_happening = np.reshape([one.observed.measure.tally.unit == "happened" for one in questions], (-1, 1))
    _, topics = np.unique([question.observed.topic for question in questions], return_index=True)
    excess, chance = {}, {}
    for days, share in RUNS.items():
        over_run = surprise if days == 1 else _over_run(z, surprise, is_happening, days)
        excess[days] = np.maximum(over_run + np.log(level), 0)
        total = np.maximum.reduceat(excess[days], topics).sum(axis=0) if questions else np.zeros(shape[1])
        chance[days] = _chance_of(total, expected=(level * asked).sum(axis=0)) / share
    return Evidence(questions, surprise, grave, excess, chance)


def _toward(question: Question) -> Floats:
    """Z on the question's side. Too much can be seen at once, and too little only at the end."""
    observed, z = question.observed, question.usual.z
    if question.side == "more" and not observed.measure.tally.is_lack:
        return z
    return np.where(observed.final, z if question.side == "more" else -z, np.nan)


def _over_run(z: Floats, surprise: Floats, is_happening: Bools, days: int) -> Floats:
    """Chances of a happening multiply. Amounts are averaged, so that no one day can carry the rest."""
    each = np.where(is_happening, np.minimum(surprise, -np.log(MUCH)), np.minimum(z, FAR_OFF))
    padded = np.pad(
        np.where(z >= A_LITTLE_OFF, each, np.nan), ((0, 0), (days - 1, 0)), constant_values=np.nan
    )
    total = sum(padded[:, lag : lag + z.shape[1]] for lag in range(days)) / (1 + (days - 1) * LIKE_YESTERDAY)
    average = total * np.sqrt((1 + (days - 1) * LIKE_YESTERDAY) / days)
    return np.nan_to_num(np.where(is_happening, total, surprise_at(average)))


def _chance_of(total: Floats, expected: Floats) -> Floats:
    """That a Poisson number of standard exponentials, `expected` on average, add up to more than `total`."""
    steps = np.arange(1, 30)[:, None]

    def poisson(mean: Floats) -> Floats:
        return np.asarray(np.exp(-mean) * np.cumprod(np.vstack([np.ones_like(mean), mean / steps]), axis=0))

    at_least = np.cumsum(poisson(expected)[::-1], axis=0)[::-1]
    return np.where(total > 0, (poisson(total)[:-1] * at_least[1:]).sum(axis=0), 1.0)
