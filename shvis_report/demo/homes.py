"""The demo's three simulated homes, written as logs so that they go through the real readers."""

import gzip
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

import pandas as pd

from shvis_report.demo import plans
from shvis_report.demo.events import event_log
from shvis_report.demo.personas import PERSONAS, Habit, Persona
from shvis_report.demo.simulate import live

LAST_DAY = date(2025, 6, 29)
RESTLESS_NIGHT = date(2025, 5, 14)

CONFIG = """\
simulated = true
labels = { watch_tv = "Watch TV", watching_tv = "Watching TV" }

[residents.flat]
name = "Simulated flat"
logs = ["flat.txt"]
floor_plan = "flat-plan.png"
sensors = "flat-sensors.csv"
notes = { 2025-04-23 = "Simulated note: needed help to get out of the bath." }

[residents.bungalow]
name = "Simulated bungalow"
logs = ["bungalow.csv.gz"]
floor_plan = "bungalow-plan.png"
sensors = "bungalow-sensors.csv"
notes = { 2025-03-18 = "Simulated note: the sensor hub was unplugged." }

[residents.cottage]
name = "Simulated cottage"
logs = ["cottage.csv"]
notes = { 2025-05-09 = "Simulated note: a long weekend with family." }
"""


def write_demo(folder: Path, now: datetime | None = None) -> Path:
    """Write the homes' logs, floor plans and settings, and return the path of the settings."""
    folder.mkdir(parents=True, exist_ok=True)
    flat = event_log(_flat(), plans.FLAT, 1, separator=" ", mark="{} {}", restless=RESTLESS_NIGHT)
    (folder / "flat.txt").write_bytes("".join(flat).encode())
    bungalow = event_log(_bungalow(), plans.BUNGALOW, 2, separator=",", mark='{}="{}"')
    (folder / "bungalow.csv.gz").write_bytes(gzip.compress("".join(bungalow).encode(), 1, mtime=0))
    _cottage().to_csv(folder / "cottage.csv", index=False, lineterminator="\n")

    for name, plan in (("flat", plans.FLAT), ("bungalow", plans.BUNGALOW)):
        plans.draw(plan).save(folder / f"{name}-plan.png")
        rows = [(s.id, plan.room_of(s), plans.pixel(s.x), plans.pixel(s.y)) for s in plan.sensors]
        sensors = pd.DataFrame(rows, columns=["sensor", "room", "x", "y"])
        sensors.to_csv(folder / f"{name}-sensors.csv", index=False, lineterminator="\n")

    config = folder / "shvis.toml"
    config.write_text(CONFIG, encoding="utf-8")
    return config


def _flat() -> pd.DataFrame:
    """A steady routine with a few odd days, one of them in the last week."""
    usual = PERSONAS["flat"]
    first = date(2025, 3, 3)
    days = _each_day(usual, first)
    days[date(2025, 4, 3)] = _without(usual, "evening_meds")
    days[date(2025, 4, 23)] = replace(usual, habits=(*usual.habits, Habit(20.2, {"bathe": 140})))
    days[RESTLESS_NIGHT] = replace(usual, wake_hour=4.4, night_visits=4)
    days[date(2025, 6, 26)] = _without(usual, "morning_meds", "cook_lunch", "eat_lunch")
    intervals = live(list(days.values()), 11, first)
    return _go_out(intervals, datetime(2025, 6, 5, 2, 20), datetime(2025, 6, 5, 3, 55))


def _bungalow() -> pd.DataFrame:
    """Nights that slowly grow shorter and more broken, and an outage."""
    usual = PERSONAS["bungalow"]
    first, decline_begins = date(2025, 2, 3), date(2025, 4, 14)
    days = _each_day(usual, first)
    for day in days:
        share = max(0, (day - decline_begins) / (LAST_DAY - decline_begins))
        days[day] = replace(
            usual, wake_hour=usual.wake_hour - 1.0 * share, night_visits=usual.night_visits + 2.0 * share
        )
    intervals = live(list(days.values()), 12, first)
    return _cleared(intervals, datetime(2025, 3, 17, 15, 10), datetime(2025, 3, 20, 11, 30))


def _cottage() -> pd.DataFrame:
    """A trip away, and otherwise calm."""
    first = date(2025, 3, 24)
    intervals = live(list(_each_day(PERSONAS["cottage"], first).values()), 13, first)
    leaves, returns = datetime(2025, 5, 8, 15, 5), datetime(2025, 5, 12, 17, 40)
    return _joined(_cleared(intervals, leaves, returns), (leaves, returns, "leaving"))


def _each_day(persona: Persona, first: date) -> dict[date, Persona]:
    return dict.fromkeys(pd.date_range(first, LAST_DAY).date, persona)


def _without(persona: Persona, *activities: str) -> Persona:
    def kept(steps: dict[str, float]) -> dict[str, float]:
        return {activity: minutes for activity, minutes in steps.items() if activity not in activities}

    habits = tuple(replace(habit, steps=kept(habit.steps)) for habit in persona.habits)
    return replace(persona, habits=habits, before_bed=kept(persona.before_bed))


def _go_out(intervals: pd.DataFrame, leaves: datetime, returns: datetime) -> pd.DataFrame:
    door = timedelta(seconds=20)
    rest = _cleared(intervals, leaves - door, returns + door)
    return _joined(rest, (leaves, leaves + door, "leave_home"), (returns - door, returns, "enter_home"))


def _cleared(intervals: pd.DataFrame, start: datetime, end: datetime) -> pd.DataFrame:
    """The intervals with a stretch of time cut out of them."""
    before, after = intervals[intervals["start"] < start], intervals[intervals["end"] > end]
    before.loc[before["end"] > start, "end"] = start
    after.loc[after["start"] < end, "start"] = end
    return pd.concat([before, after], ignore_index=True)


def _joined(intervals: pd.DataFrame, *rows: tuple[datetime, datetime, str]) -> pd.DataFrame:
    extra = pd.DataFrame(rows, columns=intervals.columns)
    return pd.concat([intervals, extra]).sort_values("start", ignore_index=True)
