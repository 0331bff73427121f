from datetime import date

import pandas as pd
import pytest

from shvis_report.model.recording import Sensing
from tests.judging.homes import Home, context, days_with, findings, said
from tests.judging.recompute import check_sentences

MEALS = ("breakfast", "lunch", "dinner")


def test_a_calm_month_has_no_flags():
    report = Home().report()
    assert (report.findings, report.changes) == ({}, ())
    assert set(report.days["status"]) == {"usual"}


def night_visits(home):
    for hour in range(1, 6):
        home.add(20, f"0{hour}:00", f"0{hour}:04", "toilet")


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        (lambda home: home.drop(20, *MEALS), "No meals or cooking recorded (recorded on 39 of 40 days)."),
        (night_visits, "5 toilet visits at night, between 23:00 and 06:00 (usually none)."),
        (
            lambda home: home.add(20, "19:30", "22:00", "toilet"),
            "A toilet visit of 2 h 30, from 19:30 (the day’s longest is usually up to 4 min).",
        ),
        (
            lambda home: home.drop(20, "bathe").add(20, "09:00", "11:00", "bathe"),
            "2 h of bath at a stretch, from 09:00 (the day’s longest is usually up to 15 min).",
        ),
        (
            lambda home: home.sleep(20, "-01:30", "02:00").add(20, "02:05", "07:00", "watch_tv"),
            "Only 3 h 30 of sleep recorded (usually 8 h 30).",
        ),
        (
            lambda home: home.sleep(20, "-01:30", "11:00"),
            "The night’s sleep ended at 11:00 (usually 06:57–07:03).",
        ),
        (
            lambda home: home.add(20, "15:30", "19:00", "sleep"),
            "3 h 30 of sleep in the daytime, between 07:30 and 22:00 (usually none).",
        ),
        (
            lambda home: home.add(20, "02:10", "02:11", "leave_home").add(20, "03:00", "03:01", "enter_home"),
            "Out of the home at night, from 02:10 to 03:00 "
            "(never out between 00:00 and 05:00 on 39 other days).",
        ),
        (
            lambda home: home.add(20, "03:00", "03:30", "cook"),
            "Meals or cooking recorded in the night, at 03:00 "
            "(never between 01:00 and 04:30 on 39 other days).",
        ),
    ],
)
def test_a_change_that_carers_fear_makes_that_day_alone_unusual(change, sentence):
    home = Home(jitter=3)
    change(home)
    report = home.report()
    assert days_with(report, "unusual") == [20]
    assert sentence in said(report, 20)
    assert report.days["score"].argmax() == 20
    check_sentences(report)


def test_skipping_lunch_is_not_going_without_meals():
    report = Home().drop(20, "lunch").report()
    assert said(report, 20) == ["No lunch recorded (recorded on 39 of 40 days, usually about 12:30)."]
    assert days_with(report, "unusual") == []


def test_no_meals_is_said_once():
    assert len(said(Home().drop(20, *MEALS).report(), 20)) == 1


def test_a_week_without_meals_does_not_become_usual():
    assert days_with(Home(60).drop(range(30, 37), *MEALS).report(), "unusual") == list(range(30, 37))


def test_a_weekly_habit_is_usual_on_its_weekday():
    sundays, tuesdays = range(6, 70, 7), range(1, 70, 7)
    home = Home(70).sleep(sundays, "-01:30", "10:30").drop(sundays, "breakfast").drop(tuesdays, *MEALS)
    assert home.add(tuesdays, "03:00", "03:30", "laundry").report().findings == {}


def test_a_weekly_habit_can_be_missed():
    home = Home(77).add([day for day in range(1, 77, 7) if day != 36], "13:10", "13:50", "piano")
    assert said(home.report(), 36) == [
        "No “Piano” recorded (recorded on 10 of 11 Tuesdays, usually about 13:10)."
    ]


def test_labels_in_an_unknown_language_get_the_general_checks():
    labels = {"sleep": "睡眠", "toilet": "トイレ", "morning_meds": "朝の薬", "evening_meds": "夜の薬"}
    home = Home(60).drop(20, "morning_meds").add(30, "19:00", "21:30", "toilet")
    report = home.rename(**labels, breakfast="朝食", lunch="昼食", dinner="夕食").report()
    assert days_with(report, "unusual") == [20, 30]
    assert said(report, 20) == ["No “朝の薬” recorded (recorded on 59 of 60 days, usually about 07:30)."]


def test_the_config_extends_the_vocabulary():
    home = Home().drop(20, "morning_meds").rename(morning_meds="朝の薬")
    assert findings(home.report(families={"medication": ["朝の薬"]}), 20)[0].kind == "missed_dose"


@pytest.mark.parametrize("guest", [False, True])
def test_an_emergency_leads_even_a_missed_dose(guest):
    report = Home().drop(20, "morning_meds").add(20, "16:00", "16:30", "paramedics", guest).report()
    assert said(report, 20)[0] == "“Paramedics” recorded at 16:00."
    assert findings(report, 20)[1].kind == "missed_dose"


def test_an_emergency_is_reported_before_anything_else_can_be():
    report = Home(3).add(1, "16:00", "16:00", "fall").report()
    assert [finding.alarming for finding in findings(report, 1)] == [True]


def test_a_fall_is_reported_even_from_a_row_that_could_not_be_read():
    assert said(Home().report(doubtful=(20, "16:00", "fall")), 20) == ["“fall” recorded at 16:00."]


def test_visitors_and_holidays_explain_a_pastime_but_not_a_missed_dose():
    home = Home().drop([10, 20, 30], "read").add([10, 20, 30], "15:30", "21:30", "read").rename(read="piano")
    home.add(20, "15:00", "17:00", "entertain_guests").drop(30, "morning_meds")
    report = home.report(holidays={date(2025, 2, 5): "Her birthday"})
    assert context(report, 20) == ["Visitors were recorded for 2 h."]
    assert context(report, 30) == ["Holiday: Her birthday."]
    assert [[one.subject for one in findings(report, day) if one.alarming] for day in (10, 20, 30)] == [
        ["piano"],
        [],
        ["morning medication"],
    ]


def test_restless_sleep_is_found_from_sensor_triggers():
    home = Home()
    triggers = pd.Series(1, pd.date_range(home.at(0, "00:00"), home.at(40, "00:00"), freq="10min"))
    triggers[home.at(20, "-02:00") : home.at(20, "08:00")] = 8
    use = pd.DataFrame(columns=["date", "sensor", "room", "activity", "amount"])
    report = home.report(sensing=Sensing("triggers", use, triggers))
    assert said(report, 20) == ["Restless sleep: 48 sensor triggers an hour (usually 6)."]
    check_sentences(report)


def test_a_group_cannot_hide_a_missed_dose():
    report = Home().drop(20, "morning_meds").report(groups={"All pills": ["morning_meds", "evening_meds"]})
    assert [(one.kind, one.activities) for one in findings(report, 20)] == [("missed_dose", ("all_pills",))]


@pytest.mark.parametrize(("label", "guest"), [("lunch_with_visitor", False), ("carer.lunch", True)])
def test_a_meal_in_company_is_not_missed(label, guest):
    only_meal = Home().drop(20, *MEALS).add(20, "12:30", "13:00", label, guest).report()
    assert "Meals or cooking recorded only once (usually 3)." in said(only_meal, 20)
    assert Home().drop(20, "lunch").add(20, "12:30", "13:00", label, guest).report().findings == {}


@pytest.mark.parametrize(("days", "unusual"), [([20], []), ([20, 21, 22], [20, 21, 22])])
def test_an_unknown_daily_label_is_missed_and_a_run_of_that_alarms(days, unusual):
    home = Home().drop(days, "morning_meds", "evening_meds").add(range(40), "21:00", "21:02", "zorblex")
    report = (
        home.rename(morning_meds="zorblex").drop(range(41), "evening_meds").drop(days, "zorblex").report()
    )
    assert said(report, 20) == [f"No “Zorblex” recorded (recorded on {40 - len(days)} of 40 days)."]
    assert days_with(report, "unusual") == unusual
