"""A question's answer in words: what was seen and when, then in brackets what is usual."""

import numpy as np

from shvis_report.judging.evidence import Question
from shvis_report.judging.gaps import as_each_day_closes
from shvis_report.judging.observations import Observed
from shvis_report.judging.tallies import ANY, BUSIEST, LONGEST, REPEATED, Unit, bursts
from shvis_report.judging.timeline import Timeline
from shvis_report.model.spans import Spans
from shvis_report.model.time import DAY
from shvis_report.model.wording import WEEKDAYS, capitalised, clock, duration, listed

ESTIMATED = "estimated from sensors"


def uncapitalised(text: str) -> str:
    return text[0].lower() + text[1:]


def written(value: float, unit: Unit) -> str:
    return clock(value) if unit == "clock" else duration(value) if unit == "minutes" else f"{value:,.0f}"


def headline(question: Question, day: int) -> str:
    """What was seen."""
    observed = question.observed
    value = float(observed.values[day])
    only = "only " if question.side == "less" and value > 0 else ""
    return observed.wording.format(
        noun=observed.subject.noun,
        more=question.side,
        only=only,
        length=only + duration(value) if value else "no time",
        clock=clock(value),
        count=only + written(value, "count") if value else "no",
        s="" if value == 1 else "s",
        times=only + {0: "not once", 1: "once", 2: "twice"}.get(round(value), f"{value:.0f} times"),
    ).replace("no time of ", "no ")


def sentence(question: Question, day: int, timeline: Timeline, is_still_out: bool) -> str:
    when = _when(question.observed, day, timeline, is_still_out)
    return capitalised(f"{headline(question, day)}{when} ({usually(question, day, timeline)}).")


def usually(question: Question, day: int, timeline: Timeline) -> str:
    observed, usual = question.observed, question.usual
    tally, low, high = observed.measure.tally, usual.low[day], usual.high[day]
    if tally.unit == "happened":
        days = f"{high:.0f} {WEEKDAYS[timeline.date(day).weekday()] + 's' if usual.weekly[day] else 'days'}"
        if tally.is_lack:
            words = f"normally recorded on {high - low:.0f} of {days}"
        else:
            words = f"seen on {low:.0f} of {days}" if low else f"not seen on any of {days}"
    elif tally is LONGEST:
        words = f"the day’s longest is usually up to {duration(high)}"
    elif tally.unit != "clock" and high == 0:
        words = "usually none"
    elif tally.unit == "minutes" and low == 0:
        words = f"usually up to {duration(high)}"
    else:
        ends = dict.fromkeys(written(end, tally.unit) for end in (low, high))
        words = "usually " + (" to " if tally.unit == "minutes" else "–").join(ends)
    return f"{words}; {ESTIMATED}" if observed.subject.estimated and observed.subject.labels else words


def over_days(question: Question, days: range, timeline: Timeline) -> str:
    """One measure through a run of days, against what was usual as the run began."""
    observed = question.observed
    unit = observed.measure.tally.unit
    known = [day for day in days if not np.isnan(observed.values[day])]
    values = observed.values[known]
    if unit == "happened":
        some = "" if values.sum() == len(days) else f" on {values.sum():.0f} of them"
        seen = headline(question, known[-1]) + some
    elif len(known) == len(days) <= 5:
        seen = f"{uncapitalised(observed.title)} {listed([written(value, unit) for value in values])}"
    else:
        ends = dict.fromkeys(written(end, unit) for end in (values.min(), values.max()))
        seen = f"{uncapitalised(observed.title)} {' to '.join(ends)}"
    first = next(day for day in days if question.usual.has_past[day])
    return f"{seen} ({usually(question, first, timeline)})"


def in_brief(question: Question, day: int) -> str:
    """What was off, without figures."""
    observed, unit = question.observed, question.observed.measure.tally.unit
    if unit == "happened":
        return headline(question, day)
    title, is_more = uncapitalised(observed.title), question.side == "more"
    if unit == "clock":
        return f"{title} {'later' if is_more else 'earlier'}"
    if observed.measure.tally is LONGEST:
        return title.replace("longest", "a longer")
    if observed.measure.key == "label_times":
        return f"{title} {question.side} often"
    is_plural = observed.measure.key in ("toilet", "meals")
    return f"{'fewer' if is_plural and not is_more else question.side} {title}"


def seen_in(observed: Observed, day: int) -> Spans:
    """The occurrences that were counted."""
    hours, tally = observed.hours[day : day + 1], observed.measure.tally
    if tally is LONGEST:
        stays = as_each_day_closes(observed.subject.spans, hours)[2]
        return stays[np.argsort(-stays.minutes, kind="stable")[:1]]
    pieces, days = observed.subject.occurrences.near(hours.start[0], hours.end[0]).cut(hours)
    return (
        pieces[bursts(pieces, days).argmax() :][: int(observed.values[day])] if tally is BUSIEST else pieces
    )


def _when(observed: Observed, day: int, timeline: Timeline, is_still_out: bool) -> str:
    """Where to find it on the day's timeline."""
    measure, subject, seen = observed.measure, observed.subject, seen_in(observed, day)
    opens, closes = observed.hours.start[day], observed.hours.end[day]
    is_open = len(seen) and seen.end.max() >= timeline.heard and timeline.ongoing.intersection(subject.labels)
    going = ", and still going when the log ends" if is_open and measure.tally.unit != "count" else ""
    if measure.tally in (LONGEST, BUSIEST):
        return f", from {timeline.moment(seen.start[0], day)}{going}"
    if measure.tally is REPEATED:
        return f", at {listed([timeline.moment(start, day) for start in seen.start])}"
    if measure.tally is ANY:
        whole = subject.spans.meets(opens, closes)
        start, end = whole.start[0], min(whole.end[0], day * DAY + timeline.hours.closes)
        if whole.end[0] >= timeline.heard and is_still_out:
            return f", from {timeline.moment(start, day)}, with no return recorded"
        return ", " + (timeline.from_to(start, end, day) if end > start else f"from {clock(start)}")
    if measure.key == "dose_time":
        return timeline.moment(seen.start[0], day).removeprefix(clock(seen.start[0]))
    is_all_day = measure.hours == "day" and subject.role != "misplaced"
    if is_all_day or measure.tally.unit in ("clock", "happened") or not len(seen):
        return going
    if measure.hours in ("dead of night", "abed") and measure.tally.unit == "count":
        return f", between {clock(opens)} and {clock(closes)}"
    is_broken = measure.key == "sleep" and len(seen.joined(30)) > 1
    between = f", {'broken, ' if is_broken else ''}between {clock(seen.start[0])} and {clock(seen.end.max())}"
    naps = timeline.spans_of(timeline.labels_in("nap")).meets(opens, closes)
    return between + (", counting sleep out of bed" if subject.role == "asleep" and len(naps) else "") + going
