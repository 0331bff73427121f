from datetime import datetime, timedelta

import pytest

from evaluation.sensors.accuracy import score_derived
from evaluation.sensors.homes import TIHM, labelled_home, read, until
from shvis_report.deriving.derive import derive
from shvis_report.model.settings import Resident
from tests.deriving.logs import read_text


@pytest.fixture(scope="module")
def tihm(real_homes):
    return {home.id[-5:]: home for home in read(real_homes / TIHM)}


def test_a_reduced_home_agrees_with_its_labels(real_homes):
    home = labelled_home(real_homes, "hh101/hh101_events.txt")
    score = score_derived(home, derive(home.reduced(), Resident()))
    assert score["sleep"] > 0.93 and score["out"] > 0.93
    assert set(derive(home.recording, Resident()).intervals["source"]) == {"logged"}


@pytest.mark.parametrize(
    ("log", "doors"), [("hh102", ["D002"]), ("hh106", ["D005", "D006"]), ("hh114", ["D002"])]
)
def test_the_outside_doors_are_found_by_behaviour(real_homes, log, doors):
    sensors = derive(labelled_home(real_homes, f"casas/{log}.txt.gz").nameless(), Resident()).sensors
    assert list(sensors.index[sensors["kind"] == "outside door"]) == doors


def test_readings_go_on_in_a_still_home(real_homes):
    text = (real_homes / "cases/still_home.txt").read_text()
    (still,) = derive(read_text(text, datetime(2027, 1, 4, 9), "home.txt")[0], Resident()).presence.stillness
    assert (still.start, still.end, still.confirmed) == (datetime(2027, 1, 2, 12, 3), None, True)


def test_the_bed_mat_gives_ordonez_a_its_nights(real_homes):
    rows = derive(read(real_homes / "other/ordonez_a_sensors.txt")[0], Resident()).intervals
    first = rows[rows["activity"] == "sleep"].iloc[0]
    assert (str(first["start"]), str(first["end"])) == ("2011-11-28 02:27:59", "2011-11-28 10:18:11")


def test_the_outage_of_15_june_is_nobodys_stillness(tihm):
    midst = datetime(2019, 6, 16, 12)
    for name in ("0cda9", "b9d58", "c5785", "e2472"):
        presence = derive(tihm[name], Resident()).presence
        assert any(start < midst < end for start, end in presence.silences)
        assert not any(still.start < midst < still.end for still in presence.stillness)


@pytest.mark.parametrize("name", ["0cda9", "96adf", "c8574"])
def test_finished_days_stay_as_they_are_while_the_log_grows(tihm, name):
    whole = derive(tihm[name], Resident())
    first = whole.intervals["start"][0].normalize()
    for day in range(10, 34, 3):
        morning = (first + timedelta(days=day, hours=7)).to_pydatetime()
        closed = morning - timedelta(hours=13)
        so_far = derive(until(tihm[name], morning), Resident())
        rows, final = (each.intervals[each.intervals["end"] < closed] for each in (so_far, whole))
        assert rows.equals(final)
        assert {still for still in so_far.presence.stillness if still.end} <= set(whole.presence.stillness)
