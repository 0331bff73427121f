from random import Random

import pandas as pd
import pytest

from evaluation.detectors import chance_of_flag
from evaluation.diary import Diary
from evaluation.homes import MORNING_RUN, until
from evaluation.plants import PLANTS
from evaluation.trials import draw_trials, outcome
from evaluation.untouched import allowance, leave_one_out
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from tests.judging.homes import Home, findings


@pytest.mark.parametrize("kind", PLANTS)
def test_a_planted_change_leaves_no_overlap_hole_or_missed_dose_to_give_it_away(kind):
    home = Home(30)
    diary = Diary(home.recording(), home.at(15, "00:00"))
    assert PLANTS[kind](diary, home.at(15, "00:00"), Random(0))
    rows = diary.recording().intervals
    assert not rows[["start", "end", "activity"]].equals(
        home.recording().intervals[["start", "end", "activity"]]
    )
    assert (rows["start"].to_numpy()[1:] >= rows["end"].to_numpy()[:-1]).all()
    kinds = {finding.kind for finding in findings(analyse(diary.recording(), Resident()), 15)}
    assert "silence" not in kinds
    assert ("missed_dose" in kinds) == (kind in ("one missed dose", "no medication"))


def test_a_trial_ends_on_the_morning_after_and_asks_each_method():
    (trial,) = draw_trials([Home(30).report()], "three days a little off", 1, seed=0)
    assert len(trial.days) == 3 and trial.history >= 10
    assert trial.recording.as_of == trial.days[-1] + MORNING_RUN
    row = outcome(trial, analyse(trial.recording, Resident()), share=0.1)
    assert row["ours"] is True
    assert all(0 <= row[method] <= 1 for method in ("paper", "scaled", "forest"))


def test_random_changes_are_drawn_until_enough_are_large_and_each_alters_the_log():
    untouched = Home(30).report()
    trials = list(draw_trials([untouched], "random", 4, seed=0))
    assert [trial.kind for trial in trials].count("random, large") == 4
    for trial in trials:
        before = until(untouched.recording, trial.days[-1] + MORNING_RUN).intervals
        assert before.to_numpy().tolist() != trial.recording.intervals.to_numpy().tolist()


def test_another_method_flags_just_the_share_of_days_that_it_is_given():
    scores = pd.Series([5, 4, 4, 4, 1, 0, 0], pd.date_range("2025-01-01", periods=7))
    assert [chance_of_flag(scores, day, 2.5 / 7) for day in scores.index] == [1, 0.5, 0.5, 0.5, 0, 0, 0]


def test_a_home_has_no_say_in_the_allowance_that_it_is_scored_with():
    odd = Home(30).add(range(10, 30, 9), "16:00", "16:05", "fall").recording()
    homes = [odd, Home(30).recording()]
    assert [value for value, _ in leave_one_out(homes, allowance, (0.01, 0.05), 0.05)] == [0.05, 0.01]
