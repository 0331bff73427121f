"""Which days the evidence makes unusual, and which questions did it."""

from dataclasses import dataclass

import numpy as np

from shvis_report.judging.evidence import RUNS, Evidence
from shvis_report.model.spans import Bools, Floats, Ints

PART_OF_IT = 0.25  # a question is a reason if it adds this share of what the strongest does


@dataclass(frozen=True)
class Verdicts:
    evidence: Evidence
    judged: Bools  # by day
    by_itself: Bools  # by day
    run: Ints  # by day: the length of the most telling run that ends there and is too odd for chance, or 0

    @classmethod
    def of(cls, evidence: Evidence, judged: Bools) -> "Verdicts":
        lengths = np.array(RUNS)
        runs = np.array([evidence.chance[days] for days in RUNS])
        run = np.where(judged & (runs.min(axis=0) <= evidence.allowance), lengths[runs.argmin(axis=0)], 0)
        return cls(evidence, judged, judged & (evidence.chance[1] <= evidence.allowance), run)

    @property
    def spell_begins(self) -> Bools:
        """A run of days raises one alarm, when it is first too odd for chance."""
        day = np.arange(len(self.run))
        latest = np.maximum.accumulate(np.where(self.run > 0, day, -np.inf))
        return np.asarray((self.run > 0) & (np.append(-np.inf, latest[:-1]) <= day - self.run))

    @property
    def score(self) -> Floats:
        """For ranking days: the surprise of the day as a whole, and of whatever was grave in it."""
        evidence = self.evidence
        as_a_run = np.where(self.spell_begins, np.min(list(evidence.chance.values()), axis=0), 1)
        together = -np.log(np.minimum(evidence.chance[1], as_a_run).clip(1e-300, 1))
        strongest = evidence.surprise.max(axis=0, initial=0)  # which orders the ordinary days
        return np.asarray(together + (evidence.surprise * evidence.grave).sum(axis=0) + strongest / 10)

    def alarms(self, day: int) -> list[int]:
        """The questions that make a day unusual by itself."""
        grave: list[int] = np.flatnonzero(self.evidence.grave[:, day]).tolist()
        return grave + (self.reasons(day, 1) if self.by_itself[day] else [])

    def reasons(self, day: int, days: int) -> list[int]:
        """The questions behind a run of `days` that ends on a day: the strongest of each topic, in order."""
        excess = self.evidence.excess[days][:, day]
        rows = np.flatnonzero(excess >= min(PART_OF_IT * excess.max(), excess.max()))
        return self.one_a_topic(rows[np.argsort(-excess[rows], kind="stable")].tolist())

    def one_a_topic(self, rows: list[int]) -> list[int]:
        """So that "no meals" is not followed by "no breakfast"."""
        by_topic: dict[str, int] = {}
        for row in rows:
            by_topic.setdefault(self.evidence.questions[row].observed.topic, row)
        return list(by_topic.values())
