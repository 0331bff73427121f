"""The day so far and the night before it, in no more words than the record bears out."""

import math
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

import pandas as pd

from shvis_report.judging.present import amounts, telling
from shvis_report.judging.present.situation import Situation
from shvis_report.model.presence import KITCHEN
from shvis_report.model.vocabulary.rooms import KITCHEN as KITCHEN_ROOM
from shvis_report.model.vocabulary.words import any_of, words_of
from shvis_report.model.wording import clock, clock_at, counted, duration, listed

WORTH_TELLING = 10  # minutes out
_MEAL = any_of(r"breakfast|lunch|dinner|supper")


def today_so_far(situation: Situation) -> str:
    day = situation.running_day
    rising = _value(situation, "rising", day)
    midnight = datetime.combine(day, time())
    opens = midnight + timedelta(minutes=situation.report.hours.opens if math.isnan(rising) else rising)
    steps = [] if math.isnan(rising) else [(opens, f"up at {clock(rising)}")]
    steps += sorted([*_firsts(situation, opens), *_outings(situation, opens)])
    asleep = situation.own[situation.own["ongoing"] & (situation.own["family"] == "sleep")]
    if situation.seen < min(opens, midnight) and (situation.is_silent or asleep.empty):
        return "Nothing has been recorded today."
    parts = [words for _, words in steps]
    if len(asleep):
        bedtime = asleep["start"].iloc[-1]
        parts.append(f"in bed since {_time(situation, bedtime)}")
    if not situation.left and (last := _last_sign(situation)):
        parts.append(last)
    return f"{telling.capitalised(', '.join(parts))}." if parts else "Nothing has been recorded today."


def _time(situation: Situation, moment: datetime) -> str:
    return clock_at(moment) if moment.date() == situation.today else telling.at(moment, situation.today)


def _firsts(situation: Situation, opens: datetime) -> Iterator[tuple[datetime, str]]:
    """The first meal, or else use of the kitchen, and the latest dose."""
    rows = situation.own[situation.own["start"] >= opens]
    logged = rows[rows["source"] == "logged"]
    meals, doses = (logged[logged["family"] == family] for family in ("meals", "medication"))
    if len(meals):
        label = telling.in_sentence(situation.report.recording.labels[meals["activity"].iloc[0]])
        meal = _MEAL.search(words_of(label))
        yield meals["start"].iloc[0], f"{meal[0] if meal else label} at {clock_at(meals['start'].iloc[0])}"
    if len(doses):
        yield doses["start"].iloc[-1], f"medication at {clock_at(doses['start'].iloc[-1])}"
    kitchen = rows.loc[rows["activity"] == KITCHEN, "start"]
    if kitchen.empty and (moves := situation.moves) is not None:
        kitchen = moves.loc[(moves["time"] >= opens) & (moves["room"] == KITCHEN_ROOM), "time"]
    if meals.empty and len(kitchen):
        yield kitchen.iloc[0], f"kitchen at {clock_at(kitchen.iloc[0])}"


def _outings(situation: Situation, opens: datetime) -> Iterator[tuple[datetime, str]]:
    over = situation.absences[: -1 if situation.left else None]
    over = over[(over.end >= situation.minute(opens)) & (over.minutes >= WORTH_TELLING)]
    if len(over):
        left, back = situation.moment(over.start[-1]), situation.moment(over.end[-1])
        if len(over) > 1:
            yield back, f"out {len(over)} times and back at {clock_at(back)}"
        elif left.date() < opens.date():
            yield back, f"came home at {clock_at(back)}"
        else:
            yield left, f"out from {clock_at(left)} to {clock_at(back)}"
    if situation.left:
        yield situation.left, f"went out at {_time(situation, situation.left)}"


def _last_sign(situation: Situation) -> str:
    when, move = _time(situation, situation.seen), situation.last_move
    if move and move[0] >= situation.seen - timedelta(minutes=1):
        return f"last movement at {when}{telling.in_room(move[1])}"
    last = situation.logged.sort_values("end").tail(1)
    if last.empty or (last["ongoing"] & (last["family"] == "sleep")).any():
        return ""
    label = situation.report.recording.labels[last["activity"].iloc[0]]
    return f"last recorded at {when} ({telling.in_sentence(label)})"


def last_night(situation: Situation) -> str:
    """Against what was usual before it. Empty where the home cannot show a night."""
    series, day = situation.report.series, situation.running_day
    if "sleep" not in series:
        return ""
    length, bedtime, rising = (_value(situation, key, day) for key in ("sleep", "bedtime", "rising"))
    if math.isnan(length):
        if situation.left and situation.left.date() < day:
            return "Not at home last night."
        if situation.now - situation.seen < timedelta(hours=12) and situation.now.hour < 12:
            return "The night is not over yet, as far as the record shows."
        return "Last night was not recorded."
    estimated = series["sleep"].estimated
    if not length:
        return "No time in bed was seen last night." if estimated else "No sleep was recorded last night."
    hours = "" if math.isnan(bedtime + rising) else f" between {clock(bedtime)} and {clock(rising)}"
    opening = (
        f"In bed for about {duration(length)}{hours} (estimated)"
        if estimated
        else f"Slept {duration(length)}{hours}"
    )
    sentences = [f"{opening}{_against_usual(situation, 'sleep', day)}."]
    if shifted := [
        f"{what}{words}"
        for key, what in (("bedtime", "to bed"), ("rising", "up"))
        if (words := _shift(situation, key, day))
    ]:
        sentences.append(f"{telling.capitalised(listed(shifted))}.")
    visits = _value(situation, "night_toilet", day)
    if not math.isnan(visits):
        noun = "bathroom visit" if series["night_toilet"].estimated else "toilet visit"
        count = counted(int(visits), noun) if visits else f"No {noun}s"
        sentences.append(f"{count}{_against_usual(situation, 'night_toilet', day)}.")
    return " ".join(sentences)


def _row(situation: Situation, key: str, day: date) -> tuple[float, float, float]:
    """The value, and the low and high of what was usual."""
    series, stamp = situation.report.series.get(key), pd.Timestamp(day)
    if series is None or stamp not in series.days.index:
        return math.nan, math.nan, math.nan
    value, low, high = series.days[["value", "low", "high"]].loc[stamp].to_numpy(float)
    return (value, round(low, 0), round(high, 0)) if series.unit == "count" else (value, low, high)


def _value(situation: Situation, key: str, day: date) -> float:
    return _row(situation, key, day)[0]


def _against_usual(situation: Situation, key: str, day: date) -> str:
    value, low, high = _row(situation, key, day)
    series, standing = situation.report.series[key], amounts.standing_of(value, low, high)
    if standing in ("usual", "unknown"):
        return ", as usual" if standing == "usual" else ""
    return (
        f", {amounts.direction(series, standing)} than the usual {amounts.written_range(series, low, high)}"
    )


def _shift(situation: Situation, key: str, day: date) -> str:
    value, low, high = _row(situation, key, day)
    standing = amounts.standing_of(
        value, low - amounts.NOTICEABLE["clock"], high + amounts.NOTICEABLE["clock"]
    )
    return {"above": " later than usual", "below": " earlier than usual"}.get(standing, "")
