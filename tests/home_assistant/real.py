"""A simulated month in London, played into a real Home Assistant."""

import json
import socket
import subprocess
from datetime import UTC, date, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from shvis_report.demo.sensors import simulate_sensors

PYTHON = Path(__file__).parents[2] / ".home-assistant" / "bin" / "python"
ZONE = ZoneInfo("Europe/London")
FIRST_DAY, DAYS = date(2025, 10, 6), 31  # the clocks go back on the 26th

# Only its area says where the first is.
BEDROOM, KITCHEN = "binary_sensor.0x00158d0002_occupancy", "binary_sensor.kitchen_motion"
BATHROOM, DOOR = "binary_sensor.bathroom_motion", "binary_sensor.front_door"
LIVING_ROOM, HALL = "binary_sensor.lounge_motion", "binary_sensor.hall_motion"
THERMOMETER = "sensor.lounge_temperature"
SENSORS = {
    "Bedroom motion": (BEDROOM, "occupancy"),
    "Kitchen motion": (KITCHEN, "motion"),
    "Bathroom motion": (BATHROOM, "motion"),
    "Living room motion": (LIVING_ROOM, "motion"),
    "Hall motion": (HALL, "motion"),
    "Front door": (DOOR, "door"),
    "Living room temperature": (THERMOMETER, "temperature"),
}
CLASSES = dict(SENSORS.values())
PRIVATE = {
    "person.resident": ("home", {"latitude": 51.5}),
    "camera.hall": ("idle", {}),
    "device_tracker.phone": ("not_home", {}),
    "sensor.phone_geocoded_location": ("1 Example Street", {}),
    "binary_sensor.resident_is_home": ("on", {"device_class": "presence"}),
    "binary_sensor.doorbell_motion": ("on", {"device_class": "motion"}),
}


def utc(wall):
    return datetime.fromisoformat(wall).replace(tzinfo=ZONE).astimezone(UTC)


def row(moment, entity, state, **attributes):
    return [moment.timestamp(), entity, state, {"device_class": CLASSES[entity], **attributes}]


def month():
    events = simulate_sensors(DAYS, 1, FIRST_DAY)
    # Within a second, a sensor goes off before it comes on again.
    milliseconds = np.arange(len(events)) % 400 + np.where(events["value"] == "ON", 500, 1)
    times = events["time"].dt.tz_localize(ZONE, ambiguous=np.ones(len(events), bool))
    times += pd.to_timedelta(milliseconds, unit="ms")
    words = {"ON": "on", "OPEN": "on", "OFF": "off", "CLOSE": "off"}
    rows = zip(times, events["sensor"], events["value"], strict=True)
    return [row(time, SENSORS[sensor][0], words.get(value, value)) for time, sensor, value in rows]


class RealHomeAssistant:
    """It lives through `rows` as its clock is moved on."""

    def __init__(self, folder, rows):
        self.folder, self.coming = folder, sorted(rows, key=lambda each: each[0])
        self.states = dict.fromkeys(CLASSES, "off") | {THERMOMETER: "19.0"}
        self.process = None
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.url, self.database = f"http://127.0.0.1:{self.port}", folder / "home-assistant_v2.db"

    def start(self, wall, hub_is_slow=False):
        """What happened while it was stopped is lost, and every entity is written as it is found."""
        self._pass(wall)
        found = [row(self.clock, entity, "unavailable") for entity in self.states if hub_is_slow]
        found += [row(self.clock, entity, state) for entity, state in self.states.items()]
        found += [[self.clock.timestamp(), entity, *rest] for entity, rest in PRIVATE.items()]
        for at, each in enumerate(found, 1):
            each[0] += at * 0.013
        self.process = subprocess.Popen(
            [PYTHON, "-I", Path(__file__).with_name("server.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        settings = {"folder": str(self.folder), "port": self.port, "zone": ZONE.key}
        self.tokens = self._order(**settings, areas={BEDROOM: "Bedroom"}, rows=found)

    def live_until(self, wall):
        self._order(rows=self._pass(wall))

    def purge(self, keep_days):
        self._order(keep_days=keep_days)
        self._order()  # it purges in batches, each of which queues the next

    def download(self, first, last):
        return self._order(download=[list(CLASSES), utc(first).isoformat(), utc(last).isoformat()])

    def stop(self):
        if self.process:
            self.process.communicate(timeout=60)
        self.process = None

    def _pass(self, wall):
        self.clock = utc(wall)
        passed = [each for each in self.coming if each[0] <= self.clock.timestamp()]
        del self.coming[: len(passed)]
        self.states |= {entity: state for _, entity, state, _ in passed}
        return passed

    def _order(self, **order):
        print(json.dumps({"clock": self.clock.isoformat(), **order}), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())
