"""Count spells, stops, patterns and lasting changes again, from the timelines of the days that they cover.

Of the analysis it takes only which measure, activities, hours and dates each is about.
"""

import re
from datetime import timedelta
from statistics import mean, median
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

from shvis_report.judging import changes, matters
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from shvis_report.model.wording import clock, duration
from tests.judging.recompute import Timeline


def analyse_and_check_runs(recording):
    """Returns the report, and the kinds of sentence that were checked."""
    with (
        patch.object(matters, "over_days", wraps=matters.over_days) as spells,
        patch.object(changes, "_change", wraps=changes._change) as shifts,
    ):
        report = analyse(recording, Resident())
    timeline = Timeline(report)
    told = [one for found in report.findings.values() for one in found if one.kind == "spell"]
    told += [one for one in report.matters if one.kind == "spell"]
    parts = {matters.over_days(*call.args): call.args for call in spells.call_args_list}
    for spell in told:
        assert all(part in parts for part in re.split(r"(?<=\)); ", spell.sentence.split(": ", 1)[1][:-1]))
    for words, (question, days, _) in parts.items():
        _check_spell(timeline, question.observed, days, words.partition(" (")[0])
    lasting = (*report.changes, *report.relabellings)
    assert shifts.call_count == len(lasting)
    for change in lasting:
        one = next(call.args[0] for call in shifts.call_args_list if _is_told_by(call.args, change))
        _check_change(timeline, one, change.sentence)
    for matter in report.matters:
        _check_doses(report.doses, matter)
    return report, {one.kind for one in (*report.matters, *lasting)}


def _is_told_by(arguments, change):
    return changes._change(*arguments).sentence == change.sentence


def _values(timeline, observed, days):
    first, values = timeline.report.days.index[0].date(), []
    for day in map(int, days):
        hours = tuple(timeline.at(first, ends[day]) for ends in (observed.hours.start, observed.hours.end))
        about = SimpleNamespace(
            facts={"measure": observed.measure.key}, activities=observed.subject.labels, window=hours
        )
        date = first + timedelta(day)
        sensed = timeline.counted_otherwise(about, date)
        values.append(float(timeline.value(about, date, *hours) if sensed is None else sensed))
    return values


def _written(value, unit):
    return {"clock": clock, "minutes": duration, "count": "{:,.0f}".format}[unit](round(value, 6))


def _check_spell(timeline, observed, days, words):
    known, unit = [day for day in days if not np.isnan(observed.values[day])], observed.measure.tally.unit
    if observed.measure.key in ("odd_hours", "double_dose"):  # these rest on more than one day's timeline
        return
    values = _values(timeline, observed, known)
    if unit == "happened":
        assert words.endswith(f" on {sum(values):.0f} of them") == (sum(values) < len(days)), (words, values)
        return
    each = [_written(value, unit) for value in values]
    ends = " to ".join(dict.fromkeys(_written(value, unit) for value in (min(values), max(values))))
    assert words.endswith((f" {', '.join(each[:-1])} and {each[-1]}", f" {ends}")), (words, values)


def _check_change(timeline, one, sentence):
    unit = one.observed.measure.tally.unit
    sides = [_values(timeline, one.observed, one.days[part]) for part in (one.shift.before, one.shift.after)]
    if unit == "happened":
        before, after = (f"{side.count(0)} of {len(side)} days" for side in sides)
        assert f"(earlier, on {before}" in sentence or f"(from {before} to {after}" in sentence, sides
    elif unit == "count":
        figures = re.search(r"\(from ([\d.,]+) to ([\d.,]+) ", sentence).groups()
        for figure, side in zip(figures, sides, strict=True):
            assert figure == f"{mean(side):,.{int('.' in figure)}f}", (sentence, side)
    else:
        before, after = (_written(median(side), unit) for side in sides)
        assert f"(from {before} to {after}" in sentence, (sentence, before, after)


def _check_doses(doses, matter):
    own = doses[doses["name"].str.lower() == matter.subject.lower()]
    states = own[own["state"].isin(["recorded", "missed"])].set_index("date")["state"]
    if matter.kind == "pattern":
        lately = states.tail(28)
        assert f"on {(lately == 'recorded').sum()} of the last {len(lately)} days" in matter.sentence
    elif matter.kind == "stopped" and len(own):
        run = states[str(matter.first) : str(matter.last)]
        assert set(run) == {"missed"}
        assert f"on {len(run)} days running" in matter.sentence
