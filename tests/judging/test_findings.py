import pytest

from shvis_report.model.notes import Note
from tests.judging.homes import ROUTINE, Home, context, days_with, findings, said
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
        (
            lambda home: home.drop(20, *MEALS),
            "No meals or cooking recorded (normally recorded on 20 of 20 days).",
        ),
        (night_visits, "5 toilet visits at night, between 22:30 and 07:00 (usually none)."),
        (
            lambda home: home.add(20, "19:30", "22:00", "toilet"),
            "A toilet visit of 2 h 30, from 19:30 (the day’s longest is usually up to 4 min).",
        ),
        (
            lambda home: home.drop(20, "bathe").add(20, "09:00", "11:00", "bathe"),
            "2 h of washing at a stretch, from 09:00 (the day’s longest is usually up to 15 min).",
        ),
        (
            lambda home: home.sleep(20, "-01:30", "02:00").add(20, "02:05", "07:00", "watch_tv"),
            "Only 3 h 30 of sleep in the night, between 22:30 and 02:00 (usually 8 h 30).",
        ),
        (
            lambda home: home.sleep(20, "-01:30", "11:00"),
            "In bed until 11:00 (usually 06:57–07:02).",
        ),
        (
            lambda home: home.add(20, "15:30", "19:00", "sleep"),
            "3 h 30 of sleep in the daytime, between 15:30 and 19:00 (usually none).",
        ),
        (
            lambda home: home.add(20, "02:10", "02:11", "leave_home").add(20, "03:00", "03:01", "enter_home"),
            "Out of the home at night, from 02:10 to 03:00 (not seen on any of 19 days).",
        ),
        (
            lambda home: home.add(20, "03:00", "03:30", "cook"),
            "30 min of meals or cooking at night, between 03:00 and 03:30 (usually none).",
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
    assert said(report, 20) == ["No lunch recorded (normally recorded on 20 of 20 days)."]
    assert days_with(report, "unusual") == []


def test_no_meals_is_said_once():
    assert len(said(Home().drop(20, *MEALS).report(), 20)) == 1


def test_a_week_without_meals_does_not_become_usual():
    assert days_with(Home(60).drop(range(30, 37), *MEALS).report(), "unusual") == list(range(30, 37))


def test_a_weekly_habit_is_usual_once_it_has_been_seen_twice():
    sundays, tuesdays = range(6, 70, 7), range(1, 70, 7)
    home = Home(70).sleep(sundays, "-01:30", "10:30").drop(sundays, "breakfast").drop(tuesdays, *MEALS)
    report = home.add(tuesdays, "03:00", "03:30", "laundry").report()
    assert [day for day in days_with(report, "unusual") if day > 14] == []


def test_a_weekly_habit_can_be_missed():
    home = Home(77).add([day for day in range(1, 77, 7) if day != 36], "13:10", "13:50", "piano")
    assert said(home.report(), 36) == ["No “Piano” recorded (normally recorded on 5 of 5 Tuesdays)."]


def test_labels_in_an_unknown_language_get_the_general_checks():
    labels = {"sleep": "睡眠", "toilet": "トイレ", "morning_meds": "朝の薬", "evening_meds": "夜の薬"}
    home = Home(60).drop(20, "morning_meds").add(30, "19:00", "21:30", "toilet")
    report = home.rename(**labels, breakfast="朝食", lunch="昼食", dinner="夕食").report()
    assert said(report, 30) == ["2 h 43 of “トイレ” (usually 16 min)."]
    assert said(report, 59) == []
    assert said(report, 20) == ["No “朝の薬” recorded (normally recorded on 20 of 20 days)."]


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
    home = Home().drop(30, "read", "morning_meds").add(30, "15:30", "21:30", "read").rename(read="pottery")

    def alarms(report):
        return [one.subject for one in findings(report, 30) if one.alarming]

    assert alarms(home.report()) == ["morning medication", "pottery"]
    birthday = home.report(holidays={home.date(30): "Her birthday"})
    visit = home.add(30, "15:00", "17:00", "entertain_guests").report()
    assert context(birthday, 30) + context(visit, 30) == [
        "Holiday: Her birthday.",
        "Visitors were recorded for 2 h.",
    ]
    assert alarms(birthday) == alarms(visit) == ["morning medication"]


def test_getting_up_six_times_is_a_broken_night():
    home = Home(jitter=0).sleep(20, "-01:30", "00:00")
    for hour in range(6):
        home.add(20, f"0{hour}:15", f"0{hour + 1}:00", "sleep")
    assert (
        said(home.report(), 20)[0] == "Up 6 times in a broken night, between 00:00 and 05:15 (usually none)."
    )


def test_short_breaks_do_not_end_a_stretch_of_sitting():
    home = Home(jitter=0).drop(30, "leave_home", "enter_home", "lunch", "dinner")
    report = home.add(30, "12:20", "15:10", "watch_tv").add(30, "17:40", "19:00", "watch_tv").report()
    assert said(report, 30)[0].startswith("Sitting for 12 h with only short breaks, from 09:30")


def test_many_longish_toilet_visits_add_up():
    home = Home(jitter=0)
    for hour in (10, 11, 16, 20):
        home.add(30, f"{hour}:00", f"{hour}:25", "toilet")
    assert said(home.report(), 30) == ["1 h 56 at the toilet in all (usually 16 min)."]


def test_sleep_in_a_chair_counts_towards_the_night():
    report = Home(jitter=0).sleep(20, "04:11", "07:00").add(20, "-01:30", "04:05", "nap_in_chair").report()
    assert report.series["sleep"].days["value"].iloc[20] == 2 * 60 + 49 + 5 * 60 + 35
    assert not any(one.subject == "sleep" for one in findings(report, 20))


def test_five_days_without_a_bath_are_told_once_as_a_spell():
    report = Home().drop(range(20, 25), "bathe").report()
    assert days_with(report, "unusual") == [22]
    assert [(matter.kind, matter.standing, matter.sentence) for matter in report.matters] == [
        (
            "spell",
            False,
            "5 days running, 26–30 January 2025: no bath recorded (normally recorded on 20 of 20 days).",
        )
    ]


def test_days_that_are_each_a_little_off_add_up():
    def home(days):
        return (
            Home()
            .sleep(days, "-01:30", "07:50")
            .add(days, "10:00", "10:04", "toilet")
            .add(days, "16:00", "16:50", "sleep")
        )

    assert days_with(home([30]).report(), "unusual") == []
    report = home([30, 31, 32]).report(cut=(33, "06:30"))
    assert days_with(report, "unusual") == [32]
    assert "getting-up time 07:50, 07:50 and 07:50" in report.matters[0].sentence


def test_someone_who_rises_at_four_is_not_out_at_night_at_ten_to_five():
    early = [
        (f"{int(start[:2]) - 3:02}{start[2:]}", f"{int(end[:2]) - 3:02}{end[2:]}", label)
        for start, end, label in ROUTINE[1:]
    ]
    home = Home(routine=[("-04:30", "04:00", "sleep"), *early])
    report = home.add(20, "04:49", "04:50", "leave_home").add(20, "04:55", "04:56", "enter_home").report()
    assert report.hours.opens <= 60
    assert report.findings == {}


def test_sensitivity_moves_the_threshold():
    home = Home(100, jitter=20)
    for visits, day in enumerate(range(40, 100, 10), 2):
        for hour in range(10, 10 + visits):
            home.add(day, f"{hour}:40", f"{hour}:44", "toilet")
    low, normal, high = (
        set(days_with(home.report(sensitivity=step), "unusual")) for step in ("low", "normal", "high")
    )
    assert low <= normal <= high and low < high


def test_an_explained_day_keeps_its_findings_but_does_not_become_usual():
    home = Home().drop([12, 14, 16, 30], *MEALS)
    notes = tuple(
        Note(date=home.date(day), text="Fasting for a scan", explained=True) for day in (12, 14, 16)
    )
    assert 30 not in days_with(home.report(), "unusual")
    assert days_with(home.report(notes=notes), "unusual") == [12, 14, 16, 30]


def test_meals_that_have_stopped_are_told_every_day_and_stand():
    report = Home(70).drop(range(28, 70), *MEALS).report()
    assert all(said(report, day)[0].startswith("No meals or cooking") for day in range(28, 70))
    assert (report.matters[0].headline, report.matters[0].standing) == (
        "No meals or cooking recorded for 42 days",
        True,
    )


@pytest.mark.parametrize("day", [2, 30])
def test_a_label_never_seen_before_is_mentioned(day):
    report = Home(day + 2).add(day, "16:00", "16:05", "przewrócenie").report()
    assert said(report, day) == ["“Przewrócenie” recorded for the first time, at 16:00."]


def test_a_group_cannot_hide_a_missed_dose():
    report = Home().drop(20, "morning_meds").report(groups={"All pills": ["morning_meds", "evening_meds"]})
    assert [(one.kind, one.activities) for one in findings(report, 20)] == [("missed_dose", ("all_pills",))]


@pytest.mark.parametrize(("label", "guest"), [("lunch_with_visitor", False), ("carer.lunch", True)])
def test_a_meal_in_company_is_not_missed(label, guest):
    only_meal = Home().drop(20, *MEALS).add(20, "12:30", "13:00", label, guest).report()
    assert only_meal.series["meals"].days["value"].iloc[20] == 1
    (found,) = Home().drop(20, "lunch").add(20, "12:30", "13:00", label, guest).report().findings.values()
    assert [one.kind for one in found] == ["new_label"]


@pytest.mark.parametrize(("days", "unusual"), [([20], []), ([20, 21, 22], [22])])
def test_an_unknown_daily_label_is_missed_and_a_run_of_that_alarms(days, unusual):
    home = Home().drop(days, "morning_meds", "evening_meds").add(range(40), "21:00", "21:02", "zorblex")
    report = (
        home.rename(morning_meds="zorblex").drop(range(41), "evening_meds").drop(days, "zorblex").report()
    )
    assert said(report, 20) == ["No “Zorblex” recorded (normally recorded on 20 of 20 days)."]
    assert days_with(report, "unusual") == unusual
