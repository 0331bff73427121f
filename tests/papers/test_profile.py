import pytest

from shvis_report.papers.profile import profile_of
from tests.papers.homes import Home


def test_a_home_like_clockwork_has_these_figures():
    measures = profile_of(Home(jitter=0).report()).measures
    assert {name: spread.middle for name, spread in measures.items()} == pytest.approx(
        {"sleep": 510, "out": 60, "toilet": 4, "regularity": 100}, abs=1
    )


def test_rising_two_hours_apart_on_alternate_days_costs_two_hours_of_regularity():
    home = Home(jitter=0).sleep(range(1, 41, 2), "-01:30", "05:00")
    assert profile_of(home.report()).measures["regularity"].middle == pytest.approx(100 * 22 / 24, abs=0.01)


def test_two_days_give_no_figures():
    assert profile_of(Home(2).report()).measures == {}
