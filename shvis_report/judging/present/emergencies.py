"""Falls and other emergencies, each told by its own time."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from textwrap import shorten

import numpy as np

from shvis_report.judging.present import explaining, telling
from shvis_report.judging.present.situation import URGENT_FOR, Situation
from shvis_report.model.assessment import Attention, Reason
from shvis_report.model.wording import capitalised, clock_at

ONE_EMERGENCY = 30  # minutes within which rows of one label are one event


def emergencies(situation: Situation, since: date) -> Iterator[Reason]:
    rows = situation.rows[situation.rows["family"] == "emergency"]
    for activity, same in rows.groupby("activity", observed=True):
        label = shorten(situation.report.recording.labels[str(activity)], 60, placeholder="…")
        name = f"“{label}”" if " " in label else capitalised(label)
        spans = situation.spans(same)
        events = spans.joined(ONE_EMERGENCY)
        for start, end in zip(events.start, events.end, strict=True):
            latest = situation.moment(spans.start[spans.start <= end][-1])
            if latest.date() >= since:
                yield _emergency(situation, str(activity), name, situation.moment(start), latest, end)


def _emergency(
    situation: Situation, activity: str, name: str, began: datetime, latest: datetime, end: float
) -> Reason:
    again = _next_activity(situation, end)
    headline = f"{name} recorded at {telling.at(began, situation.today)}"
    sentence = f"{name} recorded at {telling.stamped(began)}. "
    sentence += f"The next activity was at {again}." if again else "No activity has been recorded since."
    if not again and len(visits := situation.visits[situation.visits.start >= situation.minute(began)]):
        sentence += f" A visitor came at {telling.stamped(situation.moment(visits.start[0]))}."
    attention: Attention = "urgent" if situation.now - latest <= URGENT_FOR else "watch"
    if not again and attention == "watch":  # time has passed, but nothing says that it is over
        attention, headline = "check", f"{headline}, and no activity since"
    # Small hours can be put down to either date.
    first = (began - timedelta(minutes=max(situation.report.hours.opens, 0))).date()
    note = explaining.explanation(explaining.about_harm(situation.notes), first, latest.date(), latest)
    if not note and explaining.explanation(situation.notes, first, latest.date(), latest):
        sentence += " The note on that day seems to be about something else."
    which = f"{activity}:{began:%Y-%m-%dT%H:%M}"
    return situation.reason(
        "emergency", which, attention, headline, sentence, arose=latest, day=began.date(), note=note
    )


def _next_activity(situation: Situation, end: float) -> str:
    rows = situation.logged[situation.logged["family"] != "emergency"]
    signs = situation.minutes(rows["start"])
    if situation.moves is not None:
        signs = np.append(signs, situation.minutes(situation.moves["time"]))
    if not (signs >= end).any():
        return ""
    again = situation.moment(signs[signs >= end].min())
    return clock_at(again) if again.date() == situation.moment(end).date() else telling.stamped(again)
