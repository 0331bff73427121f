"""Simulated homes unlike the labelled ones."""

from datetime import timedelta

import pytest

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


def renamed(rows, names):
    return [(time, names.get(sensor, sensor), value) for time, sensor, value in rows]


def test_a_day_sleeper_is_in_bed_by_day():
    home = derived([(time + timedelta(hours=11), *rest) for time, *rest in life(12)])
    assert spans(home, "sleep", 10) == ["09:30-14:00", "14:06-18:00"]
    assert "sleep" not in blind(home) and not home.presence.stillness


def test_sitting_in_a_studio_is_not_time_in_bed():
    rows = cut(life(12), at(10, "13:00"), at(10, "14:30"))
    home = derived(renamed(rows, {LOUNGE: BEDROOM, KITCHEN: BEDROOM}))
    assert not [span for span in spans(home, "sleep", 10) if "08:00" < span < "18:00"]


def test_switches_with_opaque_names_are_taken_for_motion():
    names = {name: f"0x00158d{n}" for n, name in enumerate((BEDROOM, BATHROOM, KITCHEN, LOUNGE, DOOR))}
    home = derived(renamed(life(5), names))
    assert set(home.sensors["kind"]) == {"motion"} and home.sensors["room"][names[BEDROOM]] == "Bedroom"
    assert spans(home, "sleep", 3) and "out" in blind(home)


def test_switches_that_stay_on_are_not():
    rows = [row for name in ("0xa1", "0xa2") for row in trips(name, at(0), at(5), every=180, hold=3600)]
    with pytest.raises(LogError, match="none of its sensors shows a person moving"):
        derived(rows)


def test_a_presence_sensor_gives_a_whole_stay_in_the_kitchen():
    rows = [(at(0, "12:00"), "Kitchen presence", "ON"), (at(0, "12:00:30"), "Kitchen presence", "OFF")]
    rows += trips("Kitchen presence", at(0, "18:00"), at(0, "18:00"), hold=45 * 60)
    assert spans(derived(cut(life(1), at(0), sensor=KITCHEN)[:40] + rows), "kitchen")[-1] == "18:00-18:44"


def test_leaving_at_night_is_seen_within_half_an_hour():
    rows = cut(life(13), at(12, "02:00")) + trips(BEDROOM, at(12, "02:09"), at(12, "02:09"))
    rows += trips(DOOR, at(12, "02:10"), at(12, "02:10"))
    assert spans(derived(rows, at(12, "02:35")), "out", 12) == ["02:10-02:35"]


@pytest.mark.parametrize(("sensor", "time"), [(LOUNGE, at(12, "22:20")), (BEDROOM, at(13, "02:30"))])
def test_someone_who_stays_behind_a_closed_door_is_not_out(sensor, time):
    rows = cut(life(13), at(12, "22:12")) + trips(DOOR, at(12, "22:12"), at(12, "22:12"))
    home = derived(rows + trips(sensor, time, time) + readings(14), at(13, "03:00"))
    assert spans(home, "out", 12) == ["10:00-11:30"]


def test_a_stop_in_the_living_room_does_not_wait_for_morning():
    (still,) = derived(cut(life(13), at(12, "22:12")) + readings(14), at(13, "05:00")).presence.stillness
    assert (still.start, still.noticed) == (at(12, "22:11"), at(13, "04:11"))


def test_a_stop_goes_on_through_stirs_and_ends_with_real_movement():
    rows = cut(life(13), at(12, "12:10:45")) + readings(13)
    rows += trips(KITCHEN, at(12, "15:30"), at(12, "19:00"), every=210)
    (still,) = derived(rows, at(12, "19:10")).presence.stillness
    assert (still.start, still.end, still.stirred) == (at(12, "12:10"), None, True)
    (still,) = derived(
        rows + trips(LOUNGE, at(12, "19:20"), at(12, "19:20")), at(12, "19:30")
    ).presence.stillness
    assert still.end == at(12, "19:20")


def test_a_sensor_fitted_later_starts_what_it_measures_afresh():
    refitted = derived(cut(life(8), at(0), at(5), LOUNGE)).presence.refitted
    assert {(at(5, "07:46"), "movement"), (at(5, "07:46"), "living_room")} <= set(refitted)
    assert "sleep" not in dict(map(reversed, refitted)) and not derived(life(8)).presence.refitted


def test_a_sensor_gone_for_four_weeks_is_given_up():
    presence = derived(cut(life(40), at(10), sensor=KITCHEN)).presence
    (fault,) = presence.faults
    assert fault.until == at(37, "18:40:30") and fault.sentence.endswith("seems to have been taken away.")
    ends = presence.blind.groupby("activity")["end"].max()
    assert ends["movement"] == fault.until < ends["kitchen"]
    assert presence.refitted == ((fault.until, "movement"),)


def test_a_sensor_is_given_up_once_another_takes_its_place():
    new = renamed(cut(life(16), at(0), at(13)), {KITCHEN: "Kitchen PIR"})
    presence = derived(cut(cut(life(16), at(13)), at(10), sensor=KITCHEN) + new).presence
    (fault,) = presence.faults
    assert fault.sentence.endswith("replaced by “Kitchen PIR”.")
    assert presence.blind["end"].max() == fault.until == at(13, "07:16")
