"""What each subject did on each of its own days, and whether the record saw enough to say so."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from shvis_report.judging.days import Coverage
from shvis_report.judging.subjects import ONE_DOSE, Subject
from shvis_report.judging.timeline import Timeline
from shvis_report.model.spans import Bools, Floats, Spans, each_day, pick
from shvis_report.model.time import DAY, HOUR

Measure = Literal["present", "count", "minutes", "longest", "start", "end", "night", "restless", "repeats"]
CLOCK_TIMES = ("start", "end")

# The night that ends on a date: narrow for most things, to leave out a late supper or an early breakfast.
NIGHT = (HOUR, 4 * HOUR + 30)
_NIGHTS = {"toilet": (-HOUR, 6 * HOUR), "out": (0, 5 * HOUR)}
LYING_AWAKE = 5 * HOUR  # a shorter gap in the night is as likely to be time awake as an outage
BROKEN_NIGHT = 2 * HOUR  # sleep that resumes within this is the same night's
TRIGGER_SLOT = 10
# The part of a subject's ordinary day that may be unrecorded, or spent out, before its absence means nothing.
UNRECORDED_TOLERANCE, OUT_TOLERANCE = 0.05, 0.5
NONE_TO_COME = 0.01


@dataclass(frozen=True)
class Features:
    subject: Subject
    values: dict[Measure, Floats]  # by date; clock times are minutes after the date's midnight
    longest_from: Floats  # when each date's longest occurrence began, on the timeline
    unreadable: Bools  # a row of its own was set aside
    seen: Bools  # nothing of its day is missing so far
    closed: Bools  # seen, and over
    typical: Bools  # closed on a whole date, so part of what is usual

    def has(self, measure: Measure) -> bool:
        """Is the measure known, and does it mean anything for this subject?"""
        return measure in self.values and (measure != "start" or self.subject.keeps_time)

    def is_length(self, measure: Measure) -> bool:
        return measure in ("minutes", "longest") or (measure == "night" and self.subject.role == "moving")

    @property
    def present(self) -> Bools:
        return np.asarray(self.values["present"] > 0)


def measure(subject: Subject, timeline: Timeline, coverage: Coverage) -> Features:
    windows, midnights = subject.windows(timeline.days), each_day(timeline.days).start
    occurrences = subject.occurrences
    longest = occurrences.best_in(windows, occurrences.minutes)
    values: dict[Measure, Floats] = {
        "present": (occurrences.touching(windows) > 0).astype(float),
        "count": occurrences.starts_in(windows).astype(float),
        "minutes": subject.spans.minutes_in(windows).round(6),
        "longest": pick(occurrences.minutes, longest),
        "start": pick(occurrences.start, occurrences.best_in(windows, -occurrences.start)) - midnights,
        "night": _at_night(subject, timeline.days),
    }
    if subject.family == "sleep" and subject.role != "day_sleep":
        nights = subject.spans.joined(BROKEN_NIGHT)
        asleep = subject.spans.minutes_in(nights)
        main = nights.best_in(windows, asleep)
        values["start"] = pick(nights.start, main) - midnights
        values["end"] = pick(nights.end, main) - midnights
        values["longest"] = pick(asleep, main)
        if timeline.triggers is not None:
            values["restless"] = _triggers_an_hour(subject.spans, windows, timeline)
    if subject.role == "dose":
        values["present"] = (timeline.spans_of(subject.labels).touching(windows) > 0).astype(float)
        doses = (timeline.spans_of([label]).joined(ONE_DOSE) for label in subject.labels)
        values["repeats"] = np.max([of_label.starts_in(windows) for of_label in doses], axis=0) * 1.0
    unreadable = _unreadable(subject, windows, timeline)
    seen = _seen(subject, windows, coverage) & ~unreadable
    closed = seen & _is_over(subject, windows, coverage)
    return Features(
        subject, values, pick(occurrences.start, longest), unreadable, seen, closed, closed & coverage.whole
    )


def night_of(subject: Subject) -> tuple[int, int]:
    return _NIGHTS.get(subject.role, NIGHT)


def _at_night(subject: Subject, days: int) -> Floats:
    nights = each_day(days, *night_of(subject))
    if subject.role == "moving":
        return subject.spans.minutes_in(nights).round(6)
    count = subject.occurrences.touching if subject.role == "out" else subject.occurrences.starts_in
    return count(nights).astype(float)


def _triggers_an_hour(asleep: Spans, windows: Spans, timeline: Timeline) -> Floats:
    """Over the slots that lie wholly within sleep, since getting up also triggers sensors."""
    assert timeline.triggers is not None
    start = np.arange(0, timeline.days * DAY, TRIGGER_SLOT, dtype=float)
    start = start[asleep.minutes_in(Spans(start, start + TRIGGER_SLOT)) > TRIGGER_SLOT - 1e-6]
    so_far = np.append(0, np.cumsum(timeline.triggers.reindex(start, fill_value=0)))
    first, last = np.searchsorted(start, windows.start), np.searchsorted(start, windows.end)
    hours = (last - first) * TRIGGER_SLOT / HOUR
    was_sensed = Spans.of(timeline.triggers.index, timeline.triggers.index).starts_in(windows) > 0
    return np.asarray((so_far[last] - so_far[first]) / np.where(was_sensed & (hours >= 2), hours, np.nan))


def _seen(subject: Subject, windows: Spans, coverage: Coverage) -> Bools:
    unrecorded = coverage.unrecorded
    if subject.family == "sleep":
        unrecorded = unrecorded[unrecorded.minutes >= LYING_AWAKE]
    seen = subject.rhythm.share_lost(unrecorded, windows) <= UNRECORDED_TOLERANCE
    if subject.role not in ("dose", "out", "moving") and subject.family not in ("leave", "enter", "out"):
        seen &= subject.rhythm.share_lost(coverage.outings, windows) <= OUT_TOLERANCE
    return seen if subject.excused is None else seen & ~subject.excused


def _unreadable(subject: Subject, windows: Spans, timeline: Timeline) -> Bools:
    # A family's label may stand in no row but a doubtful one.
    kin = subject.family if subject.role != "label" and subject.family else ""
    labels = [one for one in timeline.doubtful if one in subject.labels or timeline.families[one] == kin]
    return timeline.doubts(labels).starts_in(windows) > 0


def _is_over(subject: Subject, windows: Spans, coverage: Coverage) -> Bools:
    """Does the log reach the end of the subject's day? Late evening will do, hours past its usual times."""
    ended = windows.end <= coverage.last
    if subject.role in ("dose", "medicine"):
        return ended
    late = subject.opens + float(np.quantile((subject.occurrences.start - subject.opens) % DAY, 0.9))
    ended |= windows.start - subject.opens + max(late + 3 * HOUR, 22 * HOUR) <= coverage.last
    # A diary's day ends with its last entry, however early in the evening that is.
    to_come = subject.rhythm.share_lost(Spans.of([coverage.last], [coverage.last + 2 * DAY]), windows)
    return ended | (coverage.whole & (to_come <= NONE_TO_COME))
