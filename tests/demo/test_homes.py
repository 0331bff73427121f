from datetime import date

import pytest

from shvis_report.commands.pipeline import score_source
from shvis_report.config import load_config
from shvis_report.demo.homes import write_demo
from shvis_report.judging.summary import summarise
from shvis_report.reading.sources import find_sources


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def reports(settings):
    config = load_config(settings)
    return {source.id: score_source(source, config, strict=True)[0] for source in find_sources([], config)}


def test_the_same_bytes_every_time(settings, tmp_path):
    write_demo(tmp_path)
    for file in settings.parent.iterdir():
        assert (tmp_path / file.name).read_bytes() == file.read_bytes()


def test_the_homes_are_called_simulated_and_two_have_sensors_on_a_plan(settings, reports):
    assert load_config(settings).simulated
    assert [report.name for report in reports.values()] == [f"Simulated {home}" for home in reports]
    for home in ("flat", "bungalow"):
        sensing = reports[home].recording.sensing
        assert sensing.unit == "seconds"
        assert set(sensing.use["room"]) >= {"Bedroom", "Bathroom", "Kitchen", "Living room", "Hall"}


def test_the_flats_odd_days_are_found(reports):
    odd = ["2025-04-03", "2025-04-23", "2025-05-14", "2025-06-05", "2025-06-26"]
    assert set(reports["flat"].days.loc[odd, "status"]) == {"unusual"}
    assert summarise(reports["flat"]).tone == "attention"


def test_the_bungalow_has_an_outage_and_a_slow_decline(reports):
    bungalow = reports["bungalow"]
    assert set(bungalow.days.loc["2025-03-18":"2025-03-19", "status"]) == {"no_data"}
    assert any("sleep" in change.sentence.lower() for change in bungalow.changes)
    assert all(change.since > date(2025, 3, 31) for change in bungalow.changes)


def test_the_cottage_has_a_trip_and_ends_calm(reports):
    assert set(reports["cottage"].days.loc["2025-05-09":"2025-05-11", "status"]) == {"away"}
    assert summarise(reports["cottage"]).tone == "calm"
