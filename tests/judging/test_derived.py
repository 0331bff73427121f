from datetime import date, datetime

import pandas as pd
import pytest

from evaluation.homes import read_home
from shvis_report.demo.sensors import simulate_sensors
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from tests.judging.homes import days_with, findings, said
from tests.judging.recompute import check_sentences, check_table


@pytest.fixture(scope="module")
def events():
    return simulate_sensors(30, 1, date(2025, 1, 6))[["time", "sensor", "value"]]


def report_on(events, folder):
    events.sort_values("time", kind="stable").to_csv(folder / "home.csv", index=False)
    return analyse(read_home(folder / "home.csv", datetime(2025, 2, 5)), Resident())


def test_a_home_with_only_sensors_is_followed_in_words_that_sensors_can_bear(events, tmp_path):
    report = report_on(events, tmp_path)
    titles = {key: series.title for key, series in report.series.items()}
    assert (titles["sleep"], titles["toilet"]) == ("Time in bed", "Bathroom visits")
    assert titles["meals"] == "Kitchen visits over 30 min apart"  # fewer than a day's table counts
    assert set(titles) >= {"bedtime", "rising", "night_up", "night_toilet", "out", "movement"}
    assert all(series.estimated for series in report.series.values())
    assert len(days_with(report, "unusual")) <= 2
    check_table(report)


def test_the_kitchen_at_night_is_found_and_called_an_estimate(events, tmp_path):
    times = pd.date_range("2025-01-31 03:00", "2025-01-31 03:50", freq="30s")
    visit = pd.DataFrame(
        {"time": times, "sensor": "Kitchen motion", "value": (["ON", "OFF"] * 60)[: len(times)]}
    )
    report = report_on(pd.concat([events, visit]), tmp_path)
    assert 25 in days_with(report, "unusual")
    assert any("in the kitchen at night" in told and "estimated" in told for told in said(report, 25))
    check_sentences(report)


def test_a_dead_sensor_is_not_measured_and_says_nothing_of_the_person(events, tmp_path):
    is_dead = events["sensor"].str.contains("Kitchen|Fridge|Kettle") & (events["time"] >= "2025-01-26")
    report = report_on(events[~is_dead], tmp_path)
    assert report.series["meals"].days["value"].iloc[20:].isna().all()
    assert not report.daily.query("activity == 'kitchen' and date >= '2025-01-26'")["closed"].any()
    assert not [one for day in range(20, 30) for one in findings(report, day) if "kitchen" in one.activities]
    assert not [matter for matter in report.matters if matter.kind == "stopped"]


@pytest.mark.parametrize("mended", ["2025-01-31", "2025-03-01"])
def test_sensors_that_die_beside_a_diary_leave_no_gap_to_blame_on_the_person(events, tmp_path, mended):
    times = pd.date_range("2025-01-06 08:00", "2025-02-04 20:00", freq="12h")
    diary = pd.DataFrame({"time": times, "sensor": "Pill log", "value": "1.5", "activity": "Take medicine"})
    report = report_on(pd.concat([events[~events["time"].between("2025-01-26", mended)], diary]), tmp_path)
    assert report.recording.presence.faults
    assert [told for day in range(20, 25) for told in said(report, day)] == []


def test_a_sensor_that_is_fitted_later_is_no_change_in_the_person(events, tmp_path):
    is_unfitted = events["sensor"].str.contains("Kitchen|Fridge|Kettle") & (events["time"] < "2025-01-22")
    report = report_on(events[~is_unfitted], tmp_path)
    assert report.series["movement"].days["high"].iloc[17:22].isna().all()
    assert not [one for one in (*report.changes, *report.matters) if "movement" in one.sentence.lower()]


def test_a_long_stillness_that_has_passed_is_a_finding_on_its_day(events, tmp_path):
    is_still = events["time"].between("2025-01-31 09:30", "2025-01-31 20:00")
    report = report_on(events[~is_still | events["sensor"].str.contains("temperature")], tmp_path)
    assert [one.alarming for one in findings(report, 25) if one.kind == "stillness"] == [True]


def test_a_silence_of_the_system_raises_no_finding(events, tmp_path):
    report = report_on(events[~events["time"].between("2025-01-28 12:00", "2025-01-31 12:00")], tmp_path)
    assert days_with(report, "no_data") == [23, 24]
    assert [findings(report, day) for day in range(22, 26)] == [()] * 4
