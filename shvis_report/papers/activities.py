"""The SHVis paper's Table 2 for one home, and the categories that follow from it (its section 4.2)."""

from typing import Any

import numpy as np
import pandas as pd

from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES, Category
from shvis_report.model.spans import Spans, each_day
from shvis_report.model.time import DAY
from shvis_report.model.wording import clock, duration
from shvis_report.papers.grid import Grid, median
from shvis_report.papers.rooms import RoomUse

LONG_OCCURRENCE, LONG_DAY = 20, 60  # mean minutes, each time or on the days with any
MIN_INCIDENCE, MIN_START_INCIDENCE = 0.2, 0.5
START_WITHIN = 90  # minutes from the usual start, on half of the days
ONE_TIME_OF_DAY = 0.75  # the starts' mean resultant length on the clock, which is 1 if they all coincide
SAME_COUNT, SAME_ROOM = 0.7, 0.6


def describe_activities(report: Report, grid: Grid, rooms: RoomUse) -> pd.DataFrame:
    """Incidence and the two daily means share one divisor, the dates with any record, so that they agree."""
    calendar = each_day(len(grid.dates))
    recorded = max(int(np.count_nonzero(Spans.union(grid.logged).touching(calendar))), 1)
    in_main_room = rooms.shares().max(axis=1)
    given = report.activities[["name", "count", "family", "members"]]
    rows = []
    for column, key in enumerate(grid.keys):
        row = {
            "incidence": np.count_nonzero(grid.logged[column].joined().touching(calendar)) / recorded,
            "per_day": grid.count[:, column].sum() / recorded,
            "minutes_per_day": grid.minutes[:, column].sum() / recorded,
            **_habits(grid, column),
            "regular_scene": None if np.isnan(share := in_main_room[column]) else bool(share >= SAME_ROOM),
        }
        chosen, reason = _categories(row, report.settings.categories.get(key))
        rows.append(row | {category: category in chosen for category in CATEGORIES} | {"reason": reason})
    table = given.join(pd.DataFrame(rows, index=given.index))
    first = ["name", "count", "incidence"]
    return table[[*first, *table.columns.drop(first, errors="ignore")]]


def _habits(grid: Grid, column: int) -> dict[str, Any]:
    spans = grid.occurrences[column].spans
    times = max(len(spans), 1)
    counts, starts = grid.count[grid.typical[:, column], column], grid.start[:, column]
    its_days, usual_start, usual_count = np.count_nonzero(~np.isnan(starts)), median(starts), median(counts)
    on_its_days = grid.minutes[:, column].sum() / max(its_days, 1)
    is_long = spans.minutes.sum() / times >= LONG_OCCURRENCE or on_its_days >= LONG_DAY
    together = abs(np.exp(2j * np.pi * spans.start / DAY).sum()) / times
    # A broken night starts several times, and still has one bedtime.
    has_one_time = grid.families[column] == "sleep" or (together >= ONE_TIME_OF_DAY and times <= 2 * its_days)
    return {
        "median_minutes": median(spans.minutes),
        "minutes_on_its_days": on_its_days,
        "usual_start": usual_start % DAY,
        "length": "long" if is_long else "short",
        "regular_start": bool(
            its_days >= 3 and has_one_time and median(np.abs(starts - usual_start)) <= START_WITHIN
        ),
        "regular_times": bool(usual_count > 0 and (counts == round(usual_count)).mean() >= SAME_COUNT),
    }


def _categories(
    row: dict[str, Any], configured: tuple[Category, ...] | None
) -> tuple[tuple[Category, ...], str]:
    """The scores that an activity goes into, and a sentence that says why."""
    if configured is not None:
        return configured, "Set in the configuration." if configured else "Left out in the configuration."
    if row["incidence"] < MIN_INCIDENCE or np.isnan(row["median_minutes"]):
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
