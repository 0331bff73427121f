"""The longer view for a carer: trends, the usual day, and the parts of a month's review."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from shvis_report.model.report import Series

# For a time of day, "above" is later.
Standing = Literal["usual", "above", "below", "unknown"]


@dataclass(frozen=True)
class Trend:
    """One measure in the record's last week, against what was usual before that week."""

    key: str  # in Report.series
    series: Series
    standing: Standing
    now: str  # as "7 h 36", "22:40" or "1.5"; "" if not measured
    usual: str  # as "7 h 10 to 8 h 20"; "" while it is unknown
    verdict: str  # as "As usual" or "Later than usual"
    sentence: str


@dataclass(frozen=True)
class Comparison:
    """One measure in a period, against an earlier period."""

    key: str  # in Report.series
    title: str
    estimated: bool
    standing: Standing
    value: str  # "" if not measured
    before: str
    change: str  # as "40 min less" or "About the same"; "" if either is unknown


@dataclass(frozen=True)
class Habit:
    """Something done at about the same time on most days."""

    activity: str  # a row of Report.activities
    name: str
    family: str
    start: float  # minutes after the date's midnight; below 0 for the night before
    minutes: float
    share: float  # of days


@dataclass(frozen=True)
class UsualDay:
    first: date
    last: date
    habits: tuple[Habit, ...]  # in order of start


@dataclass(frozen=True)
class UsualDays:
    now: UsualDay
    baseline: UsualDay | None  # None until the record holds two periods that do not overlap
    measures: tuple[Comparison, ...]  # now, against the baseline


@dataclass(frozen=True)
class DoseCount:
    """One regular dose over a period. Days on which it is not yet due are left out."""

    name: str
    recorded: int
    missed: tuple[date, ...]
    unknown: int  # days on which the record cannot say

    @property
    def out_of(self) -> int:
        return self.recorded + len(self.missed)

    @property
    def sentence(self) -> str:
        if not self.out_of:
            return f"{self.name}: not known"
        doubt = f", and {self.unknown} not known" if self.unknown else ""
        return f"{self.name}: {self.recorded} of {self.out_of}{doubt}"
