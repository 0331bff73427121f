"""Last night, against what was usual before it."""

import math
from datetime import date, datetime, time, timedelta

import pandas as pd

from shvis_report.judging.present import amounts, telling
from shvis_report.judging.present.situation import Situation
from shvis_report.model.presence import SLEEP
from shvis_report.model.report import Report
from shvis_report.model.time import HOUR
from shvis_report.model.wording import capitalised, clock, clock_at, counted, duration

A_NIGHT = timedelta(hours=12)
NOON = 12


def last_night(situation: Situation) -> str:
    """Empty where the home cannot show a night."""
    report, day = situation.report, situation.running_day
    if "sleep" not in report.series:
        return ""
    length = amounts.on_day(report, "sleep", day).value
    if situation.left and situation.left.date() < day:
        return "Not at home last night."
    if math.isnan(length):
        return _unfinished(situation, day)
    told = " ".join(filter(None, [_sleep(report, day, length), _hours(report, day), _visits(report, day)]))
    return told if day == situation.today else f"The night before this one: {telling.in_sentence(told)}"


def _unfinished(situation: Situation, day: date) -> str:
    """A night is only compared with the usual once the record shows that it is over."""
    report = situation.report
    rows = report.occurrences[report.occurrences["date"] == pd.Timestamp(day)]
    rows = rows[rows["activity"].map(report.activities["family"]) == "sleep"]
    if situation.is_in_bed and not situation.is_silent:
        return _not_up(situation, day)
    if _was_blind(situation, day) and not situation.is_silent:
        return "Not measured, because a sensor that shows the night was not working."
    if rows.empty and situation.is_watched and situation.seen.date() < day:
        return "Not seen to go to bed."
    if rows.empty or situation.is_silent:
        is_early = situation.now - situation.seen < A_NIGHT and situation.seen < _cut(report, day)
        return "Nothing is recorded of the night yet." if is_early else "Last night was not recorded."
    opening = "In bed for about" if report.series["sleep"].estimated else "Slept"
    length = duration(situation.spans(rows).joined().minutes.sum())
    hours = f"between {clock_at(rows['start'].min())} and {clock_at(rows['end'].max())}"
    return f"{opening} {length} {hours}, as far as the record goes."


def _cut(report: Report, day: date) -> datetime:
    """The middle of that night, as far as this person's days go."""
    return datetime.combine(day, time()) + timedelta(minutes=report.hours.opens)


def _not_up(situation: Situation, day: date) -> str:
    rising, minute = (
        amounts.on_day(situation.report, "rising", day),
        situation.now.hour * HOUR + situation.now.minute,
    )
    if day < situation.today or minute < (NOON * HOUR if math.isnan(rising.low) else rising.low):
        return "The night is not over yet."
    if not situation.is_current:
        return "The record does not reach the end of the night."
    usual = "" if math.isnan(rising.high) else f"; usually up by {clock(rising.high)}"
    return f"Not seen to get up yet{usual}."


def _was_blind(situation: Situation, day: date) -> bool:
    presence = situation.report.recording.presence
    if presence is None or not situation.report.series["sleep"].estimated:
        return False
    blind, cut = presence.blind, _cut(situation.report, day)
    return bool(((blind["activity"] == SLEEP) & (blind["start"] <= cut) & (cut < blind["end"])).any())


def _sleep(report: Report, day: date, length: float) -> str:
    estimated = report.series["sleep"].estimated
    if not length:
        return "No time in bed was seen." if estimated else "No sleep was recorded."
    bedtime, rising = (amounts.on_day(report, key, day).value for key in ("bedtime", "rising"))
    hours = "" if math.isnan(bedtime + rising) else f" between {clock(bedtime)} and {clock(rising)}"
    if length > rising - bedtime + 1:  # as with sleep in a chair before it
        hours = f" in all, with the main part{hours}"
    words = (
        f"In bed for about {duration(length)}{hours} (estimated)"
        if estimated
        else f"Slept {duration(length)}{hours}"
    )
    return f"{words}{_against_usual(report, 'sleep', day)}."


def _hours(report: Report, day: date) -> str:
    shifts = [
        f"{what} {amounts.direction(report.series[key], standing)}"
        for key, what in (("bedtime", "to bed"), ("rising", "up"))
        if (standing := amounts.on_day(report, key, day).standing) in ("above", "below")
    ]
    return f"{capitalised(' and '.join(shifts))} than usual." if shifts else ""


def _visits(report: Report, day: date) -> str:
    visits = amounts.on_day(report, "night_toilet", day).value
    if math.isnan(visits):
        return ""
    noun = "bathroom visit" if report.series["night_toilet"].estimated else "toilet visit"
    count = counted(int(visits), noun) if visits else f"No {noun}s"
    return f"{count}{_against_usual(report, 'night_toilet', day)}."


def _against_usual(report: Report, key: str, day: date) -> str:
    night, series = amounts.on_day(report, key, day), report.series[key]
    if night.standing in ("usual", "unknown"):
        return ", as usual" if night.standing == "usual" else ""
    usual = amounts.written_range(series, night.low, night.high)
    return f", {amounts.direction(series, night.standing)} than the usual {usual}"
