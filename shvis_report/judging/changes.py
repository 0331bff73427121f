"""Lasting changes: which shifts in a measure are large enough to matter, and how each is told, once."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from shvis_report.judging.measures import NIGHTLY
from shvis_report.judging.observations import Observed
from shvis_report.judging.policy import GRAVE
from shvis_report.judging.sentences import ESTIMATED, uncapitalised
from shvis_report.judging.shifts import Shift, find_shifts, progress
from shvis_report.judging.timeline import Timeline
from shvis_report.model.report import Change
from shvis_report.model.spans import Bools, Floats, Ints
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import MONTHS, capitalised, clock, duration, full_date, listed

CLEAR, CLEAR_FOR_A_LABEL = 4.0, 4.5  # the rank-sum z that a shift needs: more for labels, which are many
LEAST_SPREADS = 0.8  # and its size, in day-to-day spreads
SAME_CHANGE = 14  # days within which shifts on one topic are the same change
RELABELLED = 3  # days between one label's last use and another's first that suggest a new way of labelling
_AXES = {"happened": "recorded (1) or not (0)", "count": "times", "minutes": "hours", "clock": "time of day"}


@dataclass(frozen=True)
class Shifted:
    """A measure's values around one of its shifts."""

    observed: Observed
    days: Ints  # the day of each value
    values: Floats  # of a lack, its opposite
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
    def is_label(self) -> bool:
        return self.observed.subject.role == "label"

    @property
    def has_stopped(self) -> bool:
        """Never recorded again, not even on a date that was left out of the series."""
        return self.observed.measure.tally.is_lack and not (self.observed.values[self.until :] == 0).any()


def find_changes(
    observed: list[Observed], whole: Bools, timeline: Timeline
) -> tuple[tuple[Change, ...], tuple[Change, ...]]:
    """Changes in the person's life, and those that look like relabelling. Families first, then the latest."""
    found = [
        shifted
        for one in observed
        if one.measure.lasting
        for era in np.unique(one.eras)
        for shifted in _shifts_in(one, whole & (one.eras == era))
    ]
    newcomers = {id(one): _newcomers(one, timeline) for one in found}
    relabelled = {one.since: newcomers[id(one)] for one in found if newcomers[id(one)]}
    told: list[Shifted] = []
    for one in sorted(found, key=lambda one: (one.is_label, not one.has_stopped)):
        if not any(
            _repeats(one, other) or one.observed.subject.key in newcomers[id(other)] for other in told
        ):
            told.append(one)
    changes, relabellings = [], []
    for one in sorted(told, key=lambda one: (one.is_label, -one.until)):
        if one.has_stopped and one.observed.measure.key in GRAVE:
            continue  # it stands as a Matter
        near = (labels for day, labels in relabelled.items() if abs(one.since - day) <= RELABELLED)
        if labels := one.is_label and one.is_step and next(near, []):
            firsts = [(timeline.noun(key), timeline.time(timeline.own[key].start[0])) for key in labels]
            why = listed([f"{noun} is first recorded on {full_date(first)}" for noun, first in firsts])
            relabellings.append(
                _change(one, timeline, f" {capitalised(why)}, so the labelling may have changed.")
            )
        else:
            changes.append(_change(one, timeline))
    return tuple(changes), tuple(relabellings)


def _shifts_in(observed: Observed, whole: Bools) -> Iterator[Shifted]:
    measure, is_label = observed.measure, observed.subject.role == "label"
    days = np.flatnonzero(whole & ~np.isnan(observed.settled))
    values = 1 - observed.values[days] if measure.tally.is_lack else observed.values[days]
    level = np.mean if measure.tally.unit in ("happened", "count") else np.median
    for shift in find_shifts(values, CLEAR_FOR_A_LABEL if is_label else CLEAR, spells=not is_label):
        earlier, later = values[shift.before], values[shift.after]
        before, after = float(level(earlier)), float(level(later))
        # The mean absolute deviation, scaled to match a standard deviation.
        spread = np.abs(np.append(earlier - before, later - after)).mean() * np.sqrt(np.pi / 2)
        # A dose is measured under each schedule, and its change is told under the one then in force.
        applies = observed.subject.role != "dose" or observed.asked[days[shift.noticed]]
        if applies and abs(after - before) >= max(measure.lasting, LEAST_SPREADS * spread):
            yield Shifted(observed, days, values, shift, before, after)


def _repeats(one: Shifted, told: Shifted) -> bool:
    if one.since > told.until + SAME_CHANGE or told.since > one.until + SAME_CHANGE:
        return False
    if one.observed is told.observed or one.observed.topic != told.observed.topic:
        return False
    # That one pastime ended is news even if another did; cooking lunch and eating it are one thing.
    is_another_end = one.has_stopped and one.observed.subject is not told.observed.subject
    return not is_another_end or (told.has_stopped and one.observed.topic != "rest")


def _newcomers(one: Shifted, timeline: Timeline) -> list[str]:
    """Labels that came into use just as this one went out of it."""
    return [
        label
        for label, spans in (timeline.own.items() if one.is_label and one.has_stopped else ())
        if abs(spans.start[0] // DAY - one.since) <= RELABELLED and len(spans) >= 5
    ]


def _change(one: Shifted, timeline: Timeline, remark: str = "") -> Change:
    observed, shift, unit = one.observed, one.shift, one.observed.measure.tally.unit
    fitted = one.before + (one.after - one.before) * progress(
        np.arange(len(one.days)), shift.begins, shift.ends
    )
    both = np.array([one.values, fitted])[:, shift.first : shift.stop]
    both += DAY * (unit == "clock" and both.min() < 0)
    both /= HOUR if unit in ("clock", "minutes") else 1
    dates = timeline.dates[one.days[shift.first : shift.stop]]
    brief, detail = _presence(one, timeline) if unit == "happened" else _level(one, timeline)
    estimated = f"; {ESTIMATED}" if observed.subject.estimated and observed.subject.labels else ""
    return Change(
        kind="step" if one.is_step else "trend",
        subject=observed.name,
        since=timeline.date(one.since),
        noticed=timeline.date(one.days[shift.noticed]),
        sentence=capitalised(f"{brief} {detail}{estimated}).{remark}"),
        measure=capitalised(f"{observed.title}, {_AXES[unit]}"),
        values=pd.Series(both[0], dates),
        fitted=pd.Series(both[1], dates),
        is_clock=unit == "clock",
        activities=observed.subject.labels,
        periods=tuple(
            (timeline.date(one.days[part][0]), timeline.date(one.days[part][-1]))
            for part in (shift.before, shift.after)
        ),
        hours=(
            observed.hours.start[one.since] - one.since * DAY,
            observed.hours.end[one.since] - one.since * DAY,
        ),
        headline=capitalised(brief),
    )


def _presence(one: Shifted, timeline: Timeline) -> tuple[str, str]:
    noun, parts = one.observed.title, (one.values[one.shift.before], one.values[one.shift.after])
    before, after = (f"{part.sum():.0f} of {len(part)} days" for part in parts)
    if one.has_stopped:
        last = timeline.date(np.flatnonzero(one.observed.values == 0)[-1])
        return f"{noun} is no longer recorded", f"after {full_date(last)} (earlier, on {before}"
    how = f"{'is' if one.is_current else 'was'} recorded {'more' if one.after > one.before else 'less'} often"
    return f"{noun} {how}", f"{_when(one, timeline)} (from {before} to {after}"


def _level(one: Shifted, timeline: Timeline) -> tuple[str, str]:
    """Nothing here is said to have "fallen": a carer reads that word another way."""
    observed, rose, when = one.observed, one.after > one.before, _when(one, timeline)
    size, unit = duration(round(abs(one.after - one.before) / 10) * 10), observed.measure.tally.unit
    has = ("has " if one.is_current else "") + ("" if one.is_step else "slowly ")
    per = "a night" if observed.measure.hours in NIGHTLY else "a day"
    if unit == "clock":
        brief = f"{observed.title} {has}moved about {size} {'later' if rose else 'earlier'}"
        return brief, f"{when} (from {clock(one.before)} to {clock(one.after)}"
    if unit == "minutes":
        brief = f"{observed.title} {has}{'increased' if rose else 'decreased'} by about {size}"
        return brief, f"{when} (from {duration(one.before)} to {duration(one.after)} {per}"
    places = int(max(one.before, one.after) < 20)
    what = "sensor activations" if observed.subject.role == "movement" else "times"
    brief = f"{'an increase' if rose else 'a decrease'} in {uncapitalised(observed.title)}"
    return brief, f"{when} (from {one.before:,.{places}f} to {one.after:,.{places}f} {what} {per}"


def _when(one: Shifted, timeline: Timeline) -> str:
    """A step has a date, and a slope only a part of a month."""
    since = timeline.date(one.since)
    if one.is_step:
        return f"{'since about' if one.is_current else 'around'} {full_date(since)}"
    if one.is_current:
        return f"since {_part_of_month(since)}"
    return f"between {_part_of_month(since)} and {_part_of_month(timeline.date(one.until))}"


def _part_of_month(day: date) -> str:
    part = ("early ", "mid-", "late ", "late ")[(day.day - 1) // 10]
    return f"{part}{MONTHS[day.month - 1]} {day.year}"
