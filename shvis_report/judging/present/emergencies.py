"""Falls and other emergencies, each told by its own time."""

from collections.abc import Iterator
from datetime import date, timedelta
from textwrap import shorten

import numpy as np

from shvis_report.judging.present import explaining, telling
from shvis_report.judging.present.situation import URGENT_FOR, Situation
from shvis_report.model.assessment import Reason
from shvis_report.model.wording import clock_at

ONE_EMERGENCY = 30  # minutes within which rows of one label are one event


def emergencies(situation: Situation, since: date) -> Iterator[Reason]:
    rows = situation.rows[situation.rows["family"] == "emergency"]
    for activity, same in rows.groupby("activity", observed=True):
        label = shorten(situation.report.recording.labels[str(activity)], 60, placeholder="…")
        name = f"“{label}”" if " " in label else telling.capitalised(label)
        spans = situation.spans(same)
        events = spans.joined(ONE_EMERGENCY)
        for start, end in zip(events.start, events.end, strict=True):
            began, latest = situation.moment(start), situation.moment(spans.start[spans.start <= end][-1])
            if latest.date() >= since:
                # Small hours can be put down to either date.
                first = (began - timedelta(minutes=max(situation.report.hours.opens, 0))).date()
                yield situation.reason(
                    "emergency",
                    f"{activity}:{began:%Y-%m-%dT%H:%M}",
                    "urgent" if situation.now - latest <= URGENT_FOR else "watch",
                    f"{name} recorded at {telling.at(began, situation.today)}",
                    f"{name} recorded at {telling.stamped(began)}. {_afterwards(situation, end)}",
                    arose=latest,
                    day=began.date(),
                    note=explaining.explanation(situation.notes, first, latest.date(), latest),
                )


def _afterwards(situation: Situation, end: float) -> str:
    rows = situation.logged[situation.logged["family"] != "emergency"]
    signs = situation.minutes(rows["start"])
    if situation.moves is not None:
        signs = np.append(signs, situation.minutes(situation.moves["time"]))
    if not (signs >= end).any():
        return "No activity has been recorded since."
    again = situation.moment(signs[signs >= end].min())
    when = clock_at(again) if again.date() == situation.moment(end).date() else telling.stamped(again)
    return f"The next activity was at {when}."
