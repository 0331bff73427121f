"""The homes that the method is tried on."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from shvis_report.commands.pipeline import recordings_of
from shvis_report.demo.simulate import PERSONAS, simulate
from shvis_report.deriving.derive import derive
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Config, Resident
from shvis_report.model.time import Now
from shvis_report.reading.sources import find_sources

REAL_HOMES = (
    "hh101/hh101.csv", "aruba/aruba.csv", "other/hh115.csv", "other/hh103.txt", "other/hh110.txt",
    *(f"casas/hh{number}.txt.gz" for number in (102, 104, 106, 108, 112, 114, 116)),
)  # fmt: skip
LONG_AFTER = datetime(2030, 1, 1)
SIMULATED_START = date(2025, 1, 6)
SIMULATED_DAYS, SHORT_DAYS = 120, 21
MORNING_RUN = pd.Timedelta(days=1, hours=6, minutes=30)  # after a date's midnight


def read_homes(path: Path, now: datetime = LONG_AFTER) -> list[Recording]:
    recordings = recordings_of(find_sources([path], Config())[0], Config(), Now(now))
    return [derive(recording, Resident()) for recording in recordings]


def read_home(path: Path, now: datetime = LONG_AFTER) -> Recording:
    return read_homes(path, now)[0]


def simulated_homes(seed: int) -> Iterator[Recording]:
    for name in PERSONAS:
        yield recording_of(simulate(name, SIMULATED_DAYS, seed, SIMULATED_START), name)


def erratic_home(seed: int) -> Recording:
    """A simulated home whose toilet visits and sitting come by pure chance, with no limit on odd times."""
    random, rows = np.random.default_rng(seed), []
    bedtime = 0.0
    for midnight in range(0, SIMULATED_DAYS * 24, 24):
        waking = midnight + random.normal(7, 0.6)
        rows += [(bedtime, waking - bedtime, "sleep"), (waking + 0.2, 0.03, "morning_meds")]
        bedtime = midnight + random.normal(22.7, 0.6)
        rows += [(bedtime - 0.3, 0.03, "evening_meds"), (waking + 1.2, random.lognormal(-1.4, 0.3), "shower")]
        for label, hour in {
            "breakfast": waking + 0.6,
            "lunch": midnight + 12.5,
            "dinner": midnight + 18,
        }.items():
            if random.random() < 0.95:
                rows.append((random.normal(hour, 0.4), random.lognormal(-1, 0.3), label))
        for label, times, first, last, length in (
            ("toilet", 5, waking, bedtime, 0.06),
            ("toilet", 1, midnight, waking, 0.06),
            ("watch_tv", 5, waking, bedtime - 1, 0.8),
            ("housework", 3, waking, bedtime - 1, 0.5),
        ):
            starts = random.uniform(first, last, random.poisson(times))
            rows += [(start, length * random.lognormal(0, 0.4), label) for start in starts]
    table = pd.DataFrame(rows, columns=["start", "end", "activity"])
    table["end"] += table["start"]
    for column in ("start", "end"):
        table[column] = pd.Timestamp(SIMULATED_START) + pd.to_timedelta(table[column], "h").dt.round("s")
    return recording_of(table, "erratic")


def recording_of(table: pd.DataFrame, name: str = "home") -> Recording:
    """An ended record of rows with a start, an end and an activity, and perhaps the other columns."""
    defaults: dict[str, Any] = {"guest": False, "ongoing": False, "source": "logged"}
    intervals = table.assign(**{column: table.get(column, value) for column, value in defaults.items()})
    labels = {label: label.replace("_", " ").capitalize() for label in intervals["activity"].unique()}
    intervals = intervals.sort_values("start", kind="stable", ignore_index=True)
    return Recording(name, name, intervals, labels, as_of=LONG_AFTER)


def labels_only(recording: Recording) -> Recording:
    rows = recording.intervals[recording.intervals["source"] == "logged"]
    return replace(recording_of(rows, recording.name), labels=recording.labels, meanings=recording.meanings)


def short_records(recording: Recording) -> Iterator[Recording]:
    """A long record of labels, cut into those that a new user would have."""
    rows = labels_only(recording).intervals
    piece = (rows["start"] - rows["start"].min().normalize()).dt.days // SHORT_DAYS
    for number in range(piece.max()) if piece.max() > 1 else ():
        yield recording_of(rows[piece == number], recording.name)


def until(recording: Recording, moment: pd.Timestamp) -> Recording:
    """A record of labels as a run at that moment reads it."""
    rows = recording.intervals[recording.intervals["start"] < moment]
    rows = rows.assign(ongoing=rows["end"] > moment, end=rows["end"].where(rows["end"] <= moment, moment))
    return replace(recording, intervals=rows, as_of=moment.to_pydatetime(), heard_until=None)
