"""Logs that have only sensors."""

from datetime import date, datetime, timedelta

import pytest

from shvis_report.errors import LogError
from shvis_report.reading.ledger import Damage
from shvis_report.reading.period import since
from tests.reading.logs import brief, events_of, on_day, read, read_people, set_aside, table

EVENTS = [("08:00:00", "M001", "ON"), ("08:00:30", "M001", "OFF"), ("09:00:00", "T001", "19.5")]
PLACES = [("08:00:00", "Kitchen", ""), ("08:05:00", "Front Door", ""), ("08:06:00", "Living Room", "")]


def log(row, header="", events=EVENTS):
    lines = [
        row.format(at=f"2012-07-20 {time}", sensor=sensor, value=value) for time, sensor, value in events
    ]
    return "\n".join([header, *lines] if header else lines) + "\n"


@pytest.mark.parametrize(
    ("row", "header", "room"),
    [
        ("{at} {sensor} {value}", "", ""),
        ("{at}\t{sensor}\t{value}", "", ""),
        ("{at} Hall {sensor} {value}", "", "Hall"),
        ("{at}\t{sensor}\tHall\tIgnore\t{value}\tControl4-Motion", "", "Hall"),
        ("{at} {sensor} {value} Other_Activity", "", ""),
        ("{at} {sensor} {value}", "date time sensor value", ""),
        ("{value};{sensor};{at};Hall", "State;Device ID;Timestamp;Room", "Hall"),
        ("{at},{sensor},motion,{value}", "time,sensor,type,value", ""),
        ("{at},{sensor},Sensor {sensor},{value}", "time,device_id,name,state", ""),
        ("{at},{sensor},{value}", "time,name,event", ""),
        ("{at},{sensor},{value},2012-07-21 00:00", "time,sensor,value,received", ""),
    ],
)
def test_events_with_values(row, header, room):
    recording = read(log(row, header))
    assert events_of(recording) == ["08:00:00 M001 ON", "08:00:30 M001 OFF", "09:00:00 T001 19.5"]
    assert recording.sensors.loc["M001", ["room", "basis"]].tolist() == [room, "log" if room else ""]
    assert recording.heard_until == datetime(2012, 7, 20, 9)
    assert recording.intervals.empty and not set_aside(recording)


@pytest.mark.parametrize(
    ("row", "header"),
    [
        ("{at},{sensor}", ""),
        ("{at} {sensor}", ""),
        ("{at},{sensor}", "time,room"),
        ("{at},{sensor}", "Zeit,Ort"),
        ("7,{sensor},{at}", "id,location_name,date"),
        ("a1,{sensor},{at}", "patient_id,sensor,date"),
        ("{at},{sensor},Motion detected", "time,location,event"),
    ],
)
def test_a_place_with_no_value_is_on(row, header):
    recording = read(log(row, header, PLACES))
    assert events_of(recording) == [f"{time} {place} ON" for time, place, _ in PLACES]


def test_the_empty_intervals_have_the_usual_types():
    assert read(log("{at} {sensor} {value}")).intervals.dtypes.equals(read(table()).intervals.dtypes)


@pytest.mark.parametrize(
    ("sensor", "values", "states"),
    [
        ("0x00158d", ["on", "unavailable", "off"], ["ON", "UNAVAILABLE", "OFF"]),
        ("Hall", ["Motion detected", "no_motion", "unknown"], ["ON", "OFF", "UNAVAILABLE"]),
        ("Door", ["opened", "closed"], ["ON", "OFF"]),
        ("Bed", ["present", "absent"], ["ON", "OFF"]),
        ("I001", ["ABSENT", "PRESENT"], ["ON", "OFF"]),
        ("Mat", ["1", "0"], ["ON", "OFF"]),
        ("Meter", ["1", "0", "7"], ["1", "0", "7"]),
        ("Lounge", ['"19,5"', "20.5 °C", "85%"], ["19.5", "20.5", "85"]),
        ("Washer", ["rinse", "spin", "rinse"], ["HEARD"] * 3),
    ],
)
def test_what_sensors_say(sensor, values, states):
    events = [("07:00:00", "M001", "ON"), *((f"08:00:0{n}", sensor, value) for n, value in enumerate(values))]
    recording = read(log("{at},{sensor},{value}", "time,sensor,value", events))
    assert [event.split()[-1] for event in events_of(recording)[1:]] == states


def test_thousands_of_readings_and_row_ids_keep_their_values():
    start = datetime(2012, 7, 20)
    rows = "".join(f"u{n}x,P1,{n}.25,{start + timedelta(seconds=n)}\n" for n in range(70_000))
    assert read(f"uuid,sensor,value,time\n{rows}").events["value"].tolist() == [
        n + 0.25 for n in range(70_000)
    ]


def test_off_and_on_in_one_second_leave_a_mat_on():
    lines = "22:00:00 Bed ON\n23:00:00 Bed ON\n23:00:00 Bed OFF\n23:30:00 Bed OFF"
    assert [event.split()[-1] for event in events_of(read(on_day(lines)))] == ["ON", "OFF", "ON", "OFF"]


def test_sensor_intervals():
    recording = read(
        "Start time\tEnd time\tLocation\tType\tPlace\n"
        "2012-07-20 02:00:00\t\t2012-07-20 07:00:00\t\tBed\t\tPressure\tBedroom\n"
        "2012-07-20 07:01:00\t\t2012-07-20 07:02:00\t\tDoor\t\tPIR\tBedroom\n"
        "2012-07-20 07:09:00\t\t2012-07-20 07:08:00\t\tFridge\t\tMagnetic\tKitchen\n"
        "2012-07-20 07:10:00\t\t2012-07-20 07:11:00\t\tDoor\t\tPIR\tKitchen\n"
    )
    assert events_of(recording) == [
        "02:00:00 Bed ON", "07:00:00 Bed OFF", "07:01:00 Bedroom Door ON", "07:02:00 Bedroom Door OFF",
        "07:10:00 Kitchen Door ON", "07:11:00 Kitchen Door OFF",
    ]  # fmt: skip
    assert recording.sensors.loc["Bed", ["room", "device_class"]].tolist() == ["Bedroom", "Pressure"]
    assert set_aside(recording) == {Damage.REVERSED.value: (4,)}


@pytest.mark.parametrize(
    "header",
    [
        "start,end,activity,room",
        "start,end,type,location",
        "start,end,description,device",
        "start,end,Was,room",
    ],
)
def test_activities_may_say_where_they_happened(header):
    recording = read(table("{start},{end},{label},Kitchen", header))
    assert recording.events is None and recording.intervals.equals(read(table()).intervals)


def test_a_sensor_may_be_known_by_its_room_and_type():
    events = [("08:00:00", "motion", "1"), ("08:01:00", "temperature", "19.5")]
    recording = read(log("{at},Hall,{sensor},{value}", "time,room,type,value", events))
    assert events_of(recording) == ["08:00:00 Hall motion ON", "08:01:00 Hall temperature 19.5"]


def test_each_resident_has_their_own_events_rooms_and_last_report():
    ann, bob = read_people(
        "home,sensor,room,time\nann,PIR1,Hall,2012-07-20 08:00\nbob,PIR1,Kitchen,2012-07-20 08:00\n"
        "bob,PIR2,Bedroom,2012-07-22 09:00\n"
    )
    assert (ann.sensors["room"].to_dict(), ann.heard_until.day) == ({"PIR1": "Hall"}, 20)
    assert (bob.sensors["room"].to_dict(), bob.heard_until.day) == (
        {"PIR1": "Kitchen", "PIR2": "Bedroom"},
        22,
    )


def test_the_sensors_table_gives_names_rooms_and_kinds(tmp_path):
    (tmp_path / "t.csv").write_text(
        "Sensor;Name;Room;Kind;assumed\nm001;By the stove;Kitchen;motion;x\nM9;;Loft;;\n"
    )
    recording = read(log("{at} {sensor} {value}"), residents={"home": {"sensors": tmp_path / "t.csv"}})
    assert recording.sensors.to_numpy().tolist() == [
        ["By the stove", "Kitchen", "motion", "", "table"],
        ["T001", "", "", "", ""],
    ]


def test_since_cuts_events():
    recording = read("2012-07-19 08:00 M001 ON\n2012-07-20 00:00 M001 OFF\n")
    assert events_of(since(recording, date(2012, 7, 20))) == ["00:00:00 M001 OFF"]
    with pytest.raises(LogError, match="nothing recorded since"):
        since(recording, date(2012, 7, 21))


HISTORY = "entity_id,state,last_changed\n" + "".join(
    f"binary_sensor.hall_motion,{state},2012-07-20T{hour:02}:00:01.500Z\n"
    for hour, state in zip(range(6, 10), ["on", "off"] * 2, strict=True)
)


def test_a_diary_may_stand_beside_home_assistants_history():
    diary = "time,activity\n2012-07-20 08:30,Pills\n2012-07-20 20:30,Pills\n"
    recording = read(HISTORY, diary, timezone="Europe/London")
    assert (len(recording.intervals), len(recording.events), len(recording.accounts)) == (2, 4, 2)
    assert recording.heard_until == datetime(2012, 7, 20, 20, 30)


def test_history_is_joined_to_another_log_of_sensors():
    recording = read(HISTORY, log("{at} {sensor} {value}"), timezone="Europe/London")
    assert list(recording.sensors.index) == list(recording.events["sensor"].cat.categories)
    assert len(recording.sensors) == 3 and recording.events["time"].is_monotonic_increasing


@pytest.mark.parametrize(
    ("heading", "values", "states"),
    [("count", "30", ["ON", "OFF"]), ("motion", "10", ["ON", "OFF"]), ("temperature", "98", ["9", "8"])],
)
def test_values_under_the_name_of_what_they_measure(heading, values, states):
    events = [(f"08:00:0{n}", "Hall", value) for n, value in enumerate(values)]
    recording = read(log("{at},{sensor},{value}", f"time,room,{heading}", events))
    assert [event.split()[-1] for event in events_of(recording)] == states


@pytest.mark.parametrize("heading", ["attribute", "Name"])
def test_one_device_may_hold_several_sensors(heading):
    events = [("08:00:00", "motion", "active"), ("08:01:00", "battery", "88")]
    recording = read(log("{at},Hall,{sensor},{value}", f"time,device,{heading},value", events))
    assert events_of(recording) == ["08:00:00 Hall motion ON", "08:01:00 Hall battery 88"]


def test_a_pendants_alarm_is_an_emergency():
    events = [
        ("08:00:00", "Hall", "on"),
        ("08:01:00", "Pendant", "fall detected"),
        ("08:02:00", "SOS", "off"),
    ]
    recording = read(log("{at},{sensor},{value}", "time,sensor,value", [*events, ("08:03:00", "SOS", "on")]))
    assert brief(recording.intervals) == ["08:01-08:01 fall_detected", "08:03-08:03 sos"]
    assert {meaning.family for meaning in recording.meanings.values()} == {"emergency"}
