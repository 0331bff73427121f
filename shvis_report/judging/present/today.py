"""The day so far, in no more words than the record bears out."""

import math
from collections.abc import Iterator
from datetime import datetime, time, timedelta

from shvis_report.judging.present import amounts, telling
from shvis_report.judging.present.situation import Situation
from shvis_report.model.presence import KITCHEN
from shvis_report.model.vocabulary import rooms
from shvis_report.model.vocabulary.words import any_of, words_of
from shvis_report.model.wording import capitalised, clock, clock_at

WORTH_TELLING = 10  # minutes out
_MEALS = {
    **{meal: any_of(meal) for meal in ("breakfast", "lunch", "dinner", "supper")},
    "cooking": any_of(r"cook\w*|prepar\w*"),
    "eating": any_of(r"eat\w*"),
}


def today_so_far(situation: Situation) -> str:
    midnight = datetime.combine(situation.today, time())
    rising = amounts.on_day(situation.report, "rising", situation.today).value
    opens = midnight + timedelta(minutes=situation.report.hours.opens if math.isnan(rising) else rising)
    in_bed = _in_bed(situation)
    if situation.is_silent or (
        situation.seen < midnight and not in_bed and situation.running_day == situation.today
    ):
        if situation.seen >= midnight:
            return f"{capitalised(_last_sign(situation))}."
        return "No movement today." if situation.is_watched else "Nothing has been recorded today."
    parts = [] if math.isnan(rising) else [f"up at {clock(rising)}"]
    is_away = situation.left is not None and situation.left < opens
    if (parts or not in_bed) and not is_away:  # or else their day at home has not begun
        parts += [words for _, words in sorted([*_firsts(situation, opens), *_outings(situation, opens)])]
    parts += [
        in_bed,
        f"went out at {_time(situation, situation.left)}" if situation.left else _last_sign(situation),
    ]
    return f"{capitalised(', '.join(filter(None, parts)))}."


def _time(situation: Situation, moment: datetime) -> str:
    return clock_at(moment) if moment.date() == situation.today else telling.at(moment, situation.today)


def _in_bed(situation: Situation) -> str:
    if not situation.is_in_bed:
        return ""
    since = _time(situation, situation.moment(situation.in_bed.start[-1]))
    if situation.sleeps["source"].iloc[-1] == "logged":
        return f"in bed since {since}"
    elsewhere = situation.last_move and situation.last_move[1] not in (rooms.BEDROOM, "")
    return "" if elsewhere else f"probably in bed since {since}"


def _firsts(situation: Situation, opens: datetime) -> Iterator[tuple[datetime, str]]:
    """The first meal, or else use of the kitchen, and the latest dose."""
    rows = situation.own[situation.own["start"] >= opens]
    logged = rows[rows["source"] == "logged"]
    meals, doses = (logged[logged["family"] == family] for family in ("meals", "medication"))
    if len(meals):
        label = telling.in_sentence(situation.report.recording.labels[meals["activity"].iloc[0]])
        meal = next((name for name, words in _MEALS.items() if words.search(words_of(label))), label)
        yield meals["start"].iloc[0], f"{meal} at {clock_at(meals['start'].iloc[0])}"
    if len(doses):
        yield doses["start"].iloc[-1], f"medication at {clock_at(doses['start'].iloc[-1])}"
    kitchen = rows.loc[rows["activity"] == KITCHEN, "start"]
    if kitchen.empty and (moves := situation.moves) is not None:
        kitchen = moves.loc[(moves["time"] >= opens) & (moves["room"] == rooms.KITCHEN), "time"]
    if meals.empty and len(kitchen):
        yield kitchen.iloc[0], f"kitchen at {clock_at(kitchen.iloc[0])}"


def _outings(situation: Situation, opens: datetime) -> Iterator[tuple[datetime, str]]:
    over = situation.returns
    over = over[(over.end >= situation.minute(opens)) & (over.minutes >= WORTH_TELLING)]
    if len(over):
        left, back = situation.moment(over.start[-1]), situation.moment(over.end[-1])
        if len(over) > 1:
            times = "twice" if len(over) == 2 else f"{len(over)} times"
            yield back, f"out {times} and back at {clock_at(back)}"
        elif left.date() < opens.date():
            yield back, f"came home at {clock_at(back)}"
        else:
            yield left, f"out from {clock_at(left)} to {clock_at(back)}"


def _last_sign(situation: Situation) -> str:
    when, move = _time(situation, situation.seen), situation.last_move
    if move and move[0] >= situation.seen - timedelta(minutes=1):
        return f"last movement at {when}{telling.in_room(move[1])}"
    if situation.is_in_bed and not situation.is_silent:
        return ""
    labels = situation.logged.sort_values("end")["activity"].tail(1).map(situation.report.recording.labels)
    return f"last recorded at {when}" + "".join(f" ({telling.in_sentence(label)})" for label in labels)
