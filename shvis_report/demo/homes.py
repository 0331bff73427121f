"""The demo's simulated homes, written as logs so that they go through the real readers."""

import gzip
from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, timedelta
from pathlib import Path

import pandas as pd

from shvis_report.demo import plans
from shvis_report.demo.events import event_log
from shvis_report.demo.personas import PERSONAS, Habit, Persona
from shvis_report.demo.sensors import sensor_events
from shvis_report.demo.simulate import live, simulate
from shvis_report.model.time import Now

# The stories are lived up to this date, and then moved so that it is today.
LAST_DAY = date(2025, 6, 29)
RESTLESS_NIGHT = date(2025, 5, 14)

CONFIG = """\
simulated = true
labels = {{ watch_tv = "Watch TV", watching_tv = "Watching TV" }}

[residents.flat]
name = "Simulated flat"
team = "North"
logs = ["flat.txt"]
floor_plan = "flat-plan.png"
sensors = "flat-sensors.csv"
notes = {{ {bath} = "Simulated note: needed help to get out of the bath." }}

[residents.bungalow]
name = "Simulated bungalow"
team = "North"
logs = ["bungalow.csv.gz"]
floor_plan = "bungalow-plan.png"
sensors = "bungalow-sensors.csv"
notes = {{ {hub} = "Simulated note: the sensor hub was unplugged." }}

[residents.cottage]
name = "Simulated cottage"
team = "South"
logs = ["cottage.csv"]
notes = {{ {weekend} = "Simulated note: a long weekend with family." }}

[residents.terrace]
name = "Simulated terrace"
team = "South"
logs = ["terrace.csv"]

[residents.studio]
name = "Simulated studio"
team = "North"
logs = ["studio.csv"]
rules = {{ door_between = [23:00:00, 06:00:00], colder_than = 16 }}

[residents.lodge]
name = "Simulated lodge"
team = "South"
logs = ["lodge.csv"]

[residents.annexe]
name = "Simulated annexe"
team = "South"
logs = ["annexe.csv"]
"""
_NOTED = {"bath": date(2025, 4, 23), "hub": date(2025, 3, 18), "weekend": date(2025, 5, 9)}


def write_demo(folder: Path, now: datetime | None = None) -> Path:
    """Write the homes' logs up to `now`, their floor plans and settings, and return the settings' path."""
    now = now or Now().on_clock(None)
    shift = now.date() - LAST_DAY
    then = now - shift
    folder.mkdir(parents=True, exist_ok=True)

    def moved(table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(
            **{name: table[name] + shift for name in ("start", "end", "time") if name in table}
        )

    def so_far(lines: Iterable[str], separator: str) -> bytes:
        present = now.isoformat(separator, "milliseconds")
        return "".join(line for line in lines if line[: len(present)] <= present).encode()

    flat = event_log(
        moved(_flat()), plans.FLAT, 1, separator=" ", mark="{} {}", restless=RESTLESS_NIGHT + shift
    )
    (folder / "flat.txt").write_bytes(so_far(flat, " "))
    bungalow = event_log(moved(_bungalow()), plans.BUNGALOW, 2, separator=",", mark='{}="{}"')
    (folder / "bungalow.csv.gz").write_bytes(gzip.compress(so_far(bungalow, ","), 1, mtime=0))
    diaries = {"cottage": _cottage(), "terrace": _terrace(then), "lodge": _lodge(then)}
    sensed = {"studio": _studio(then), "annexe": _annexe()}
    tables = {name: rows[rows["end"] <= then] for name, rows in diaries.items()}
    tables |= {
        name: rows.loc[rows["time"] <= then, ["time", "sensor", "value"]] for name, rows in sensed.items()
    }
    for name, table in tables.items():
        moved(table).to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")

    for name, plan in (("flat", plans.FLAT), ("bungalow", plans.BUNGALOW)):
        plans.draw(plan).save(folder / f"{name}-plan.png")
        rows = [(s.id, plan.room_of(s), plans.pixel(s.x), plans.pixel(s.y)) for s in plan.sensors]
        sensors = pd.DataFrame(rows, columns=["sensor", "room", "x", "y"])
        sensors.to_csv(folder / f"{name}-sensors.csv", index=False, lineterminator="\n")

    config = folder / "shvis.toml"
    config.write_text(CONFIG.format(**{name: day + shift for name, day in _NOTED.items()}), encoding="utf-8")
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


def _terrace(now: datetime) -> pd.DataFrame:
    """A fall, an hour and a half ago."""
    falls = now.replace(second=0, microsecond=0) - timedelta(minutes=95)
    helped_up = falls + timedelta(minutes=12)
    return _joined(_cleared(_lately("bungalow", 21, 14), falls, helped_up), (falls, helped_up, "fall"))


def _lodge(now: datetime) -> pd.DataFrame:
    """A diary that stopped arriving two days ago."""
    intervals = _lately("cottage", 21, 15)
    return intervals[intervals["end"] < now - timedelta(hours=50)]


def _studio(now: datetime) -> pd.DataFrame:
    """Sensors alone. Nobody has moved for half a day, although the thermometer goes on reporting."""
    events = sensor_events(_lately("flat", 35, 16), plans.FLAT, 16)
    seen = events.loc[(events["sensor"] == "Living room motion") & (events["value"] == "OFF"), "time"]
    stops: datetime = seen[seen < now - timedelta(hours=12)].max()
    return events[(events["time"] <= stops) | (events["kind"] == "temperature")]


def _annexe() -> pd.DataFrame:
    """Sensors alone, put in three days ago."""
    return sensor_events(_lately("flat", 4, 17), plans.FLAT, 17)


def _lately(persona: str, days: int, seed: int) -> pd.DataFrame:
    return simulate(persona, days, seed, LAST_DAY - timedelta(days - 1))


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
