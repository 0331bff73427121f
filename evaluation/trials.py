"""Plant one change at a time, and judge the record as it stood on the morning after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import pandas as pd

from evaluation.detectors import baseline_scores, chance_of_flag
from evaluation.diary import Diary
from evaluation.homes import MORNING_RUN, until
from evaluation.plants import DAYS_TAKEN, PLANTS
from evaluation.random_changes import RandomChange
from shvis_report.judging.past import LEARNING_DAYS
from shvis_report.model.recording import Recording
from shvis_report.model.report import Report

MOST_WEIGHT = 60  # days: a longer record is drawn no oftener than one of this length
TRIES = 200

Row = dict[str, object]


@dataclass(frozen=True)
class Trial:
    kind: str
    recording: Recording  # as the morning run reads it
    days: "pd.Index[pd.Timestamp]"  # those whose hours the change touches
    history: int  # whole days before them


def is_flagged(report: Report, day: pd.Timestamp) -> bool:
    """A gap that a change happened to leave does not count."""
    return any(one.alarming and one.kind != "silence" for one in report.findings.get(day.date(), ()))


def draw_trials(untouched: Sequence[Report], kind: str, number: int, seed: int) -> Iterator[Trial]:
    """Of one of PLANTS or, for "random", until that many are large. Only unflagged days are planted."""
    random = Random(f"{kind} {seed}")
    clear = [_clear_days(report) for report in untouched]
    weights = [min(days.sum(), MOST_WEIGHT) for days in clear]
    for _ in range(number):
        for _ in range(TRIES):
            (home,) = random.choices(range(len(untouched)), weights)
            first = random.choice(np.flatnonzero(clear[home]).tolist())
            if trial := _plant(untouched[home], clear[home], first, kind, random):
                yield trial
                if trial.kind != "random, smaller":
                    break


def _clear_days(report: Report) -> np.ndarray:
    days = report.days
    is_learnt = days["whole"].cumsum() > LEARNING_DAYS
    return np.append(((days["status"] == "usual") & is_learnt).to_numpy()[:-1], False)


def _plant(report: Report, clear: np.ndarray, first: int, kind: str, random: Random) -> Trial | None:
    change = RandomChange.draw(random) if kind == "random" else None
    length = change.days if change else DAYS_TAKEN.get(kind, 1)
    if not clear[first : first + length].all():
        return None
    day = report.days.index[first]
    diary = Diary(report.recording, day)
    before = diary.rows.copy()
    if change:
        is_large = change.plant(diary, day, random)
        if is_large is None:
            return None
        kind = "random, large" if is_large else "random, smaller"
    elif not PLANTS[kind](diary, day, random):
        return None
    # What is planted in the small hours falls in one day, and in the night before the next.
    new = pd.concat([before, diary.rows]).drop_duplicates(keep=False)
    new = new[~new["activity"].isin(diary.labels["sleep"])]
    cut = pd.Timedelta(minutes=report.hours.opens)
    begins = first - bool(change and (new["start"] < day + cut).any() and clear[first - 1])
    runs_on = change and (new["end"] > day + pd.Timedelta(days=length) - pd.Timedelta(hours=2)).any()
    days = report.days.index[begins : first + length + bool(runs_on and clear[first + length])]
    history = int(report.days["whole"].iloc[:first].sum())
    return Trial(kind, until(diary.recording(), days[-1] + MORNING_RUN), days, history)


def outcome(trial: Trial, report: Report, share: float | None = None) -> Row:
    """With a `share` of days to flag, the other methods are asked too."""
    found = [one for day in trial.days for one in report.findings.get(day.date(), ())]
    row: Row = {"home": report.recording.id, "kind": trial.kind, "history": trial.history}
    row["ours"] = any(is_flagged(report, day) for day in trial.days)
    row["dose told"] = any(one.kind == "missed_dose" for one in found)
    for method, scores in baseline_scores(report).items() if share else ():
        row[method] = max(chance_of_flag(scores, day, share or 0) for day in trial.days)
    return row
