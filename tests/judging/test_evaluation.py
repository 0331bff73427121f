from random import Random

import pytest

from evaluation.diary import Diary
from evaluation.plants import PLANTS
from evaluation.trials import planted_trials
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from tests.judging.homes import Home, findings


@pytest.mark.parametrize("kind", PLANTS)
def test_a_planted_change_leaves_no_overlap_hole_or_missed_dose_to_give_it_away(kind):
    home = Home(30)
    diary = Diary(home.recording())
    assert PLANTS[kind](diary, home.at(15, "00:00"), Random(0))
    rows = diary.recording().intervals
    assert not rows[["start", "end", "activity"]].equals(
        home.recording().intervals[["start", "end", "activity"]]
    )
    assert (rows["start"].to_numpy()[1:] >= rows["end"].to_numpy()[:-1]).all()
    kinds = {finding.kind for finding in findings(analyse(diary.recording(), Resident()), 15)}
    assert "silence" not in kinds
    assert ("missed_dose" in kinds) == (kind in ("one missed dose", "no medication"))


def test_a_round_plants_one_change_in_twenty_days_and_asks_each_method():
    trials = list(planted_trials(Home(62).report(), rounds=1, nightly_rounds=0, seed=0))
    assert len({trial["day"] for trial in trials}) == 3
    assert [trial["method"] for trial in trials] == ["ours"] * 3 + ["paper"] * 3 + ["forest"] * 3
