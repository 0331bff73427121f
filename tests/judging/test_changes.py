import numpy as np
import pytest

from evaluation.homes import simulated_homes
from shvis_report.judging.analyse import analyse
from shvis_report.judging.shifts import find_shifts
from shvis_report.model.settings import Resident
from tests.judging.homes import Home, days_with


def test_a_step_is_one_change_and_flags_only_its_first_days():
    home = Home(90).sleep(range(60, 90), "-01:30", "04:30")
    report = home.add(range(60, 90), "04:40", "07:00", "puzzle").report()
    change = report.changes[0]
    assert change.sentence == (
        "Sleep has decreased by about 2 h 30 since about 7 March 2025 (from 8 h 30 to 6 h a night)."
    )
    assert (change.kind, change.since, change.noticed) == ("step", home.date(60), home.date(69))
    assert change.fitted.iloc[[0, -1]].tolist() == [8.5, 6]
    assert days_with(report, "unusual")[0] == 60
    assert days_with(report, "unusual")[-1] < 67


def test_a_slow_decline_is_a_trend():
    home = Home(120)
    for day in range(40, 120):
        home.sleep(day, "-01:30", f"{(460 - day) // 60:02}:{(460 - day) % 60:02}")
    report = home.report()
    assert [change.kind for change in report.changes] == ["trend"]
    assert report.changes[0].sentence.startswith(
        "Sleep has slowly decreased by about 1 h 10 since mid-February"
    )
    assert len(days_with(report, "unusual")) <= 1


def test_a_bedtime_that_moves_past_midnight_moves_a_little():
    report = Home(60).sleep(range(30, 60), "00:30", "09:00").report()
    (change,) = (change for change in report.changes if change.subject == "bedtime")
    assert change.sentence.startswith("Bedtime has moved about 2 h later since about 5 February 2025")
    assert change.is_clock
    assert change.fitted.iloc[-1] == 24.5


def test_two_odd_weeks_within_a_long_record_are_told_with_their_end():
    home = Home(240)
    for hour in ("01", "02", "03", "04"):
        home.add(range(100, 114), f"{hour}:00", f"{hour}:04", "toilet")
    report = home.report()
    assert [change.sentence for change in report.changes if change.subject == "night_toilet"] == [
        "A decrease in toilet visits at night since about 30 April 2025 (from 4.0 to 0.0 times a night).",
        "An increase in toilet visits at night around 16 April 2025 (from 0.0 to 4.0 times a night).",
    ]


def test_a_clear_but_trifling_shift_is_not_told():
    assert Home(80).sleep(range(40, 80), "-01:30", "06:40").report().changes == ()


@pytest.mark.parametrize("seed", range(3))
def test_simulated_homes_with_nothing_planted_are_calm(seed):
    for home in simulated_homes(seed):
        report = analyse(home, Resident())
        assert report.changes == ()
        assert (report.days["status"] == "unusual").mean() <= 0.03


def test_shifts_are_found_where_they_are_and_noise_has_none():
    noise = np.random.default_rng(0).normal(size=300)
    assert find_shifts(noise, 4, spells=True) == []
    levels = np.repeat([0, 6, 0], 100)
    assert [(shift.begins, shift.ends) for shift in find_shifts(noise + levels, 4)] == [
        (100, 100),
        (200, 200),
    ]
