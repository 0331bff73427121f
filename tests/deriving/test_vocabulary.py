import pytest

from shvis_report.model.vocabulary.abilities import what_they_tell
from shvis_report.model.vocabulary.sensors import describe
from shvis_report.reading.sensor_table import table_text


@pytest.mark.parametrize(
    ("sensor", "stated", "kind", "room"),
    [
        ("M007", {}, "motion", ""),
        ("MA015", {"room": "LivingRoom"}, "motion", "Living room"),
        ("D002", {}, "inside door", ""),
        ("D002", {"room": "OutsideDoor"}, "outside door", "Hall"),
        ("OutsideDoor", {}, "outside door", ""),
        ("T101", {"numeric": True}, "temperature", ""),
        ("LS004", {"numeric": True}, "other", ""),
        ("Lounge", {}, "motion", "Living room"),
        ("Back Door", {}, "outside door", ""),
        ("Fridge Door", {}, "fridge", "Kitchen"),
        ("Bed", {"device_class": "Pressure", "room": "Bedroom"}, "bed", "Bedroom"),
        ("Seat", {"device_class": "Pressure", "room": "Living"}, "chair", "Living room"),
        ("Maindoor", {"device_class": "Magnetic", "room": "Entrance"}, "outside door", "Hall"),
        ("Cooktop", {"device_class": "PIR", "room": "Kitchen"}, "motion", "Kitchen"),
        ("Toaster", {"device_class": "Electric"}, "appliance", "Kitchen"),
        ("Toilet", {"device_class": "Flush"}, "water", "Bathroom"),
        ("binary_sensor.motion_sensor_158d00027a3eb3", {}, "motion", ""),
        ("binary_sensor.0x00158d_occupancy", {"name": "Küche Bewegung"}, "motion", "Kitchen"),
        ("binary_sensor.bed_room_occupancy", {}, "motion", "Bedroom"),
        ("binary_sensor.bed_occupancy", {"device_class": "occupancy"}, "bed", "Bedroom"),
        ("binary_sensor.GuestBedroomPIR", {}, "motion", "Spare room"),
        ("binary_sensor.woonkamer_mmwave", {}, "presence", "Living room"),
        ("binary_sensor.haustur_kontakt", {}, "outside door", ""),
        ("binary_sensor.porte_d_entree", {"device_class": "door"}, "outside door", "Hall"),
        ("binary_sensor.bathroom_door", {}, "inside door", "Bathroom"),
        ("binary_sensor.hall_motion_battery_low", {}, "battery", "Hall"),
        ("binary_sensor.hall_motion_tamper", {}, "other", "Hall"),
        ("binary_sensor.kitchen", {"device_class": "smoke"}, "other", "Kitchen"),
        ("binary_sensor.garden_motion", {"device_class": "motion"}, "other", "Outdoors"),
        ("binary_sensor.front_door_motion", {"device_class": "motion"}, "other", "Outdoors"),
        ("sensor.hall_motion_illuminance", {"numeric": True}, "other", "Hall"),
        ("sensor.fridge_temperature", {"numeric": True}, "other", ""),
        ("sensor.kettle_current_consumption", {"numeric": True}, "appliance", "Kitchen"),
        ("sensor.washing_machine_power", {"numeric": True}, "plug", ""),
        ("switch.luz_do_wc_do_quarto_r", {}, "light", "Bathroom"),
        ("switch.tv_quarto_state", {}, "plug", "Bedroom"),
        ("automation.hall_motion", {}, "other", "Hall"),
        ("X1", {"kind": "Front door", "room": "Snug"}, "outside door", "Snug"),
        ("M001", {"kind": "ignore"}, "other", ""),
    ],
)
def test_kind_and_room(sensor, stated, kind, room):
    assert describe(sensor, **stated)[:2] == (kind, room)


def test_the_basis_tells_a_guess_from_a_statement():
    assert describe("M1", kind="motion", room="Hall").basis == "kind as stated; room as stated"
    assert describe("Kitchen").basis.startswith("taken for motion")
    assert describe("M1", kind="moton").basis.startswith("“moton” is not a kind")


def test_one_motion_sensor_tells_little():
    can, cannot, advice = what_they_tell([("motion", "Hall")])
    assert can == "These sensors can show how much the person moves and a long time without movement."
    assert cannot.startswith("Not measured: time out, time in bed, bathroom visits")
    assert advice == "The sensor that would add most is a contact on the outside door."


def test_lights_tell_nothing():
    assert what_they_tell([("light", "Hall")])[0].startswith("None of these sensors shows a person")


def test_the_table_keeps_names_as_text():
    assert table_text({"=A1, b": describe("M1")}).splitlines() == [
        "sensor,room,kind,assumed",
        '"\'=A1, b",,motion,kind from its CASAS code',
    ]
