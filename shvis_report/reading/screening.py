"""Lines that cannot be used as they stand, found before any of them are paired or joined."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.reading import limits
from shvis_report.reading.events import CHUNK, MOST_JUMPS_SHARE
from shvis_report.reading.intervals import Checker
from shvis_report.reading.layout import EXPECTED
from shvis_report.reading.ledger import Damage, Repair
from shvis_report.reading.rows import NONE, Rows
from shvis_report.reading.times import DAY, EARLIEST, HOUR, LATEST, MISSING, OPEN, Times

YEAR = 365.25
# A mistyped year strands a line or two. A clock that was reset strands a few days, decades away.
STRAY_GAP_DAYS, STRAY_TIMES = 180, 4
RESET_GAP_DAYS, RESET_DAYS = 5 * YEAR, 7
ENOUGH_TO_SEE_ORDER = 20
_FIRST_DAY = EARLIEST // DAY


def trusted_period(files: Sequence[Rows]) -> tuple[int, int]:
    """The first and last instants of the record, leaving out the few dates that are far from the rest."""
    counts = np.zeros(2 * LATEST // DAY - _FIRST_DAY + 1, np.int64)
    for times in (times for rows in files for times in (rows.start, rows.end) if times is not None):
        for first in range(0, len(times), CHUNK):
            chunk = times[first : first + CHUNK]
            counts += np.bincount(chunk[chunk > EARLIEST] // DAY - _FIRST_DAY, minlength=len(counts))
    days = np.flatnonzero(counts)
    if not len(days):
        raise LogError(f"None of its times can be read. {EXPECTED}")
    periods = np.split(days, np.flatnonzero(np.diff(days) > STRAY_GAP_DAYS) + 1)
    main = max(periods, key=lambda period: counts[period].sum())

    def is_stray(period: NDArray[np.intp]) -> bool:
        size, gap = counts[period].sum(), max(period[0] - main[-1], main[0] - period[-1])
        # Damage scatters single times, so a large log has more of them on any one wrong date.
        few = size <= max(STRAY_TIMES, counts[main].sum() / 10_000)
        return bool(
            2 * size < counts[main].sum() and (few or (gap > RESET_GAP_DAYS and len(period) <= RESET_DAYS))
        )

    kept = np.concatenate([period for period in periods if not is_stray(period)]) + _FIRST_DAY
    limits.YEARS.check((kept[-1] - kept[0]) / YEAR)
    return int(kept[0]) * DAY, (int(kept[-1]) + 1) * DAY - 1


def usable_lines(rows: Rows, first_line: int, period: tuple[int, int], checker: Checker) -> NDArray[np.bool_]:
    """Which lines of a file to use. The others are entered in the ledger, and far dates are blanked."""
    meanings, usable = checker.meanings, rows.is_record.copy()

    def set_aside(reason: Damage, bad: NDArray[np.bool_]) -> None:
        lines = np.flatnonzero(bad & usable)
        checker.ledger.note(reason, lines + first_line)
        usable[lines] = False

    for times in (rows.start, rows.end):
        if times is not None:
            set_aside(Damage.NO_TIME, times == MISSING)
            far = (times > OPEN) & ((times < period[0]) | (times > period[1]))
            far[_misdated(times) if rows.end is None else _stranded(times)] = True
            set_aside(Damage.FAR_DATE, far)
            times[far] = MISSING
    set_aside(Damage.BAD_LABEL, meanings.bad_label[rows.kind])
    if rows.of_sensors:
        no_sensor, labelled = meanings.sensors.number == NONE, meanings.doing != NONE
        set_aside(Damage.BAD_VALUE, (no_sensor & ~labelled)[rows.kind])
        kept = np.flatnonzero((no_sensor & labelled)[rows.kind] & usable)
        checker.ledger.note(Repair.LABEL_KEPT, kept + first_line)
    else:
        set_aside(Damage.NO_LABEL, ~meanings.has_label[rows.kind])

    damaged = np.flatnonzero(rows.is_record & ~usable)
    if 2 * len(damaged) > rows.is_record.sum():
        raise LogError(f"Most of its lines cannot be read, the first being line {damaged[0] + 1}. {EXPECTED}")
    # Most events have no label to lose, but every row of a table had one.
    had_label = (meanings.likely_doing[rows.kind[damaged]] != NONE) | (not rows.of_sensors)
    mistyped = np.flatnonzero(usable & (meanings.likely_doing != meanings.doing)[rows.kind])
    _doubt(rows, np.concatenate([damaged[had_label], mistyped]), usable, checker)
    return usable


def _misdated(times: Times) -> NDArray[np.intp]:
    """Lines of an ordered log whose clock time fits between their neighbours', but whose date does not."""
    back = np.flatnonzero((times[1:] < times[:-1]) & (times[1:] > OPEN))
    if len(back) > MOST_JUMPS_SHARE * len(times):
        return back[:0]
    lines = np.concatenate([back, back + 1])
    lines = lines[(lines > 0) & (lines < len(times) - 1)]
    before, time, after = times[lines - 1], times[lines], times[lines + 1]
    lines, before, time, after = (
        each[(before > OPEN) & (before <= after)] for each in (lines, before, time, after)
    )
    fits = (after - before < HOUR) & ((time - before) % DAY <= after - before)
    return np.asarray(lines[fits & ((time < before) | (time > after))])


def _stranded(times: Times) -> NDArray[np.intp]:
    """In the midst of an ordered table, a lone row that is dated days before or after all the others."""
    lines = np.flatnonzero(times > OPEN)
    dated = times[lines]
    out_of_order = min((np.diff(dated) < 0).sum(), (np.diff(dated) > 0).sum())
    if len(lines) < ENOUGH_TO_SEE_ORDER or out_of_order > 1 + len(lines) / 10:
        return lines[:0]
    order = np.argsort(dated, kind="stable")
    extremes = order[[0, -1]][np.diff(dated[order])[[0, -1]] > 2 * DAY]
    inner = extremes[(extremes > 0) & (extremes < len(lines) - 1)]
    return np.asarray(lines[inner[np.abs(dated[inner + 1] - dated[inner - 1]) <= DAY]])


def _doubt(rows: Rows, damaged: NDArray[np.intp], usable: NDArray[np.bool_], checker: Checker) -> None:
    """Place each damaged line by a time of its own, or else between the sound lines around it."""
    start = rows.start[damaged]
    end = start if rows.end is None else rows.end[damaged]
    start, end = np.where(start > OPEN, start, end), np.where(end > OPEN, end, start)
    doing = checker.meanings.likely_doing[rows.kind[damaged]]
    checker.doubt(start, np.maximum(start, end), doing)
    if (untimed := start <= OPEN).any():
        before, after = _neighbours(rows.start, damaged[untimed], usable)
        near = (before <= after) & (after - before <= DAY)
        checker.doubt(before[near], after[near], doing[untimed][near])


def _neighbours(times: Times, lines: NDArray[np.intp], usable: NDArray[np.bool_]) -> tuple[Times, Times]:
    # Only lines at the edge of a sound stretch can be the nearest, and there are few of those.
    padded = np.concatenate([[False], usable, [False]])
    edges = np.flatnonzero(usable & ~(padded[:-2] & padded[2:]))
    following = np.searchsorted(edges, lines)
    return times[edges.take(following - 1, mode="clip")], times[edges.take(following, mode="clip")]
