"""When in the day something tends to happen, and so where this person's day is cut."""

import numpy as np

from shvis_report.judging.past import LEARNING_DAYS
from shvis_report.model.report import DayHours
from shvis_report.model.spans import Floats, Spans
from shvis_report.model.time import DAY, HOUR

SLOT = 30
SLOTS = DAY // SLOT
CLOCK = np.arange(SLOTS, dtype=float) * SLOT
COMMON_MID_NIGHT = 3 * HOUR
EVENING = 9 * HOUR  # how long before the middle of the night its sleep can begin
_APART = np.abs((CLOCK[:, None] - CLOCK + DAY / 2) % DAY - DAY / 2)


def slots_from(opens: float, days: int) -> Spans:
    starts = opens + np.arange(days * SLOTS, dtype=float) * SLOT
    return Spans(starts, starts + SLOT)


def busyness(spans: Spans, days: int, blur: float) -> Floats:
    """For each half hour of the clock, on how many of the first `days` it was touched, blurred by minutes."""
    touched = (spans.touching(slots_from(0, days)) > 0).reshape(days, SLOTS).sum(axis=0)
    return np.asarray(np.exp(-0.5 * (_APART / blur) ** 2) @ touched)


def find_hours(waking: Spans, asleep: Spans) -> DayHours:
    """Cut where they are most asleep and least busy. Only the first days count, so the cut never moves."""
    dates = np.unique(np.append(waking.start, asleep.start) // DAY)
    days = int(dates[:LEARNING_DAYS][-1]) + 1
    busy, sleepy = busyness(waking, days, HOUR), busyness(asleep, days, 3 * HOUR)
    # The last term decides where the log shows no night: a few entries a day, or only hours of record.
    cost = (busy / (busy.max() + 1) - sleepy / (sleepy.max() + 1)) * min(days / LEARNING_DAYS, 1)
    cost += (_APART[COMMON_MID_NIGHT // SLOT] / DAY) ** 2 * 4
    opens = float(CLOCK[cost[: SLOTS // 2].argmin()])
    return DayHours(opens - EVENING, opens)
