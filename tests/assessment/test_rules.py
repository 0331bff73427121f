"""The carer's own rules, in homes too new to have a usual."""

import pytest

from shvis_report.judging.summary import days_of
from tests.assessment.homes import (
    assess,
    at,
    diary,
    leaves,
    plus,
    report_at,
    row,
    sensed,
    stops,
    until,
    verdict,
    without,
    write,
)  # fmt: skip
from tests.sites import run, text_of

EVERY_RULE = """rules = { door_between = [23:00:00, 06:00:00], up_by = 10:00:00, kitchen_by = 11:00:00, \
out_for_hours = 5, colder_than = 16, hotter_than = 26 }"""


def door(moment):
    return [(moment, "Front door", "OPEN"), (moment.replace(second=9), "Front door", "CLOSE")]


def readings(sensor, *degrees):
    return [(at(0, f"0{hour}:10"), sensor, str(value)) for hour, value in enumerate(degrees, 3)]


def broken(report):
    return [one.sentence for found in report.findings.values() for one in found if one.kind == "rule"]


def test_an_ordinary_home_breaks_none(folder):
    write(folder, sensed(), EVERY_RULE)
    report = report_at(folder, at(0, "12:00"))
    assert (broken(report), report.assessment.attention) == ([], "calm")


@pytest.mark.parametrize(
    ("hours", "moment", "expected"),
    [
        ("23:00:00, 06:00:00", at(1, "23:20"), ("check", "Outside door used at 23:20 yesterday")),
        ("23:00:00, 06:00:00", at(0, "05:59"), ("check", "Outside door used at 05:59 today")),
        ("23:00:00, 06:00:00", at(3, "23:20"), ("watch", "Outside door used at 23:20 on Friday")),
        ("01:00:00, 05:00:00", at(1, "23:20"), None),
        ("23:00:00, 06:00:00", at(0, "06:00"), None),
    ],
)
def test_the_door_between_hours(folder, hours, moment, expected):
    assessment = assess(folder, plus(sensed(3), *door(moment)), settings=f"rules.door_between = [{hours}]")
    assert verdict(assessment) == expected if expected else assessment.attention == "learning"


def test_a_broken_rule_is_on_its_days_page(folder):
    write(folder, plus(sensed(1), *door(at(1, "23:20"))), "rules.door_between = [23:00:00, 06:00:00]")
    run("build", "--now", "2027-01-04T09:00")
    page = text_of(folder / "site/residents/home/days/2027-01-03.html")
    assert "An outside door was used at 23:20." in page
    day = at(1, "23:20").date()
    assert days_of(report_at(folder), day, day)[0].needs_attention


def test_not_up_although_up_in_the_night(folder):
    night = (
        row("sleeping", at(1, "22:00"), 420),
        row("Snack", at(0, "05:00")),
        row("sleeping", at(0, "05:10"), 260),
    )
    rows = plus(until(diary(2), at(1, "21:30")), *night, row("shower", at(0, "09:35")))
    assessment = assess(folder, rows, at(0, "10:00"), "rules.up_by = 09:00:00")
    assert verdict(assessment) == ("check", "Not up by 09:00 today")
    assert "09:30" in assessment.reasons[0].sentence


def test_not_up_and_no_kitchen_with_sensors_alone(folder):
    rules = "rules = { up_by = 09:00:00, kitchen_by = 09:30:00 }"
    write(folder, stops(sensed(1), at(0, "06:00")), rules)
    assert broken(report_at(folder, at(0, "08:55"))) == []
    headlines = {reason.headline for reason in report_at(folder, at(0, "10:05")).assessment.reasons}
    assert headlines >= {"Not up by 09:00 today", "Kitchen not used by 09:30 today"}


def test_a_morning_that_has_not_arrived_is_neither_passed_nor_broken(folder):
    write(folder, until(diary(3), at(1, "22:00")), "rules.kitchen_by = 08:30:00")
    report = report_at(folder)
    assert verdict(report.assessment) == ("watch", "No sign of kitchen use by 08:30 today")
    assert broken(report) == []


def test_out_for_too_long(folder):
    left, back = at(1, "10:00"), at(1, "13:30")
    rows = plus(without(diary(2), left, back), row("leave_home", left, 0), row("enter_home", back, 0))
    assert verdict(assess(folder, rows, settings="rules.out_for_hours = 3")) == (
        "check",
        "Out for over 3 h yesterday",
    )
    still_out = assess(folder, leaves(left), back, "rules.out_for_hours = 3")
    assert [reason.headline for reason in still_out.reasons if reason.is_new] == [
        "Went out at 10:00 today, and has not come back"
    ]


@pytest.mark.parametrize(
    ("extra", "headline"),
    [
        (readings("Bedroom temperature", 17, 15.5, 14.2, 17), "Too cold in the bedroom (14.2°) today"),
        (readings("Bedroom temperature", 24, 27, 25), "Too hot in the bedroom (27°) today"),
        (readings("Bedroom temperature", 19, -127, 19, 85, 19), None),
        (readings("Garden temperature", 3, 2, 2), None),
        (readings("Outside temperature", 3, 2, 2), None),
        (readings("Fridge temperature", 4, 4, 5), None),
        (readings("Hall plug device temperature", 34, 35, 34), None),
    ],
)
def test_too_cold_or_hot(folder, extra, headline):
    assessment = assess(
        folder, plus(sensed(1), *extra), settings="rules = { colder_than = 16, hotter_than = 26 }"
    )
    assert [reason.headline for reason in assessment.reasons] == ([headline] if headline else [])


def test_a_rule_that_cannot_be_checked_says_so(folder):
    doses = diary()[diary()["activity"] == "take_medicine"]
    assessment = assess(folder, doses, settings=EVERY_RULE)
    assert assessment.attention == "watch"
    assert [reason.headline.endswith("cannot be checked") for reason in assessment.reasons] == [True] * 6
