from datetime import timedelta

import pytest

from shvis_report.deriving.pauses import fitted, names_of_features
from shvis_report.errors import LogError
from tests.deriving.logs import (
    BATHROOM,
    BEDROOM,
    DOOR,
    KITCHEN,
    LOUNGE,
    at,
    blind,
    cut,
    derived,
    life,
    readings,
    spans,
    trips,
)


def test_the_shipped_network_is_of_todays_features():
    assert fitted().inputs == names_of_features()


@pytest.mark.parametrize("offs", [True, False])
def test_a_day_in_a_home_never_seen(offs):
    home = derived([row for row in life(2) if offs or row[2] == "ON"])
    assert spans(home, "sleep", 0)[-2:] == ["03:06-07:00", "22:30-03:00"]
    assert spans(home, "out", 0) == ["10:00-11:30"]
    assert spans(home, "bathroom", 1) == [
        "03:01-03:06",
        "07:03-07:16",
        "09:52-09:57",
        "15:00-15:05",
        "22:16-22:27",
    ]
    assert spans(home, "kitchen", 1) == ["07:16-07:46", "11:36-12:21", "15:05-15:11", "18:00-18:41"]
    rows = home.intervals
    assert (rows["start"][1:].to_numpy() >= rows["end"][:-1].to_numpy()).all()
    assert set(rows["source"]) == {"derived"} and not blind(home)
    assert home.labels["living_room"] == "Living room"
    families = {label: meaning.family for label, meaning in home.meanings.items() if meaning.family}
    assert families == {"sleep": "sleep", "out": "out", "bathroom": "toilet", "kitchen": "meals"}


@pytest.mark.parametrize(("time", "ongoing"), [("05:30", ["sleep"]), ("11:00", ["out"]), ("13:04", [])])
def test_in_bed_out_and_at_home_are_told_apart_as_they_happen(time, ongoing):
    rows = derived(life(2), at(1, time)).intervals.query("ongoing")
    assert list(rows["activity"]) == ongoing
    assert (rows["end"] == at(1, time)).all()


def test_an_old_log_is_not_stretched_to_the_present():
    home = derived(cut(life(2), at(1, "10:05")), at(400))
    assert home.intervals["end"].max() <= at(1, "10:05")
    assert not home.presence.stillness


def test_a_stray_firing_does_not_bring_them_home():
    home = derived(life(2) + trips(KITCHEN, at(1, "10:40"), at(1, "10:40")))
    assert spans(home, "out", 1) == ["10:00-11:30"]


def test_a_bed_mat_is_believed():
    edges = [(at(0, "23:10"), "ON"), (at(1, "03:00"), "OFF"), (at(1, "03:07"), "ON"), (at(1, "06:40"), "OFF")]
    home = derived(life(2) + [(time, "Bed mat", value) for time, value in edges])
    assert spans(home, "sleep", 1) == ["03:07-06:40"]


def test_a_kettle_counts_only_with_someone_about():
    def boil(start):
        return [(start, "Kettle power", "2000"), (start + timedelta(minutes=3), "Kettle power", "0.4")]

    home = derived([*life(2), (at(0), "Kettle power", "0.4"), *boil(at(1, "05:00")), *boil(at(1, "07:20"))])
    assert spans(home, "kettle_power") == ["07:20-07:21"]
    assert spans(home, "sleep", 1)[0] == "03:06-07:00"


def test_the_door_and_the_bedroom_are_found_without_names():
    codes = {BEDROOM: "M001", BATHROOM: "M002", KITCHEN: "M003", LOUNGE: "M004", DOOR: "D001"}
    cupboard = [row for day in range(3) for row in trips("D002", at(day, "07:30"), at(day, "07:30"))]
    home = derived([(time, codes[sensor], value) for time, sensor, value in life(3)] + cupboard)
    assert home.sensors["kind"][["D001", "D002"]].tolist() == ["outside door", "inside door"]
    assert home.sensors.query("room != ''")["room"].to_dict() == {"M001": "Bedroom"}
    assert "taken for the bedroom" in home.sensors["basis"]["M001"]
    assert spans(home, "out", 1) == ["10:00-11:30"] and "22:30-03:00" in spans(home, "sleep", 1)
    assert blind(home) == {"bathroom", "kitchen"}


@pytest.mark.parametrize("sensor", [LOUNGE, BEDROOM])
def test_one_motion_sensor_shows_no_sleep_or_outings(sensor):
    home = derived([row for row in life(3) if row[1] == sensor])
    assert blind(home) == {"sleep", "out", "bathroom", "kitchen"}
    assert not blind(home) & set(home.intervals["activity"])


@pytest.mark.parametrize("sensor", [DOOR, "M001"])
def test_any_sign_of_the_person_gives_rows(sensor):
    home = derived([(time, sensor, value) for time, own, value in life(2) if own == DOOR])
    assert spans(home, "moving_about", 0) == ["10:00-10:01", "11:30-11:31"]


def test_nights_spent_in_another_room_are_not_measured_as_time_in_bed():
    in_a_chair = [(time, LOUNGE if sensor == BEDROOM else sensor, value) for time, sensor, value in life(6)]
    dressing = [row for day in range(6) for row in trips(BEDROOM, at(day, "07:31"), at(day, "07:33"))]
    home = derived(in_a_chair + dressing)
    assert "sleep" in blind(home) and not spans(home, "sleep")


def test_a_door_passed_all_day_is_not_the_way_out():
    passing = [row for day in range(4) for row in trips(DOOR, at(day, "08:00"), at(day, "22:00"), every=10)]
    home = derived(life(4) + passing)
    assert "despite its name" in home.sensors["basis"][DOOR] and "out" in blind(home)


def test_lights_and_thermometers_are_not_enough():
    with pytest.raises(LogError, match=r"Hall light \(light\).*needs a motion or presence sensor"):
        derived(readings(2) + trips("Hall light", at(0, "18:00"), at(0, "18:05")))


def labelled(rows, label_of):
    return derived([(*row, label_of(*row[:2])) for row in rows], header="time,sensor,value,activity")


LABELS = {BEDROOM: "Sleep", BATHROOM: "Toilet", KITCHEN: "Cook", LOUNGE: "Watch TV", DOOR: "Leave home"}


def test_a_labelled_home_gets_no_more_rows():
    home = labelled(life(4), lambda _, sensor: LABELS[sensor])
    assert set(home.intervals["source"]) == {"logged"}
    assert len(home.presence.moves) == len(life(4)) / 2 and not blind(home)


def test_days_with_no_labels_are_derived():
    rows = labelled(life(6), lambda time, sensor: LABELS[sensor] if time < at(3) else "").intervals
    assert rows.query("source == 'derived'")["start"].min() >= rows.query("source == 'logged'")["end"].max()
    assert {"sleep", "out", "bathroom"} <= set(rows.query("source == 'derived'")["activity"])


def test_a_log_of_medication_alone_gets_the_rest():
    home = labelled(life(3), lambda time, _: "Take medicine" if f"{time:%H:%M}" == "07:30" else "")
    assert len(spans(home, "take_medicine")) == len(spans(home, "out")) == 3
