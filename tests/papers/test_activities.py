import pytest

from shvis_report.model.settings import Resident
from shvis_report.model.vocabulary.activities import families_of
from tests.judging.homes import Home, said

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


def test_display_names_are_used_in_sentences_and_stay_unique():
    report = Home().drop(20, "bathe").report(labels={"bathe": "Wash", "toilet": "Wash"})
    assert report.activities["name"][["bathe", "toilet"]].tolist() == ["Wash (bathe)", "Wash (toilet)"]
    assert said(report, 20)[0].startswith("No “Wash” recorded")


def test_a_nights_sleep_is_given_to_the_morning_it_ends_on():
    home = Home(jitter=0).sleep(20, "-03:00", "07:00")
    row = home.report().daily.set_index(["date", "activity"]).loc[home.at(20, "00:00"), "sleep"]
    assert row[["minutes", "start", "minutes_high", "usual_start"]].tolist() == [600, 21 * 60, 510, 22.5 * 60]


@pytest.mark.parametrize(
    ("label", "family"),
    {
        "sleeping": "sleep", "sleep_out_of_bed": "nap", "bed_to_toilet": "toilet", "make_bed": None,
        "wash_dinner_dishes": None, "meal_preparation": "meals", "take_medicine": "medication",
        "meditate": "rest", "spare_time/tv": "rest", "leaving": "leave", "enter_home": "enter",
        "fall": "emergency", "fall_asleep": "sleep", "fall_alarm_test": None, "no_fall": None,
        "missed_meds": None, "feed_cat": None, "frühstück": "meals", "work_on_tablet": None,
        "medical_appointment": None, "clean_bathroom": None, "g1.paramedics": "emergency",
        "medication_refused": None, "meds_missed": None, "lunch_refused": None, "meds_not_taken": None,
        "medikamente_vergessen": None, "medication_reminder": None, "pill_box_refilled": None,
        "collect_medication": None, "carer.no_meds": None, "meds_taken_after_reminder": "medication",
        "took_missed_dose": "medication", "meds_by_carer": "medication", "lunch_with_visitor": "meals",
        "farmaci": "medication", "warfarin": "medication", "ramipril": "medication", "april": None,
        "fell_asleep_in_chair": "nap", "falls_clinic": None, "fall_prevention_exercises": None,
        "emergency_pendant_check": None, "fell_while_cleaning": "emergency", "found_on_floor": "emergency",
        "fall,_not_hurt": "emergency", "no_answer,_ambulance_called": "emergency",
        "put_away_groceries": None, "online_shopping": None, "shopping": "out", "in_hospital": "out",
        "awake_in_bed": "rest", "tv_in_bed": "rest", "go_to_bed": "sleep", "clean_teeth": "washing",
    }.items(),
)  # fmt: skip
def test_the_vocabulary_reads_common_labels(label, family):
    assert families_of([label], Resident()) == {label: family}


def test_an_activity_that_is_long_only_in_sum_says_so():
    home = Home(jitter=0)
    for hour in range(9, 21):
        home.add(range(40), f"{hour}:40", f"{hour}:50", "knit")
    assert home.report().activities.loc["knit", "reason"] == (
        "Long (typically 10 min at a time, 2 h in all on the days it occurs), so its duration counts."
    )
