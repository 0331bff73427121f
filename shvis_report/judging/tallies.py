"""The ways of counting a subject within each date's hours, and how each count is distributed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from shvis_report.judging.subjects import Subject
from shvis_report.model.spans import Floats, Spans
from shvis_report.model.time import DAY

Unit = Literal["minutes", "count", "clock", "happened"]


@dataclass(frozen=True)
class Tally:
    unit: Unit  # decides the distribution: see surprise.py
    count: Callable[[Subject, Spans], Floats]
    is_lack: bool = False  # only a day that was seen throughout can show it


def _extreme(pick: np.ufunc, what: str, is_clock: bool) -> Callable[[Subject, Spans], Floats]:
    def count(subject: Subject, hours: Spans) -> Floats:
        pieces, day = subject.occurrences.cut(hours)
        found = np.full(len(hours), np.nan)
        pick.at(found, day, getattr(pieces, what) - is_clock * day * DAY)
        return found

    return count


def _touched(subject: Subject, hours: Spans) -> Floats:
    return np.minimum(subject.spans.touching(hours), 1.0)


MINUTES = Tally("minutes", lambda subject, hours: subject.spans.minutes_in(hours).round(6))
LONGEST = Tally("minutes", _extreme(np.fmax, "minutes", is_clock=False))
TIMES = Tally("count", lambda subject, hours: subject.occurrences.starts_in(hours) * 1.0)
FIRST = Tally("clock", _extreme(np.fmin, "start", is_clock=True))
LAST = Tally("clock", _extreme(np.fmax, "end", is_clock=True))
ANY = Tally("happened", _touched)
NONE = Tally("happened", lambda subject, hours: 1 - _touched(subject, hours), is_lack=True)
REPEATED = Tally("happened", lambda subject, hours: (subject.occurrences.starts_in(hours) > 1) * 1.0)
