"""The days that each date is compared with. They are never later ones, so a verdict does not move."""

import numpy as np

from shvis_report.model.spans import Bools, Floats, Ints

LEARNING_DAYS = 10
REMEMBERED_DAYS = 56
RANGE = (0.1, 0.5, 0.9)  # what "usually" means: the low end, the middle and the high end


def past_days(eligible: Bools) -> Ints:
    """For each date, a row of the latest eligible days before it, in order and padded in front with -1.

    The first ten have no past to speak of, so they and the dates among them are compared with each other.
    """
    days, pool = np.arange(len(eligible)), np.flatnonzero(eligible)
    stop = np.maximum(np.searchsorted(pool, days), min(LEARNING_DAYS, len(pool)))
    past = np.append(pool, -1)[np.maximum(stop[:, None] + np.arange(-REMEMBERED_DAYS, 0), -1)]
    return np.where(past == days[:, None], -1, past)


def since_refit(past: Ints, eras: Ints) -> Ints:
    """Days that other sensors measured are no guide."""
    return np.where(eras[past] == eras[:, None], past, -1)


def recall(values: Floats, past: Ints) -> Floats:
    """The values on each date's past days, along a new last axis. NaN stands for none."""
    padding = np.full((*values.shape[:-1], 1), np.nan, values.dtype)
    return np.concatenate([values, padding], axis=-1).take(past, axis=-1)


def share_of_past(happened: Bools, past: Ints) -> Floats:
    """The mean of `recall` for a table with a row for each day, without its memory. 0 with no past."""
    days = np.arange(len(past))
    is_eligible = np.isin(days, past)
    counted = happened & is_eligible[:, None]
    so_far = np.cumsum(counted, axis=0, dtype=np.int32)
    first, last = np.where(past < 0, days[-1], past).min(axis=1), past.max(axis=1)
    total = (
        so_far[last] - so_far[first] + counted[first] - counted * ((first < days) & (days < last))[:, None]
    )
    known = (past >= 0).sum(axis=1)[:, None]
    return np.asarray(total * (known > 0) / np.maximum(known, 1))


def usual_range(recalled: Floats) -> Floats:
    """RANGE along a new first axis, as values that really occurred."""
    ordered = np.sort(recalled, axis=-1)  # NaN goes last
    last = np.maximum(np.count_nonzero(ordered == ordered, axis=-1) - 1, 0)
    places = np.rint(last[..., None] * RANGE).astype(np.intp)
    return np.moveaxis(np.take_along_axis(ordered, places, axis=-1), -1, 0)
