from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from evaluation.homes import REAL_HOMES, simulated_homes
from evaluation.trials import plant
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from tests.judging.homes import Home, real_report
from tests.judging.recompute import check_sentences


@pytest.mark.parametrize("home", [*REAL_HOMES, "other/ordonez_a.txt", "hh101/hh101_events.txt"])
def test_every_number_said_of_a_real_home_follows_from_its_intervals(real_homes, home):
    assert check_sentences(real_report(real_homes / home))


def test_every_number_said_of_planted_changes_follows_from_the_intervals():
    kinds, used, random = set(), Counter(), Random(3)
    for home in simulated_homes(seed=3):
        untouched = analyse(home, Resident())
        for _ in range(2):
            kinds |= check_sentences(analyse(plant(untouched, random, used)[0], Resident()))
    assert kinds >= {
        "absent", "missed_dose", "repeated", "at_night", "busy_night",
        "too_often", "too_long", "too_short", "late", "ended_late", "long_stay",
    }  # fmt: skip


def test_every_number_said_of_lasting_changes_follows_from_the_intervals():
    home = Home(90).sleep(range(45, 90), "-01:30", "05:30").drop(range(60, 90), "read")
    home.drop(range(30, 90, 2), "bathe").add(range(70, 90), "03:00", "03:04", "toilet")
    report = home.report()
    assert {change.subject for change in report.changes} >= {"sleep", "toilet", "read", "bathe"}
    assert "step" in check_sentences(report)


def test_the_recomputation_notices_a_wrong_number():
    report = Home().drop(20, "morning_meds").report()
    ((day, (finding,)),) = report.findings.items()
    wrong = replace(finding, sentence=finding.sentence.replace("39 of", "38 of"))
    with pytest.raises(pytest.fail.Exception, match="38 of"):
        check_sentences(replace(report, findings={day: (wrong,)}))
