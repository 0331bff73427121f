from datetime import timedelta

import pytest

from shvis_report.deriving.derive import derive
from shvis_report.model.settings import Resident
from tests.deriving.logs import BATHROOM, BEDROOM, DOOR, at, cut, derived, life, read_text, readings, trips


def stopped(day, time):
    return cut(life(day + 1), at(day, time))


def test_ordinary_days_raise_nothing():
    presence = derived(life(14) + readings(14)).presence
    assert presence.stillness == presence.faults == presence.silences == presence.company == ()


def test_a_stop_is_noticed_at_their_own_limit_and_says_where():
    rows = stopped(12, "12:10:45") + readings(13)
    assert not derived(rows, at(12, "14:35")).presence.stillness
    (still,) = derived(rows, at(12, "15:30")).presence.stillness
    assert (still.kind, still.room, still.end, still.confirmed) == ("still", "Kitchen", None, True)
    assert (still.start, still.noticed) == (at(12, "12:10"), at(12, "14:40"))


def test_the_first_day_has_a_safe_limit():
    (still,) = derived(stopped(0, "12:10:45") + readings(1), at(0, "20:00")).presence.stillness
    assert (still.noticed, still.usual) == (at(0, "18:10"), None)


def test_with_nothing_else_reporting_it_may_be_the_system():
    presence = derived(stopped(12, "12:10:45"), at(12, "18:00")).presence
    assert [still.confirmed for still in presence.stillness] == [False]
    assert presence.silences == ((at(12, "14:40"), at(12, "18:00")),)


def test_days_in_which_even_the_readings_stop_are_a_silence():
    presence = derived(cut(life(16) + readings(16), at(12, "12:10:45"), at(15, "12:00"))).presence
    assert not any(still.confirmed for still in presence.stillness)
    assert presence.silences[0][1] == at(15, "12:00")


def test_a_light_on_a_timer_does_not_hide_a_stop():
    rows = stopped(12, "12:10:45") + trips("Lounge lamp", at(12, "13:00"), at(12, "18:00"), every=60)
    assert [still.confirmed for still in derived(rows, at(12, "18:30")).presence.stillness] == [True]


@pytest.mark.parametrize("now", [at(12, "14:00"), at(12, "21:00"), at(13, "09:00"), at(16)])
def test_being_out_is_not_being_still_however_long(now):
    home = derived(stopped(12, "10:05") + readings(17), now)
    assert not home.presence.stillness
    assert home.intervals.query("ongoing")[["start", "activity"]].to_numpy().tolist() == [
        [at(12, "10:00:05"), "out"]
    ]


def test_a_stop_just_after_coming_home_is_not_an_outing():
    (still,) = derived(stopped(12, "11:32") + readings(13), at(12, "15:30")).presence.stillness
    assert still.room == "Living room"


def test_with_no_door_they_may_be_out():
    rows = cut(stopped(12, "12:10:45"), at(0), sensor=DOOR) + readings(13)
    assert [still.may_be_out for still in derived(rows, at(12, "22:00")).presence.stillness] == [True]


def test_one_long_lie_does_not_hide_the_next():
    rows = cut(stopped(14, "12:10:45"), at(11, "12:10:45"), at(11, "22:00")) + readings(15)
    first, second = derived(rows, at(14, "21:00")).presence.stillness
    assert first.end and second.noticed - second.start < timedelta(hours=7)


def test_a_stop_in_the_evening_is_not_shown_as_a_night_in_bed():
    home = derived(stopped(12, "22:12") + readings(14), at(13, "11:00"))
    assert [still.room for still in home.presence.stillness] == ["Living room"]
    assert home.intervals.query("activity == 'sleep'")["end"].max() < at(12, "22:00")


def test_a_long_bathroom_stay_counts_although_they_move():
    rows = stopped(12, "15:00") + trips(BATHROOM, at(12, "15:00"), at(12, "17:00"), every=10)
    (stay,) = derived(rows, at(12, "17:05")).presence.stillness
    assert (stay.kind, stay.noticed, stay.end, stay.confirmed) == ("bathroom", at(12, "16:30"), None, True)


def test_not_being_up_counts_although_they_turn_in_bed():
    rows = stopped(12, "06:00") + trips(BEDROOM, at(12, "06:00"), at(12, "11:00"), every=50)
    (late,) = derived(rows, at(12, "11:05")).presence.stillness
    assert (late.kind, late.noticed, late.end, late.usual) == ("not_up", at(12, "10:00"), None, 7 * 60)


def shared(homes, now):
    rows = sorted((*row, name) for name, own in homes.items() for row in own)
    text = "\n".join(["time,sensor,value,resident", *(",".join(map(str, row)) for row in rows)])
    return [derive(recording, Resident()).presence for recording in read_text(text + "\n", now)]


def test_other_homes_show_that_the_system_is_running():
    first, *_ = shared({"a": stopped(5, "12:10:45"), "b": life(6), "c": life(6)}, at(5, "18:00"))
    assert [still.confirmed for still in first.stillness] == [True]


@pytest.mark.parametrize("now", [at(5, "18:00"), at(6, "18:00"), at(8, "18:00")])
def test_silence_in_most_homes_is_the_system(now):
    silent = cut(life(9), at(5, "12:10:45"), at(7, "12:00"))
    *homes, _ = shared({"a": silent, "b": silent, "c": silent, "d": life(9)}, now)
    for presence in homes:
        assert presence.silences and not any(still.confirmed for still in presence.stillness)


@pytest.mark.parametrize(("readings_stop", "confirmed"), [(at(5, "12:10:45"), False), (at(6), True)])
def test_a_home_whose_own_readings_stop_is_not_vouched_for(readings_stop, confirmed):
    own = stopped(5, "12:10:45") + cut(readings(6), readings_stop)
    first, *_ = shared({"a": own, "b": life(6), "c": life(6)}, at(5, "18:00"))
    assert [still.confirmed for still in first.stillness] == [confirmed]
