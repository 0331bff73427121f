"""Lines that cannot be used as they stand, found before any of them are paired or joined."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shvis_report.errors import LogError
from shvis_report.model.time import DAY, HOUR
from shvis_report.reading import limits
from shvis_report.reading.events import CHUNK, MOST_JUMPS_SHARE
from shvis_report.reading.intervals import Checker
from shvis_report.reading.layout import EXPECTED, NONE
from shvis_report.reading.ledger import Damage, Repair
from shvis_report.reading.lines import Lines, Mask
from shvis_report.reading.times import EARLIEST, LATEST, NO_TIME, Times, midnight_of, minutes

YEAR = 365.25
# A mistyped year strands a line or two. A clock that was reset strands a few days, decades away.
STRAY_GAP_DAYS, STRAY_TIMES = 180, 4
RESET_GAP_DAYS, RESET_DAYS = 5 * YEAR, 7
ENOUGH_TO_SEE_ORDER = 20
# A morning's rows may be out of order by less than this. An afternoon with no PM seems to be by more.
LEAST_FALL_BACK = minutes(4 * HOUR)

Period = tuple[np.datetime64, np.datetime64]  # from the first up to the second


def trusted_period(files: Sequence[Lines]) -> Period:
    """The days of the record, leaving out the few dates that are far from the rest."""
    counts = np.zeros((LATEST - EARLIEST) // minutes(DAY) + 1, np.int64)
    for times in (times for lines in files for times in (lines.start, lines.end)):
        for first in range(0, len(times), CHUNK):
            chunk = times[first : first + CHUNK]
            chunk = chunk[(chunk >= EARLIEST) & (chunk <= LATEST)]
            counts += np.bincount((chunk - EARLIEST) // minutes(DAY), minlength=len(counts))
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

    kept = np.concatenate([period for period in periods if not is_stray(period)])
    limits.YEARS.check((kept[-1] - kept[0]) / YEAR)
    return EARLIEST + minutes(kept[0] * DAY), EARLIEST + minutes((kept[-1] + 1) * DAY)


def usable_lines(lines: Lines, first_line: int, period: Period, later: Damage, checker: Checker) -> Mask:
    """Which lines of a file to use. The others are entered in the ledger, and far dates are blanked."""
    catalogue, usable = checker.catalogue, lines.is_record.copy()
    tally: Counter[Damage] = Counter()

    def set_aside(reason: Damage, bad: Mask) -> None:
        bad &= usable
        checker.ledger.note(reason, np.flatnonzero(bad).astype(np.int32) + first_line)
        usable[bad] = False
        tally[reason] += int(np.count_nonzero(bad)) if reason != later else 0

    if not lines.layout.of_sensors:
        _refuse_half_day_clock(lines.start, lines.end)
    for times in (lines.start, lines.end) if lines.has_ends else (lines.start,):
        far = (times < period[0]) | (times >= period[1])
        far[_stranded(times) if lines.has_ends else _misdated(times)] = True
        unread = np.isnat(times)
        times[far] = NO_TIME
        if times is lines.end:
            needed = (
                ~lines.is_open & ~np.append(catalogue.needs_no_end, False)[catalogue.activity[lines.entry]]
            )
            unread, far = unread & needed, far & needed
        set_aside(Damage.NO_TIME, unread)
        set_aside(Damage.FAR_DATE, far)
    # A later line still shows where in time its damaged neighbours belong.
    is_later = usable & (lines.start > checker.until)
    set_aside(later, is_later)
    set_aside(Damage.BAD_LABEL, catalogue.bad_label[lines.entry])
    if lines.layout.of_sensors:
        no_sensor, labelled = catalogue.sensors.number == NONE, catalogue.activity != NONE
        set_aside(Damage.BAD_VALUE, (no_sensor & ~labelled)[lines.entry])
        kept = np.flatnonzero((no_sensor & labelled)[lines.entry] & usable)
        checker.ledger.note(Repair.LABEL_KEPT, kept + first_line)
        if lines.has_ends:
            set_aside(Damage.REVERSED, lines.end < lines.start)
    else:
        set_aside(Damage.NO_LABEL, ~catalogue.has_label[lines.entry])

    damaged = np.flatnonzero(lines.is_record & ~usable & ~is_later)
    if 2 * len(damaged) > lines.is_record.sum():
        cause = f"line {damaged[0] + 1}, mostly as “{tally.most_common()[0][0].value}”"
        raise LogError(f"Most of its lines cannot be read, the first being {cause}. {EXPECTED}")
    # Most events have no label to lose, but every row of a table had one.
    had_label = (catalogue.likely_activity[lines.entry[damaged]] != NONE) | (not lines.layout.of_sensors)
    mistyped = np.flatnonzero(usable & (catalogue.likely_activity != catalogue.activity)[lines.entry])
    _doubt(lines, np.concatenate([damaged[had_label], mistyped]), usable | is_later, checker)
    return usable


def _refuse_half_day_clock(start: Times, end: Times) -> None:
    """Times that never pass 12:59, but fall back as if from 12:30 to 1:00, have lost their AM and PM."""
    starts, (opens, closes) = start[~np.isnat(start)], (each - midnight_of(each) for each in (start, end))
    clocks = np.concatenate([opens, closes])
    if (clocks < minutes(HOUR)).any() or (clocks >= minutes(13 * HOUR)).any():
        return
    if (closes < opens).sum() > 1 or _falls_back_most_days(starts) or _falls_back_most_days(starts[::-1]):
        raise LogError("Its times seem to be on a 12-hour clock. Add AM and PM, or write 13:00 for 1:00.")


def _falls_back_most_days(starts: Times) -> bool:
    """Only rows that are in order of date can be taken to be in order of time."""
    days_on = np.diff(midnight_of(starts)) // minutes(DAY)
    falls = (days_on == 0) & (np.diff(starts) <= -LEAST_FALL_BACK)
    days_with_a_fall = len(np.unique(days_on.cumsum()[falls]))
    return bool((days_on >= 0).all() and days_with_a_fall > max(2, np.count_nonzero(days_on) / 2))


def _misdated(times: Times) -> NDArray[np.intp]:
    """Lines of an ordered log whose clock time fits between their neighbours', but whose date does not."""
    back = np.flatnonzero(times[1:] < times[:-1])
    if len(back) > MOST_JUMPS_SHARE * len(times):
        return back[:0]
    lines = np.concatenate([back, back + 1])
    lines = lines[(lines > 0) & (lines < len(times) - 1)]
    lines = lines[times[lines - 1] <= times[lines + 1]]
    before, time, after = times[lines - 1], times[lines], times[lines + 1]
    fits = (after - before < minutes(HOUR)) & ((time - before) % minutes(DAY) <= after - before)
    return np.asarray(lines[fits & ((time < before) | (time > after))])


def _stranded(times: Times) -> NDArray[np.intp]:
    """In the midst of an ordered table, a lone row that is dated days before or after all the others."""
    lines = np.flatnonzero(~np.isnat(times))
    dated = times[lines]
    out_of_order = min((dated[1:] < dated[:-1]).sum(), (dated[1:] > dated[:-1]).sum())
    if len(lines) < ENOUGH_TO_SEE_ORDER or out_of_order > 1 + len(lines) / 10:
        return lines[:0]
    order = np.argsort(dated, kind="stable")
    extremes = order[[0, -1]][np.diff(dated[order])[[0, -1]] > minutes(2 * DAY)]
    inner = extremes[(extremes > 0) & (extremes < len(lines) - 1)]
    return np.asarray(lines[inner[np.abs(dated[inner + 1] - dated[inner - 1]) <= minutes(DAY)]])


def _doubt(lines: Lines, damaged: NDArray[np.intp], sound: Mask, checker: Checker) -> None:
    """Place each damaged line by a time of its own, or else between the sound lines around it."""
    start = lines.start[damaged]
    end = lines.end[damaged] if lines.has_ends else start
    start = np.where(np.isnat(start), end, start)
    activity = checker.catalogue.likely_activity[lines.entry[damaged]]
    checker.doubt(start, np.fmax(start, end), activity)
    if (untimed := np.isnat(start)).any():
        before, after = _neighbours(lines.start, damaged[untimed], sound)
        near = (before <= after) & (after - before <= minutes(DAY))
        checker.doubt(before[near], after[near], activity[untimed][near])


def _neighbours(times: Times, lines: NDArray[np.intp], sound: Mask) -> tuple[Times, Times]:
    # Only lines at the edge of a sound stretch can be the nearest, and there are few of those.
    padded = np.concatenate([[False], sound, [False]])
    edges = np.flatnonzero(sound & ~(padded[:-2] & padded[2:]))
    following = np.searchsorted(edges, lines)
    return times[edges.take(following - 1, mode="clip")], times[edges.take(following, mode="clip")]
