from datetime import datetime

import pytest

from shvis_report.errors import LogError
from shvis_report.reading.ledger import Damage, Repair
from tests.reading.logs import brief, read, repaired, rows_of, set_aside


def on(*dates):
    return "".join(f"{date} 08:00,{date} 08:05,meds\n" for date in dates)


def days(recording):
    return [f"{start:%d %b}" for start in recording.intervals["start"]]


def test_ambiguous_dates_name_the_setting():
    with pytest.raises(LogError, match=r"home.csv: .*01/07/2012.*date_order"):
        read(on("01/07/2012", "02/07/2012"))


@pytest.mark.parametrize(
    ("order", "expected"), [("dmy", ["01 Jul", "02 Jul"]), ("mdy", ["07 Jan", "07 Feb"])]
)
def test_the_setting_settles_ambiguous_dates(order, expected):
    assert days(read(on("01/07/2012", "02/07/2012"), date_order=order)) == expected


def test_a_later_date_or_file_settles_earlier_ones():
    assert days(read(on("7/11/2012", "7/12/2012"), on("7/13/2012"))) == ["11 Jul", "12 Jul", "13 Jul"]


def test_plain_evidence_beats_a_setting_meant_for_other_homes():
    assert days(read(on("7/12/2012", "7/13/2012"), date_order="dmy")) == ["12 Jul", "13 Jul"]


@pytest.mark.parametrize(
    "dates",
    [("01/07/2012", "02/07/2012", "03/07/2012", "04/17/2012"), ("13/07/2012", "07/14/2012")],
    ids=["one mistyped date", "both orders"],
)
def test_weak_evidence_settles_nothing(dates):
    with pytest.raises(LogError, match="date_order"):
        read(on(*dates))


UTC_LOGS = {
    "Z": "2012-07-20T22:30:00Z,2012-07-21T05:00:00Z,sleep\n",
    "+00:00": "2012-07-20 22:30:00+00:00,2012-07-21 05:00:00+00:00,sleep\n",
    "UTC": "2012-07-20 22:30 UTC 2012-07-21 05:00 UTC sleep\n",
    "header": "start (UTC),end (UTC),activity\n2012-07-20 22:30,2012-07-21 05:00,sleep\n",
}


@pytest.mark.parametrize("form", UTC_LOGS)
def test_utc_is_converted_with_the_homes_zone(form):
    assert rows_of(read(UTC_LOGS[form], timezone="Europe/Berlin")) == [
        (datetime(2012, 7, 21, 0, 30), datetime(2012, 7, 21, 7), "Sleep")
    ]


@pytest.mark.parametrize("form", UTC_LOGS)
def test_utc_without_a_zone_asks_for_one(form):
    with pytest.raises(LogError, match="timezone"):
        read(UTC_LOGS[form])


def test_a_british_winter_is_not_utc():
    log = "2012-10-27T22:00+01:00,2012-10-28T07:00+00:00,sleep\n"
    log += "2012-10-28T08:00+00:00,2012-10-28T08:05+00:00,meds\n"
    assert brief(read(log).intervals) == ["22:00-07:00 sleep", "08:00-08:05 meds"]


def test_a_row_across_the_autumn_change_keeps_its_length():
    recording = read("2012-10-28T00:56Z,2012-10-28T01:02Z,toilet\n", timezone="Europe/London")
    assert brief(recording.intervals) == ["01:56-02:02 toilet"]
    assert repaired(recording) == {Repair.CLOCK_CHANGE.value: (1,)}


def test_marks_in_the_repeated_hour_are_paired_as_they_came():
    recording = read(
        "2012-10-27T22:00:00Z M1 ON Sleep begin\n2012-10-28T00:55:00Z M1 ON Sleep end\n"
        "2012-10-28T00:56:00Z M2 ON Toilet begin\n2012-10-28T01:02:00Z M2 ON Toilet end\n"
        "2012-10-28T01:03:00Z M1 ON Sleep begin\n2012-10-28T07:00:00Z M1 ON Sleep end\n",
        timezone="Europe/London",
    )
    assert brief(recording.intervals) == ["23:00-01:55 sleep", "01:03-07:00 sleep", "01:56-02:02 toilet"]
    assert not set_aside(recording)


@pytest.mark.parametrize(
    "time",
    ["2012-02-30 08:00:00", "2012-07-20 25:00:00", "2012-07-20 08:61", "2012-07-20", "0001-01-01 08:00:00"],
)
def test_an_impossible_time_costs_one_line(time):
    recording = read(f"{on('2012-07-19')}{time},2012-07-20 08:05,meds\n{on('2012-07-21')}")
    assert days(recording) == ["19 Jul", "21 Jul"]
    assert set_aside(recording) == {Damage.NO_TIME.value: (2,)}


def test_the_end_of_a_day_may_be_24_00():
    assert rows_of(read("2012-07-20 23:00,2012-07-20 24:00,tv\n"))[0][1] == datetime(2012, 7, 21)


@pytest.mark.parametrize(
    ("name", "zone", "expected"),
    [
        ("EST", "Europe/London", "13:20"),
        ("EST", "America/Chicago", "07:20"),
        ("CEST", "Europe/London", "06:20"),
        ("GMT", "Europe/London", "08:20"),
        ("EST", "America/New_York", "07:20"),
        ("CST", "Asia/Shanghai", "07:20"),
        ("EST", None, "07:20"),
    ],
)
def test_a_zones_name_is_an_offset_unless_it_is_the_homes_own(name, zone, expected):
    recording = read(f"2012-07-20 07:20 {name},2012-07-20 07:25 {name},meds\n", timezone=zone)
    assert brief(recording.intervals)[0].startswith(expected)


def test_times_in_several_zones_ask_for_the_homes():
    with pytest.raises(LogError, match=r"several time zones.*timezone"):
        read(
            "2012-07-20 07:20 EST,2012-07-20 07:25 EST,meds\n2012-07-21 07:20 PST,2012-07-21 07:25 PST,meds\n"
        )
