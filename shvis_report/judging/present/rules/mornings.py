"""Rules about what must have happened by a time of day."""

from datetime import time

import numpy as np

from shvis_report.judging.present import telling
from shvis_report.judging.present.rules.outcomes import (
    Outcomes,
    Unchecked,
    broken,
    minutes_of,
    moves_with,
)
from shvis_report.judging.present.situation import Situation
from shvis_report.model.presence import BATHROOM, KITCHEN, SLEEP
from shvis_report.model.spans import Floats, Spans, each_day, within
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary import rooms
from shvis_report.model.wording import clock_at, label_key

SHORTEST_MORNING = 3 * HOUR


def up_by(situation: Situation, by: time) -> Outcomes:
    own, sleeps, in_bed = situation.own, situation.sleeps, situation.in_bed
    if sleeps.empty and situation.moves is None:
        yield Unchecked(
            "up_by", "Your rule about getting up cannot be checked", "nothing records sleep or movement"
        )
        return
    of_the_night = own["family"].isin(("sleep", "toilet")) | own["activity"].isin(
        (BATHROOM, label_key(rooms.BEDROOM))
    )
    risings = in_bed.end[: -1 if situation.is_in_bed else None]
    signs = np.concatenate([situation.minutes(own.loc[~of_the_night, "start"]), risings])
    if sleeps.empty and (moves := situation.moves) is not None:
        signs = np.append(
            signs, situation.minutes(moves.loc[~moves["room"].isin((rooms.BEDROOM, rooms.BATHROOM)), "time"])
        )
    yield from _by(situation, "up_by", by, signs[~within(signs, in_bed)], SLEEP, "Not up", "being up")


def kitchen_by(situation: Situation, by: time) -> Outcomes:
    own = situation.own
    used = own.loc[(own["family"] == "meals") | (own["activity"] == KITCHEN), "start"]
    signs = np.append(situation.minutes(used), moves_with(situation, "room", rooms.KITCHEN))
    if not len(signs):
        yield Unchecked(
            "kitchen_by",
            "Your rule about the kitchen cannot be checked",
            "nothing records the kitchen or meals",
        )
        return
    yield from _by(situation, "kitchen_by", by, signs, KITCHEN, "Kitchen not used", "kitchen use")


def _by(
    situation: Situation, rule: str, by: time, signs: Floats, activity: str, lack: str, what: str
) -> Outcomes:
    """Mornings at home with none of the signs before the hour, where the record could have shown one."""
    deadline, report = minutes_of(by), situation.report
    days = (situation.heard.date() - situation.origin.date()).days + 2
    mornings = each_day(days, min(report.hours.opens, deadline - SHORTEST_MORNING), deadline)
    signs = np.append(np.sort(signs), np.inf)
    first_signs = signs[signs.searchsorted(mornings.start)]
    lacking = (first_signs > mornings.end) & (mornings.end <= situation.minute(situation.now))
    lacking &= mornings.start >= situation.minutes(situation.rows["start"]).min()
    lacking &= situation.absences.minutes_in(mornings) < mornings.minutes / 2
    unseen = _unseen(situation, activity).minutes_in(mornings) > HOUR
    for day in np.flatnonzero(lacking):
        due, missing = situation.moment(mornings.end[day]), f"No sign of {what} by {by:%H:%M}"
        if due > situation.heard:
            if not situation.is_silent:
                yield Unchecked(
                    rule, missing, f"nothing has arrived since {telling.stamped(situation.heard)}", due
                )
        elif unseen[day]:
            if due.date() == situation.today:
                yield Unchecked(rule, missing, "a sensor or the record failed for part of the morning", due)
        else:
            came = first_signs[day] < (day + 1) * DAY
            later = f" The first was at {clock_at(situation.moment(first_signs[day]))}." if came else ""
            yield broken(
                rule, f"{lack} by {by:%H:%M}", f"{missing}, as your rule asks.{later}", due, due, due
            )


def _unseen(situation: Situation, activity: str) -> Spans:
    report, presence = situation.report, situation.report.recording.presence
    stretches = [*report.recording.outages, *(presence.silences if presence else report.gaps)]
    parts = [Spans.of([situation.minute(start)], [situation.minute(end)]) for start, end in stretches]
    if presence and len(presence.blind) and situation.logged.empty:
        parts.append(situation.spans(presence.blind[presence.blind["activity"] == activity]))
    return Spans.union(parts)
