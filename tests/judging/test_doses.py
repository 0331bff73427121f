from dataclasses import replace

import pytest

from shvis_report.judging.analyse import analyse
from shvis_report.model.notes import Note
from shvis_report.model.settings import Resident
from tests.judging.homes import Home, context, days_with, findings, said
from tests.judging.recompute import check_sentences


def missed(report):
    return [
        (day, finding.subject)
        for day in range(len(report.days))
        for finding in findings(report, day)
        if finding.kind == "missed_dose" and finding.alarming
    ]


def told(report):
    days = range(len(report.days))
    return [day for day in days for finding in findings(report, day) if finding.kind == "missed_dose"]


def overdue(report):
    doses = report.doses
    return doses["dose"][(doses["state"] == "pending") & (doses["due"] < report.recording.as_of)].tolist()


def test_a_dose_after_midnight_belongs_to_the_evening_before():
    report = (
        Home().drop([10, 20, 21], "evening_meds").add([10, 20], "24:10", "24:12", "evening_meds").report()
    )
    assert missed(report) == [(21, "evening medication")]


@pytest.mark.parametrize("cut", ["22:30", "23:59", "24:05", "25:30"])
def test_a_dose_is_not_missed_until_its_hours_are_over(cut):
    report = Home().drop(30, "evening_meds").report(cut=(30, cut))
    assert missed(report) == []
    assert report.findings == {}


def test_a_dose_that_is_only_just_due_is_not_overdue():
    assert overdue(Home().drop(30, "evening_meds").report(cut=(30, "22:25"))) == []


def test_an_overdue_dose_is_neither_missed_nor_calm():
    report = Home(jitter=0).drop(30, "evening_meds").report(cut=(30, "23:59"))
    assert context(report, 30) == [
        "Evening medication is not recorded yet (usually by 22:30). It may still come."
    ]
    assert report.doses[["state", "due"]].iloc[-1].tolist() == ["pending", Home().at(30, "22:30")]


def test_a_dose_often_taken_after_midnight_is_not_overdue_then():
    days = range(0, 40, 4)
    home = Home().drop(days, "evening_meds").add(days, "24:10", "24:12", "evening_meds")
    assert overdue(home.report(cut=(32, "24:05"))) == []


def test_a_missed_morning_dose_is_reported_the_same_afternoon():
    report = Home().drop(30, "morning_meds").report(cut=(30, "17:00"))
    assert missed(report) == [(30, "morning medication")]
    assert days_with(report, "partial") == [30]


def test_any_medication_label_in_its_hours_is_the_dose():
    days = range(0, 40, 3)
    assert (
        missed(Home().drop(days, "evening_meds").add(days, "21:00", "21:01", "take_medicine").report()) == []
    )


def test_one_label_can_serve_several_doses():
    home = Home().add(range(40), "13:05", "13:06", "pills").drop(15, "pills").drop(20, "evening_meds")
    report = home.rename(morning_meds="pills", evening_meds="pills").report()
    assert missed(report) == [(15, "midday medication"), (20, "evening medication")]


def test_two_doses_in_one_evening_are_told_apart():
    home = Home().add(range(40), "18:35", "18:36", "evening_meds").drop(20, "evening_meds", start="21:00")
    assert missed(home.report()) == [(20, "late evening medication")]


def test_a_dose_in_another_doses_hours_is_told_even_on_a_loose_schedule():
    home = Home(jitter=0).drop(range(41), "morning_meds", "evening_meds")
    for day in range(40):
        for hour in (8 + day % 3, 14 + day % 3) if day != 20 else (13, 16):
            home.add(day, f"{hour}:00", f"{hour}:02", "pills")
    assert said(home.report(), 20) == ["Morning medication recorded at 13:00 (usually 08:00–10:00)."]


def test_a_dose_that_wanders_between_two_times_is_one_dose():
    days = range(0, 40, 5)
    assert (
        missed(Home().drop(days, "evening_meds").add(days, "18:35", "18:36", "evening_meds").report()) == []
    )


def test_a_weekly_dose_is_missed_only_on_its_weekday():
    home = Home(77).drop(range(78), "morning_meds", "evening_meds")
    home.add([day for day in range(0, 77, 7) if day != 35], "07:30", "07:31", "medication")
    assert missed(home.report()) == [(35, "morning medication")]


@pytest.mark.parametrize("days", [[30], [52, 55, 57, 58], list(range(30, 38)), list(range(2, 58, 5))])
def test_every_miss_is_told_however_they_cluster(days):
    assert told(Home(60).drop(days, "morning_meds").report()) == days


def test_a_dose_that_stops_alarms_for_a_week_and_stands_until_it_resumes():
    home = Home(130).drop(range(50, 120), "morning_meds")
    report = home.report(cut=(119, "20:00"))
    assert [day for day, _ in missed(report)] == list(range(50, 57))
    assert told(report) == list(range(50, 120))
    (matter,) = report.matters
    assert (matter.kind, matter.standing, matter.noticed) == ("stopped", True, home.date(52))
    assert matter.sentence == "No morning medication recorded on 70 days running, from 25 February on."
    assert report.changes == ()
    assert [matter.standing for matter in home.report().matters] == [False]


def test_a_stop_that_someone_explains_is_no_longer_missed_each_day():
    home = Home(60).drop(range(30, 60), "morning_meds")
    report = home.report(notes=(Note(date=home.date(34), text="The GP ended it", explained=True),))
    assert told(report) == [30, 31, 32, 33, 34]


def test_a_dose_that_is_often_missed_is_one_pattern_and_no_unusual_days():
    report = Home(60).drop(range(2, 60, 4), "evening_meds").report()
    assert days_with(report, "unusual") == []
    assert [matter.sentence for matter in report.matters] == [
        "Evening medication is often not recorded: it was recorded on 21 of the last 28 days, "
        "and last missed on 5 March."
    ]


@pytest.mark.parametrize("days", [1, 3, 45])
def test_a_refusal_is_told_in_its_own_words_even_if_no_dose_was_ever_taken(days):
    report = Home(days, jitter=0).rename(morning_meds="meds_out_of_stock", evening_meds="puzzle").report()
    assert told(report) == list(range(days))
    assert said(report, 0) == ["Morning medication: out of stock, recorded at 07:30."]
    assert [matter.standing for matter in report.matters] == [True] * (days >= 3)


def test_a_refusal_that_is_made_good_is_told_but_is_no_miss():
    report = Home(jitter=0).add(20, "07:00", "07:01", "meds_refused").report()
    assert [(one.kind, one.sentence) for one in findings(report, 20)] == [
        ("not_done", "Meds refused, recorded at 07:00.")
    ]


def test_a_dose_is_overdue_only_where_the_log_is_known_to_be_current():
    recording = Home().drop(30, start="07:20").recording(cut=(30, "11:00"))
    assert overdue(analyse(recording, Resident())) == []
    current = replace(recording, heard_until=Home().at(30, "09:00"))
    assert overdue(analyse(current, Resident())) == ["morning medication"]


def test_a_dose_added_later_was_not_missed_before():
    home = Home(100).add([day for day in range(60, 100) if day != 80], "13:05", "13:06", "lunch_meds")
    assert missed(home.report()) == [(80, "midday medication")]


def test_a_patchy_dose_with_no_label_of_its_own_is_mentioned_without_alarm():
    home = Home().add([day for day in range(40) if day % 5], "13:05", "13:06", "pills")
    report = home.rename(morning_meds="pills", evening_meds="pills").report()
    assert said(report, 10) == ["No midday medication recorded (normally recorded on 8 of 10 days)."]
    assert days_with(report, "unusual") == []


def test_a_dose_missed_while_out_says_so():
    home = Home().drop(20, start="07:20", end="09:20").add(20, "07:20", "07:21", "leave_home")
    assert said(home.add(20, "09:20", "09:21", "enter_home").report(), 20)[0] == (
        "No morning medication recorded (normally recorded on 20 of 20 days). "
        "Out of the home from 07:20, past the time when it was due."
    )


def test_a_dose_taken_twice_is_reported_but_another_medicine_is_not():
    home = Home(jitter=0).add(15, "09:20", "09:21", "morning_meds").add(20, "09:20", "09:21", "inhaler")
    report = home.report()
    assert said(report, 15)[0].startswith("Morning medication recorded more than once, at 07:30 and 09:20 (")
    assert [one.kind for one in findings(report, 20)] == ["new_label"]


def test_a_dose_is_not_missed_where_its_row_could_not_be_read():
    report = Home().drop(20, "morning_meds").report(doubtful=(20, "07:31", "morning_meds"))
    assert report.findings == {}
    assert context(report, 20) == ["Morning medication cannot be judged: a row about it could not be read."]
    assert report.doses["state"].value_counts()["unknown"] == 1


def one_label(home):
    return home.rename(morning_meds="pills", evening_meds="pills")


def test_a_third_miss_running_alarms_even_where_single_ones_are_only_mentioned():
    home = Home(60).drop([4, 8, 15, 23, 30, 34, 55, 56, 57, 58], "evening_meds")
    report = one_label(home).report()
    assert [day for day, _ in missed(report) if day > 40] == [57, 58]
    assert [one.kind for one in findings(report, 30)] == ["missed_dose"]


def test_a_dose_with_no_label_of_its_own_alarms_when_it_stops():
    report = one_label(Home(60).drop(range(45, 61), "evening_meds")).report()
    assert [day for day, _ in missed(report)] == list(range(45, 52))


@pytest.mark.parametrize(
    ("dose", "start", "end", "sentence"),
    [
        ("morning_meds", "16:00", "16:02", "Morning medication recorded at 16:00 (usually 07:30)."),
        ("evening_meds", "13:30", "13:32", "Evening medication recorded at 13:30 (usually 22:00)."),
    ],
)
def test_an_absence_beside_a_spare_dose_is_one_late_or_early_dose(dose, start, end, sentence):
    report = one_label(Home(jitter=0).drop(20, dose).add(20, start, end, dose)).report()
    assert said(report, 20) == [sentence]
    assert list(report.findings) == [Home().date(20)]
    check_sentences(report)


@pytest.mark.parametrize(
    ("start", "end", "label"), [("21:00", "21:02", "pills"), ("16:00", "16:02", "inhaler")]
)
def test_a_double_dose_or_another_medicine_does_not_make_up_for_a_miss(start, end, label):
    home = one_label(Home().drop(20, "morning_meds")).add(20, start, end, label)
    assert missed(home.report()) == [(20, "morning medication")]


@pytest.mark.parametrize(
    ("label", "guest"), [("carer_gives_medication", False), ("nurse_insulin", False), ("carer.meds", True)]
)
def test_a_dose_given_by_a_carer_is_not_missed(label, guest):
    report = Home().drop(20, "morning_meds").add(20, "07:30", "07:32", label, guest).report()
    assert told(report) == []
    assert context(report, 20) == ["Visitors were recorded for 2 min."]


def test_a_dose_that_only_carers_give_can_be_missed():
    home = Home().drop(range(41), "morning_meds", "evening_meds")
    home.add([day for day in range(40) if day != 20], "07:30", "07:32", "carer.meds", guest=True)
    assert missed(home.report()) == [(20, "morning medication")]


def test_a_carers_dose_does_not_make_a_day_the_residents():
    home = Home().drop(19, start="22:20").drop(20).add(20, "07:30", "07:32", "carer.meds", guest=True)
    assert days_with(home.report(), "no_data") == [20]


def test_one_medicine_stops_while_another_goes_on():
    report = Home(60).add(range(36), "07:40", "07:41", "insulin").report()
    assert missed(report) == [(day, "morning “Insulin”") for day in range(36, 43)]
    assert [matter.headline for matter in report.matters] == ["No morning “Insulin” recorded for 24 days"]
    check_sentences(report)


def test_a_medicine_that_was_added_later_is_followed_too():
    report = Home(70).add([day for day in range(30, 70) if day != 60], "07:40", "07:41", "insulin").report()
    assert missed(report) == [(60, "morning “Insulin”")]


def test_a_medicine_logged_under_another_label_is_not_missed():
    home = Home(60).add(range(36), "07:40", "07:41", "insulin").add(range(36, 60), "07:40", "07:41", "dose")
    assert told(home.report()) == []


def test_a_weekly_pill_beside_a_daily_dose_can_be_missed():
    home = Home(77).add([day for day in range(0, 77, 7) if day != 35], "07:40", "07:41", "weekly_pill")
    assert {day: [one.sentence for one in found] for day, found in home.report().findings.items()} == {
        home.date(35): ["No morning “Weekly pill” recorded (normally recorded on 5 of 5 Mondays)."]
    }


@pytest.mark.parametrize("days", [[30], range(35, 39)])
def test_a_twice_daily_label_of_no_known_family_cannot_halve_unmentioned(days):
    report = Home().drop(days, "evening_meds").rename(morning_meds="ginkgo", evening_meds="ginkgo").report()
    for day in days:
        assert said(report, day) == ["“Ginkgo” recorded only once (usually 2)."]
    assert said(report, 20) == []
