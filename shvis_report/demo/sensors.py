"""A simulated home with no labels: a motion sensor in each room, the front door and a thermometer."""

from datetime import date

import numpy as np
import pandas as pd

from shvis_report.demo.events import seconds_between_movements
from shvis_report.demo.plans import FLAT, Plan
from shvis_report.demo.simulate import simulate
from shvis_report.model.spans import Floats, Spans

HOLD = 60  # seconds for which a motion sensor stays on
DOOR_OPEN = 8
READING_EVERY = 1800


def simulate_sensors(days: int, seed: int, start: date) -> pd.DataFrame:
    """The sensor events of so many whole days, with nothing planted."""
    return sensor_events(simulate("flat", days, seed, start), FLAT, seed)


def sensor_events(intervals: pd.DataFrame, plan: Plan, seed: int) -> pd.DataFrame:
    """In order: time, sensor, value (ON, OFF, OPEN, CLOSE or degrees), room and kind."""
    random = np.random.default_rng(seed)
    midnight = intervals["start"].min().normalize()
    starts, ends = ((intervals[edge] - midnight).dt.total_seconds().to_numpy() for edge in ("start", "end"))
    room_of = {activity: plan.room_of(sensor) for sensor in plan.sensors for activity in sensor.activities}
    rooms = intervals["activity"].map(room_of).to_numpy()

    # One movement opens each activity and one closes it; the others fall at random between.
    between = random.poisson((ends - starts) / intervals["activity"].map(seconds_between_movements))
    row = np.concatenate([np.arange(len(starts))] * 2 + [np.repeat(np.arange(len(starts)), between)])
    moves = np.concatenate([starts, ends, random.uniform(starts.repeat(between), ends.repeat(between))])

    def events(seconds: Floats, sensor: str, value: object, room: str, kind: str) -> pd.DataFrame:
        time = (midnight + pd.to_timedelta(seconds.round(), unit="s")).as_unit("us")
        table = pd.DataFrame({"time": time, "sensor": sensor, "value": value, "room": room, "kind": kind})
        return table.iloc[np.flatnonzero(seconds <= ends.max())]

    parts = []
    for room in plan.rooms:
        seen = moves[rooms[row] == room]
        on = Spans.of(seen, seen + HOLD).joined()
        parts += [
            events(at, f"{room} motion", value, room, "motion")
            for at, value in ((on.start, "ON"), (on.end, "OFF"))
        ]
    leaves, enters = (intervals["activity"] == way for way in ("leave_home", "enter_home"))
    opened = np.concatenate([ends[leaves], starts[enters] - DOOR_OPEN])
    parts += [
        events(at, "Front door", value, "Hall", "door")
        for at, value in ((opened, "OPEN"), (opened + DOOR_OPEN, "CLOSE"))
    ]
    read = np.arange(0, ends.max(), READING_EVERY)
    degrees = 20 - 1.2 * np.cos((read / 3600 - 4) * np.pi / 12) + random.normal(0, 0.15, len(read))
    parts.append(
        events(read, "Living room temperature", degrees.round(1).astype(str), "Living room", "temperature")
    )
    return pd.concat(parts).sort_values("time", kind="stable", ignore_index=True)
