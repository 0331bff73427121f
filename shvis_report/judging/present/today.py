"""The day so far and the night before it, in no more words than the record bears out."""

import math
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

import pandas as pd

from shvis_report.judging.present import amounts, telling
from shvis_report.judging.present.situation import Situation
from shvis_report.model.presence import KITCHEN
from shvis_report.model.vocabulary.rooms import KITCHEN as KITCHEN_ROOM
from shvis_report.model.wording import clock, clock_at, counted, duration, listed

WORTH_TELLING = 10  # minutes out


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
    meals, doses = (
        rows[(rows["family"] == family) & (rows["source"] == "logged")] for family in ("meals", "medication")
    )
    for row in pd.concat([meals.head(1), doses.tail(1)]).to_dict("records"):
        if row["end"] < situation.seen:  # or else it is the last sign
            label = telling.in_sentence(situation.report.recording.labels[row["activity"]])
            yield row["start"], f"{label} at {clock_at(row['start'])}"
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
    when, moves = _time(situation, situation.seen), situation.moves
    if moves is not None and moves["time"].iloc[-1] >= situation.seen - timedelta(minutes=1):
        room = moves["room"].iloc[-1]
        return f"last movement at {when}" + (f" in the {telling.in_sentence(room)}" if room else "")
    last = situation.logged[situation.logged["start"] <= situation.seen].sort_values("end").tail(1)
    if last.empty or (last["ongoing"] & (last["family"] == "sleep")).any():
        return ""
    return f"last recorded at {when} ({telling.in_sentence(situation.report.recording.labels[last['activity'].iloc[0]])})"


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
    value, low, high = series.days.loc[[stamp], ["value", "low", "high"]].to_numpy(float)[0]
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
