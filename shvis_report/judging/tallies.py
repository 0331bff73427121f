"""The ways of counting a subject within each date's hours."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from shvis_report.judging.gaps import as_each_day_closes
from shvis_report.judging.subjects import Subject
from shvis_report.model.spans import Floats, Ints, Spans
from shvis_report.model.time import DAY, HOUR

Unit = Literal["minutes", "count", "clock", "happened"]
Count = Callable[[Subject, Spans], Floats]
BURST = 3 * HOUR


@dataclass(frozen=True)
class Tally:
    unit: Unit  # what "happened" is beta-binomial, and the rest follow Student's t
    count: Count
    least_spread: float = 0  # in its unit, so that a habit like clockwork does not make a trifle look large
    is_lack: bool = False  # only a day that was seen throughout can show it


def bursts(pieces: Spans, day: Ints) -> Floats:
    """From each piece, how many begin within BURST on the same day."""
    stop = np.minimum(np.searchsorted(pieces.start, pieces.start + BURST), np.searchsorted(day, day, "right"))
    return np.asarray(stop - np.arange(len(pieces)), float)


def _extreme(pick: np.ufunc, of: Callable[[Spans, Ints], Floats]) -> Count:
    def count(subject: Subject, hours: Spans) -> Floats:
        pieces, day = subject.occurrences.cut(hours)
        found = np.full(len(hours), np.nan)
        pick.at(found, day, of(pieces, day))
        return found

    return count


def _longest(subject: Subject, hours: Spans) -> Floats:
    """One that began the day before counts from its beginning."""
    _, day, so_far = as_each_day_closes(subject.spans, hours)
    found = np.full(len(hours), np.nan)
    np.fmax.at(found, day, so_far.minutes)
    return found


def _touched(subject: Subject, hours: Spans) -> Floats:
    return np.minimum(subject.spans.touching(hours), 1.0)


MINUTES = Tally("minutes", lambda subject, hours: subject.spans.minutes_in(hours), 25)
LONGEST = Tally("minutes", _longest, 10)
TIMES = Tally("count", lambda subject, hours: subject.occurrences.starts_in(hours).astype(float), 0.8)
BUSIEST = Tally("count", _extreme(np.fmax, bursts), 6)
FIRST = Tally("clock", _extreme(np.fmin, lambda pieces, day: pieces.start - day * DAY), 25)
LAST = Tally("clock", _extreme(np.fmax, lambda pieces, day: pieces.end - day * DAY), 25)
ANY = Tally("happened", _touched)
NONE = Tally("happened", lambda subject, hours: 1 - _touched(subject, hours), is_lack=True)
REPEATED = Tally("happened", lambda subject, hours: (subject.occurrences.starts_in(hours) > 1).astype(float))
