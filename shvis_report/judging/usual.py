"""What is usual for this person around each date: a middle, a range, and how far a day lies from them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shvis_report.model.spans import Bools, Floats, Ints, pick

NEARBY_DAYS = 61  # the date itself and about a month either side; at the record's end, the two months before
NEARBY_WEEKS = 11
MIN_WEEKS = 4
MIN_VALUES = 7
# A spell of odd days must not vouch for itself, so a date's neighbours are left out where enough remain.
SPELL_DAYS, SPELL_NEEDS = 3, 28
RANGE = (0.1, 0.5, 0.9)
RANGE_IN_SPREADS = 1.2816  # from the median to either end of that range, in a normal distribution
WEEKLY_RATE = 0.4  # a weekday on which something is this much more or less likely has a habit of its own

Scale = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Neighbours:
    """Rows of day numbers, one row for each date, padded with -1."""

    days: Ints
    others: Ints  # without the date itself and its spell
    weekdays: Ints
    other_weekdays: Ints


@dataclass(frozen=True)
class Usual:
    low: Floats
    middle: Floats
    high: Floats
    surprise: Floats  # signed distance from the middle, in spreads; NaN where too little is known
    weekly: Bools  # the figures are those of the date's weekday


@dataclass(frozen=True)
class Rate:
    times: Floats
    out_of: Floats
    weekly: Bools


def find_neighbours(typical: Bools, eras: Ints) -> Neighbours:
    """The typical days nearest to each date, never across a lasting step (from one era to the next)."""
    day = np.arange(len(typical))
    days = _nearest(typical, eras, NEARBY_DAYS)
    weekdays = _nearest(typical, eras * 7 + day % 7, NEARBY_WEEKS)
    spell = np.where((days >= 0).sum(axis=1) >= SPELL_NEEDS, SPELL_DAYS, 0)
    others = np.where(np.abs(days - day[:, None]) > spell[:, None], days, -1)
    return Neighbours(days, others, weekdays, np.where(weekdays == day[:, None], -1, weekdays))


def _nearest(eligible: Bools, groups: Ints, width: int) -> Ints:
    days = len(eligible)
    keys = groups * days + np.arange(days)
    pool = np.sort(keys[eligible])
    first, last = np.searchsorted(pool, groups * days), np.searchsorted(pool, (groups + 1) * days)
    start = np.maximum(np.minimum(np.searchsorted(pool, keys) - width // 2, last - width), first)
    places = start[:, None] + np.arange(width)
    return np.asarray(np.append(pool % days, -1)[np.where(places < last[:, None], places, -1)])


def usual_range(values: Floats, neighbours: Neighbours, scale: Scale, least_spread: float) -> Usual:
    """Compare each date with its neighbours, on a scale that makes the measure roughly symmetrical."""
    ranges, known = _quantiles(pick(values, neighbours.others), MIN_VALUES)
    weekday, _ = _quantiles(pick(values, neighbours.other_weekdays), MIN_WEEKS)
    low, middle, high = scale(ranges)
    both_sides = (high - low) / 2
    # A spread measured on few days is uncertain, and is widened as Student's t would widen it.
    widen = (1 + 4 / np.maximum(known, 1)) / RANGE_IN_SPREADS
    below, above = (
        np.hypot(np.maximum(side, both_sides) * widen, least_spread) for side in (middle - low, high - middle)
    )
    # A weekday whose middle lies beyond the usual range has a habit of its own, which excuses a day like it.
    weekly = (weekday[1] >= ranges[2]) | (weekday[1] <= ranges[0])
    weekly &= (weekday[0] > ranges[1]) | (weekday[2] < ranges[1])
    weekly &= np.abs(values - weekday[1]) < np.abs(values - ranges[1])
    ranges = np.where(weekly, weekday, ranges)
    distance = scale(values) - scale(ranges[1])
    return Usual(ranges[0], ranges[1], ranges[2], distance / np.where(distance > 0, above, below), weekly)


def usual_rate(happened: Bools, neighbours: Neighbours) -> Rate:
    """On how many nearby days something happened; by weekday, where the other weeks show a habit."""

    def tally(days: Ints) -> tuple[Floats, Floats]:
        return np.append(happened, False)[days].sum(axis=1) * 1.0, (days >= 0).sum(axis=1) * 1.0

    times, out_of = tally(neighbours.days)
    in_other_weeks, weeks = tally(neighbours.other_weekdays)
    habit = in_other_weeks / np.maximum(weeks, 1) - times / np.maximum(out_of, 1)
    weekly = (weeks >= MIN_WEEKS) & (np.abs(habit) >= WEEKLY_RATE)
    weekday_times, weekdays = tally(neighbours.weekdays)
    return Rate(np.where(weekly, weekday_times, times), np.where(weekly, weekdays, out_of), weekly)


def _quantiles(rows: Floats, needed: int) -> tuple[Floats, Ints]:
    """RANGE for each row, as values that really occurred, and how many values each row has."""
    rows = np.sort(rows, axis=1)  # NaN goes last
    known = (~np.isnan(rows)).sum(axis=1)
    places = np.rint(np.multiply.outer(RANGE, np.maximum(known - 1, 0))).astype(int)
    return np.where(known >= needed, rows[np.arange(len(rows)), places], np.nan), known
