from datetime import date

import pandas as pd
import pytest

from evaluation.homes import MORNING_RUN, REAL_HOMES, labels_only, read_home, read_homes, until
from evaluation.untouched import flags
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from tests.judging.homes import days_with, findings, real_report, said

AFTER_MIDNIGHT = ["07-26", "08-03", "08-06", "08-10", "08-21", "08-31", "09-07", "09-09"]


@pytest.fixture
def hh101(real_homes):
    return real_report(real_homes / "hh101/hh101.csv")


@pytest.fixture(scope="module")
def sensed(real_homes):
    return [analyse(home, Resident()) for home in read_homes(real_homes / "tihm/activity.csv.gz")]


def missed(report, dose):
    return [
        f"{day:%m-%d}"
        for day, found in report.findings.items()
        if any(finding.sentence.startswith(f"No {dose} medication") for finding in found)
    ]


def test_hh101s_first_day_is_partial_and_unscored(hh101):
    assert len(hh101.days) == 60
    assert days_with(hh101, "partial") == [0]
    assert pd.isna(hh101.days["score"].iloc[0])


def test_hh101_agrees_with_the_papers_case_study(hh101):
    rank = hh101.days["score"].rank(ascending=False)
    assert rank[["2012-08-30", "2012-08-02", "2012-09-01"]].max() <= 10
    assert hh101.days["status"][["2012-08-14", "2012-08-30"]].tolist() == ["usual", "unusual"]
    assert said(hh101, "2012-08-30")[:2] == [
        "No morning medication recorded (normally recorded on 38 of 40 days).",
        "No evening medication recorded (normally recorded on 37 of 40 days).",
    ]
    assert [text.split(" (")[0] for text in said(hh101, "2012-08-02")] == [
        "No morning medication recorded",
        "Evening medication recorded at 18:52",
        "No bath recorded",
    ]


def test_hh101s_missed_doses_are_the_real_ones(hh101):
    assert missed(hh101, "evening") == ["07-27", "08-01", "08-11", "08-30", "09-03"]
    assert missed(hh101, "morning") == ["08-02", "08-19", "08-30"]


@pytest.mark.parametrize("evening", AFTER_MIDNIGHT)
def test_a_log_cut_just_after_midnight_does_not_miss_a_dose_still_to_come(hh101, evening):
    cut = until(hh101.recording, pd.Timestamp(f"2012-{evening} 00:05") + pd.Timedelta(days=1))
    assert evening not in missed(analyse(cut, Resident()), "evening")


def test_the_end_of_hh101s_reading_is_put_down_to_relabelling(hh101):
    assert "read" not in [change.subject for change in hh101.changes]
    assert [change.sentence for change in hh101.relabellings] == [
        "Reading is no longer recorded after 18 August 2012 (earlier, on 27 of 29 days). "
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


def test_hh115s_word_for_any_dose_is_not_taken_for_a_medicine(real_homes):
    doses = set(real_report(real_homes / "other/hh115.csv").doses["dose"])
    assert doses == {"morning medication", "afternoon medication", "evening medication"}


def test_hh115s_broken_night_is_not_said_to_have_ended_at_its_first_break(real_homes):
    report = real_report(real_homes / "other/hh115.csv")
    assert report.series["rising"].days["value"]["2011-08-28"] // 1 == 7 * 60 + 21


def test_few_days_of_untouched_labelled_homes_are_unusual(real_homes):
    total = pd.DataFrame(flags(real_report(real_homes / home)) for home in REAL_HOMES).sum()
    assert total["judged"] > 700
    assert total["unusual"] <= 0.1 * total["judged"]
    assert total["apart from doses"] <= 0.05 * total["judged"]


def test_few_days_of_homes_with_only_sensors_are_unusual(sensed):
    total = pd.DataFrame(map(flags, sensed)).sum()
    assert total["judged"] > 1000
    assert total["unusual"] <= 0.07 * total["judged"]


def test_days_on_which_no_sensor_fired_are_not_told_as_stillness(sensed):
    told = [one for report in sensed for found in report.findings.values() for one in found]
    long = [one for one in told if one.kind == "stillness" and (one.window[1] - one.window[0]).days >= 2]
    assert {one.headline.partition(" for ")[0] for one in long} <= {"Nothing from any sensor"}


def closed_statuses(report):
    """Of the days that the log has passed the end of, once anything is judged."""
    heard = report.recording.heard_until or report.intervals["end"].max()
    status = report.days["status"]
    is_closed = status.index + pd.Timedelta(minutes=report.hours.closes) <= heard
    return status[is_closed & ~(status == "learning").any()]


@pytest.mark.parametrize("home", REAL_HOMES)
def test_replaying_a_home_morning_by_morning_changes_no_closed_day(real_homes, home):
    recording = labels_only(real_report(real_homes / home).recording)
    final = analyse(recording, Resident()).days["status"]
    # Every morning for three weeks after learning, and one a fortnight after that.
    for day in final.index[9:31].union(final.index[::14]):
        closed = closed_statuses(analyse(until(recording, day + MORNING_RUN), Resident()))
        assert closed.equals(final[closed.index]), day
    assert len(closed) >= 10


def test_so_does_replaying_a_log_of_events_from_its_file(real_homes):
    path = real_homes / "casas/hh114.txt.gz"
    final = real_report(path).days["status"]
    for day in final.index[10::4]:
        closed = closed_statuses(analyse(read_home(path, day + MORNING_RUN), Resident()))
        assert len(closed) >= 10
        assert closed.equals(final[closed.index]), day
