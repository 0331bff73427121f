"""Small simulated homes, written as logs and read as the product reads them."""

import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from shvis_report.commands.pipeline import recordings_of
from shvis_report.deriving.derive import derive
from shvis_report.model.settings import Config, Resident
from shvis_report.model.time import Now
from shvis_report.reading.sources import find_sources

FIRST = datetime(2025, 3, 1)
BEDROOM, BATHROOM, KITCHEN, LOUNGE = (
    f"{room} motion" for room in ("Bedroom", "Bathroom", "Kitchen", "Lounge")
)
DOOR = "Front door"
# From, until, where, and how many minutes between movements.
DAY = (
    ("03:00", "03:00", BEDROOM, 1), ("03:01", "03:05", BATHROOM, 1), ("03:06", "03:06", BEDROOM, 1),
    ("07:00", "07:02", BEDROOM, 1), ("07:03", "07:15", BATHROOM, 1), ("07:16", "07:45", KITCHEN, 1),
    ("07:46", "09:50", LOUNGE, 4), ("09:52", "09:56", BATHROOM, 1), ("09:57", "09:59", LOUNGE, 1),
    ("10:00", "10:00", DOOR, 1), ("11:30", "11:30", DOOR, 1), ("11:30:10", "11:35", LOUNGE, 1),
    ("11:36", "12:20", KITCHEN, 2), ("12:21", "14:58", LOUNGE, 6), ("15:00", "15:04", BATHROOM, 1),
    ("15:05", "15:10", KITCHEN, 1), ("15:11", "17:55", LOUNGE, 6), ("18:00", "18:40", KITCHEN, 2),
    ("18:41", "22:15", LOUNGE, 6), ("22:16", "22:26", BATHROOM, 1), ("22:27", "22:30", BEDROOM, 1),
)  # fmt: skip


def at(day, time="00:00"):
    """Days count from 0."""
    return datetime.fromisoformat(f"{FIRST + timedelta(days=day):%F} {time}")


def trips(sensor, start, end, every=1, hold=30):
    moments = [
        start + timedelta(minutes=n) for n in range(0, int((end - start).total_seconds() / 60) + 1, every)
    ]
    held = timedelta(seconds=5 if sensor == DOOR else hold)
    return [row for moment in moments for row in ((moment, sensor, "ON"), (moment + held, sensor, "OFF"))]


def life(days, hold=30):
    """Rows of time, sensor and value."""
    return [
        row
        for day in range(days)
        for start, end, sensor, every in DAY
        for row in trips(sensor, at(day, start), at(day, end), every, hold)
    ]


def readings(days, sensor="Lounge temperature", value="20.5"):
    return [(FIRST + timedelta(hours=hour), sensor, value) for hour in range(days * 24)]


def cut(rows, start, end=datetime.max, sensor=None):
    return [row for row in rows if not (start <= row[0] < end and sensor in (None, row[1]))]


def read_text(text, now, name="home.csv"):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / name).write_text(text, encoding="utf-8")
        return recordings_of(find_sources([Path(folder) / name], Config())[0], Config(), Now(now))


def derived(rows, now=None, header="time,sensor,value"):
    text = "\n".join([header, *(",".join(map(str, row)) for row in sorted(rows))])
    return derive(read_text(text + "\n", now or max(rows)[0])[0], Resident())


def spans(recording, activity, day=None):
    rows = recording.intervals[recording.intervals["activity"] == activity]
    rows = rows if day is None else rows[rows["start"].between(at(day), at(day + 1))]
    return [f"{row.start:%H:%M}-{row.end:%H:%M}" for row in rows.itertuples()]


def blind(recording):
    return set(recording.presence.blind["activity"])
