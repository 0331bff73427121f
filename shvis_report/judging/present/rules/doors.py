"""Rules about the outside door and time out."""

from datetime import time

import numpy as np

from shvis_report.judging.present import telling
from shvis_report.judging.present.rules.outcomes import (
    Outcomes,
    Unchecked,
    broken,
    minutes_of,
    moves_with,
    sensors_with,
)
from shvis_report.judging.present.situation import Situation
from shvis_report.model.time import DAY
from shvis_report.model.vocabulary.sensors import Kind
from shvis_report.model.wording import clock_at, duration


def door_between(situation: Situation, opens: time, closes: time) -> Outcomes:
    hours = f"between {opens:%H:%M} and {closes:%H:%M}"
    opened = moves_with(situation, "kind", Kind.OUTSIDE_DOOR)
    if not len(opened):
        passages = situation.own[situation.own["family"].isin(("leave", "enter"))]
        out = situation.spans(situation.own[(situation.own["family"] == "out")])
        returns = out.end[out.end < situation.minute(situation.now)]
        opened = np.sort(np.concatenate([situation.minutes(passages["start"]), out.start, returns]))
    if not len(opened) and not _shows_outings(situation):
        yield Unchecked(
            "door_between", "Your rule about the door cannot be checked", "nothing records an outside door"
        )
    nights, minutes = np.divmod(opened - minutes_of(opens), DAY)
    inside = minutes < ((minutes_of(closes) - minutes_of(opens)) % DAY or DAY)
    for night in np.unique(nights[inside]):
        times = opened[inside & (nights == night)]
        first, last = situation.moment(times[0]), situation.moment(times[-1])
        again = f", and last at {clock_at(last)}" if clock_at(last) != clock_at(first) else ""
        sentence = f"An outside door was used at {clock_at(first)}{again}. Your rule is not {hours}."
        yield broken("door_between", f"Outside door used at {clock_at(first)}", sentence, first, last, last)


def out_for(situation: Situation, limit: float) -> Outcomes:
    if not _shows_outings(situation):
        yield Unchecked(
            "out_for_hours", "Your rule about time out cannot be checked", "nothing records going out"
        )
    long = situation.absences[situation.absences.minutes > limit]
    for start, end in zip(long.start, long.end, strict=True):
        left, back = situation.moment(start), situation.moment(end)
        until = "with no return recorded" if left == situation.left else f"for {telling.lasting(back - left)}"
        sentence = f"Went out at {clock_at(left)}, {until}. Your rule allows {duration(limit)}."
        yield broken(
            "out_for_hours",
            f"Out for over {duration(limit)}",
            sentence,
            left,
            back,
            situation.moment(start + limit),
        )


def _shows_outings(situation: Situation) -> bool:
    return bool(len(situation.absences) or len(sensors_with(situation, "kind", Kind.OUTSIDE_DOOR)))
