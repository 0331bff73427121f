from datetime import datetime, timedelta

import pytest

from shvis_report.deriving.derive import derive
from shvis_report.model.settings import Resident
from tests.deriving.logs import at, derived, life, read_text, trips


def read(log):
    return derive(read_text(log + "\n", datetime(2013, 1, 1), "home.txt")[0], Resident())


def on_day(log):
    lines = (line.strip() for line in log.strip().splitlines())
    return "\n".join(line if line.startswith("2012") else f"2012-07-20 {line}" for line in lines)


def use_of(recording):
    return [(row.date.day, *row[1:]) for row in recording.sensing.use.itertuples(index=False)]


def test_active_time_is_cut_at_midnight_and_at_the_edges_of_activities():
    log = """
        23:59:00 Bedroom M1 ON
        23:59:20 Hall T1 19.5 Sleep begin
        2012-07-21 00:00:30 Bedroom M1 OFF
        2012-07-21 03:00:00 Bathroom D1 OPEN Toilet begin
        2012-07-21 03:00:45 Bathroom D1 CLOSE Toilet end
        2012-07-21 07:00:00 Hall T1 19 Sleep end
    """
    recording = read(on_day(log))
    assert recording.sensing.unit == "seconds"
    assert use_of(recording) == [
        (20, "M1", "Bedroom", "moving_about", 20),
        (20, "M1", "Bedroom", "sleep", 40),
        (21, "M1", "Bedroom", "sleep", 30),
        (21, "D1", "Bathroom", "toilet", 45),
    ]
    slots = {f"{slot:%H:%M}": count for slot, count in recording.sensing.triggers.items()}
    assert slots == {"23:50": 1, "00:00": 0, "03:00": 1, "07:00": 0}


def test_a_log_without_off_events_counts_triggers():
    recording = read(on_day("08:00 M1 ON Eat\n08:01 M1 ON Eat\n08:02 D1 OPEN Eat\n08:03 D1 CLOSE Eat"))
    assert recording.sensing.unit == "triggers"
    assert use_of(recording) == [(20, "D1", "", "eat", 1), (20, "M1", "", "eat", 2)]


def test_sensors_named_after_their_room_overlap():
    events = zip((0, 2, 5, 8), ("ON", "ON", "OFF", "OFF"), strict=True)
    log = "".join(f"2012-07-20\t08:00:0{second}\tLiving Room\t{value}\tRead\n" for second, value in events)
    assert use_of(read(log)) == [(20, "Living Room", "Living room", "read", 8)]


def test_a_lost_off_adds_no_hours():
    assert use_of(read(on_day("08:00:00 M1 ON Eat\n11:00:00 M1 ON Eat\n11:00:04 M1 OFF Eat")))[0][-1] == 4


def test_a_sensor_that_keeps_saying_off_is_neither_active_nor_stuck():
    start = datetime(2012, 7, 20, 8)
    heartbeat = "".join(f"{start + timedelta(minutes=n, seconds=4)} M1 OFF\n" for n in range(2000))
    recording = read(f"{start} M1 ON Eat\n{heartbeat}")
    assert recording.sensing.use["amount"].sum() == 4


def test_switches_may_read_one_and_zero():
    log = "08:00:00 M1 1 Eat\n08:00:01 T1 1 Eat\n08:00:02 T1 1.5 Eat\n08:00:06 M1 0 Eat"
    assert use_of(read(on_day(log))) == [(20, "M1", "", "eat", 6)]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{at} {sensor} {value} {label}"),
        ("time,sensor,value,id,label,seq", '{at},{sensor},{value},{n},"{label}",{n}'),
    ],
)
def test_thousands_of_different_readings_and_row_numbers(header, row):
    events = [("P1", f"{n}.25") for n in range(5000)] + [("M1", "ON"), ("M1", "OFF")]
    lines = [
        row.format(
            at=datetime(2012, 7, 20) + timedelta(seconds=n),
            sensor=sensor,
            value=value,
            label="Dose 25 mg",
            n=n,
        )
        for n, (sensor, value) in enumerate(events)
    ]
    recording = read("\n".join([header, *lines]))
    assert use_of(recording) == [(20, "M1", "", "dose_25_mg", 1)]
    assert list(recording.intervals.query("source == 'logged'")["activity"]) == ["dose_25_mg"]


def test_a_sensor_stuck_on_adds_no_days():
    recording = derived([*life(5), (at(0, "09:00"), "M9", "ON"), (at(3, "09:00"), "M9", "OFF")])
    assert "M9" not in set(recording.sensing.use["sensor"])


def test_chatter_and_lights_do_not_make_a_home_look_busy():
    busy = trips("M9", at(1), at(3), every=5) + trips("Hall light", at(1, "07:20"), at(1, "07:30"))
    assert derived(life(5) + busy).sensing.triggers.equals(derived(life(5)).sensing.triggers)
