"""The changes that are planted. Each says whether the day allowed it.

Time that is freed is spent sitting, and doses that are displaced are kept, so that a change cannot
be found by a hole or a missed dose that it left by accident.
"""

from collections.abc import Callable
from random import Random

import pandas as pd

from evaluation.diary import Diary, hours

Plant = Callable[[Diary, pd.Timestamp, Random], bool]
MINUTE = hours(1 / 60)


def _skip(diary: Diary, day: pd.Timestamp, first: float, last: float, *kinds: str) -> bool:
    rows = diary.find(day + hours(first), day + hours(last), *kinds)
    diary.relabel(rows, "rest")
    return not rows.empty


def one_missed_dose(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    first, last = random.choice([(4, 13), (17.5, 28)])
    return _skip(diary, day, first, last, "medication")


def no_medication(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    return _skip(diary, day, 4, 28, "medication")


def double_dose(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """The morning's dose again, one to two hours later, in a home where that is not already common."""
    doses = diary.ever("medication")["start"]
    mornings = doses[doses.dt.hour.between(4, 11)].groupby(doses.dt.date).agg(["min", "max"])
    if (mornings["max"] - mornings["min"] > hours(0.5)).mean() > 0.15:
        return False
    dose = diary.find(day + hours(4), day + hours(10), "medication").head(1)
    diary.move(dose, hours(random.uniform(1, 2)))
    return not dose.empty


def no_meals(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    return _skip(diary, day, 2, 28, "meal", "dishes")


def long_bathroom_stay(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """One of the day's visits lasts 1.5 to 3 hours."""
    visits = diary.find(day, day + hours(20), "toilet")["start"].tolist()
    if visits:
        start = random.choice(visits)
        _with_doses_after(diary, start, start + hours(random.uniform(1.5, 3)), "toilet")
    return bool(visits)


def sedentary_day(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """Sitting from about 09:00 to about 21:00, but for meals, doses and the toilet."""
    start, end = day + hours(random.uniform(8.5, 9.5)), day + hours(random.uniform(20.5, 21.5))
    diary.put_around(start, end, "rest", "meal", "medication", "toilet", "sleep")
    return True


def short_night(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """Only 25% to 45% of the night is slept, at its beginning or its end."""
    night = diary.night(day)
    if night.empty:
        return False
    start, end = night["start"].min(), night["end"].max()
    awake = ((end - start) * random.uniform(0.55, 0.75)).round("s")
    start, end = random.choice([(start, start + awake), (end - awake, end)])
    diary.put_around(start, end, "rest", "medication", "toilet")
    return True


def oversleeping(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """Up 3 to 5 hours late."""
    night = diary.night(day)
    if not night.empty:
        waking = night["end"].max()
        _with_doses_after(diary, waking, waking + hours(random.uniform(3, 5)), "sleep")
    return not night.empty


def afternoon_in_bed(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """4 to 6 hours from about 13:00."""
    start = day + hours(random.uniform(12, 14))
    diary.put_around(start, start + hours(random.uniform(4, 6)), "sleep", "medication")
    return True


def night_toilet_visits(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """4 to 6 more between midnight and 06:00."""
    return _visits(diary, day, 0, 6, random.randint(4, 6), random)


def day_toilet_visits(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """8 to 12 more between 08:00 and 22:00, where the log records such visits."""
    is_logged = not diary.find(day + hours(10), day + hours(20), "toilet").empty
    return is_logged and _visits(diary, day, 8, 22, random.randint(8, 12), random)


def out_at_night(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """For 30 minutes to 2 hours, from between 01:00 and 03:30."""
    if not diary.labels["leave"]:
        return False
    start = day + hours(random.uniform(1, 3.5))
    end = start + hours(random.uniform(0.5, 2))
    diary.put(start, end, None if diary.labels["enter"] else "leave")
    if diary.labels["enter"]:
        diary.put(start, start + MINUTE / 4, "leave")
        diary.put(end - MINUTE / 4, end, "enter")
    return True


def cooking_at_night(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """For 20 to 45 minutes, from between 01:30 and 04:00."""
    start = day + hours(random.uniform(1.5, 4))
    diary.put(start, start + MINUTE * random.randint(20, 45), "meal")
    return True


def up_six_times(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """For a quarter of an hour each, with no label to say why."""
    night = diary.night(day)
    start, length = night["start"].min(), night["end"].max() - night["start"].min()
    if night.empty or length < hours(4):
        return False
    for time in range(6):
        up = (start + length * (time + random.uniform(0.15, 0.5)) / 6).round("s")
        diary.put_around(up, up + 15 * MINUTE, None, "medication", "toilet")
    return True


def five_days_without_a_bath(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """In someone who had one on four days in five."""
    bathed, recorded = (
        rows["start"][rows["start"] < day].dt.normalize().nunique()
        for rows in (diary.ever("bath"), diary.untouched)
    )
    return bathed >= 0.8 * recorded and _skip(diary, day, 3, 5 * 24 + 3, "bath")


def three_days_a_little_off(diary: Diary, day: pd.Timestamp, random: Random) -> bool:
    """Each with getting up 80 minutes late, a nap of about an hour, no lunch and three more toilet visits."""
    for each in (day + hours(24 * later) for later in range(3)):
        if not (night := diary.night(each)).empty:
            _with_doses_after(diary, night["end"].max(), night["end"].max() + 80 * MINUTE, "sleep")
        _skip(diary, each, 11, 15, "meal", "dishes")
        nap, kind = each + hours(random.uniform(14, 16)), "nap" if diary.labels["nap"] else "sleep"
        diary.put_around(nap, nap + hours(random.uniform(0.75, 1.25)), kind, "medication", "toilet")
        _visits(diary, each, 11, 22, 3, random)
    return True


def _visits(diary: Diary, day: pd.Timestamp, first: int, last: int, number: int, random: Random) -> bool:
    for visit in range(number):
        start = day + hours(first + (last - first) * (visit + random.uniform(0.1, 0.8)) / number)
        diary.put_around(start, start + MINUTE * random.randint(2, 6), "toilet", "medication")
    return True


def _with_doses_after(diary: Diary, start: pd.Timestamp, end: pd.Timestamp, kind: str) -> None:
    doses = diary.find(start, end, "medication").head(1)
    diary.put(start, end, kind)
    if not doses.empty:
        diary.move(doses, end + MINUTE - doses["start"].iloc[0])


def _named(*plants: Plant) -> dict[str, Plant]:
    return {plant.__name__.replace("_", " "): plant for plant in plants}


THIRTEEN = _named(
    one_missed_dose, no_medication, double_dose, no_meals, long_bathroom_stay, sedentary_day, short_night,
    oversleeping, afternoon_in_bed, night_toilet_visits, day_toilet_visits, out_at_night, cooking_at_night,
)  # fmt: skip
SUBTLE = _named(up_six_times, five_days_without_a_bath, three_days_a_little_off)
PLANTS = THIRTEEN | SUBTLE
DAYS_TAKEN = {"five days without a bath": 5, "three days a little off": 3}
