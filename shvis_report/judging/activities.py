"""The activities as the analyst sees them: grouped, described, and put in the paper's categories."""

from typing import Any

import numpy as np
import pandas as pd

from shvis_report.judging.features import Features
from shvis_report.judging.habits import Habits
from shvis_report.judging.timeline import Timeline
from shvis_report.model.recording import Recording
from shvis_report.model.settings import CATEGORIES, Category, Resident
from shvis_report.model.spans import Floats
from shvis_report.model.time import DAY
from shvis_report.model.wording import clock, duration, label_key

LONG_OCCURRENCE, LONG_DAY = 20, 60  # mean minutes, each time or on the days with any
MIN_INCIDENCE, MIN_START_INCIDENCE = 0.2, 0.5
START_WITHIN = 90  # minutes from the usual start, on half of the days
SAME_COUNT, SAME_ROOM = 0.7, 0.6


def own_intervals(recording: Recording, timeline: Timeline) -> pd.DataFrame:
    own = recording.intervals.loc[~recording.intervals["guest"], ["start", "end", "activity"]]
    return own.assign(activity=own["activity"].map(timeline.shown_as)).reset_index(drop=True)


def room_use(recording: Recording, timeline: Timeline) -> "pd.Series[float]":
    """Sensor use by activity, date and room; empty where the log names no rooms."""
    columns = ["activity", "date", "room"]
    use = recording.sensing.use if recording.sensing else pd.DataFrame(columns=[*columns, "amount"])
    use = use[(use["room"] != "") & (use["amount"] > 0)]
    return (
        use.assign(activity=use["activity"].astype(str).map(timeline.shown_as))
        .groupby(columns)["amount"]
        .sum()
    )


def describe_activities(
    features: dict[str, Features],
    intervals: pd.DataFrame,
    rooms: "pd.Series[float]",
    timeline: Timeline,
    settings: Resident,
) -> pd.DataFrame:
    """The paper's Table 2 for this home."""
    recorded_days = timeline.touched_by(timeline.spans_of(timeline.own)).sum()
    by_room = rooms.groupby(["activity", "room"]).sum().groupby("activity")
    in_main_room = (by_room.max() / by_room.sum()).to_dict()
    counts = intervals["activity"].value_counts().to_dict()
    names = _unique_names(list(features), timeline, settings)
    rows = {}
    for key, measured in features.items():
        incidence = timeline.touched_by(measured.subject.spans).sum() / recorded_days
        row = {"name": names[key], "count": counts[key], "incidence": incidence} | _statistics(measured)
        row["regular_scene"] = bool(in_main_room[key] >= SAME_ROOM) if key in in_main_room else None
        chosen, reason = _categories(row, settings.categories.get(key))
        rows[key] = row | {category: category in chosen for category in CATEGORIES} | {"reason": reason}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("activity")


def _unique_names(keys: list[str], timeline: Timeline, settings: Resident) -> dict[str, str]:
    written = timeline.names | {label_key(name): name for name in settings.groups}
    names = [settings.labels.get(key) or written[key] for key in keys]
    return {
        key: name if names.count(name) == 1 else f"{name} ({key})"
        for key, name in zip(keys, names, strict=True)
    }


def _statistics(features: Features) -> dict[str, Any]:
    subject = features.subject
    counts, minutes = (features.values[measure][features.typical] for measure in ("count", "minutes"))
    starts = features.values["start"][~np.isnan(features.values["start"])]
    usual_start = _median(starts)
    on_its_days = subject.spans.minutes.sum() / max(features.present.sum(), 1)
    is_long = subject.occurrences.minutes.mean() >= LONG_OCCURRENCE or on_its_days >= LONG_DAY
    return {
        "family": subject.family or "",
        "members": subject.labels,
        "per_day": counts.mean() if len(counts) else np.nan,
        "minutes_per_day": minutes.mean() if len(minutes) else np.nan,
        "median_minutes": _median(subject.occurrences.minutes),
        "minutes_on_its_days": on_its_days,
        "usual_start": usual_start % DAY,
        "length": "long" if is_long else "short",
        "regular_start": bool(
            len(starts) >= 3
            and _median(np.abs(starts - usual_start)) <= START_WITHIN
            and subject.keeps_time
            and (subject.family == "sleep" or len(subject.occurrences) <= 2 * len(starts))
        ),
        "regular_times": bool(
            _median(counts) > 0 and (counts == round(_median(counts))).mean() >= SAME_COUNT
        ),
    }


def _median(values: Floats) -> float:
    return float(np.median(values)) if len(values) else np.nan


def _categories(
    row: dict[str, Any], configured: tuple[Category, ...] | None
) -> tuple[tuple[Category, ...], str]:
    """The reasoning of the paper's section 4.2, and a sentence that gives it."""
    if configured is not None:
        return configured, "Set in the configuration." if configured else "Left out in the configuration."
    if row["incidence"] < MIN_INCIDENCE:
        return (
            (),
            f"Left out: recorded on only {row['incidence']:.1%} of days, so nothing about it is stable.",
        )
    each = f"typically {duration(row['median_minutes'])} at a time"
    chosen: tuple[Category, ...]
    if row["length"] == "long":
        in_all = f"{duration(row['minutes_on_its_days'])} in all on the days it occurs"
        chosen, reason = ("duration",), f"Long ({each}, {in_all}), so its duration counts."
    else:
        chosen, reason = ("times",), f"Short ({each}), so the number of times counts."
    if row["regular_start"] and row["incidence"] >= MIN_START_INCIDENCE:
        reason += f" It usually starts near {clock(row['usual_start'])}, so its start time counts too."
        return (*chosen, "start_time"), reason
    return chosen, reason


def daily_table(habits: dict[str, Habits], timeline: Timeline) -> pd.DataFrame:
    """Each activity on each date with any record, beside what is usual then."""
    recorded = timeline.touched_by(timeline.spans_of(timeline.own))
    columns = [
        {
            "count": habit.features.values["count"],
            "minutes": habit.features.values["minutes"],
            "start": habit.features.values["start"] % DAY,
            "closed": habit.features.closed,
            "count_low": habit.usual("count").low,
            "count_high": habit.usual("count").high,
            "minutes_low": habit.usual("minutes").low,
            "minutes_high": habit.usual("minutes").high,
            "usual_start": habit.usual("start").middle % DAY,
        }
        for habit in habits.values()
    ]
    index = pd.MultiIndex.from_product([timeline.dates[recorded], list(habits)], names=["date", "activity"])
    table = {name: np.column_stack([own[name] for own in columns])[recorded].ravel() for name in columns[0]}
    return pd.DataFrame(table, index=index).astype({"count": int}).reset_index()
