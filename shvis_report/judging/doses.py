"""Each regular dose on each day: was it expected, and was it recorded?"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shvis_report.judging.coverage import Coverage
from shvis_report.judging.measures import MEASURES
from shvis_report.judging.observations import Observed
from shvis_report.judging.past import LEARNING_DAYS, REMEMBERED_DAYS, recall, usual_range
from shvis_report.judging.schedule import Round, are_alike, find_rounds
from shvis_report.judging.subjects import Subject
from shvis_report.judging.surprise import FEWEST_WEEKS
from shvis_report.judging.tallies import REPEATED
from shvis_report.judging.timeline import Timeline
from shvis_report.model.spans import Bools, Floats, Ints, Spans, each_day
from shvis_report.model.time import DAY

ONE_DOSE = 30  # minutes within which medication rows are the same dose, and by which one may run late
FORTNIGHT = 14  # the schedule is looked at afresh this often
REGULAR = 2 / 3  # the share of a fortnight's days on which a dose was due, if it is no mere "as needed"
STRAYED = 1 / 3  # how far towards a neighbouring dose's time a spare dose must lie to be that one
ACCOMPANIED = 0.9  # the share of a label's uses that are beside another, if it is no mere name for the dose


@dataclass(frozen=True)
class Dose:
    """A time of day at which medication is taken, or one medicine among several then. Arrays are by day."""

    subject: Subject
    of_one_label: Spans  # each day, the rows of the label that has most
    hours: Spans
    expected: Bools
    seen: Bools  # its hours are over, and were recorded
    due: Floats  # on the timeline
    state: NDArray[np.str_]
    outcomes: dict[int, tuple[float, str]]  # by day: the time and label of a row that says it was not taken
    is_medicine: bool

    @property
    def missed(self) -> Bools:
        return np.asarray(self.expected & (self.state == "missed"))

    def observed(self) -> Iterator[Observed]:
        # It was not being missed before it became regular.
        recorded, lately = (
            self.state == "recorded",
            np.arange(len(self.hours)) >= self.expected.argmax() - FORTNIGHT,
        )
        since = recorded | np.logical_or.accumulate(lately & (recorded | self.expected))
        for measure in MEASURES:
            if measure.role == "dose" and (measure.tally.is_lack or not self.is_medicine):
                subject = self.subject
                if measure.tally is REPEATED:  # two labels may well be two medicines
                    subject = replace(subject, occurrences=self.of_one_label)
                values = np.where(since, measure.tally.count(subject, self.hours), np.nan)
                yield Observed(measure, subject, self.hours, values, self.seen, self.expected)


def find_doses(timeline: Timeline, coverage: Coverage) -> list[Dose]:
    """A dose is listed once for each schedule that it belongs to, and is expected only while that holds."""
    taken = {label: timeline.counted[label].joined(ONE_DOSE) for label in timeline.labels_in("medication")}
    undone = {
        key: rows for key, rows in timeline.counted.items() if timeline.meanings[key].undone == "medication"
    }
    if not taken | undone:
        return []
    doses = []
    for rounds, learnt, in_force in _schedules(Spans.pooled((taken | undone).values()), timeline, coverage):
        every = _hours_of(rounds, taken, timeline.days)
        counts = {
            label: np.array([rows.starts_in(hours) for hours in every]) for label, rows in taken.items()
        }
        for at, (own, hours) in enumerate(zip(rounds, every, strict=True)):
            noun = f"{own.name} medication"
            doses.append(_dose(noun, taken, undone, hours, in_force, timeline, coverage))
            for label, applies in _medicines(counts, at, learnt):
                noun = timeline.noun(label) if len(rounds) == 1 else f"{own.name} {timeline.noun(label)}"
                medicine = _dose(
                    noun, {label: taken[label]}, {}, hours, in_force & applies, timeline, coverage
                )
                doses.append(replace(medicine, is_medicine=True))
    return [dose for dose in doses if dose.expected.any()]


def observe_doses(doses: list[Dose], timeline: Timeline, coverage: Coverage) -> Iterator[Observed]:
    for dose in doses:
        yield from dose.observed()
    rounds = [dose for dose in doses if not dose.is_medicine]
    if len(rounds) > 1:
        (measure,) = (measure for measure in MEASURES if measure.role == "medication")
        subject, days = replace(rounds[0].subject, key="medication", topic="medication"), timeline.each_day
        asked = np.sum([dose.missed for dose in rounds], axis=0) > 1
        final = coverage.has_seen(days) & (days.end <= timeline.heard)
        yield Observed(measure, subject, days, measure.tally.count(subject, days), final, asked)


def _schedules(
    rows: Spans, timeline: Timeline, coverage: Coverage
) -> Iterator[tuple[tuple[Round, ...], int, Bools]]:
    """Each schedule, the number of days that it was found from, and the days on which it holds."""
    learnt_from = np.flatnonzero(coverage.learnt_from)
    learning = int(learnt_from[LEARNING_DAYS - 1]) + 1 if coverage.has_learnt else timeline.days
    found = [(find_rounds(rows, timeline.hours.opens, learning), learning)]
    for days in range(learning + FORTNIGHT, timeline.days, FORTNIGHT):
        rounds = find_rounds(rows, timeline.hours.opens, days)
        if not are_alike(found[-1][0], rounds):
            found.append((rounds, days))
    current = np.searchsorted([days for _, days in found[1:]], np.arange(timeline.days), "right")
    return ((rounds, days, current == at) for at, (rounds, days) in enumerate(found) if rounds)


def _hours_of(rounds: tuple[Round, ...], taken: dict[str, Spans], days: int) -> list[Spans]:
    """Where one has nothing and its neighbour a dose to spare, it was late or early: its hours stretch."""
    edges = np.add.outer([rounds[0].opens, *(one.closes for one in rounds)], each_day(days).start)
    hours = [Spans(edges[at], edges[at + 1]) for at in range(len(rounds))]  # these follow any change to edges
    doses = Spans.union(taken.values()).joined(ONE_DOSE)
    counts = np.array([doses.starts_in(own) for own in hours])
    for at, day in np.argwhere(counts == 0).tolist():
        for beside in (at + 1, at - 1):
            if not 0 <= beside < len(rounds) or counts[beside, day] < 2:
                continue
            is_late = beside > at
            spare = np.searchsorted(doses.start, edges[max(at, beside), day]) - (not is_late)
            start, end = doses.start[spare], doses.end[spare] + 1
            way = (start - day * DAY - rounds[beside].usual) / (rounds[at].usual - rounds[beside].usual)
            logged_as = (rows for rows in taken.values() if len(rows.meets(start, end)))
            if way >= STRAYED and any(rows.starts_in(hours[at][:day]).any() for rows in logged_as):
                edges[at + is_late, day] = end if is_late else start
                counts[beside, day] -= 1
                break
    return hours


def _medicines(counts: dict[str, Ints], at: int, learnt: int) -> Iterator[tuple[str, Bools]]:
    """Labels that are taken beside others, so that one cannot stop unseen, and the days to ask after each.

    The counts are by round and day, and `at` is the round in question.
    """
    for label, own in counts.items():
        used, others = own > 0, sum(counts.values()) - own
        yesterday = np.maximum(np.arange(own.shape[1]), learnt) - 1
        times, accompanied, beside = (
            (used * each).cumsum(axis=1)[:, yesterday] for each in (1, others > 0, others)
        )
        # With no others the whole dose is missed, and with more than usual one may stand in for it.
        is_ordinary = (others[at] > 0) & (others[at] <= np.rint(beside[at] / np.maximum(times[at], 1)))
        applies = (accompanied.sum(axis=0) >= ACCOMPANIED * times.sum(axis=0)) & is_ordinary
        if applies.any():
            yield label, applies


def _dose(
    noun: str,
    taken: dict[str, Spans],
    undone: dict[str, Spans],
    hours: Spans,
    in_force: Bools,
    timeline: Timeline,
    coverage: Coverage,
) -> Dose:
    spans = Spans.union(taken.values()).starts
    recorded = spans.touching(hours) > 0
    rows = list(taken.values()) or [spans]
    commonest = np.argmax([its.starts_in(hours) for its in rows], axis=0)
    of_one_label = Spans.pooled(its.begun_in(hours[commonest == at]) for at, its in enumerate(rows))
    unreadable = timeline.doubts(key for key in timeline.doubtful if timeline.family(key) == "medication")
    subject = Subject("dose", noun, noun, tuple(taken), spans, spans, unreadable, 0, noun)
    outcomes = {
        int(day): (float(start), label)
        for label, its in undone.items()
        for pieces, days in [its.starts.cut(hours)]
        for start, day in zip(pieces.start, days, strict=True)
    }
    refused = np.isin(np.arange(timeline.days), list(outcomes)) & ~recorded
    offered = Spans.pooled([spans, *undone.values()]).start
    first = np.append(offered, np.inf)[np.searchsorted(offered, hours.start)] - each_day(timeline.days).start
    _, middle, high = usual_range(recall(np.where(recorded | refused, first, np.nan), coverage.past))
    due = np.fmin(np.maximum(high, middle + ONE_DOSE) + each_day(timeline.days).start, hours.end)

    # What matters is that the log was running when the dose was due, and has passed its hours since.
    around = Spans(np.fmax(middle - ONE_DOSE + each_day(timeline.days).start, hours.start), due)
    was_running = (unreadable.starts_in(hours) == 0) & (coverage.unseen.touching(around) == 0)
    seen = (was_running & (hours.end <= timeline.heard) & coverage.has_seen(hours)) | refused
    is_pending = (hours.end > timeline.heard) & (was_running | (due > timeline.now))
    state = np.select([recorded, seen, is_pending], ["recorded", "missed", "pending"], "unknown")
    expected = in_force & (_is_expected(recorded | refused, seen, coverage) | refused)
    return Dose(subject, of_one_label, hours, expected, seen, due, state, outcomes, is_medicine=False)


def _is_expected(offered: Bools, seen: Bools, coverage: Coverage) -> Bools:
    """Once regular, a dose is expected for eight weeks, and then until it resumes or someone explains it."""
    day, recalled = np.arange(len(seen)), recall(np.where(seen, offered, np.nan), coverage.past)

    def is_regular(rows: Floats, fewest: int) -> Bools:
        known = (rows == rows).sum(axis=1)
        return np.asarray((known >= fewest) & (np.nansum(rows, axis=1) >= REGULAR * known))

    def latest(days: Bools) -> Floats:
        return np.maximum.accumulate(np.where(days, day, -np.inf))

    daily = latest(is_regular(recalled[:, -FORTNIGHT:], LEARNING_DAYS // 2))
    on_weekday = np.where((day[:, None] - coverage.past) % 7 == 0, recalled, np.nan)
    last_taken = latest(offered)
    is_daily = np.isfinite(daily) & (last_taken <= daily + REMEMBERED_DAYS)
    is_explained = np.append(-np.inf, latest(coverage.explained & (day > last_taken + 1))[:-1]) > last_taken
    return np.asarray((is_daily | is_regular(on_weekday, FEWEST_WEEKS)) & ~is_explained)
