from dataclasses import replace
from datetime import date

import pytest

from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from tests.judging.homes import Home, context, days_with, findings, said


def test_a_record_that_starts_at_noon_has_a_partial_first_day_and_no_finding():
    report = Home(jitter=0).drop(0, start="-06:00", end="12:00").report()
    assert days_with(report, "partial") == [0]
    assert report.findings == {}
    assert context(report, 0) == ["The resident’s record begins at 12:10."]


@pytest.mark.parametrize("cut", ["00:05", "03:00", "07:20", "12:20", "14:30", "17:00", "21:45", "23:00"])
def test_an_ordinary_day_cut_at_any_hour_has_no_finding(cut):
    assert Home().report(cut=(30, cut)).findings == {}


def test_what_did_happen_on_a_partial_day_is_reported():
    report = (
        Home(jitter=0).drop(30, start="07:20").add(30, "07:12", "12:00", "toilet").report(cut=(30, "10:10"))
    )
    assert days_with(report, "partial") == [30]
    assert said(report, 30)[0] == (
        "A toilet visit of 3 h, from 07:10, and still going when the log ends "
        "(the day’s longest is usually up to 4 min)."
    )


def test_an_interval_left_open_while_life_went_on_is_no_long_stay():
    recording = Home().add(30, "07:12", "23:00", "toilet").recording(cut=(30, "17:00"))
    assert analyse(replace(recording, as_of=Home().at(30, "17:10")), Resident()).findings == {}


@pytest.mark.parametrize("as_of", ["06:30", "06:40"])
def test_a_night_that_is_still_open_keeps_its_length_around_a_toilet_visit(as_of):
    home = Home().add(31, "04:00", "04:04", "toilet").drop(30, "evening_meds")
    report = analyse(replace(home.recording(cut=(31, "06:30")), as_of=home.at(31, as_of)), Resident())
    assert report.gaps == ()
    assert [one.kind for one in findings(report, 30)] == ["missed_dose"]


def test_going_out_at_night_is_reported_before_any_return():
    home = Home().sleep(30, "-01:30", "02:00").add(30, "02:10", "02:11", "leave_home")
    assert said(home.report(cut=(30, "06:00")), 30)[0].startswith(
        "Out of the home at night, from 02:10, with no return recorded ("
    )


def test_an_unlabelled_stretch_is_a_silence_and_nothing_in_it_is_absent():
    report = Home(jitter=0).drop(20, start="07:20", end="22:10").report()
    assert said(report, 20) == ["Nothing recorded for 15 h 16, from 07:14 to 22:30."]
    assert findings(report, 20)[0].alarming
    assert days_with(report, "partial") == [20]
    assert len(report.gaps) == 1


def test_a_row_that_could_not_be_read_is_no_alarming_silence_and_no_sleepless_night():
    home = Home().drop(19, "sleep")
    report = home.report(doubtful=(19, "22:30", "sleep"))
    assert [(one.kind, one.alarming) for found in report.findings.values() for one in found] == [
        ("silence", False)
    ]


def test_empty_days_and_days_with_only_guests_have_no_data():
    home = (
        Home().drop(19, start="22:20").drop(range(20, 24)).add(21, "10:00", "12:00", "g1.cleaner", guest=True)
    )
    report = home.report()
    assert days_with(report, "no_data") == [20, 21, 22, 23]
    assert report.days["score"].iloc[20:24].isna().all()
    assert {one.kind for found in report.findings.values() for one in found} == {"silence", "new_label"}


@pytest.mark.parametrize("labels", [("leave_home", "enter_home"), ("away",)])
def test_a_trip_raises_no_alarm_but_for_a_dose_missed_before_it_is_known_for_one(labels):
    home = Home().drop(20, start="12:05", end="84:05")
    if len(labels) == 2:
        home.add(20, "12:10", "12:11", labels[0]).add(23, "12:03", "12:04", labels[1])
    else:
        home.add(20, "12:10", "84:04", labels[0])
    report = home.report()
    assert report.days["status"].iloc[20:24].tolist() == ["unusual", "away", "away", "partial"]
    assert [one.subject for one in findings(report, 20) if one.alarming] == ["evening medication"]
    assert list(report.findings) == [home.date(20)]
    assert context(report, 21) == [f"Away from 12:10 on 26 January to 12:0{5 - len(labels)} on 29 January."]


def test_a_trip_that_is_not_over_is_given_no_end():
    home = Home().drop(20, start="12:05", end="99:00").add(20, "12:10", "12:11", "leave_home")
    assert context(home.report(cut=(22, "08:30")), 20) == ["Away since 12:10."]


def test_a_long_outing_is_time_away_and_not_a_lack_of_meals():
    home = Home(jitter=0).drop(20, start="07:40", end="21:50").add(20, "07:45", "07:46", "leave_home")
    report = home.add(20, "21:45", "21:46", "enter_home").report()
    assert said(report, 20) == ["Out of the home for 14 h (usually 1 h)."]


def test_excluded_days_are_neither_judged_nor_part_of_what_is_usual():
    home = Home().drop([5, 20, 21, 30], "morning_meds")
    report = home.report(exclude=[home.date(5), (home.date(20), home.date(21))])
    assert days_with(report, "excluded") == [5, 20, 21]
    assert list(report.findings) == [home.date(30)]
    assert "on 27 of 27 days" in said(report, 30)[0]


def test_a_short_record_is_still_learning():
    report = Home(9).drop(5, "lunch").report()
    assert set(report.days["status"]) == {"learning"}
    assert report.days["score"].isna().all()
    assert report.findings == {}
    assert set(Home(10).report().days["status"]) == {"usual"}


@pytest.mark.parametrize("timezone", ["Europe/Paris", None])
def test_the_night_the_clocks_go_forward_makes_no_finding(timezone):
    # Four minutes in the bathroom read as 64, and the night an hour longer than it was.
    home = Home(first=date(2025, 3, 10)).add(range(40), "01:30", "01:34", "toilet")
    home.drop(20, "toilet", end="05:00").add(20, "01:58", "03:02", "toilet").sleep(20, "-01:30", "08:00")
    report = home.report(timezone=timezone)
    assert report.findings == {}
    assert bool(context(report, 20)) == bool(timezone)


def test_the_night_the_clocks_go_back_makes_no_finding():
    home = Home(first=date(2025, 10, 13)).sleep(20, "-01:30", "06:00")
    assert home.report(timezone="America/New_York").findings == {}


def test_the_same_stay_on_another_night_is_reported():
    report = Home(first=date(2025, 3, 10)).add(27, "01:58", "03:02", "toilet").report(timezone="Europe/Paris")
    assert days_with(report, "unusual") == [27]


@pytest.mark.parametrize("label", ["in_hospital", "holiday", "u_córki"])
def test_a_long_stay_under_any_label_is_time_away(label):
    report = Home().drop(20, start="12:05", end="84:05").add(20, "12:10", "84:04", label).report()
    assert days_with(report, "away") == [21, 22]
    assert list(report.findings) == [Home().date(20)]


def test_a_stay_logged_in_whole_days_raises_no_alarm():
    report = Home().drop(range(20, 24)).add(range(20, 24), "00:00", "23:59", "u_córki").report()
    assert days_with(report, "away") == [20, 21, 22, 23]
    assert "“U córki” is taken as time away, as nothing else was recorded." in context(report, 21)
    assert not any(one.alarming for day in range(20, 25) for one in findings(report, day))


def test_a_long_label_is_no_stay_if_life_goes_on_or_it_is_an_everyday_one():
    home = Home().add(10, "00:00", "23:59", "festyn").drop(20, start="15:20", end="36:00")
    report = home.add(20, "15:30", "36:00", "read").rename(read="czytanie").report()
    assert days_with(report, "away") == []
    assert findings(report, 20)[0].alarming


MEALS = ("breakfast", "lunch", "dinner")
DIARY = (
    ("08:00", "08:05", "pills"),
    ("08:30", "08:50", "breakfast"),
    ("09:30", "09:45", "wash"),
    ("12:30", "13:00", "lunch"),
    ("18:00", "18:30", "dinner"),
    ("20:00", "20:05", "pills"),
)


@pytest.mark.parametrize(
    ("change", "day", "sentence"),
    [
        (lambda home: home.drop(20, start="09:00"), 20, "Nothing recorded for 2"),
        (lambda home: home.drop(20, *MEALS), 20, "Nothing recorded for 10 h"),
        (lambda home: home.drop(39, *MEALS).add(39, "15:00", "15:30", "walk"), 39, "No meals or cooking"),
    ],
)
def test_a_diary_of_a_few_short_entries_can_alarm(change, day, sentence):
    first = findings(change(Home(routine=DIARY, jitter=20)).report(), day)[0]
    assert first.alarming and first.sentence.startswith(sentence)


def test_one_entry_less_in_a_diary_is_no_alarm():
    assert not any(
        one.alarming for one in findings(Home(routine=DIARY, jitter=20).drop(37, "lunch").report(), 37)
    )


@pytest.mark.parametrize(("days_later", "dates"), [(0, 40), (5, 45), (29, 69), (31, 40)])
def test_the_dates_run_to_the_present_until_the_record_has_long_ended(days_later, dates):
    home = Home()
    report = analyse(replace(home.recording(), as_of=home.at(39 + days_later, "23:59")), Resident())
    assert len(report.days) == dates
    assert days_with(report, "no_data") == list(range(40, dates))


def test_a_visitors_rows_do_not_hide_the_residents_silence():
    home = Home().drop(range(30, 41)).add(range(30, 34), "09:00", "17:00", "g1.cleaner", guest=True)
    report = home.report(cut=(33, "18:00"))
    assert days_with(report, "no_data") == [31, 32, 33]
    assert report.last_recorded.date() == home.date(30)
