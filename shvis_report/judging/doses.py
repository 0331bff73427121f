"""The times of day at which medication is taken, found from all medication labels together.

Labels cannot be trusted to name the dose: one may serve morning and evening, and one dose may be
logged under several.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from shvis_report.judging.days import Coverage
from shvis_report.judging.medicines import medicines_in
from shvis_report.judging.rhythm import SLOT, Rhythm
from shvis_report.judging.subjects import ONE_DOSE, Subject, subject_of
from shvis_report.judging.timeline import Timeline
from shvis_report.model.spans import Bools, Spans, each_day
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import clock

# Neighbouring times are separate doses if this share of days has both. Otherwise one dose wanders.
BOTH_TAKEN = 0.4
OWN_LABEL = 0.8  # the share of a label's uses that fall at one time of day
PRESCRIBED = 0.85  # the share of days with medication that have this dose
STRAYED = 1 / 3  # how far towards a neighbouring dose's time a spare dose must lie to be that one
FAMILIAR_LABEL = 0.1  # the share of a dose's rows that a label needs, to be that dose at another time
DOSE_DAY_STARTS = 4 * HOUR  # a dose usually taken before this belongs to the evening before
_PARTS_OF_DAY = (
    (11 * HOUR, "morning"),
    (14 * HOUR, "midday"),
    (17.5 * HOUR, "afternoon"),
    (2 * DAY, "evening"),
)


def dose_subjects(timeline: Timeline, coverage: Coverage) -> list[Subject]:
    labels = timeline.labels_in("medication")
    if not labels:
        return []
    spans = timeline.spans_of(labels)
    times = sorted(_dated(spans, *window) for window in _dose_windows(spans, timeline.days))
    hours = _stretched(times, timeline, coverage)
    doses = []
    for at, part in enumerate(_parts_of_day([usual for usual, _, _ in times])):
        _, opens, closes = times[at]
        windows, noun = hours[at :: len(times)], f"{part} medication"
        dose = subject_of(noun, noun, "dose", "medication", labels, spans.begun_in(windows), ONE_DOSE)
        optional = _is_optional(timeline, spans, opens, closes)
        dose = replace(dose, opens=opens, closes=closes, optional=optional, stretched=windows[1:-1])
        doses += [dose, *medicines_in(dose, part, timeline)]
    return doses


def _stretched(times: list[tuple[float, float, float]], timeline: Timeline, coverage: Coverage) -> Spans:
    """The hours of every dose in turn, from the day before the record to the day after.

    Where one has nothing and its neighbour a dose to spare, it was late or early, and its hours take that in.
    """
    labels, each = timeline.labels_in("medication"), len(times)
    midnights = each_day(timeline.days + 2).start[:, None] - DAY
    usual, opens, _ = ((midnights + column).ravel() for column in np.transpose(times))
    edges = np.append(opens, opens[-each] + DAY)
    hours = Spans(edges[:-1], edges[1:])  # both follow any change to the edges
    taken = timeline.spans_of(labels).joined(ONE_DOSE)
    counts = taken.starts_in(hours)
    ordinary = [np.median(own[own > 0]) if own.any() else 1 for own in counts.reshape(-1, each).T]
    by_label = [timeline.spans_of([label]) for label in labels]
    uses = np.array([spans.starts_in(hours).reshape(-1, each).sum(axis=0) for spans in by_label])
    is_familiar = uses >= FAMILIAR_LABEL * uses.sum(axis=0)
    # Neither a dose that may still come, nor one that is not being taken in these days.
    is_due = (hours.end <= coverage.last) & (np.roll(counts, each) + np.roll(counts, -each) > 0)
    for at in np.flatnonzero(((counts == 0) & is_due)[1:-1]) + 1:
        for beside in (at + 1, at - 1):
            if counts[beside] <= ordinary[beside % each]:
                continue
            is_late = beside > at
            nearest = np.searchsorted(taken.start, edges[at]) - (not is_late)
            spare = taken[nearest : nearest + 1]
            logged_as = [spans.touching(Spans(spare.start, spare.end + 1))[0] > 0 for spans in by_label]
            way = (spare.start[0] - usual[beside]) / (usual[at] - usual[beside])
            if way >= STRAYED and is_familiar[logged_as, at % each].any():
                edges[at + is_late] = spare.end[0] + 1 if is_late else spare.start[0]
                counts[beside] -= 1
                break
    return hours


def _dated(spans: Spans, opens: float, closes: float) -> tuple[float, float, float]:
    """A dose's usual time and its window, counted from the midnight of the date that it belongs to."""
    usual = opens + float(np.median((spans.start[_within(spans, opens, closes)] - opens) % DAY))
    shift = (usual - DOSE_DAY_STARTS) // DAY * DAY
    return usual - shift, opens - shift, closes - shift


def _is_optional(timeline: Timeline, spans: Spans, opens: float, closes: float) -> bool:
    """Often skipped while it was in use, and with no label of its own to show that it is prescribed."""
    for label in timeline.labels_in("medication"):
        within = _within(timeline.spans_of([label]), opens, closes)
        if within.mean() >= OWN_LABEL and within.sum() >= _within(spans, opens, closes).sum() / 3:
            return False
    taken = spans.starts_in(each_day(timeline.days, opens, closes)) > 0
    in_use = (taken.cumsum() > 0) & (taken[::-1].cumsum()[::-1] > 0)
    return bool(taken.sum() < PRESCRIBED * timeline.touched_by(spans)[in_use].sum())


def _within(spans: Spans, opens: float, closes: float) -> Bools:
    return (spans.start - opens) % DAY < closes - opens


def _dose_windows(spans: Spans, days: int) -> list[tuple[float, float]]:
    """Cut the clock between the peaks, then undo each cut that does not separate two doses."""
    rhythm = Rhythm.of(Spans(spans.start, spans.start))
    busy = rhythm.smoothed(40)
    is_peak = (busy > np.roll(busy, 1)) & (busy >= np.roll(busy, -1)) & (busy > 0.1 * busy.max())
    peaks = np.flatnonzero(is_peak) * float(SLOT)
    cuts = [rhythm.quietest(*pair) for pair in pairwise([*peaks, *peaks[:1] + DAY])]
    while len(cuts) > 1:
        ring = [cuts[-1] - DAY, *cuts, cuts[0] + DAY]
        both = [_taken_either_side(spans, days, *ring[at : at + 3]) for at in range(len(cuts))]
        if min(both) >= BOTH_TAKEN:
            return list(pairwise(ring[1:]))
        # The busiest of the doubtful cuts goes first, which keeps those in the quiet hours.
        doubtful = [cut for cut, share in zip(cuts, both, strict=True) if share < BOTH_TAKEN]
        cuts.remove(max(doubtful, key=lambda cut: busy[int(cut % DAY // SLOT)]))
    return [(rhythm.quietest(), rhythm.quietest() + DAY)]


def _taken_either_side(spans: Spans, days: int, opens: float, cut: float, closes: float) -> float:
    """The share of days with medication both before and after a cut, in the month where it is highest."""
    before, after = (spans.starts_in(each_day(days, *part)) > 0 for part in ((opens, cut), (cut, closes)))
    both = (before & after)[before | after]
    month = min(len(both), 30)
    # A second dose prescribed for one month of a long record is still a dose.
    return float(np.convolve(both, np.ones(month), "valid").max() / month) if month else 0


def _parts_of_day(times: list[float]) -> list[str]:
    parts = [next(part for until, part in _PARTS_OF_DAY if time < until) for time in times]
    names = []
    for at, part in enumerate(parts):
        # Doses that share a part of the day must still be told apart.
        if parts.count(part) == 2:
            part = f"{'late' if part in parts[:at] else 'early'} {part}"
        elif parts.count(part) > 2:
            part = clock(round(times[at] / SLOT) * SLOT)
        names.append(part)
    return names
