"""The times of day at which medication is due, found from all medication labels together.

Labels cannot be trusted to name the dose: one may serve morning and evening, and one dose may be
logged under several.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from shvis_report.judging.rhythm import CLOCK, SLOT, busyness
from shvis_report.model.spans import Spans, each_day
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import clock

BOTH_TAKEN = 0.4  # neighbouring times are two doses if this share of days has both, or else one that wanders
_PARTS_OF_DAY = {"morning": 11 * HOUR, "midday": 14 * HOUR, "afternoon": 17.5 * HOUR, "evening": 2 * DAY}


@dataclass(frozen=True)
class Round:
    """One dose's share of the day, in minutes after the date's midnight."""

    name: str
    opens: float
    usual: float
    closes: float


def find_rounds(rows: Spans, opens: float, days: int) -> tuple[Round, ...]:
    """From the first `days`: cut the day between the peaks, then undo each cut that parts no two doses."""
    rows = Spans(rows.start - opens, rows.start - opens).meets(0, days * DAY)
    if not len(rows):
        return ()
    busy = busyness(rows, days, 40)
    # The wide, faint term finds the middle of a stretch in which nothing is ever taken.
    quiet = (busy + 0.01 * busyness(rows, days, 3 * HOUR)).round(9)
    is_peak = (busy > np.append(0, busy[:-1])) & (busy >= np.append(busy[1:], 0)) & (busy > busy.max() / 10)
    cuts = [CLOCK[one + quiet[one:other].argmin()] for one, other in pairwise(np.flatnonzero(is_peak))]
    while doubtful := [
        cut for at, cut in enumerate(cuts) if _both(rows, days, *[0, *cuts, DAY][at : at + 3]) < BOTH_TAKEN
    ]:
        cuts.remove(max(doubtful, key=lambda cut: busy[int(cut // SLOT)]))  # which keeps the quietest
    hours, at = list(pairwise([0, *cuts, DAY])), rows.start % DAY
    usual = [opens + float(np.median(at[(at >= first) & (at < last)])) for first, last in hours]
    return tuple(
        Round(name, opens + first, time, opens + last)
        for name, time, (first, last) in zip(_names(usual), usual, hours, strict=True)
    )


def are_alike(rounds: tuple[Round, ...], others: tuple[Round, ...]) -> bool:
    return len(rounds) == len(others) and all(
        abs(one.usual - other.usual) <= 2 * HOUR and one.opens <= other.usual < one.closes
        for one, other in zip(rounds, others, strict=True)
    )


def _both(rows: Spans, days: int, opens: float, cut: float, closes: float) -> float:
    """The share of days with medication both before and after a cut, in the month where it is highest."""
    before, after = (rows.starts_in(each_day(days, *part)) > 0 for part in ((opens, cut), (cut, closes)))
    both = (before & after)[before | after]
    month = min(len(both), 30)
    # A second dose prescribed for one month of a long record is still a dose.
    return float(np.convolve(both, np.ones(month), "valid").max() / month) if month else 0


def _names(times: list[float]) -> list[str]:
    parts = [next(part for part, until in _PARTS_OF_DAY.items() if time < until) for time in times]
    names = []
    for at, part in enumerate(parts):
        # Doses that share a part of the day must still be told apart.
        if parts.count(part) == 2:
            part = f"{'late' if part in parts[:at] else 'early'} {part}"
        elif parts.count(part) > 2:
            part = clock(round(times[at] / SLOT) * SLOT)
        names.append(part)
    return names
