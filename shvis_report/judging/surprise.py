"""How unlikely each value is, going by this person's own past days.

Surprise is minus the natural logarithm of a tail probability: 3 is one day in 20, and 7 one in 1,000.
"""

import math
from dataclasses import dataclass

import numpy as np

from shvis_report.judging.past import recall, usual_range
from shvis_report.model.spans import Bools, Floats, Ints

FEWEST_DAYS = 6
TAIL_WEIGHT = 12  # Student's degrees of freedom with a long past: real lives have heavier tails than normal
WEEKLY_HABIT, FEWEST_WEEKS = 0.4, 4  # a weekday on which something is this much likelier has its own past

_Z = np.linspace(-6, 30, 721)
_SURPRISE = -np.log([math.erfc(z / math.sqrt(2)) / 2 for z in _Z])


@dataclass(frozen=True)
class Usual:
    """Of one measure, by day."""

    z: Floats  # the tail probability as a distance in a normal distribution; NaN where too little is known
    has_past: Bools
    # For an amount, the usual range. For a happening: the past days that had it, its chance, and all of them.
    low: Floats
    middle: Floats
    high: Floats
    weekly: Bools  # those are days of the same weekday


def surprise_at(z: Floats) -> Floats:
    return np.asarray(np.interp(z, _Z, _SURPRISE))


def compare_amounts(values: Floats, settled: Floats, least_spread: Floats, past: Ints) -> list[Usual]:
    """Student's t about the median, with a spread for each side. Each row is one measure."""
    recalled = recall(settled.astype(np.float32), past)
    ranges, days = usual_range(recalled), np.count_nonzero(recalled == recalled, axis=-1)
    distance = values - ranges[1]
    toward = (recalled - ranges[1][..., None]) * np.sign(distance, dtype=np.float32)[..., None]
    # One side has only half of the days, so it borrows the other's, at a third of the weight.
    squares = sum(
        weight * np.einsum("...i,...i", side, side)
        for weight, side in ((1.5, np.fmax(toward, 0)), (0.5, np.fmin(toward, 0)))
    )
    spread = np.sqrt(squares / np.maximum(days - 1, 1))
    # The median is itself uncertain, by about 1.5 / days of the variance.
    t = distance / np.sqrt(np.maximum(spread, least_spread[:, None]) ** 2 * (1 + 1.5 / np.maximum(days, 1)))
    freedom = 1 / (1 / TAIL_WEIGHT + 1 / np.maximum(days - 1, 1))
    # Wallace's approximation to the normal distance with the same tail.
    z = np.sign(t) * np.sqrt(freedom * np.log1p(t**2 / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)
    has_past = days >= FEWEST_DAYS
    z, ranges = np.where(has_past, z, np.nan), np.where(has_past, ranges, np.nan).astype(float)
    return list(map(Usual, z, has_past, ranges[0], ranges[1], ranges[2], np.zeros_like(has_past)))


def compare_happenings(values: Floats, settled: Floats, prior_days: Floats, past: Ints) -> list[Usual]:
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
    prior = prior_days[:, None] / np.where(weekly, 7, 1)
    chance = (times + prior) / (days + 2 * prior)
    z = np.where(has_past & (values == 1), np.interp(-np.log(chance), _SURPRISE, _Z), np.nan)
    return list(map(Usual, z, has_past, times, chance, days, weekly))
