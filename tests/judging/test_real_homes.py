from datetime import date

import pandas as pd
import pytest

from evaluation.homes import REAL_HOMES, until
from evaluation.trials import false_flags
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from tests.judging.homes import days_with, findings, real_report, said

TABLE_2 = {
    "enter_home": 1, "leave_home": 1, "dress": 0.98, "phone": 0.33, "cook": 0.22, "eat": 0.216,
    "bed_toilet_transition": 0.28, "toilet": 1, "sleep_out_of_bed": 1, "relax": 0.58, "watch_tv": 1,
    "entertain_guests": 0.066, "groom": 0.37, "work_at_table": 0.05, "read": 0.45, "bathe": 0.93,
    "sleep": 0.98,
}  # fmt: skip
AFTER_MIDNIGHT = ["07-26", "08-03", "08-06", "08-10", "08-21", "08-31", "09-07", "09-09"]


@pytest.fixture
def hh101(real_homes):
    return real_report(real_homes / "hh101/hh101.csv")


def missed(report, dose):
    return [
        f"{day:%m-%d}"
        for day, found in report.findings.items()
        if any(finding.sentence.startswith(f"No {dose} medication") for finding in found)
    ]


def test_hh101_has_the_incidences_of_the_papers_table_2(hh101):
    assert hh101.activities["incidence"][list(TABLE_2)].to_dict() == pytest.approx(TABLE_2, abs=0.005)
    assert hh101.activities["count"].sum() == 2459


def test_hh101_has_the_categories_of_the_papers_table_3(hh101):
    members = {name: set(hh101.activities.query(name).index) for name in ("duration", "times", "start_time")}
    assert members["duration"] == {"sleep", "read", "watch_tv", "sleep_out_of_bed", "relax"}
    assert members["times"] >= {"toilet", "bathe", "morning_meds", "evening_meds", "leave_home", "phone"}
    assert members["start_time"] == {
        "bathe", "evening_meds", "morning_meds", "cook_breakfast", "eat_breakfast",
        "wash_breakfast_dishes", "sleep",
    }  # fmt: skip
    assert all("entertain_guests" not in category for category in members.values())


def test_hh101s_first_day_is_partial_and_unscored(hh101):
    assert len(hh101.days) == 60
    assert days_with(hh101, "partial") == [0]
    assert hh101.days.iloc[0].drop(["status", "whole"]).isna().all()


def test_hh101_agrees_with_the_papers_case_study(hh101):
    rank = hh101.days["score"].rank(ascending=False)
    assert rank[["2012-08-30", "2012-08-02", "2012-09-01"]].max() <= 10
    assert hh101.days["status"][["2012-08-14", "2012-08-30"]].tolist() == ["usual", "unusual"]
    assert said(hh101, "2012-08-30")[:2] == [
        "No morning medication recorded (recorded on 56 of 59 days, usually about 07:30).",
        "No evening medication recorded (recorded on 53 of 58 days, usually about 23:05).",
    ]
    assert "10 toilet visits (usually 4–8)." in said(hh101, "2012-08-30")
    assert [text.split(" (")[0] for text in said(hh101, "2012-08-02")] == [
        "No morning medication recorded",
        "No bath recorded",
    ]


def test_hh101s_missed_doses_are_the_real_ones(hh101):
    assert missed(hh101, "evening") == ["07-27", "08-01", "08-11", "08-30", "09-03"]
    assert missed(hh101, "morning") == ["08-02", "08-19", "08-30"]


@pytest.mark.parametrize("evening", AFTER_MIDNIGHT)
def test_a_log_cut_just_after_midnight_does_not_miss_a_dose_still_to_come(hh101, evening):
    cut = until(hh101.recording, pd.Timestamp(f"2012-{evening} 00:05") + pd.Timedelta(days=1))
    assert evening not in missed(analyse(cut, Resident()), "evening")


def test_the_end_of_hh101s_reading_is_one_lasting_change(hh101):
    assert [change.sentence for change in hh101.changes] == [
        "No reading recorded after 18 August 2012 (earlier, on 27 of 29 days). "
        "Grooming is first recorded on 19 August 2012, so the labelling may have changed."
    ]
    later = [found for day, found in hh101.findings.items() if day > date(2012, 8, 18)]
    assert not any(finding.subject == "read" for found in later for finding in found)


def test_hh101s_events_count_fourteen_doses_of_each(real_homes):
    report = real_report(real_homes / "hh101/hh101_events.txt")
    doses = ["morning_meds", "evening_meds"]
    assert report.activities["count"][doses].tolist() == [14, 14]
    assert report.daily.groupby("activity")["count"].max()[doses].tolist() == [1, 1]


def test_arubas_unlabelled_day_is_a_silence_and_not_a_fast(real_homes):
    report = real_report(real_homes / "aruba/aruba.csv")
    assert said(report, "2011-05-30") == ["Nothing recorded for 16 h 37, from 06:07 to 22:44."]
    assert report.context.get(date(2011, 5, 30), ()) == ()


def test_hh110s_outage_has_no_data(real_homes):
    days = real_report(real_homes / "other/hh110.txt").days
    assert days.index[days["status"] == "no_data"].equals(pd.date_range("2011-07-08", "2011-07-11"))


def test_hh115s_empty_days_and_those_with_only_guests_are_not_scored(real_homes):
    report = real_report(real_homes / "other/hh115.csv")
    silent = report.days[report.days["status"] == "no_data"]
    reasons = [report.context[day][0] for day in silent.index.date]
    assert reasons.count("Nothing was recorded.") == 18
    assert reasons.count("Nothing of the resident’s was recorded.") == 8
    assert silent["score"].isna().all()
    assert report.last_recorded.date() == date(2012, 4, 19)


def test_hh115s_paramedics_lead_their_days(real_homes):
    report = real_report(real_homes / "other/hh115.csv")
    assert [findings(report, day)[0].kind for day in ("2011-07-18", "2011-09-13")] == ["emergency"] * 2
    visits = report.daily.query("activity == 'paramedics' and count > 0")["date"]
    assert visits.dt.strftime("%F").tolist() == ["2011-07-18", "2011-09-13"]


def test_hh115s_evening_dose_counts_under_any_label(real_homes):
    report = real_report(real_homes / "other/hh115.csv")
    starts = report.intervals.query("activity in ['take_medicine', 'evening_meds']")["start"]
    taken = set(starts[starts.dt.hour >= 20].dt.date)
    assert not [day for day in taken if any("No evening" in text for text in said(report, str(day)))]


@pytest.mark.parametrize("home", REAL_HOMES)
def test_at_most_a_tenth_of_a_real_homes_days_are_unusual_but_for_missed_doses(real_homes, home):
    assert false_flags(real_report(real_homes / home))["ours"] <= 0.1
