"""Simulated homes that end on one morning, with something planted in them."""

from datetime import datetime, time, timedelta
from functools import cache

import pandas as pd

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.config import load_config
from shvis_report.demo.sensors import simulate_sensors
from shvis_report.demo.simulate import simulate
from shvis_report.model.time import Now
from shvis_report.reading.sources import find_sources

NOW = datetime(2027, 1, 4, 9)  # a Monday


def at(days_ago, clock):
    return datetime.combine(NOW.date() - timedelta(days_ago), time.fromisoformat(clock))


@cache
def diary(days=21):
    """Up at about 06:30 and in bed by about 22:10, with a dose at breakfast and one at supper."""
    return simulate("bungalow", days + 1, 3, NOW.date() - timedelta(days))


@cache
def sensed(days=21):
    """Up at about 07:50, and in bed by about midnight."""
    return simulate_sensors(days + 1, 5, NOW.date() - timedelta(days))[["time", "sensor", "value"]]


def until(rows, moment):
    return rows[rows["end" if "end" in rows else "time"] <= moment]


def since(events, moment):
    return events[events["time"] > moment].itertuples(index=False, name=None)


def without(rows, first, last, activity=None):
    inside = (rows["end"] > first) & (rows["start"] < last)
    return rows[~(inside & (rows["activity"] == activity if activity else True))]


def plus(rows, *extra):
    joined = pd.concat([rows, pd.DataFrame(extra, columns=rows.columns)])
    return joined.sort_values(rows.columns[0], kind="stable")


def row(activity, start, minutes=5):
    return start, start + timedelta(minutes=minutes), activity


def leaves(moment):
    return plus(until(diary(), moment), row("leave_home", moment, 0.3))


def stops(events, moment):
    """Only the thermometer goes on."""
    ends = (events["time"] <= moment + timedelta(minutes=10)) & (events["value"] == "OFF")
    return events[(events["time"] <= moment) | ends | events["sensor"].str.endswith("temperature")]


def walks_out(events, moment):
    steps = [("Hall motion", "ON"), ("Front door", "OPEN"), ("Front door", "CLOSE"), ("Hall motion", "OFF")]
    way_out = [(moment + timedelta(seconds=9 * n), *step) for n, step in enumerate(steps)]
    return plus(stops(events, moment - timedelta(minutes=11)), *way_out)


def write(folder, rows, settings=""):
    rows.to_csv(folder / "home.csv", index=False)
    (folder / "shvis.toml").write_text(f'[residents.home]\nlogs = "home.csv"\n{settings}\n', encoding="utf-8")


def report_at(folder, now=NOW):
    config = load_config(folder / "shvis.toml")
    (source,) = find_sources([], config)
    return report_on(recordings_of(source, config, Now(now))[0], config)


def assess(folder, rows, now=NOW, settings=""):
    write(folder, rows, settings)
    return report_at(folder, now).assessment


def verdict(assessment):
    return assessment.attention, assessment.headline
