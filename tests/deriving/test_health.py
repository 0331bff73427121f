from datetime import timedelta

import pytest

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


@pytest.mark.parametrize(
    ("sensor", "unmeasured"),
    [
        (KITCHEN, "kitchen"),
        (BATHROOM, "bathroom"),
        (BEDROOM, "sleep"),
        (LOUNGE, "living_room"),
        (DOOR, "out"),
    ],
)
def test_a_dead_sensor_is_blamed_within_two_days(sensor, unmeasured):
    home = derived(cut(life(15), at(12), sensor=sensor) + readings(15))
    (fault,) = home.presence.faults
    assert (fault.sensor, fault.kind, fault.until) == (sensor, "quiet", None)
    assert fault.since < at(12) < fault.noticed < at(14)
    assert unmeasured in blind(home) and not home.presence.stillness


def test_a_sensor_that_dies_in_the_first_days_is_missed_too():
    assert [fault.sensor for fault in derived(cut(life(8), at(2), sensor=BATHROOM)).presence.faults] == [
        BATHROOM
    ]


def test_sensors_that_stop_while_a_diary_goes_on_are_blamed():
    doses = [(at(day, "08:00"), "Pill log", "1.5", "Take medicine") for day in range(12)]
    home = derived([(*row, "") for row in life(8)] + doses, at(11, "23:00"), "time,sensor,value,activity")
    (fault,) = home.presence.faults
    assert fault.sentence.startswith("No sensor has shown any movement since 22:30 on 8 March")
    assert not home.presence.stillness and {"kitchen", "sleep"} <= blind(home)


def test_without_the_bathroom_nights_are_shown_but_not_judged():
    home = derived(cut(life(15), at(12), sensor=BATHROOM))
    assert "sleep" in blind(home) and spans(home, "sleep", 13)


def test_a_fault_ends_when_the_sensor_is_heard_again():
    home = derived(cut(life(16), at(10), at(14), KITCHEN))
    assert home.presence.faults[0].sentence == (
        "Sensor “Kitchen motion” reported nothing from 18:40 on 10 March to 07:16 on 15 March, while others "
        "did. Either it failed, or nobody went near it."
    )
    assert set(home.presence.blind["end"]) == {at(14, "07:16")}


def test_someone_who_keeps_to_their_bedroom_has_no_broken_sensors():
    ill = trips(BEDROOM, at(12), at(15), every=20) + trips(BATHROOM, at(12, "00:05"), at(15), every=120)
    assert not derived(life(12) + ill).presence.faults


def test_two_sensors_can_die_together():
    home = derived(cut(cut(life(16), at(12), sensor=BEDROOM), at(12), sensor=LOUNGE) + readings(16))
    assert {fault.sensor for fault in home.presence.faults} == {BEDROOM, LOUNGE}
    assert not home.presence.stillness


def test_kitchen_and_fridge_unused_together_is_the_person():
    fridge = [row for day in range(12) for row in trips("Fridge door", at(day, "07:20"), at(day, "07:20"))]
    assert not derived(cut(life(16), at(12), sensor=KITCHEN) + fridge).presence.faults


def test_a_sensor_left_on_is_stuck():
    home = derived([*cut(life(15), at(12), sensor=KITCHEN), (at(12, "07:16"), KITCHEN, "ON")])
    assert [(fault.kind, fault.since) for fault in home.presence.faults] == [("stuck", at(12, "07:16"))]


def test_a_chattering_sensor_is_no_sign_of_life():
    home = derived(life(10) + readings(13) + trips(KITCHEN, at(10), at(13), every=5))
    assert [(fault.kind, fault.until) for fault in home.presence.faults] == [("stuck", None)]
    assert home.presence.last_seen == at(9, "22:30")
    assert home.presence.stillness[0].end is None


def test_unavailable_is_told_once_it_has_lasted():
    blink = [(at(1, "01:00"), KITCHEN, "unavailable"), (at(1, "01:02"), KITCHEN, "OFF")]
    home = derived([*cut(life(5), at(3), sensor=KITCHEN), *blink, (at(3), KITCHEN, "unavailable")])
    assert [(fault.kind, fault.since) for fault in home.presence.faults] == [("unavailable", at(3))]
    assert "kitchen" in blind(home)


def test_every_sensor_unavailable_is_a_silence_and_no_stillness():
    lost = [(at(9, "12:11"), sensor, "unavailable") for sensor in (BEDROOM, BATHROOM, KITCHEN, LOUNGE, DOOR)]
    home = derived(cut(life(10), at(9, "12:11")) + lost + readings(10), at(9, "22:00"))
    assert home.presence.silences == ((at(9, "12:11"), at(9, "22:00")),) and not home.presence.stillness


def test_a_wavering_battery_is_one_fault_and_blinds_nothing():
    levels = [
        (at(0) + timedelta(hours=6 * n), "Hall battery", level)
        for n, level in enumerate([30, 14, 18, 12, 100])
    ]
    home = derived(life(2) + levels)
    assert [(fault.since, fault.until) for fault in home.presence.faults] == [(at(0, "06:00"), at(1))]
    assert not blind(home)


def test_a_sensor_that_hardly_fires_measures_nothing():
    rows = [row for row in life(10) if row[1] != BATHROOM or row[0].hour == 15]
    assert blind(derived(rows)) == {"bathroom"}


def test_a_sensor_fitted_later_leaves_earlier_days_as_they_were():
    home = derived(cut(life(8), at(0), at(5), DOOR))
    assert home.presence.blind[["end", "activity"]].to_numpy().tolist() == [[at(5, "10:00"), "out"]]
    assert len(spans(home, "out")) == 3


def test_two_rooms_busy_at_once_are_company():
    both = trips(KITCHEN, at(3, "19:00"), at(3, "20:00")) + trips(LOUNGE, at(3, "19:00:20"), at(3, "20:00"))
    ((start, end),) = derived(life(5) + both).presence.company
    assert at(3, "18:45") <= start <= at(3, "19:01") and at(3, "19:55") <= end <= at(3, "20:15")
