import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import pairwise_distances

from shvis_report.papers.add import add_papers, outlier_factors
from shvis_report.papers.fit import Outliers, fit, local_outlier_factor, unit_range
from shvis_report.papers.scores import RESOLUTION, classical_mds
from tests.papers.homes import Home


def test_lof_matches_equations_1_to_3_worked_by_hand():
    # Points 0, 1, 3, 7 with k = 2 have k-distances 3, 2, 3, 6, and so reachability distances
    # (2, 3), (3, 3), (2, 3), (4, 6), densities 2/5, 1/3, 2/5, 1/5, and these ratios of densities.
    by_hand = [
        (1 / 3 + 2 / 5) / 2 / (2 / 5),
        (2 / 5) / (1 / 3),
        (1 / 3 + 2 / 5) / 2 / (2 / 5),
        (11 / 30) / (1 / 5),
    ]
    assert by_hand == pytest.approx([11 / 12, 6 / 5, 11 / 12, 11 / 6])
    assert local_outlier_factor(Outliers(np.array([[0.0], [1], [3], [7]]), k=2)) == pytest.approx(by_hand)


def test_55_identical_days_beside_5_others_give_finite_ordered_scores():
    factors = local_outlier_factor(
        Outliers(np.array([0.0] * 55 + [1, -2, 4, -8, 16])[:, None], 10, RESOLUTION)
    )
    assert factors[:55] == pytest.approx(1)
    assert np.all(np.diff(factors[54:]) > 0)
    assert factors.max() < 100


def test_identical_days_in_a_report_do_not_flatten_the_others():
    home = Home(60, jitter=0)
    for extra, day in enumerate(range(10, 60, 10), start=1):
        for visit in range(extra):
            home.add(day, f"16:{visit}0", f"16:{visit}1", "toilet")
    times = home.report().days["times"]
    assert times.iloc[[5, 10, 20, 30, 40, 50]].is_monotonic_increasing
    assert (times.iloc[5], times.iloc[50]) == (0, 1)
    assert times.iloc[10] > 0.1


def test_a_missing_activity_stands_out_but_bedtimes_either_side_of_midnight_do_not():
    home = Home().sleep(range(0, 41, 2), "-00:05", "07:00").sleep(range(1, 41, 2), "00:05", "07:00")
    scores = home.drop(20, "bathe").report().days["start_time"]
    assert scores.argmax() == 20
    assert scores.drop(scores.index[20]).max() < 0.2


def test_the_forest_weighs_the_activity_that_made_the_scores():
    weights = Home(jitter=0).add([10, 20, 30], "17:30", "17:55", "read").report().weights
    assert weights.groupby("category")["weight"].sum().tolist() == pytest.approx([1, 1, 1])
    assert weights.set_index(["category", "activity"])["weight"]["duration", "read"] > 0.9


def test_mds_keeps_the_distances_of_points_that_lie_in_a_plane():
    points = np.random.default_rng(0).random((20, 2)) @ np.array([[1, 2, 0], [0, 1, 1]])
    assert pairwise_distances(classical_mds(points)) == pytest.approx(pairwise_distances(points), abs=1e-6)


def test_scores_that_are_all_alike_scale_to_zero():
    assert unit_range(np.ones(3)).tolist() == [0, 0, 0]


def test_k_comes_from_the_config_but_never_passes_half_the_days():
    assert [Home(20).report(k=k).k for k in (3, 500)] == [3, 10]


def equations_1_to_3(points, k):
    distance = np.linalg.norm(points[:, None] - points[None], axis=2) + np.diag([np.inf] * len(points))
    neighbours = np.argsort(distance, axis=1)[:, :k]
    near = np.take_along_axis(distance, neighbours, axis=1)
    density = 1 / np.maximum(near[:, -1][neighbours], near).mean(axis=1)
    return density[neighbours].mean(axis=1) / density


def test_the_paper_setting_has_none_of_the_three_departures():
    random, home = np.random.default_rng(3), Home(30, jitter=0).drop(range(31), "bathe", "read")
    # Seconds apart, so that a least distance would show; on unlike scales; and with one start missing.
    starts = np.column_stack([540 + random.random(30) / 10, 930 + 20 * random.random(30)])
    starts[7, 0] = 0
    for day, (bath, book) in enumerate(starts):
        for start, label in [(bath, "bathe")] * (day != 7) + [(book, "read")]:
            begins = home.at(day, "00:00") + np.timedelta64(round(start * 60e6), "us")
            home.rows.append((begins, begins + np.timedelta64(10, "m"), label, False))
    categories = {row[2]: [] for row in home.rows} | {"bathe": ["start_time"], "read": ["start_time"]}
    report = home.report(scores="paper", k=5, categories=categories)

    expected = equations_1_to_3(starts, 5)
    assert outlier_factors(report, "paper")["start_time"].to_numpy() == pytest.approx(expected, rel=1e-4)
    assert report.days["start_time"].to_numpy() == pytest.approx(unit_range(expected), abs=1e-6)
    assert outlier_factors(report, "adjusted")["start_time"].max() < expected.max() / 10


@pytest.mark.parametrize("scores", ["adjusted", "paper"])
@pytest.mark.parametrize("days", [1, 2, 3])
def test_a_record_of_a_few_days_has_its_table_and_no_routine(days, scores):
    report = Home(days).report(scores=scores)
    assert report.activities.loc["lunch", "per_day"] == 1
    assert report.routine is None
    assert report.days["times"].count() == (3 if (days, scores) == (3, "paper") else 0)


def test_fitting_is_one_small_call_that_another_process_can_make():
    report, tasks = Home().report(), []

    def elsewhere(task):
        tasks.append(pickle.dumps(task))
        return pickle.loads(pickle.dumps(fit(pickle.loads(tasks[-1]))))

    assert add_papers(report, elsewhere).days.equals(report.days)
    assert [len(task) < 30_000 for task in tasks] == [True]


def test_the_module_that_fits_imports_neither_pandas_nor_scikit_learn_by_itself():
    program = "import sys, shvis_report.papers.fit; print({'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
