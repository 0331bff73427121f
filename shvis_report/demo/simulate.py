"""Live a routine day by day. Times below are minutes after the first midnight."""

import math
from collections.abc import Sequence
from datetime import date
from random import Random

import pandas as pd

from shvis_report.demo.personas import PERSONAS, SUN, UNLABELLED, Habit, Persona
from shvis_report.model.time import DAY

__all__ = ["PERSONAS", "Persona", "live", "simulate"]

LENGTH_SPREAD = 0.25  # of an activity's length, on a log scale
TOILET_EVERY = 175  # minutes, by day
TOILET_MINUTES = 3.5
PASTIME_MINUTES = 50


def simulate(persona: Persona | str, days: int, seed: int, start: date) -> pd.DataFrame:
    """Start, end and activity over whole days with nothing planted. A name stands for one of PERSONAS."""
    return live([PERSONAS[persona] if isinstance(persona, str) else persona] * days, seed, start)


def live(personas: Sequence[Persona], seed: int, start: date) -> pd.DataFrame:
    """As simulate(), with a persona for each day and the night that ends on it."""
    diary = _Diary(Random(seed))
    diary.now = (personas[0].bed_hour - 24) * 60
    # One day more, so that the last evening runs into a night.
    for number, persona in enumerate([*personas, personas[-1]]):
        diary.pass_day(persona, number * DAY, (start.weekday() + number) % 7)

    table = pd.DataFrame(diary.rows, columns=["start", "end", "activity"])
    last_second = len(personas) * DAY * 60 - 1
    for column in ("start", "end"):
        seconds = (table[column] * 60).round().clip(0, last_second).astype("int64")
        table[column] = (pd.Timestamp(start) + pd.to_timedelta(seconds, unit="s")).dt.as_unit("us")
    return table[table["start"] < table["end"]].reset_index(drop=True)


class _Diary:
    """One thing at a time: whatever is due while the person is busy happens afterwards."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.rows: list[tuple[float, float, str]] = []
        self.now = 0.0
        self.toilet_due = 0.0

    def pass_day(self, persona: Persona, midnight: int, weekday: int) -> None:
        lie_in = persona.sunday_lie_in if weekday == SUN else 0
        waking = midnight + self.around(persona.wake_hour * 60 + lie_in, persona.sleep_spread)
        self.sleep_until(waking, persona)
        self.visit_toilet(persona)

        origins = {"midnight": midnight, "waking": waking}
        plan: list[tuple[float, Habit]] = [
            (origins[habit.after] + self.around(habit.hour * 60, habit.spread), habit)
            for habit in persona.habits
            if weekday in habit.weekdays and self.random.random() < habit.chance
        ]
        for due, habit in sorted(plan, key=lambda entry: entry[0]):
            self.pass_time_until(due, persona)
            self.follow(habit.steps)

        bedtime = midnight + self.around(persona.bed_hour * 60, persona.sleep_spread)
        self.pass_time_until(bedtime - sum(persona.before_bed.values()), persona)
        self.follow(persona.before_bed)

    def sleep_until(self, waking: float, persona: Persona) -> None:
        visits = max(0, round(self.around(persona.night_visits, 0.6)))
        bedtime, stretch = self.now, (waking - self.now) / (visits + 1)
        for visit in range(1, visits + 1):
            self.do(persona.sleep, bedtime + stretch * (visit + self.random.uniform(-0.3, 0.3)) - self.now)
            self.follow({persona.night_toilet: TOILET_MINUTES})
        self.do(persona.sleep, waking - self.now)

    def pass_time_until(self, due: float, persona: Persona) -> None:
        while due - self.now > 12:
            if self.now >= self.toilet_due:
                self.visit_toilet(persona)
            else:
                minutes = min(self.length(PASTIME_MINUTES), due - self.now)
                self.do(self.random.choice(persona.pastimes), minutes)
                self.now += self.random.uniform(1, 12)  # pottering, which nobody labels
        self.now = max(self.now, due)

    def visit_toilet(self, persona: Persona) -> None:
        self.follow({persona.toilet: TOILET_MINUTES})
        self.toilet_due = self.now + self.length(TOILET_EVERY)

    def follow(self, steps: dict[str, float]) -> None:
        for activity, minutes in steps.items():
            self.do(activity, self.length(minutes))

    def do(self, activity: str, minutes: float) -> None:
        if minutes <= 0:
            return
        if activity != UNLABELLED:
            self.rows.append((self.now, self.now + minutes, activity))
        self.now += minutes + self.random.uniform(0.1, 0.9)

    def around(self, usual: float, spread: float) -> float:
        """A normal draw without its far tails, which would be odd days that nobody planted."""
        while abs(deviation := self.random.gauss()) > 2.5:
            pass
        return usual + deviation * spread

    def length(self, usual: float) -> float:
        return usual * math.exp(self.around(0, LENGTH_SPREAD))
