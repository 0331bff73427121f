"""Trends, the usual day and the month's review, in a home whose figures can be worked by hand."""

from datetime import date, datetime, timedelta

import pandas as pd
import pytest

from shvis_report.judging.review import months_of, review_of
from shvis_report.judging.trends import nights_of, not_measured, trends_of, usual_days
from tests.assessment.homes import report_at, row, write


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """To bed at 22:00. Up at 06:00 in May and at 05:00 from 1 June, with no dose on 10 June."""
    rows = []
    for day in pd.date_range("2025-05-01", "2025-07-02").to_pydatetime():
        hours = 8 if day.month == 5 else 7
        rows.append(row("Sleep", day - timedelta(hours=2), hours * 60))
        steps = {
            7: ("Breakfast", 20),
            8: ("Medication", 2),
            9: ("Reading", 170),
            12: ("Lunch", 30),
            13: ("TV", 290),
            18: ("Dinner", 30),
            19: ("Radio", 170),
        }
        rows += [row(name, day + timedelta(hours=hour), minutes) for hour, (name, minutes) in steps.items()]
    rows.remove(row("Medication", datetime(2025, 6, 10, 8), 2))
    folder = tmp_path_factory.mktemp("home")
    write(folder, pd.DataFrame(rows, columns=["start", "end", "activity"]))
    return report_at(folder, datetime(2025, 7, 2, 10))


def test_a_trend_does_not_let_the_new_usual_hide_the_old(report):
    trends = {trend.key: trend for trend in trends_of(report)}
    assert trends["sleep"].sentence.startswith("About 7 h a night in the last week")
    assert "It was 8 h at first" in trends["sleep"].sentence
    assert (trends["bedtime"].now, trends["bedtime"].verdict) == ("22:00", "As usual")
    assert not_measured(report).startswith("Not measured in this home: bathroom visits at night, time out")


def test_the_usual_day_is_as_it_is_now(report):
    days = usual_days(report)
    assert [(habit.name, habit.start, round(habit.minutes)) for habit in days.now.habits] == [
        ("Sleep", -120, 420),
        ("Breakfast", 420, 20),
        ("Medication", 480, 2),
        ("Lunch", 720, 30),
        ("Dinner", 1080, 30),
    ]
    assert days.baseline.habits[0].minutes == 480


def test_each_night_lies_under_its_morning(report):
    nights = nights_of(report).set_index("date")
    assert nights.loc["2025-05-31"].tolist() == ["sleep", -120, 360]
    assert nights.loc["2025-06-01"].tolist() == ["sleep", -120, 300]


def test_a_month_against_the_one_before(report):
    assert months_of(report)[-3:] == (date(2025, 5, 1), date(2025, 6, 1), date(2025, 7, 1))
    june = review_of(report, date(2025, 6, 15))
    measures = {one.key: (one.value, one.before, one.change) for one in june.measures}
    assert measures["sleep"] == ("7 h", "8 h", "1 h less")
    assert measures["rising"] == ("05:00", "06:00", "1 h earlier")
    assert measures["bedtime"] == ("22:00", "22:00", "About the same")
    assert [(count.recorded, count.out_of, count.missed) for count in june.summary.doses] == [
        (29, 30, (date(2025, 6, 10),))
    ]
    assert june.completeness == "Fully recorded on 30 of 30 days."
    assert review_of(report, date(2025, 7, 1)).completeness.endswith("The month is covered up to 2 July.")
