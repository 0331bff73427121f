"""Times as a person would say them. A headline counts from today; a sentence gives the date."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from shvis_report.model.presence import SLEEP
from shvis_report.model.report import Report
from shvis_report.model.time import DAY
from shvis_report.model.wording import WEEKDAYS, clock_at, counted, day_month, duration, full_date, listed

_AT_NIGHT = re.compile(r"\b(at|in the|in a broken) night$")
_RELATIVE = re.compile(rf"\b(?:today|yesterday|(on )?({'|'.join(WEEKDAYS)}))\b")


def day_name(day: date, today: date) -> str:
    """As "yesterday", "Saturday" or "2 January"."""
    ago = (today - day).days
    if 0 <= ago < len(WEEKDAYS):
        return ("today", "yesterday")[ago] if ago < 2 else WEEKDAYS[day.weekday()]
    return day_month(day) if ago < 300 else full_date(day)


def on(day: date, today: date) -> str:
    name = day_name(day, today)
    return name if name.islower() else f"on {name}"


def with_day(headline: str, day: date, today: date) -> str:
    """A night is dated by its morning, so "at night yesterday" would be taken for the wrong one."""
    night = {0: "last night", 1: "the night before last"}.get((today - day).days)
    return (
        _AT_NIGHT.sub(night, headline)
        if night and _AT_NIGHT.search(headline)
        else f"{headline} {on(day, today)}"
    )


def at(moment: datetime, today: date) -> str:
    """As "08:40 today" or "08:40 on Saturday"."""
    return f"{clock_at(moment)} {on(moment.date(), today)}"


def since(moment: datetime, today: date) -> str:
    """As "08:40 today" or "Saturday 12:03"."""
    name = day_name(moment.date(), today)
    return f"{name} {clock_at(moment)}" if name in WEEKDAYS else at(moment, today)


def dated(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]} {day_month(day)}"


def stamped(moment: datetime) -> str:
    return f"{clock_at(moment)} on {dated(moment.date())}"


def lasting(length: timedelta) -> str:
    minutes = max(length / timedelta(minutes=1), 0)
    if minutes < 2 * DAY:
        return duration(minutes)
    days = int(minutes // DAY)
    return counted(days, "day") if days < 730 else counted(days // 365, "year")


def retold(headline: str, then: date, today: date) -> str:
    """A headline that was written on an earlier day, with its days counted from this one."""

    def again(found: re.Match[str]) -> str:
        ago = (then.weekday() - WEEKDAYS.index(found[2])) % 7 if found[2] else int(found[0] == "yesterday")
        return (day_name if found[2] and not found[1] else on)(then - timedelta(ago), today)

    return _RELATIVE.sub(again, headline)


def together(names: Sequence[str]) -> str:
    """With a last word that they share said once, as "Morning and evening medication"."""
    names = [names[0], *map(in_sentence, names[1:])]
    shared = f" {names[-1].split()[-1]}"
    if all(name.endswith(shared) for name in names):
        return listed([name.removesuffix(shared) for name in names]) + shared
    return listed(names)


def in_room(room: str) -> str:
    """With a space before it, or nothing where the room is unknown."""
    return f" in the {in_sentence(room)}" if room else ""


def activity_names(report: Report) -> dict[str, str]:
    """For a carer. Sensors show time in bed, and not sleep."""
    rows, names = report.recording.intervals, report.activities["name"].to_dict()
    is_derived = (rows["source"] == "derived") & (rows["activity"] == SLEEP)
    return {str(key): "In bed" if key == SLEEP and is_derived.any() else name for key, name in names.items()}


def in_sentence(text: str) -> str:
    """Without its opening capital, unless that belongs to a word such as "TV"."""
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]
