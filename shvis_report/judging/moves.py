"""Which measures are watched for lasting change, and how large a shift must be to count."""

from dataclasses import dataclass

import numpy as np

from shvis_report.judging.features import Features, Measure
from shvis_report.judging.shifts import MIN_LEVEL, Shift, find_shifts
from shvis_report.judging.subjects import Role, Subject
from shvis_report.model.spans import Floats, Ints
from shvis_report.model.time import DAY

# The rank-sum z that a shift needs: less for a family, which matters more, than for the many labels.
CLEAR_FOR_FAMILY, CLEAR_FOR_LABEL = 4.0, 4.5
MIN_SPREADS = 0.8  # and its size, in day-to-day spreads

NEXT_TO_NEVER, FIRST_DAYS = 0.1, 3

# What is watched for each role, most telling first, and the least change worth a sentence.
_WATCHED: dict[Role, dict[Measure, float]] = {
    "sleep": {"present": 0.5, "minutes": 40, "start": 45, "end": 45, "restless": 3},
    "day_sleep": {},
    "dose": {"present": 0.3, "start": 60},
    "medicine": {"present": 0.5},
    "meals": {"present": 0.4, "count": 0.7},
    "toilet": {"present": 0.5, "night": 0.7, "count": 1.5},
    "out": {"present": 0.35, "minutes": 45, "count": 1},
    "rest": {"minutes": 60},
    "moving": {"minutes": 45},
    "label": {"present": 0.5, "minutes": 30, "count": 1.5, "start": 60},
}


@dataclass(frozen=True)
class Move:
    """A shift in one measure of one subject that is large enough to matter."""

    subject: Subject
    measure: Measure
    days: Ints  # the day number of each value
    values: Floats
    shift: Shift
    before: float
    after: float

    @property
    def since(self) -> int:
        return int(self.days[self.shift.begins])

    @property
    def until(self) -> int:
        return int(self.days[min(self.shift.ends, len(self.days) - 1)])

    @property
    def is_step(self) -> bool:
        return self.shift.begins == self.shift.ends

    @property
    def is_current(self) -> bool:
        return self.shift.stop == len(self.values)

    @property
    def has_stopped(self) -> bool:
        """Never recorded again, not even on a date that was left out of the series."""
        if self.measure != "present" or self.after > 0:
            return False
        return bool(self.subject.occurrences.start[-1] < self.until * DAY + self.subject.opens)


def find_moves(features: Features) -> list[Move]:
    subject = features.subject
    threshold = CLEAR_FOR_LABEL if subject.role == "label" else CLEAR_FOR_FAMILY
    moves = []
    for measure, least in _WATCHED[subject.role].items():
        if not features.has(measure):
            continue
        days = np.flatnonzero(features.typical & ~np.isnan(features.values[measure]))
        values = features.values[measure][days]
        level = np.mean if measure in ("present", "count", "night") else np.median
        for shift in find_shifts(values, threshold, spells=subject.role != "label"):
            earlier, later = values[shift.before], values[shift.after]
            before, after = float(level(earlier)), float(level(later))
            # The mean absolute deviation, scaled to match a standard deviation.
            spread = np.abs(np.append(earlier - before, later - after)).mean() * np.sqrt(np.pi / 2)
            # A median of 0 minutes is about how often it happens, which "present" tells better.
            is_occasional = measure == "minutes" and min(before, after) == 0
            if abs(after - before) >= max(least, MIN_SPREADS * spread) and not is_occasional:
                moves.append(Move(subject, measure, days, values, shift, before, after))
    return moves


def eras_of(moves: list[Move], days: int) -> Ints:
    """A number for each date that goes up at each step, so that a new way of life is compared with itself."""
    steps: list[int] = []
    for move in moves:
        step = move.since
        if move.measure == "present" and move.subject.role in ("dose", "medicine", "meals"):
            # Missing these often must not become usual. Only an end is, once its first days are reported.
            if min(move.before, move.after) > NEXT_TO_NEVER:
                continue
            step += FIRST_DAYS if move.after < move.before else 0
        if move.is_step and all(abs(step - other) >= MIN_LEVEL for other in steps):
            steps.append(step)
    return np.searchsorted(sorted(steps), np.arange(days), side="right")
