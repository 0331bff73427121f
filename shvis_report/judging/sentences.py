"""A check's answer in words: what was seen, then in brackets what is usual."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from shvis_report.judging.checks import LESS, MORE, Check, Rarity, happened
from shvis_report.judging.days import Coverage
from shvis_report.judging.features import CLOCK_TIMES, Measure, night_of
from shvis_report.judging.habits import Habits
from shvis_report.judging.timeline import Timeline, is_still_out
from shvis_report.judging.usual import usual_rate
from shvis_report.model.spans import Ints, Spans, pick
from shvis_report.model.time import DAY
from shvis_report.model.wording import WEEKDAYS, clock, counted, day_month, duration, listed

_KINDS: dict[tuple[Measure, int], str] = {
    ("count", MORE): "too_often", ("count", LESS): "too_rare",
    ("minutes", MORE): "too_long", ("minutes", LESS): "too_short",
    ("start", MORE): "late", ("start", LESS): "early",
    ("end", MORE): "ended_late", ("end", LESS): "ended_early",
    ("longest", MORE): "long_stay", ("night", MORE): "busy_night", ("restless", MORE): "restless",
}  # fmt: skip

# What was seen, by measure, unless the subject's role has words of its own.
_SEEN = {
    "count": "{noun} recorded {only}{times}",
    "minutes": "{only}{value} of {noun} recorded",
    "longest": "{value} of {noun} at a stretch, from {since}",
    "start": "{noun} recorded at {value}",
    "sleep longest": "{value} of sleep in one night",
    "sleep start": "the night’s sleep began at {value}",
    "sleep end": "the night’s sleep ended at {value}",
    "sleep restless": "restless sleep: {value} sensor triggers an hour",
    "day_sleep minutes": "{value} of sleep in the daytime, between {opens} and {closes}",
    "toilet count": "{only}{visits}",
    "toilet longest": "a toilet visit of {value}, from {since}",
    "toilet night": "{visits} at night, between {dusk} and {dawn}",
    "out count": "went out {times}",
    "out minutes": "out of the home for {value}",
    "moving minutes": "recorded as up and about for only {value}",
    "moving night": "up and about for {value} at night, between {dusk} and {dawn}",
}


@dataclass(frozen=True)
class Statement:
    kind: str
    sentence: str
    facts: dict[str, float | str]
    compared: Ints  # the day numbers behind what it calls usual


def capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(round(count), f"{round(count)} times")


def moment(minutes: float, day: int, timeline: Timeline) -> str:
    """A clock time, with its date where that is not the date being described."""
    its_day = int(round(minutes, 6) // DAY)
    return clock(minutes) + ("" if its_day == day else f" on {day_month(timeline.date(its_day))}")


def describe_distance(check: Check, habits: Habits, day: int, timeline: Timeline) -> Statement:
    subject, usual, measure = habits.subject, habits.usual(check.measure), check.measure
    value, low, high = (float(of[day]) for of in (habits.features.values[measure], usual.low, usual.high))
    is_clock, is_stay = measure in CLOCK_TIMES, measure == "longest" and subject.role != "sleep"
    is_length = habits.features.is_length(measure)
    write: Callable[[float], str] = clock if is_clock else duration if is_length else "{:.0f}".format
    dusk, dawn = night_of(subject)
    seen = _SEEN.get(f"{subject.role} {measure}") or _SEEN[measure]
    seen = seen.format(
        noun=subject.noun,
        value=moment(day * DAY + value, day, timeline) if is_clock else write(value),
        only="only " if check.side == LESS else "",
        times=times(value),
        visits=counted(round(value), "toilet visit"),
        since=moment(habits.features.longest_from[day], day, timeline) if is_stay else "",
        opens=clock(subject.opens),
        closes=clock(subject.closes),
        dusk=clock(dusk),
        dawn=clock(dawn),
    )
    if measure in ("minutes", "longest", "end") and _still_going(habits, is_stay, day, timeline):
        seen = seen.replace("ended at", "had lasted until") + ", and still going when the log ends"
    if is_stay:
        usually = f"the day’s longest is usually up to {write(high)}"
    elif high == 0 and not is_clock:
        usually = "usually none"
    elif low == 0 and is_length:
        usually = f"usually up to {write(high)}"
    else:
        ends = dict.fromkeys([write(low), write(high)])
        usually = "usually " + (" to " if is_length else "–").join(ends)
    weekly = usual.weekly[day]
    if weekly:
        usually += f" on {_weekday(day, timeline)}s"
    compared = (habits.neighbours.other_weekdays if weekly else habits.neighbours.others)[day]
    facts: dict[str, float | str] = {"value": value, "low": low, "high": high}
    return Statement(_KINDS[measure, check.side], capitalised(f"{seen} ({usually})."), facts, compared)


def _still_going(habits: Habits, is_stay: bool, day: int, timeline: Timeline) -> bool:
    subject = habits.subject
    latest = subject.occurrences[-1:]
    if not timeline.ongoing.intersection(subject.labels):
        return False
    if is_stay:
        return bool(latest.start[0] == habits.features.longest_from[day])
    return bool(day * DAY + subject.opens <= latest.end[0] <= day * DAY + subject.closes)


def describe_rarity(
    rarity: Rarity, habits: Habits, day: int, timeline: Timeline, coverage: Coverage
) -> Statement:
    event = happened(rarity.event, habits)
    weekly = usual_rate(event, habits.neighbours).weekly[day]
    compared = (habits.neighbours.weekdays if weekly else habits.neighbours.days)[day]
    compared = compared[compared >= 0]
    days = f"{_weekday(day, timeline)}s" if weekly else "days"
    if rarity.event == "absent":
        count = int((~event[compared]).sum())
        sentence = _absence(
            habits, day, compared, f"on {count} of {len(compared)} {days}", timeline, coverage
        )
    else:
        compared = compared[compared != day]
        count = int(event[compared].sum())
        seen, what = _event(rarity, habits, day, timeline, coverage)
        tally = f"{what} on {count} of" if count else f"never {what} on"
        sentence = f"{seen} ({tally} {len(compared)} other {days})."
    return Statement(rarity.event, capitalised(sentence), {"days": count, "out_of": len(compared)}, compared)


def _event(
    rarity: Rarity, habits: Habits, day: int, timeline: Timeline, coverage: Coverage
) -> tuple[str, str]:
    """What was seen, and what is counted on the other days."""
    subject = habits.subject
    if rarity.event == "repeated":
        own = subject.windows(timeline.days)
        doses = _during(subject.occurrences, 0, own.start[day], own.end[day])
        when = listed([moment(start, day, timeline) for start in doses.start])
        return f"{subject.noun} recorded {times(len(doses))}, at {when}", "more than once"
    dusk, dawn = night_of(subject)
    hours = f"between {clock(dusk)} and {clock(dawn)}"
    if subject.role != "out":
        first = subject.occurrences.start[subject.occurrences.start >= day * DAY + dusk][0]
        return f"{subject.noun} recorded in the night, at {clock(first)}", hours
    night = _during(coverage.outings, day, dusk, dawn)
    when = from_to(night.start[0], night.end[0], day, timeline)
    if night.end[0] == coverage.last and is_still_out(timeline):
        when = f"from {moment(night.start[0], day, timeline)}, with no return recorded"
    return f"out of the home at night, {when}", f"out {hours}"


def _absence(
    habits: Habits, day: int, compared: Ints, tally: str, timeline: Timeline, coverage: Coverage
) -> str:
    subject = habits.subject
    starts = pick(habits.features.values["start"], compared)
    is_daily = np.median(habits.features.values["count"][compared]) == 1 or subject.role in ("dose", "sleep")
    if not (subject.keeps_time and is_daily) or np.isnan(starts).all():
        return f"No {subject.noun} recorded (recorded {tally})."
    usual = round(np.nanmedian(starts) / 5) * 5
    sentence = f"No {subject.noun} recorded (recorded {tally}, usually about {clock(usual)})."
    if len(out := _during(coverage.outings, day, usual, usual)):
        sentence += f" Out of the home {from_to(out.start[0], out.end[0], day, timeline)}."
    return sentence


def _during(spans: Spans, day: int, opens: float, closes: float) -> Spans:
    return spans[(spans.start < day * DAY + closes) & (spans.end >= day * DAY + opens)]


def from_to(start: float, end: float, day: int, timeline: Timeline) -> str:
    return f"from {moment(start, day, timeline)} to {moment(end, day, timeline)}"


def _weekday(day: int, timeline: Timeline) -> str:
    return WEEKDAYS[timeline.date(day).weekday()]
