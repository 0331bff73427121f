import numpy as np
import pandas as pd
import pytest

from shvis_report.model.recording import Sensing
from shvis_report.model.spans import Spans
from shvis_report.papers.routine import same_order, similarity
from tests.papers.homes import Home


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [(480, 540, 1), (495, 600, 0.75), (400, 600, 1), (500, 520, 1 / 3), (600, 660, 0)],
)
def test_formula_1_is_the_overlap_over_the_usual_duration(start, end, expected):
    assert similarity(Spans.of([start], [end]), np.array([[480, 60]]), days=1) == pytest.approx([expected])


def test_order_is_the_share_of_pairs_in_their_usual_order():
    starts = np.array([[1, 2, 3], [2, 1, 3], [3, 2, 1], [1, np.nan, 3], [np.nan, np.nan, 3]])
    assert same_order(starts, np.array([1, 2, 3])) == pytest.approx([1, 2 / 3, 0, 1, np.nan], nan_ok=True)


def test_clusters_leave_out_noise_and_toilet_visits():
    routine = Home(jitter=0).add(5, "16:00", "16:40", "bathe").report().routine
    clusters = routine.clusters.set_index("activity")
    assert clusters.loc["bathe", ["start", "minutes", "share"]].tolist() == [9 * 60, 15, 1]
    assert clusters.loc["watch_tv", "start"].tolist() == [9.5 * 60, 19.25 * 60]
    assert "toilet" not in clusters.index
    assert routine.points.query("noise")[["activity", "start"]].values.tolist() == [["bathe", 16 * 60]]
    assert routine.toilet["visits"].tolist() == [0, 0, 1, 0, 1, 1, 1, 0]


def test_bedtimes_either_side_of_midnight_average_to_midnight():
    home = Home().sleep(range(0, 41, 2), "-00:10", "07:00").sleep(range(1, 41, 2), "00:10", "07:00")
    (start,) = home.report().routine.clusters.query("activity == 'sleep'")["start"]
    assert min(start, 1440 - start) < 2


def test_a_days_similarity_is_the_mean_over_what_occurred_and_what_did_not_is_missing():
    home = Home(jitter=0).drop(35, "read", "bathe").add(35, "16:30", "17:55", "read")
    report = home.report()
    day = report.routine.by_activity.set_index(["date", "activity"]).loc[home.at(35, "00:00")]
    assert day.loc["read", "similarity"] == 0.5
    assert day.index[day["missing"]].tolist() == ["bathe"]
    assert report.days["similarity"].iloc[[34, 35]].tolist() == pytest.approx([1, 9.5 / 10])


def test_a_dose_under_another_label_is_not_missing():
    report = Home().drop(35, "evening_meds").add(35, "21:40", "21:41", "take_medicine").report()
    assert not report.routine.by_activity["missing"].any()


def test_the_baseline_comes_from_the_config():
    home = Home(jitter=0).drop(range(20, 40), "read").add(range(20, 40), "16:00", "17:00", "read")
    routine = home.report(baseline=(home.date(20), home.date(35))).routine
    assert routine.baseline == (home.date(20), home.date(35))
    assert routine.clusters.query("activity == 'read'")["start"].tolist() == [16 * 60]


def test_location_compares_rooms_with_the_baseline():
    home = Home()
    use = pd.DataFrame({"date": pd.date_range(home.first, periods=40), "activity": "read", "amount": 60.0})
    use = use.assign(sensor="M1", room="Lounge")
    use = pd.concat([use, use.iloc[[35]].assign(sensor="M2", room="Bedroom", amount=180.0)])
    report = home.report(sensing=Sensing("seconds", use, pd.Series([1], [home.at(0, "00:00")])))
    assert report.routine.scores["location"].iloc[[34, 35]].tolist() == [1, 0.25]
    assert report.routine.clusters.query("activity == 'read'")["room"].tolist() == ["Lounge"]
    assert report.activities["regular_scene"][["read", "sleep"]].tolist() == [True, None]


def test_dbscans_parameters_come_from_the_config():
    home = Home(jitter=0).add([3, 4], "16:00", "16:15", "bathe")

    def habits(**dbscan):
        return home.report(dbscan=dbscan).routine.clusters.query("activity == 'bathe'")["start"].tolist()

    assert habits() == [9 * 60]
    assert habits(min_samples=2) == [9 * 60, 16 * 60]
    assert habits(eps=20) == [pytest.approx((28 * 9 + 2 * 16) * 60 / 30)]
    assert habits(min_samples=1000) == []


def test_however_far_dbscan_reaches_a_cluster_is_of_one_activity():
    routine = Home().report(dbscan={"eps": 1000}).routine
    assert set(routine.points.groupby("cluster")["activity"].nunique()) == {1}
