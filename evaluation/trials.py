"""Plant changes, run the detectors, and note what each made of them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import pandas as pd

from evaluation.detectors import detect
from evaluation.diary import Diary, hours
from evaluation.homes import SIMULATED_DAYS, SIMULATED_START, recording_of, until
from evaluation.plants import PLANTS
from shvis_report.demo.simulate import PERSONAS, live
from shvis_report.judging.analyse import analyse
from shvis_report.model.recording import Recording
from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES, Resident

DAYS_A_CHANGE = 20
DAYS_APART = 3
MIN_HISTORY = 20  # days before a planted one, for a nightly run to have a top tenth

CASE_STUDY = ["2012-08-30", "2012-08-02", "2012-09-01", "2012-08-14"]

Row = dict[str, object]


def plant(report: Report, random: Random, used: Counter[str]) -> tuple[Recording, dict[pd.Timestamp, str]]:
    """One change per 20 whole days, on random ones, of the kinds that this home has had least."""
    diary = Diary(report.recording)
    days = report.days.index[report.days["whole"]].tolist()[1:-1]
    wanted = max(1, round(len(days) / DAYS_A_CHANGE))
    planted: dict[pd.Timestamp, str] = {}
    for day in random.sample(days, len(days)):
        if len(planted) < wanted and all(abs((day - other).days) >= DAYS_APART for other in planted):
            kinds = sorted(random.sample(list(PLANTS), len(PLANTS)), key=used.__getitem__)
            planted[day] = next(kind for kind in kinds if PLANTS[kind](diary, day, random))
            used[planted[day]] += 1
    return diary.recording(), planted


def planted_trials(untouched: Report, rounds: int, nightly_rounds: int, seed: int) -> Iterator[Row]:
    random, used = Random(f"{untouched.name} {seed}"), Counter[str]()
    for round_number in range(rounds):
        recording, planted = plant(untouched, random, used)
        yield from _outcomes(recording, planted, "hindsight")
        for day, kind in planted.items():
            if round_number < nightly_rounds and (day - untouched.days.index[0]).days >= MIN_HISTORY:
                yield from _outcomes(until(recording, day + hours(24)), {day: kind}, "nightly")


def _outcomes(recording: Recording, planted: dict[pd.Timestamp, str], run: str) -> Iterator[Row]:
    for method, days in detect(analyse(recording, Resident())).items():
        # Ties count against the planted day, and so does having no score.
        in_top = days["score"].rank(ascending=False, method="max") <= round(days["score"].count() / 10)
        for day, kind in planted.items():
            found = {"top tenth": in_top.get(day, False), "flagged": days["flagged"].get(day, False)}
            yield {"home": recording.name, "run": run, "method": method, "kind": kind, "day": day} | found


def false_flags(untouched: Report) -> Row:
    """The share of whole days that each method flags, leaving out those on which a dose was missed."""
    missed = [
        pd.Timestamp(day)
        for day, findings in untouched.findings.items()
        if any(finding.kind == "missed_dose" and finding.alarming for finding in findings)
    ]
    days = untouched.days.index[untouched.days["whole"]].difference(missed)
    flagged = {method: found["flagged"].reindex(days).mean() for method, found in detect(untouched).items()}
    return {"home": untouched.name, "days": len(days), "missed dose": len(missed)} | flagged


def case_study(hh101: Report) -> pd.DataFrame:
    scores = hh101.days[["score", *CATEGORIES]].assign(paper=detect(hh101)["paper"]["score"])
    ranks = scores.rank(ascending=False, method="min").loc[pd.to_datetime(CASE_STUDY)].astype(int)
    return ranks.assign(status=hh101.days["status"])


def lasting_trials(seed: int) -> Iterator[Row]:
    """Simulated sleep that shortens by 80 minutes from the middle of the record, at once or to its end."""
    half = SIMULATED_DAYS // 2
    shapes = {
        "step": [0.0] * half + [1.0] * half,
        "trend": [0.0] * half + [day / half for day in range(half)],
    }
    for name, persona in PERSONAS.items():
        for shape, done in shapes.items():
            days = [replace(persona, wake_hour=persona.wake_hour - part * 80 / 60) for part in done]
            report = analyse(recording_of(live(days, seed, SIMULATED_START), name), Resident())
            told = [change for change in report.changes if change.subject == "sleep"]
            yield {
                "shape": shape,
                "found": len(told) == 1,
                "right shape": len(told) == 1 and told[0].kind == shape,
                "later days flagged": (report.days["status"].iloc[half:] == "unusual").mean(),
            }
