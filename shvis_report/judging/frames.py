"""The report's tables. Activities are as the config groups them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shvis_report.judging.absences import Absences
from shvis_report.judging.coverage import Coverage
from shvis_report.judging.doses import Dose
from shvis_report.judging.measures import Hours
from shvis_report.judging.observations import Observed, Window, can_see
from shvis_report.judging.past import recall, since_refit, usual_range
from shvis_report.judging.surprise import FEWEST_DAYS, Usual
from shvis_report.judging.timeline import Timeline
from shvis_report.model.recording import Recording
from shvis_report.model.report import Series
from shvis_report.model.settings import Family, Resident
from shvis_report.model.spans import Floats, Ints, Spans
from shvis_report.model.time import DAY
from shvis_report.model.wording import capitalised, label_key

FOLLOWED = ("sleep", "bedtime", "rising", "night_up", "night_toilet", "toilet", "out", "meals", "movement")


@dataclass(frozen=True)
class Activity:
    """A label, or a group of them."""

    members: tuple[str, ...]
    family: Family | None
    occurrences: Spans
    day: Ints  # of each occurrence


def group_labels(timeline: Timeline, settings: Resident) -> dict[str, Activity]:
    groups = {label: label_key(name) for name, members in settings.groups.items() for label in members}
    members: dict[str, list[str]] = {}
    for label in timeline.counted:
        members.setdefault(groups.get(label, label), []).append(label)
    activities = {}
    for key, labels in sorted(members.items()):
        families = {timeline.family(label) for label in labels}
        family = families.pop() if len(families) == 1 else None
        activities[key] = Activity(tuple(labels), family, *timeline.dated(timeline.spans_of(labels), family))
    return activities


def intervals_table(recording: Recording, timeline: Timeline, shown_as: dict[str, str]) -> pd.DataFrame:
    rows = recording.intervals
    care = [label for label in timeline.guests if timeline.is_care(label)]
    rows = rows.loc[~rows["guest"] | rows["activity"].isin(care), ["start", "end", "activity", "source"]]
    return rows.assign(activity=rows["activity"].map(shown_as)).reset_index(drop=True)


def activities_table(
    activities: dict[str, Activity], intervals: pd.DataFrame, timeline: Timeline, settings: Resident
) -> pd.DataFrame:
    written = timeline.names | {label_key(name): name for name in settings.groups}
    names = {key: settings.labels.get(key) or written[key] for key in activities}
    uses = Counter(names.values())
    columns = {
        "name": [name if uses[name] == 1 else f"{name} ({key})" for key, name in names.items()],
        "family": [activity.family or "" for activity in activities.values()],
        "members": [activity.members for activity in activities.values()],
        "count": intervals["activity"].value_counts().reindex(list(activities)).to_numpy(),
    }
    return pd.DataFrame(columns, pd.Index(list(activities), name="activity"))


def occurrences_table(activities: dict[str, Activity], timeline: Timeline) -> pd.DataFrame:
    parts = [
        (one.day * float(DAY), one.occurrences.start, one.occurrences.end) for one in activities.values()
    ]
    date, start, end = np.concatenate(parts, axis=1)
    keys = np.repeat(np.array(list(activities), object), [len(one.day) for one in activities.values()])
    order = np.argsort(start, kind="stable")
    date, start, end = (timeline.times(minutes[order]) for minutes in (date, start, end))
    return pd.DataFrame({"date": date, "activity": keys[order], "start": start, "end": end})


def daily_table(
    activities: dict[str, Activity], windows: dict[Hours, Window], timeline: Timeline, coverage: Coverage
) -> pd.DataFrame:
    """Each activity on each date with any record, counted from its occurrences, beside what is usual then."""
    days = timeline.days
    count, minutes = np.zeros((2, len(activities), days))
    start, closed = np.full(count.shape, np.nan), np.zeros(count.shape, bool)
    for row, one in enumerate(activities.values()):
        spans, day = one.occurrences[one.day < days], one.day[one.day < days]
        count[row], minutes[row] = np.bincount(day, None, days), np.bincount(day, spans.minutes, days)
        np.fmin.at(start[row], day, spans.start - day * DAY)
        closed[row] = (
            windows["slept"].final & windows["daytime"].final
            if one.family == "sleep"
            else windows["day"].final
        )
        closed[row] &= can_see(timeline.unknowable(one.members), timeline.each_day)

    pasts = [since_refit(coverage.past, timeline.eras(one.members)) for one in activities.values()]

    def usual(values: Floats) -> Floats:
        recalled = np.array(list(map(recall, np.where(closed, values, np.nan).astype(np.float32), pasts)))
        is_known = (recalled == recalled).sum(axis=-1) >= FEWEST_DAYS
        return np.where(is_known & coverage.has_learnt, usual_range(recalled), np.nan).astype(float)

    (count_low, _, count_high), (minutes_low, _, minutes_high) = usual(count), usual(minutes)
    columns = {
        "count": count.astype(int),
        "minutes": minutes,
        "start": start % DAY,
        "closed": closed,
        "count_low": count_low,
        "count_high": count_high,
        "minutes_low": minutes_low,
        "minutes_high": minutes_high,
        "usual_start": usual(start)[1] % DAY,
    }
    recorded = count.any(axis=0) | coverage.whole
    keys = {
        "date": timeline.dates[recorded].repeat(len(activities)),
        "activity": np.tile(np.array(list(activities), object), recorded.sum()),
    }
    return pd.DataFrame(keys | {name: values.T[recorded].ravel() for name, values in columns.items()})


def series_of(
    observed: list[Observed], usual: list[Usual], doses: list[Dose], timeline: Timeline
) -> dict[str, Series]:
    series = {}
    by_key = {one.measure.key: (one, its) for one, its in zip(observed, usual, strict=True)}
    for one, its in (by_key[key] for key in FOLLOWED if key in by_key):
        unit = one.measure.tally.unit
        if unit != "happened" and not np.isnan(one.settled).all():
            days = {"value": one.settled, "low": its.low, "middle": its.middle, "high": its.high}
            series[one.measure.key] = Series(
                one.title, unit, one.subject.estimated, pd.DataFrame(days, timeline.dates)
            )
    if rounds := [dose for dose in doses if not dose.is_medicine]:
        due = np.sum([dose.expected for dose in rounds], axis=0) * 1.0
        taken = np.sum([dose.expected & (dose.state == "recorded") for dose in rounds], axis=0)
        is_known = (due > 0) & (taken + np.sum([dose.missed for dose in rounds], axis=0) == due)
        due[due == 0] = np.nan
        days = {"value": np.where(is_known, taken, np.nan), "low": due, "middle": due, "high": due}
        series["doses"] = Series("Doses recorded", "count", False, pd.DataFrame(days, timeline.dates))
    return series


def doses_table(doses: list[Dose], timeline: Timeline, coverage: Coverage) -> pd.DataFrame:
    rows = [
        (
            timeline.time(day * DAY),
            dose.subject.key,
            capitalised(dose.subject.noun),
            timeline.time(dose.due[day]),
            str(dose.state[day]),
            timeline.meanings[dose.outcomes[day][1]].outcome
            if dose.missed[day] and day in dose.outcomes
            else "",
        )
        for dose in doses
        for day in np.flatnonzero(dose.expected & (coverage.status != "excluded")).tolist()
    ]
    table = pd.DataFrame(
        sorted(rows, key=lambda row: row[3]), columns=["date", "dose", "name", "due", "state", "outcome"]
    )
    return table.astype({"date": "datetime64[us]", "due": "datetime64[us]"})


def absences_table(absences: Absences, timeline: Timeline) -> pd.DataFrame:
    away = absences.all
    ongoing = (np.arange(len(away)) == len(away) - 1) & absences.is_still_out
    return pd.DataFrame(
        {"start": timeline.times(away.start), "end": timeline.times(away.end), "ongoing": ongoing}
    )
