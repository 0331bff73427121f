"""The carer's own rules. They need nothing learnt, and one that cannot be checked says so."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time

import numpy as np
import pandas as pd

from shvis_report.judging.present import telling
from shvis_report.judging.present.explaining import explanation
from shvis_report.judging.present.situation import Situation, covers
from shvis_report.model.assessment import Reason
from shvis_report.model.presence import BATHROOM, KITCHEN, SLEEP
from shvis_report.model.recording import State
from shvis_report.model.report import Finding
from shvis_report.model.spans import Floats, Spans, each_day
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary import rooms
from shvis_report.model.vocabulary.sensors import Kind
from shvis_report.model.wording import clock_at, duration, label_key

BACK_TO_BED = 45  # minutes up, after which returning to bed does not undo having got up
SHORTEST_MORNING = 3 * HOUR
A_DRAUGHT = 15  # minutes for which a temperature may pass a limit
GLITCH = 40  # degrees from a thermometer's median, as the -127 and 85 of a loose wire are


@dataclass(frozen=True)
class Unchecked:
    rule: str
    headline: str
    why: str
    due: datetime | None = None  # where only today's check is wanting


Outcomes = Iterator[Finding | Unchecked]


def check_rules(situation: Situation) -> tuple[dict[date, list[Finding]], list[Reason]]:
    """Each breach under its date, and a reason for each rule that cannot be checked."""
    rules = situation.report.settings.rules
    outcomes = [
        *(_door(situation, *rules.door_between) if rules.door_between else ()),
        *(_up(situation, rules.up_by) if rules.up_by else ()),
        *(_kitchen(situation, rules.kitchen_by) if rules.kitchen_by else ()),
        *(_out(situation, rules.out_for_hours * HOUR) if rules.out_for_hours else ()),
        *(_temperature(situation, rules.colder_than, -1) if rules.colder_than is not None else ()),
        *(_temperature(situation, rules.hotter_than, 1) if rules.hotter_than is not None else ()),
    ]
    breaches = defaultdict(list)
    for breach in outcomes:
        if isinstance(breach, Finding) and breach.window:
            breaches[breach.window[0].date()].append(breach)
    return breaches, [_reason(situation, one) for one in outcomes if isinstance(one, Unchecked)]


def _reason(situation: Situation, unchecked: Unchecked) -> Reason:
    due, sentence = unchecked.due, f"{unchecked.headline}: {unchecked.why}."
    if due is None:
        return situation.reason(
            "unchecked_rule",
            unchecked.rule,
            "watch",
            unchecked.headline,
            sentence,
            arose=situation.origin,
            is_new=False,
        )
    # From sensors that report only movement, silence is all that staying in bed looks like.
    return situation.reason(
        "unchecked_rule",
        f"{unchecked.rule}:{due.date()}",
        "watch" if situation.moves is None else "check",
        f"{unchecked.headline} {telling.on(due.date(), situation.today)}",
        sentence,
        arose=due,
        note=explanation(situation.notes, due.date(), due.date(), due, foreseeable=True),
    )


def _breach(
    rule: str, headline: str, sentence: str, first: datetime, last: datetime, at: datetime
) -> Finding:
    return Finding("rule", rule, sentence, 0, alarming=True, window=(first, last), headline=headline, at=at)


def _minutes_of(hour: time) -> float:
    return hour.hour * HOUR + hour.minute


def _sensors(situation: Situation, column: str, value: str) -> pd.DataFrame:
    sensors = situation.report.recording.sensors
    return pd.DataFrame() if sensors is None else sensors[sensors[column] == value]


def _moves(situation: Situation, column: str, value: str) -> Floats:
    """Anyone's: a rule about a door is about the door."""
    presence = situation.report.recording.presence
    return (
        situation.minutes(presence.moves.loc[presence.moves[column] == value, "time"])
        if presence
        else np.empty(0)
    )


def _shows_outings(situation: Situation) -> bool:
    return bool(len(situation.absences) or len(_sensors(situation, "kind", Kind.OUTSIDE_DOOR)))


def _door(situation: Situation, opens: time, closes: time) -> Outcomes:
    hours = f"between {opens:%H:%M} and {closes:%H:%M}"
    opened = _moves(situation, "kind", Kind.OUTSIDE_DOOR)
    if not len(opened):
        passages = situation.own[situation.own["family"].isin(("leave", "enter"))]
        out = situation.spans(situation.own[(situation.own["family"] == "out")])
        returns = out.end[out.end < situation.minute(situation.now)]
        opened = np.sort(np.concatenate([situation.minutes(passages["start"]), out.start, returns]))
    if not len(opened) and not _shows_outings(situation):
        yield Unchecked(
            "door_between", "Your rule about the door cannot be checked", "nothing records an outside door"
        )
    nights, minutes = np.divmod(opened - _minutes_of(opens), DAY)
    inside = minutes < ((_minutes_of(closes) - _minutes_of(opens)) % DAY or DAY)
    for night in np.unique(nights[inside]):
        times = opened[inside & (nights == night)]
        first, last = situation.moment(times[0]), situation.moment(times[-1])
        again = f", and last at {clock_at(last)}" if clock_at(last) != clock_at(first) else ""
        sentence = f"An outside door was used at {clock_at(first)}{again}. Your rule is not {hours}."
        yield _breach("door_between", f"Outside door used at {clock_at(first)}", sentence, first, last, last)


def _up(situation: Situation, by: time) -> Outcomes:
    own = situation.own
    sleeps = own[own["family"] == "sleep"]
    if sleeps.empty and situation.moves is None:
        yield Unchecked(
            "up_by", "Your rule about getting up cannot be checked", "nothing records sleep or movement"
        )
        return
    in_bed = situation.spans(sleeps).joined(BACK_TO_BED)
    of_the_night = own["family"].isin(("sleep", "toilet")) | own["activity"].isin(
        (BATHROOM, label_key(rooms.BEDROOM))
    )
    risings = in_bed.end[: -1 if sleeps["ongoing"].any() else None]
    signs = np.concatenate([situation.minutes(own.loc[~of_the_night, "start"]), risings])
    if sleeps.empty and (moves := situation.moves) is not None:
        signs = np.append(
            signs, situation.minutes(moves.loc[~moves["room"].isin((rooms.BEDROOM, rooms.BATHROOM)), "time"])
        )
    yield from _by(situation, "up_by", by, signs[~covers(in_bed, signs)], SLEEP, "Not up", "being up")


def _kitchen(situation: Situation, by: time) -> Outcomes:
    own = situation.own
    used = own.loc[(own["family"] == "meals") | (own["activity"] == KITCHEN), "start"]
    signs = np.append(situation.minutes(used), _moves(situation, "room", rooms.KITCHEN))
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
    deadline, report = _minutes_of(by), situation.report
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
            yield _breach(
                rule, f"{lack} by {by:%H:%M}", f"{missing}, as your rule asks.{later}", due, due, due
            )


def _unseen(situation: Situation, activity: str) -> Spans:
    report, presence = situation.report, situation.report.recording.presence
    stretches = [*report.recording.outages, *(presence.silences if presence else report.gaps)]
    parts = [Spans.of([situation.minute(start)], [situation.minute(end)]) for start, end in stretches]
    if presence and len(presence.blind) and situation.logged.empty:
        parts.append(situation.spans(presence.blind[presence.blind["activity"] == activity]))
    return Spans.union(parts)


def _out(situation: Situation, limit: float) -> Outcomes:
    if not _shows_outings(situation):
        yield Unchecked(
            "out_for_hours", "Your rule about time out cannot be checked", "nothing records going out"
        )
    long = situation.absences[situation.absences.minutes > limit]
    for start, end in zip(long.start, long.end, strict=True):
        left, back = situation.moment(start), situation.moment(end)
        until = "with no return recorded" if left == situation.left else f"for {telling.lasting(back - left)}"
        sentence = f"Went out at {clock_at(left)}, {until}. Your rule allows {duration(limit)}."
        yield _breach(
            "out_for_hours",
            f"Out for over {duration(limit)}",
            sentence,
            left,
            back,
            situation.moment(start + limit),
        )


def _temperature(situation: Situation, limit: float, side: int) -> Outcomes:
    """`side` is 1 for an upper limit and -1 for a lower."""
    rule, too, passed = ("hotter_than", "hot", "rose") if side > 0 else ("colder_than", "cold", "fell")
    events, latest = situation.report.recording.events, None
    for sensor, about in _sensors(situation, "kind", Kind.TEMPERATURE).iterrows():
        assert events is not None
        rows = events[(events["sensor"] == sensor) & (events["state"] == State.READING)]
        rows = rows[(rows["value"] - rows["value"].median()).abs() < GLITCH]
        if rows.empty:
            continue
        times, degrees = situation.minutes(rows["time"]), rows["value"].to_numpy(float).round(2)
        latest = max(latest or 0, times[-1])
        beyond = side * degrees > side * limit
        spells = Spans(times, np.append(times[1:], np.inf))[beyond].joined()
        beyond &= covers(spells[spells.minutes >= A_DRAUGHT], times)
        place = telling.in_room(about["room"]) or f" at “{about['name'] or sensor}”"
        for day in np.unique(times[beyond] // DAY):
            these = np.flatnonzero(beyond & (times // DAY == day))
            worst = these[np.argmax(side * degrees[these])]
            first, last, at = (situation.moment(times[one]) for one in (these[0], these[-1], worst))
            reading = f"{degrees[worst]:.4g}°"
            sentence = f"It {passed} to {reading}{place} at {clock_at(at)}. Your rule’s limit is {limit:g}°."
            yield _breach(f"{rule}:{sensor}", f"Too {too}{place} ({reading})", sentence, first, last, at)
    if latest is None or situation.minute(situation.heard) - latest > DAY:
        why = (
            "no thermometer indoors is known"
            if latest is None
            else f"no temperature has arrived since {telling.stamped(situation.moment(latest))}"
        )
        yield Unchecked(rule, f"Your rule about a {too} room cannot be checked", why)
