"""Lasting changes in words, each told once."""

from datetime import date

import numpy as np
import pandas as pd

from shvis_report.judging.features import CLOCK_TIMES, Measure, night_of
from shvis_report.judging.moves import Move
from shvis_report.judging.sentences import capitalised
from shvis_report.judging.shifts import progress
from shvis_report.judging.timeline import Timeline
from shvis_report.model.report import Change
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import MONTHS, clock, duration, full_date, listed

SAME_CHANGE = 14  # days within which moves on one topic are the same change
RELABELLED = 3  # days between one label's last use and another's first that suggest a new way of labelling
MAX_LESSER = 4  # changes told about single labels: first those of the last RECENT days, then what stopped
RECENT = 28

_UNITS: dict[Measure, str] = {
    "present": "recorded (1) or not (0)",
    "count": "times a day",
    "night": "times a night",
    "minutes": "hours a day",
    "start": "start time",
    "end": "end time",
    "restless": "sensor triggers an hour",
}
_TIME_SPENT = {
    "sleep": "sleep",
    "out": "time out of the home",
    "moving": "time up and about",
    "rest": "time sitting or resting",
}
_TIME_OF = {"sleep start": "bedtime", "sleep end": "getting-up time"}
_VERBS = {True: ("fallen", "risen"), False: ("fell", "rose")}  # by whether the new level still holds


def tell_changes(moves: list[Move], timeline: Timeline) -> tuple[Change, ...]:
    """Families before single labels, and the latest first."""
    told: list[Move] = []
    for move in sorted(moves, key=lambda move: (move.subject.role == "label", not move.has_stopped)):
        if not any(_repeats(move, other, timeline) for other in told):
            told.append(move)
    told.sort(key=lambda move: -move.until)
    major = [move for move in told if move.subject.role != "label"]
    lesser = [move for move in told if move.subject.role == "label"]
    lesser.sort(key=lambda move: (move.until < timeline.days - RECENT, not move.has_stopped))
    relabelled = [move.since for move in moves if _newcomers(move, timeline)]
    return tuple(_change(move, timeline, relabelled) for move in major + lesser[:MAX_LESSER])


def _repeats(move: Move, told: Move, timeline: Timeline) -> bool:
    if move.since > told.until + SAME_CHANGE or told.since > move.until + SAME_CHANGE:
        return False
    if move.values is told.values:
        return False  # the same series, turning again
    if move.subject.key in _newcomers(told, timeline):
        return True
    if move.has_stopped and move.subject is not told.subject:
        # That one pastime ended is news even if another did; cooking lunch and eating it are one thing.
        return told.has_stopped and move.subject.topic == told.subject.topic != "rest"
    topics = {move.subject.topic, told.subject.topic}
    return len(topics) == 1 or topics == {"rest", "moving"}


def _newcomers(move: Move, timeline: Timeline) -> list[str]:
    """Labels that came into use just as this one went out of it."""
    return [
        label
        for label, spans in timeline.own.items()
        if move.has_stopped and abs(spans.start[0] // DAY - move.since) <= RELABELLED and len(spans) >= 5
    ]


def _change(move: Move, timeline: Timeline, relabelled: list[int]) -> Change:
    shift, subject = move.shift, move.subject
    is_clock = move.measure in CLOCK_TIMES
    done = progress(np.arange(len(move.days)), shift.begins, shift.ends)
    series = pd.DataFrame(
        {"values": move.values, "fitted": move.before + (move.after - move.before) * done},
        timeline.dates[move.days],
    ).iloc[shift.first : shift.stop]
    if is_clock and series["values"].min() < 0:
        series += DAY
    if is_clock or move.measure == "minutes":
        series /= HOUR
    sentence = _presence(move, timeline) if move.measure == "present" else _level(move, timeline)
    if move.is_step and any(abs(move.since - day) <= RELABELLED for day in relabelled):
        sentence += " " + _relabelling(move, timeline)
    return Change(
        kind="step" if move.is_step else "trend",
        subject=subject.key,
        since=timeline.date(move.since),
        noticed=timeline.date(move.days[shift.noticed]),
        sentence=capitalised(sentence),
        measure=capitalised(f"{subject.noun}, {_UNITS[move.measure]}"),
        values=series["values"],
        fitted=series["fitted"],
        is_clock=is_clock,
        activities=timeline.shown(subject.labels),
        hours=night_of(subject) if move.measure == "night" else (subject.opens, subject.closes),
        periods=tuple(
            (timeline.date(move.days[part][0]), timeline.date(move.days[part][-1]))
            for part in (move.shift.before, move.shift.after)
        ),
    )


def _presence(move: Move, timeline: Timeline) -> str:
    noun = move.subject.noun
    earlier, later = move.values[move.shift.before], move.values[move.shift.after]
    before, after = (f"{part.sum():.0f} of {len(part)} days" for part in (earlier, later))
    if not move.has_stopped:
        return f"{noun} recorded {_more(move)} often {_when(move, timeline)} (from {before} to {after})."
    last = full_date(timeline.time(move.subject.spans.start[-1]))
    return f"No {noun} recorded after {last} (earlier, on {before})."


def _relabelling(move: Move, timeline: Timeline) -> str:
    firsts = []
    for label in _newcomers(move, timeline):
        first = timeline.time(timeline.own[label].start[0])
        firsts.append(f"{timeline.noun(label)} is first recorded on {full_date(first)}")
    reason = listed(firsts) or "other labels came and went then"
    return f"{capitalised(reason)}, so the labelling may have changed."


def _level(move: Move, timeline: Timeline) -> str:
    subject, rose, when = move.subject, move.after > move.before, _when(move, timeline)
    size = duration(round(abs(move.after - move.before) / 10) * 10)
    has = ("has " if move.is_current else "") + ("" if move.is_step else "slowly ")
    per = "a night" if subject.role == "sleep" or move.measure == "night" else "a day"
    if move.measure in CLOCK_TIMES:
        what = _TIME_OF.get(f"{subject.role} {move.measure}", f"the usual time of {subject.noun}")
        levels = f"from {clock(move.before)} to {clock(move.after)}"
        return f"{what} {has}moved about {size} {'later' if rose else 'earlier'} {when} ({levels})."
    if move.measure == "minutes":
        what = _TIME_SPENT.get(subject.role, f"time spent on {subject.noun}")
        verbs = ("shortened", "lengthened") if subject.role == "sleep" else _VERBS[move.is_current]
        levels = f"from {duration(move.before)} to {duration(move.after)} {per}"
        return f"{what} {has}{verbs[rose]} by about {size} {when} ({levels})."
    levels = f"from {move.before:.1f} to {move.after:.1f}"
    if move.measure == "restless":
        return f"{_more(move)} restless sleep {when} ({levels} sensor triggers an hour)."
    at_night = " at night" if move.measure == "night" else ""
    return f"{subject.noun}{at_night} recorded {_more(move)} often {when} ({levels} times {per})."


def _more(move: Move) -> str:
    return "more" if move.after > move.before else "less"


def _when(move: Move, timeline: Timeline) -> str:
    """A step has a date, and a slope only a part of a month."""
    since = timeline.date(move.since)
    if move.is_step:
        return f"{'since about' if move.is_current else 'around'} {full_date(since)}"
    if move.is_current:
        return f"since {_part_of_month(since)}"
    return f"between {_part_of_month(since)} and {_part_of_month(timeline.date(move.until))}"


def _part_of_month(day: date) -> str:
    part = ("early ", "mid-", "late ", "late ")[(day.day - 1) // 10]
    return f"{part}{MONTHS[day.month - 1]} {day.year}"
