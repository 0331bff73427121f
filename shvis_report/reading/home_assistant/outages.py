"""When a home is known not to have been recording. A silence is never called that without evidence,
since it may be a person who is not moving."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from shvis_report.model.recording import State
from shvis_report.reading.home_assistant.changes import AT_ONCE, Changes
from shvis_report.reading.home_assistant.states import Instants, Span, States

# An ordinary restart hides too little to matter.
SHORTEST = np.timedelta64(15, "m")
# A download ends with its last row, which may be hours before the next one starts although none is missing.
LONGEST_JOIN = np.timedelta64(12, "h")
# Readings have stopped when they pause for this many times as long as all but their longest pauses.
MISSED_BEATS, USUAL_PAUSES, FEWEST_READINGS = 3, 0.95, 50


def outages_of(
    files: Sequence[States], covered: Sequence[Span], changes: Changes, heard: Instants
) -> list[Span]:
    """In order and apart. `covered` is each file's period, and `heard` every row's time, in order."""
    failures = [span for file in files for span in file.unreachable]
    stated = [span for file in files for span in file.outages]
    spans = [*stated, *_between(covered), *_before_restarts(changes, heard, failures)]
    parts = (part for span in spans for part in _unheard(span, heard))
    return _joined([(start, end) for start, end in parts if end - start >= SHORTEST], np.timedelta64(0, "s"))


def _between(covered: Sequence[Span]) -> Iterator[Span]:
    for (_, end), (start, _) in pairwise(_joined(covered, LONGEST_JOIN)):
        yield end, start


def _before_restarts(changes: Changes, heard: Instants, failures: Sequence[Span]) -> Iterator[Span]:
    """The silence before a restart, if a pull failed in it or the thermometers fell silent too."""
    last = np.searchsorted(heard, changes.restarts - AT_ONCE) - 1
    pauses = np.diff(np.unique(changes.time[changes.state == State.READING])) if len(last) else last
    usual = np.quantile(pauses, USUAL_PAUSES) if len(pauses) >= FEWEST_READINGS else None
    for row in np.unique(last[last >= 0]):
        start, end = heard[row], heard[row + 1]
        failed = [first for first, latest in failures if first < end and latest > start]
        if usual is not None and end - start > MISSED_BEATS * usual:
            yield start, end
        elif failed:
            yield max(start, min(failed)), end


def _unheard(span: Span, heard: Instants) -> list[Span]:
    """What is left of a gap in one file, once the rows of the others are counted."""
    start, end = span
    within = heard[np.searchsorted(heard, start, "right") : np.searchsorted(heard, end)]
    return [(start, within[0]), (within[-1], end)] if len(within) else [span]


def _joined(spans: Sequence[Span], gap: np.timedelta64) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] <= gap:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined
