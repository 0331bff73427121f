import pytest

from shvis_report import api
from tests.papers.homes import Home

CATEGORIES = ["duration", "times", "start_time"]


def test_categories_follow_from_each_activitys_own_statistics():
    activities = Home().add([3, 9], "16:00", "17:00", "piano").report().activities
    assert activities.loc[["sleep", "watch_tv", "toilet", "bathe", "piano"], CATEGORIES].values.tolist() == [
        [True, False, True],
        [True, False, False],
        [False, True, False],
        [False, True, True],
        [False, False, False],
    ]
    assert activities.loc["piano", "reason"].startswith("Left out: recorded on only 5.0% of days")
    assert activities.loc["toilet", ["count", "incidence", "per_day", "minutes_per_day"]].tolist() == [
        160,
        1,
        4,
        16,
    ]


def test_the_config_sets_categories_and_an_empty_list_leaves_out():
    report = Home().report(categories={"toilet": ["duration"], "sleep": []})
    assert report.activities.loc[["toilet", "sleep"], CATEGORIES].values.tolist() == [
        [True, False, False],
        [False, False, False],
    ]
    assert "sleep" not in set(report.weights["activity"])


def test_a_group_replaces_its_labels_in_every_table():
    report = Home().report(groups={"My Meals": ["breakfast", "lunch", "dinner", "never_logged"]})
    meals = report.activities.loc["my_meals"]
    assert meals[["name", "family", "per_day"]].tolist() == ["My Meals", "meals", 3]
    for table in (report.intervals, report.daily, report.weights, report.routine.clusters):
        assert "my_meals" in set(table["activity"])
        assert "lunch" not in set(table["activity"])


def test_an_activity_that_is_long_only_in_sum_says_so():
    home = Home(jitter=0)
    for hour in range(9, 21):
        home.add(range(40), f"{hour}:40", f"{hour}:50", "knit")
    assert home.report().activities.loc["knit", "reason"] == (
        "Long (typically 10 min at a time, 2 h in all on the days it occurs), so its duration counts."
    )


def test_incidence_and_times_a_day_are_over_the_same_days(real_homes):
    phone = api.analyse(real_homes / "hh101/hh101_events.txt").activities.loc["phone"]
    assert phone[["count", "incidence", "per_day"]].tolist() == [7, 6 / 15, 7 / 15]


def test_hh101_has_the_incidences_of_the_papers_table_2(real_homes):
    published = {
        "enter_home": 1, "leave_home": 1, "dress": 0.98, "phone": 0.33, "cook": 0.22, "eat": 0.216,
        "bed_toilet_transition": 0.28, "toilet": 1, "sleep_out_of_bed": 1, "relax": 0.58, "watch_tv": 1,
        "entertain_guests": 0.066, "groom": 0.37, "work_at_table": 0.05, "read": 0.45, "bathe": 0.93,
        "sleep": 0.98,
    }  # fmt: skip
    incidence = api.analyse(real_homes / "hh101/hh101.csv").activities["incidence"]
    assert incidence[list(published)].to_dict() == pytest.approx(published, abs=0.005)
