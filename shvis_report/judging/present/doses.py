"""Doses that were missed, are overdue, or cannot be confirmed."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from shvis_report.judging.present import explaining, telling
from shvis_report.judging.present.day import Day, Dose
from shvis_report.judging.present.situation import Situation
from shvis_report.judging.summary import Summary
from shvis_report.model.assessment import Reason
from shvis_report.model.wording import clock_at, counted

LONG_OVERDUE = timedelta(hours=2)


def dose_reasons(situation: Situation, week: Summary, until: datetime) -> Iterator[Reason]:
    """A dose that has stopped, or is often missed, is one standing matter and not one for each day."""
    standing = {matter.subject for matter in situation.report.matters if matter.standing}
    stops = [matter for matter in week.matters if matter.kind == "stopped"]
    for day in week.days:
        stopped = {stop.subject for stop in stops if stop.first <= day.date <= stop.last}
        by_state: dict[str, list[Dose]] = defaultdict(list)
        for dose in day.doses:
            if dose.key not in stopped and (dose.due <= until or dose.outcome):
                by_state[dose.state].append(dose)
        is_alarm = any(one.alarming and one.kind in ("missed_dose", "not_done") for one in day.findings)
        if missed := [dose for dose in by_state["missed"] if is_alarm or dose.key not in standing]:
            yield _missed(situation, day, missed, is_alarm)
        for dose in by_state["overdue"]:
            yield _overdue(situation, day.date, dose, is_regular=dose.key not in standing)
        if day.status in ("usual", "unusual") and by_state["unknown"] and day.date < situation.running_day:
            yield _unconfirmed(situation, day.date, by_state["unknown"])
        elif not situation.is_silent:
            unheard = by_state["pending"] + [one for one in by_state["unknown"] if one.due > situation.heard]
            if late := [one for one in unheard if situation.now - one.due >= LONG_OVERDUE]:
                yield _awaited(situation, day.date, late)


def _named(doses: list[Dose]) -> str:
    return counted(len(doses), "dose") if len(doses) > 3 else telling.together([dose.name for dose in doses])


def _missed(situation: Situation, day: Day, doses: list[Dose], is_alarm: bool) -> Reason:
    is_new = day.date >= situation.yesterday_morning.date()
    told = [one.sentence for one in day.findings if one.kind == "missed_dose"]
    plain = [
        f"{dose.name}: “{dose.outcome}”." if dose.outcome else f"{dose.name} was not recorded."
        for dose in doses
    ]
    verb = "taken" if all(dose.outcome for dose in doses) else "recorded"
    due = max(dose.due for dose in doses)
    return situation.reason(
        "missed_dose",
        f"{'+'.join(dose.key for dose in doses)}:{day.date}",
        "check" if is_new and (is_alarm or len(doses) > 1) else "watch",
        f"{_named(doses)} not {verb} {telling.on(day.date, situation.today)}",
        f"{telling.dated(day.date)}: {' '.join(told or plain)}",
        arose=due,
        day=day.date,
        is_new=is_new,
        note=explaining.explanation(situation.notes, day.date, day.date, due, foreseeable=True),
    )


def _overdue(situation: Situation, day: date, dose: Dose, is_regular: bool) -> Reason:
    is_new = day >= situation.yesterday_morning.date()
    return situation.reason(
        "overdue_dose",
        f"{dose.key}:{day}",
        "check" if is_new and is_regular and situation.heard - dose.due >= LONG_OVERDUE else "watch",
        f"{dose.name} overdue since {telling.since(dose.due, situation.today)}",
        f"{dose.name} is usually recorded by {clock_at(dose.due)}, "
        f"and had not been by {telling.stamped(situation.heard)}.",
        arose=dose.due,
        day=day,
        note=explaining.explanation(situation.notes, day, day, dose.due, foreseeable=True),
    )


def _awaited(situation: Situation, day: date, doses: list[Dose]) -> Reason:
    """The record stops before they were due. It may only be late itself, so that is no alarm at first."""
    arose = min(dose.due for dose in doses) + situation.silent_after / 2
    return situation.reason(
        "unconfirmed_dose",
        day,
        "watch" if arose <= situation.now else "calm",
        f"{_named(doses)} not confirmed {telling.on(day, situation.today)}",
        f"{telling.dated(day)}: nothing is known yet of {telling.in_sentence(_named(doses))}, "
        f"because the record stops at {telling.stamped(situation.heard)}.",
        arose=arose,
        day=day,
        is_new=situation.yesterday_morning <= arose <= situation.now,
        can_wait=True,
        note=explaining.explanation(situation.notes, day, day, None),
    )


def _unconfirmed(situation: Situation, day: date, doses: list[Dose]) -> Reason:
    return situation.reason(
        "unconfirmed_dose",
        day,
        "watch",
        f"{_named(doses)} not confirmed {telling.on(day, situation.today)}",
        f"{telling.dated(day)}: it is not known whether {telling.in_sentence(_named(doses))} was taken.",
        arose=datetime.combine(day, time.max),
        day=day,
        note=explaining.explanation(situation.notes, day, day, None),
    )
