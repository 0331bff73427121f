"""What judging and the papers hand to pages, charts and email: every number and sentence about one resident.

Dates in frames are midnight timestamps, clock times are minutes after midnight, and whatever was
not measured is NaN, never 0.
"""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

import pandas as pd

from shvis_report.model.assessment import Assessment
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Resident


@dataclass(frozen=True)
class Finding:
    """One thing that set a day apart: what was seen, against what is usual."""

    # emergency; missed_dose; not_done (a row whose outcome says so); new_label; silence (a gap in the
    # record); stillness; out_at_night; spell (on the day that a run of days first shows); or for any other
    # measure absent, more, less, early or late
    kind: str
    subject: str  # the label or dose that it is about, or else the measure
    sentence: str
    evidence: float  # minus the logarithm of its chance on an ordinary day
    # Worth a carer's attention by itself: what makes a whole day unusual, also on a partial one.
    alarming: bool = False
    activities: tuple[str, ...] = ()  # rows of Report.daily that it concerns
    facts: dict[str, float | str] = field(default_factory=dict)  # the numbers behind the sentence
    # The hours that it covers, and the dates whose same hours it calls usual.
    window: tuple[datetime, datetime] | None = None
    compared: tuple[date, ...] = ()
    headline: str = ""  # what was seen, in a few words and with no date or full stop
    at: datetime | None = None  # when it happened or, for something lacking, when that became known


@dataclass(frozen=True)
class Change:
    """A lasting step or slow trend."""

    kind: Literal["step", "trend"]
    subject: str
    since: date
    noticed: date  # the first date by which the record could show it
    sentence: str
    measure: str  # the chart's axis title, such as "Sleep, hours a night"
    values: "pd.Series[float]"  # by date, in the measure's unit
    fitted: "pd.Series[float]"  # the step or slope through them, on the same dates
    is_clock: bool = False  # values are hours after a midnight, and may pass 24
    activities: tuple[str, ...] = ()  # rows of Report.daily that it concerns
    # The first and last dates of the two periods whose levels the sentence gives.
    periods: tuple[tuple[date, date], ...] = ()
    hours: tuple[float, float] = (0, 1440)  # what each value covers, in minutes after its date's midnight
    headline: str = ""  # short, with no full stop


@dataclass(frozen=True)
class Matter:
    """Something told once for several days: a spell, a standing pattern, or a habit that has stopped."""

    kind: Literal["spell", "pattern", "stopped"]
    subject: str
    first: date
    last: date  # the record's last day while it stands
    standing: bool
    headline: str  # short, with no full stop
    sentence: str
    noticed: date  # the first date on which the record showed it


@dataclass(frozen=True)
class DayHours:
    """This person's one day, in minutes after its date's midnight. A day's timeline spans all of it."""

    night_opens: float = -180  # the night before, whose sleep belongs to this date
    opens: float = 0  # cut in their own night

    @property
    def closes(self) -> float:
        return self.opens + 1440


@dataclass(frozen=True)
class Series:
    """One of the measures that a carer follows, day by day."""

    title: str  # as "Sleep", or "In bed" where it is derived
    unit: Literal["minutes", "count", "clock"]  # a clock time is minutes after the date's midnight, or before
    estimated: bool
    days: pd.DataFrame  # by date: value, and what was usual then: low, middle, high


@dataclass(frozen=True)
class Routine:
    """ULTech's model of the typical day."""

    baseline: tuple[date, date]
    # cluster (a number), activity, start, minutes, share (of baseline days), room ("" if unknown)
    clusters: pd.DataFrame
    # The baseline's occurrences: date, activity, start, minutes, cluster (-1 for noise), noise (bool)
    points: pd.DataFrame
    scores: pd.DataFrame  # by date, each in [0, 1]: time (formula 1), duration, order, location
    by_activity: pd.DataFrame  # date, activity, similarity in [0, 1], missing (bool)
    toilet: pd.DataFrame  # from_hour, to_hour, visits (mean a day in the baseline), recent (last 14 days)


@dataclass(frozen=True, repr=False)
class Report:
    recording: Recording
    settings: Resident
    last_recorded: datetime  # the resident's own last activity
    # The resident's own start, end, activity, with the configured groups applied. The frames below
    # use these activities; findings judge the labels as logged, so a group cannot hide a missed dose.
    intervals: pd.DataFrame
    # A row for every date in the span: status, score, duration, times, start_time, similarity,
    # x, y (the MDS position), whole (bool: fully recorded, so part of what is usual)
    days: pd.DataFrame
    findings: dict[date, tuple[Finding, ...]]  # most important first; only dates that have any
    context: dict[date, tuple[str, ...]]  # sentences that are no alarm: visitors, holidays, why unjudged
    gaps: tuple[tuple[datetime, datetime], ...]  # stretches with nothing recorded
    changes: tuple[Change, ...]
    # The paper's Table 2, by activity: name, family (a Family or ""), members (tuple of labels),
    # count (intervals as read), incidence, per_day (mean occurrences on dates with any record),
    # minutes_per_day, median_minutes, usual_start, length ("long" or "short"), regular_start,
    # regular_times, regular_scene (bools; the last None without rooms),
    # duration, times, start_time (bools: in that category), reason (a sentence)
    activities: pd.DataFrame
    # date, activity, count, minutes, start, closed (bool: the activity's own day was fully recorded),
    # and what is usual then: count_low, count_high, minutes_low, minutes_high, usual_start.
    # A row for each activity on each date with any record, in order of date.
    daily: pd.DataFrame
    # category, activity, weight (summing to 1 within a category)
    weights: pd.DataFrame = field(default_factory=pd.DataFrame)
    k: int = 0  # the number of neighbours really used
    routine: Routine | None = None  # None where the record is too short
    hours: DayHours = DayHours()
    # date, activity, start, end: each occurrence that `daily` counts, under the date that counts it. Sleep is
    # dated from `hours.night_opens` and all else from `hours.opens`; one that runs over is cut in two there.
    occurrences: pd.DataFrame = field(default_factory=pd.DataFrame)
    # Those that the home can show of: sleep, bedtime, rising, night_up, night_toilet, toilet, out, meals,
    # doses, movement
    series: dict[str, Series] = field(default_factory=dict)
    matters: tuple[Matter, ...] = ()
    # Each regular dose on each date: date, dose (a key), name, due (the moment by which it is usually
    # recorded), state ("recorded", "missed", "pending" or "unknown"), outcome (a row's own words, or "")
    doses: pd.DataFrame = field(default_factory=pd.DataFrame)
    # start, end, ongoing (no return is recorded yet): each absence from home, short or long
    absences: pd.DataFrame = field(default_factory=pd.DataFrame)
    relabellings: tuple[Change, ...] = ()  # lasting changes that look like a new way of labelling
    _assessment: Assessment | None = None

    def __repr__(self) -> str:
        dates, unusual = self.days.index, (self.days["status"] == "unusual").sum()
        return (
            f"<Report {self.recording.id}: {len(dates)} days, {dates[0]:%Y-%m-%d} to {dates[-1]:%Y-%m-%d}, "
            f"{len(self.activities)} activities, {unusual} unusual>"
        )

    @property
    def assessment(self) -> Assessment:
        """Made last, from all the rest."""
        assert self._assessment is not None
        return self._assessment

    @property
    def last_recorded_in_zone(self) -> datetime:
        """With the home's zone, if one is set, so that a browser can work out its age."""
        return self.last_recorded.replace(tzinfo=self.settings.timezone, microsecond=0)

    @property
    def name(self) -> str:
        return self.settings.name or self.recording.name
