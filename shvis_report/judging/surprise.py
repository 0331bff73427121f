"""How unlikely each value is, going by this person's own past days.

Surprise is minus the natural logarithm of a tail probability: 3 is one day in 20, and 7 one in 1,000.
"""

import math
from dataclasses import dataclass

import numpy as np

from shvis_report.judging.past import recall, usual_range
from shvis_report.judging.tallies import Unit
from shvis_report.model.spans import Bools, Floats, Ints

FEWEST_DAYS = 6
# Lengths and counts are compared by their square roots, which vary alike whether they are large or small.
# Nobody is taken to be more regular than this: at 8 h of sleep, half an hour; at 6 visits, one and a half.
LEAST_SPREAD: dict[Unit, float] = {"minutes": 0.7, "count": 0.3, "clock": 25}
TAIL_WEIGHT = 12  # Student's degrees of freedom with a long past: real lives have heavier tails than normal
PRIOR_DAYS = 0.25  # what has never happened is taken to have happened on this many days
WEEKLY_HABIT, FEWEST_WEEKS = 0.4, 4  # a weekday on which something is this much likelier has its own past

_Z = np.linspace(-6, 30, 721)
_SURPRISE = -np.log([math.erfc(z / math.sqrt(2)) / 2 for z in _Z])


@dataclass(frozen=True)
class Usual:
    """Of one measure, by day."""

    z: Floats  # the tail probability as a distance in a normal distribution; NaN where too little is known
    has_past: Bools
    # For an amount, the usual range. For a happening, on how many past days it did, and of how many.
    low: Floats
    middle: Floats
    high: Floats
    weekly: Bools  # those are days of the same weekday


def surprise_at(z: Floats) -> Floats:
    return np.asarray(np.interp(z, _Z, _SURPRISE))


def compare_amounts(unit: Unit, values: Floats, settled: Floats, past: Ints) -> list[Usual]:
    """Student's t about the median, with a spread for each side. Each row is one measure."""
    ranges = usual_range(recall(settled.astype(np.float32), past)).astype(float)
    scale = np.asarray if unit == "clock" else lambda amounts: np.sqrt(amounts + 3 / 8)
    middle = scale(ranges[1])
    distance = scale(values) - middle
    others = recall(scale(settled).astype(np.float32), past) - middle.astype(np.float32)[..., None]
    known = others == others
    days = np.count_nonzero(known, axis=-1)
    np.copyto(others, 0, where=~known)
    spread = _spread(others, distance, days)
    t = distance / np.sqrt(np.maximum(spread, LEAST_SPREAD[unit]) ** 2 * (1 + 1.5 / np.maximum(days, 1)))
    freedom = 1 / (1 / TAIL_WEIGHT + 1 / np.maximum(days - 1, 1))
    # Wallace's approximation to the normal distance with the same tail.
    z = np.sign(t) * np.sqrt(freedom * np.log1p(t**2 / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)
    has_past = days >= FEWEST_DAYS
    z, ranges = np.where(has_past, z, np.nan), np.where(has_past, ranges, np.nan)
    return [Usual(*row, np.zeros(len(past), bool)) for row in zip(z, has_past, *ranges, strict=True)]


def _spread(others: Floats, distance: Floats, days: Ints) -> Floats:
    squares = np.einsum("...i,...i", others, others)
    same_side = np.maximum(others * np.sign(distance).astype(np.float32)[..., None], 0)
    side = np.einsum("...i,...i", same_side, same_side)
    return np.asarray(np.sqrt((squares / 2 + side) / np.maximum(days - 1, 1)))


def compare_happenings(values: Floats, settled: Floats, past: Ints) -> list[Usual]:
    """The share of past days on which it happened, as a beta-binomial model predicts it."""
    recalled = recall(settled, past)
    same_weekday = (np.arange(len(past))[:, None] - past) % 7 == 0
    happened, known = recalled == 1, recalled == recalled
    times, days, weekday_times, weekdays = (
        np.count_nonzero(each, axis=-1)
        for each in (happened, known, happened & same_weekday, known & same_weekday)
    )
    habit = np.abs(weekday_times / np.maximum(weekdays, 1) - times / np.maximum(days, 1))
    weekly = (weekdays >= FEWEST_WEEKS) & (habit >= WEEKLY_HABIT)
    has_past = weekly | (days >= FEWEST_DAYS)
    times, days = np.where(weekly, weekday_times, times) * 1.0, np.where(weekly, weekdays, days) * 1.0
    chance = (times + PRIOR_DAYS) / (days + 2 * PRIOR_DAYS)
    z = np.where(has_past & (values == 1), np.interp(-np.log(chance), _SURPRISE, _Z), np.nan)
    return [Usual(*row) for row in zip(z, has_past, times, chance, days, weekly, strict=True)]
