from datetime import date, datetime

import pytest

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.config import load_config
from shvis_report.demo.homes import write_demo
from shvis_report.model.time import Now
from shvis_report.reading.sources import find_sources

NOW = datetime(2025, 6, 29, 23, 59)
STATES = {
    "terrace": "urgent",
    "studio": "urgent",
    "lodge": "check",
    "flat": "watch",
    "cottage": "calm",
    "annexe": "learning",
}


def reports_of(settings, now):
    config = load_config(settings)
    sources = find_sources([], config)
    return {
        one.id: report_on(recordings_of(one, config, Now(now), strict=True)[0], config) for one in sources
    }


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("demo"), NOW)


@pytest.fixture(scope="module")
def reports(settings):
    return reports_of(settings, NOW)


def test_the_same_bytes_every_time(settings, tmp_path):
    write_demo(tmp_path, NOW)
    for file in settings.parent.iterdir():
        assert (tmp_path / file.name).read_bytes() == file.read_bytes()


def test_it_shows_each_state_whenever_it_is_run(reports, tmp_path):
    now = datetime(2031, 2, 12, 6, 30)
    for made in (reports, reports_of(write_demo(tmp_path, now), now)):
        assert {home: made[home].assessment.attention for home in STATES} == STATES


def test_the_homes_are_called_simulated_and_two_have_sensors_on_a_plan(settings, reports):
    assert load_config(settings).simulated
    assert [report.name for report in reports.values()] == [f"Simulated {home}" for home in reports]
    for home in ("flat", "bungalow"):
        sensing = reports[home].recording.sensing
        assert sensing.unit == "seconds"
        assert set(sensing.use["room"]) >= {"Bedroom", "Bathroom", "Kitchen", "Living room", "Hall"}


def test_the_studio_has_only_sensors(reports):
    intervals = reports["studio"].recording.intervals
    assert set(intervals["source"]) == {"derived"}
    assert set(intervals["activity"]) >= {"sleep", "out", "bathroom", "kitchen"}


def test_the_flats_odd_days_are_found(reports):
    odd = ["2025-04-03", "2025-04-23", "2025-05-14", "2025-06-05", "2025-06-26"]
    assert set(reports["flat"].days.loc[odd, "status"]) == {"unusual"}


def test_the_bungalow_has_an_outage_and_a_slow_decline(reports):
    bungalow = reports["bungalow"]
    assert set(bungalow.days.loc["2025-03-18":"2025-03-19", "status"]) == {"no_data"}
    assert any("sleep" in change.sentence.lower() for change in bungalow.changes)
    assert all(change.since > date(2025, 3, 31) for change in bungalow.changes)


def test_the_cottage_has_a_trip(reports):
    assert set(reports["cottage"].days.loc["2025-05-09":"2025-05-11", "status"]) == {"away"}
