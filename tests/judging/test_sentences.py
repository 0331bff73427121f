from dataclasses import replace

import pytest

from evaluation.homes import REAL_HOMES, read_homes, simulated_homes
from evaluation.plants import PLANTS
from evaluation.trials import draw_trials
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from tests.judging.homes import Home, real_report
from tests.judging.recompute import check_sentences, check_table
from tests.judging.recompute_runs import analyse_and_check_runs


@pytest.mark.parametrize("home", [*REAL_HOMES, "other/ordonez_a.txt", "hh101/hh101_events.txt"])
def test_every_sentence_and_row_of_a_real_home_can_be_counted_from_its_timeline(real_homes, home):
    report, _ = analyse_and_check_runs(real_report(real_homes / home).recording)
    check_sentences(report)
    check_table(report)


def test_so_can_those_of_homes_with_only_sensors(real_homes):
    homes = read_homes(real_homes / "tihm/activity.csv.gz")
    checked = set()
    for report, kinds in map(analyse_and_check_runs, homes):
        checked |= kinds | check_sentences(report)
    assert checked >= {"pacing", "sleep", "toilet", "spell", "step"}


def test_so_can_a_slope_a_stop_and_a_pattern():
    home = Home(90).drop([70, 75, 80], "morning_meds").drop(range(84, 91), "evening_meds")
    for day in range(30, 90):
        home.sleep(day, "-01:30", f"0{7 - (day - 28) // 20}:{59 - (day - 28) % 20 * 3:02}")
    assert analyse_and_check_runs(home.recording())[1] >= {"trend", "stopped", "pattern"}


def test_so_can_those_of_planted_changes():
    untouched = [analyse(home, Resident()) for home in simulated_homes(seed=3)]
    trials = (trial for kind in PLANTS for trial in draw_trials(untouched, kind, 1, seed=3))
    checked = {
        measure for trial in trials for measure in check_sentences(analyse(trial.recording, Resident()))
    }
    assert checked >= {
        "missed_dose", "double_dose", "no_meals", "toilet_stay", "sleep", "rising", "day_in_bed",
        "night_toilet", "toilet", "out_at_night", "night_meals", "night_up",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("change", "right", "wrong"),
    [
        (lambda home: home.drop(20, "lunch"), "20 of 20", "19 of 20"),
        (lambda home: home.add(20, "19:30", "22:00", "toilet"), "2 h 30", "2 h 20"),
        (lambda home: home.add(20, "19:30", "22:00", "toilet"), "19:30", "19:31"),
    ],
)
def test_the_count_notices_a_wrong_number(change, right, wrong):
    report = change(Home()).report()
    ((day, (finding, *_)),) = report.findings.items()
    check_sentences(report)
    finding = replace(finding, sentence=finding.sentence.replace(right, wrong))
    with pytest.raises(AssertionError):
        check_sentences(replace(report, findings={day: (finding,)}))
