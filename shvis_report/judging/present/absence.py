"""Being out: for how long is usual, whether it is this person's night, and trips that are over."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

import numpy as np

from shvis_report.judging.absences import TRIP
from shvis_report.judging.present import amounts, telling
from shvis_report.judging.present.explaining import explanation
from shvis_report.judging.present.situation import Situation
from shvis_report.model.assessment import Attention, Reason
from shvis_report.model.notes import Note
from shvis_report.model.spans import Spans, within
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary.words import any_of, words_of
from shvis_report.model.wording import duration

FAR_LONGER = 1.5  # times the length that 19 in 20 of their outings keep within
SHORTEST_LIMIT, LIMIT_AT_FIRST = 4 * HOUR, 8 * HOUR
STEPPING_OUT = timedelta(minutes=30)  # as to the bins
ANYONES_NIGHT = (0.0, 5.0 * HOUR)
LATELY = 28  # days
HABIT = 3  # times lately, for nights away or going out at some hour to be usual
_STAY_LABEL = any_of(r"hospital\w*|respite|holidays?|vacation|trip|overnight")
# Stricter in a note, which may be about a hospital appointment, a bank holiday or staying in bed.
_STAY_NOTE = any_of(
    r"(^|(is|be|s|gone|going|go) )away|away (for|until|till|from|at|with)|stay\w* (with|over\w*|the night)",
    r"(in|into) (the )?hospital|admitted|respite|on (holiday|vacation)",
)


def absence(situation: Situation) -> Reason | None:
    """The one that is going on, if it is a matter."""
    left, now, heard = situation.left, situation.now, situation.heard
    assert left is not None
    limit, usual = _limit(situation, left)
    overdue = left + timedelta(minutes=limit)
    # An empty home sends nothing, unless it has sensors that report regardless.
    watched = heard - left >= STEPPING_OUT or situation.report.recording.unreachable_since is not None
    known = heard if watched else now
    if _is_night(situation, left):
        at_night = left + STEPPING_OUT if left + STEPPING_OUT <= known else None
    else:
        long_out = min(overdue, left + timedelta(minutes=LIMIT_AT_FIRST))
        at_night = None if _stays_away(situation) else _first_in_night(situation, long_out, heard)
    if not at_night and now < overdue:
        return None

    arose = at_night or overdue
    went_out = f"Went out at {telling.at(left, situation.today)}"
    headline = (
        f"{went_out}, and has not come back" if arose <= known else f"{went_out}; no return is recorded"
    )
    sentence = f"Went out at {telling.stamped(left)}, {telling.lasting(now - left)} ago. "
    if _is_night(situation, left):
        sentence += "That is in the night for this person."
    else:
        sentence += "They were still out at night, which is rare for them." if at_night else usual
    if not situation.is_current or (arose > heard and now - heard >= STEPPING_OUT):
        sentence += f" The record stops at {telling.stamped(heard)}, so a return may not have arrived yet."
    elif situation.is_silent:
        sentence += f" Nothing has come from this home since {telling.stamped(situation.arrived)}."
    stirred = situation.seen - left >= STEPPING_OUT and situation.moves is not None
    if stirred:
        headline = f"{went_out}, and seems not to be back"
        sentence += (
            f" Something moved at home at {telling.stamped(situation.seen)}, which may have been a visitor."
        )
    attention: Attention = "urgent" if at_night and not (situation.is_stale or stirred) else "check"
    note = explanation(situation.notes, left.date(), situation.today, arose, foreseeable=not at_night)
    note = note or _announced(situation, left)
    if stay := _logged_stay(situation):
        attention, headline = "watch", f"Away since {telling.since(left, situation.today)}"
        sentence = f"Left at {telling.stamped(left)}; the record says “{stay}”."
    elif note:
        headline = f"Away since {telling.since(left, situation.today)}"
    which = f"{left:%Y-%m-%dT%H:%M}"
    return situation.reason(
        "out", which, attention, headline, sentence, arose=arose, day=left.date(), note=note
    )


def trips(situation: Situation, since: date) -> Iterator[Reason]:
    over = situation.returns
    over = over[(over.minutes >= TRIP) & (over.end >= situation.minute(datetime.combine(since, time())))]
    for start, end in zip(over.start, over.end, strict=True):
        left, back = situation.moment(start), situation.moment(end)
        length = telling.lasting(back - left)
        yield situation.reason(
            "trip",
            f"{left:%Y-%m-%dT%H:%M}",
            "watch",
            f"Came back at {telling.at(back, situation.today)}, after {length} away",
            f"Left at {telling.stamped(left)}, and came back at {telling.stamped(back)}.",
            arose=back,
            day=back.date(),
            note=explanation(situation.notes, left.date(), back.date(), None),
        )


def _limit(situation: Situation, left: datetime) -> tuple[float, str]:
    """The minutes after which an outing is far longer than usual, and a sentence on what is usual."""
    lengths = situation.returns.minutes
    lengths = lengths[lengths < TRIP]
    long = float(np.quantile(lengths, 0.95, method="higher")) if len(lengths) else 0
    if situation.minute(left) < LATELY / 2 * DAY:
        limit, usual = max(LIMIT_AT_FIRST, FAR_LONGER * long), "It is too early to say how long is usual."
    else:
        limit = max(SHORTEST_LIMIT, FAR_LONGER * long)
        usual = f"Outings seldom last over {duration(long)}." if long else "No earlier outing is recorded."
    limit = min(limit, TRIP)
    rule = situation.report.settings.rules.out_for_hours
    if rule and rule * HOUR < limit:
        return rule * HOUR, f"Your rule allows {duration(rule * HOUR)}."
    return limit, usual


def own_night(situation: Situation) -> tuple[float, float]:
    """From a late bedtime to an hour before an early rising, in minutes after the morning's midnight."""
    series, last = situation.report.series, situation.seen.date()
    if not {"bedtime", "rising"} <= series.keys():
        return ANYONES_NIGHT
    bedtimes, risings = (
        amounts.values_in(series[key], (last - timedelta(LATELY), last)) for key in ("bedtime", "rising")
    )
    if min(len(bedtimes), len(risings)) < amounts.FEWEST_DAYS:
        return ANYONES_NIGHT
    opens, closes = float(np.quantile(bedtimes, 0.75)), float(np.quantile(risings, 0.25)) - HOUR
    return (opens, closes) if closes - opens >= 2 * HOUR else ANYONES_NIGHT


def _stays_away(situation: Situation) -> bool:
    """Whether nights away are a habit of theirs."""
    earlier = situation.returns
    lately = earlier.end >= situation.minute(situation.now) - 2 * LATELY * DAY
    return int((lately & (earlier.minutes >= TRIP)).sum()) >= HABIT


def _is_night(situation: Situation, moment: datetime) -> bool:
    return _first_in_night(situation, moment, moment) is not None


def _first_in_night(situation: Situation, first: datetime, last: datetime) -> datetime | None:
    """The first moment between these that is in their night, at an hour when they are seldom out."""
    opens, closes = own_night(situation)
    start = situation.minute(first)
    minutes = np.arange(start, min(situation.minute(last), start + DAY) + 1e-6, 10)
    minutes = minutes[(minutes - opens) % DAY < closes - opens]
    earlier = situation.returns
    earlier = earlier[earlier.minutes < TRIP]
    near = Spans(earlier.start - HOUR / 2, earlier.end + HOUR / 2).joined()
    times_out = within(minutes[:, None] - DAY * np.arange(1, LATELY + 1), near).sum(axis=1)
    seldom = minutes[times_out < HABIT]
    return situation.moment(seldom[0]) if len(seldom) else None


def _announced(situation: Situation, left: datetime) -> Note | None:
    """A note that speaks of a stay explains it however early it was written."""
    stays = [note for note in situation.notes if _STAY_NOTE.search(words_of(note.text))]
    return None if _is_night(situation, left) else explanation(stays, left.date(), situation.today, None)


def _logged_stay(situation: Situation) -> str:
    """The label, where the record itself says that they are in hospital or on holiday."""
    rows = situation.logged
    labels = rows.loc[rows["ongoing"] & (rows["family"] == "out"), "activity"]
    return next(
        (situation.report.recording.labels[one] for one in labels if _STAY_LABEL.search(words_of(one))), ""
    )
