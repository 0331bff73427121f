"""One compact record per date. The views unpack these, so a page only has to choose which to show.

Each has day, label, status, verdict, flagged, whole, score, duration, times, start_time, x, y, and lists:

    a, s, e, own   each occurrence that the date counts (own is 1) or that reaches into its hours (0):
                   activity, start and end, in minutes after the date's midnight
    cells          the heat Gantt's cells that its own occurrences touch, as activity * SLOTS + slot
    counts         occurrences of each activity; null where that is not known
    odd            the tree map's tiles whose activity was outside its usual range, as `tile_number` gives
    p, pa, pv      place, activity (-1 for none) and amount of sensor use
"""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

import numpy as np
import pandas as pd

from shvis_report.judging.summary import STATUS_NAMES, days_of
from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES
from shvis_report.model.spans import Floats, Ints, counting_from, minutes_after
from shvis_report.model.time import DAY
from shvis_report.model.wording import counted, date_range, short_date
from shvis_report.papers.activities import START_WITHIN
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import day_numbers, rows_of
from shvis_report.rendering.charts.places import Places

SLOT_MINUTES = 30
SLOTS = DAY // SLOT_MINUTES
Record = dict[str, Any]
AVERAGE: Record = {"pick": -1, "label": "Average"}


def day_records(report: Report, palette: Palette, places: Places | None) -> list[Record]:
    dates = report.days.index
    days = rows_of(
        report.days[["status", "whole", "score", *CATEGORIES, "x", "y"]],
        day=day_numbers(dates),
        label=[short_date(day) for day in dates],
        verdict=[STATUS_NAMES[status] for status in report.days["status"].tolist()],
        flagged=[day.needs_attention for day in days_of(report, dates[0].date(), dates[-1].date())],
    )
    row, a = _rows(report, report.occurrences), palette.positions_in(report.occurrences)
    start, end = (minutes_after(dates[0], report.occurrences[edge]) for edge in ("start", "end"))
    opens = report.hours.opens
    _attach(days, **_bars(row, a, start, end, opens))
    _attach(days, **_cells(row, a, start - opens, end - opens, len(palette.keys)))
    _attach(days, **_odd_tiles(report, palette))
    if places:
        _attach(days, **_sensor_use(report, palette, places))
    for day, counts in zip(days, _counts(report, palette), strict=True):
        day["counts"] = counts
    return days


def average_day(days: Sequence[Record], activities: int) -> Record:
    """The grey in the heat Gantt and the radar, over those of the dates that were fully recorded."""
    whole = [day for day in days if day["whole"]]
    if not whole:
        return AVERAGE | {"shares": [], "counts": [None] * activities, "basis": "no fully recorded day yet"}
    touched = np.bincount([cell for day in whole for cell in day["cells"]], minlength=activities * SLOTS)
    # A count that is unknown has nothing recorded. To leave those days out would raise the mean.
    counts = np.nan_to_num(np.array([day["counts"] for day in whole], float))
    first, last = (date(1970, 1, 1) + timedelta(whole[end]["day"]) for end in (0, -1))
    return AVERAGE | {
        "shares": (touched / len(whole)).round(3).tolist(),
        "counts": counts.mean(axis=0).round(2).tolist(),
        "basis": f"{counted(len(whole), 'fully recorded day')}, {date_range(first, last)}",
    }


def tile_number(category: Any, activity: Any) -> Any:
    """From the positions of a category and an activity, or from arrays of them."""
    return activity * len(CATEGORIES) + category


def _rows(report: Report, table: pd.DataFrame) -> Ints:
    return np.asarray((table["date"].to_numpy() - report.days.index.to_numpy()[0]) // np.timedelta64(1, "D"))


def _attach(days: list[Record], row: Ints, **columns: Any) -> None:
    """Give each day its slice of every column, as lists."""
    order = np.argsort(row, kind="stable")
    edges = np.searchsorted(row[order], np.arange(len(days) + 1)).tolist()
    for name, column in columns.items():
        values = column[order].tolist()
        for number, day in enumerate(days):
            day[name] = values[edges[number] : edges[number + 1]]


def _bars(counted_by: Ints, a: Ints, start: Floats, end: Floats, opens: float) -> dict[str, Any]:
    """The longest first, so that short ones are drawn on top."""
    touching, touched = _steps(start - opens, end - opens, DAY)
    visiting = touched != counted_by[touching]
    bar, row = np.append(np.arange(len(a)), touching[visiting]), np.append(counted_by, touched[visiting])
    order = np.argsort((start - end)[bar], kind="stable")
    bar, row = bar[order], row[order]
    s, e = ((edge[bar] - row * DAY).round(2) for edge in (start, end))
    return {"row": row, "a": a[bar], "s": s, "e": e, "own": (row == counted_by[bar]).astype(int)}


def _cells(row: Ints, a: Ints, start: Floats, end: Floats, activities: int) -> dict[str, Any]:
    """Slots are counted round the clock from the day's opening, so the night before joins up."""
    bar, slot = _steps(start, end, SLOT_MINUTES)
    distinct = np.unique((row[bar] * activities + a[bar]) * SLOTS + slot % SLOTS)
    rows, cells = np.divmod(distinct, activities * SLOTS)
    return {"row": rows, "cells": cells}


def _steps(start: Floats, end: Floats, size: int) -> tuple[Ints, Ints]:
    """For each step of this size that a span touches: the span's position and the step's number."""
    first = (start // size).astype(int)
    return counting_from(first, np.maximum(np.ceil(end / size).astype(int) - first, 1))


def _counts(report: Report, palette: Palette) -> list[list[int | None]]:
    # Until an activity's day has been recorded to its end, none so far does not mean none.
    count = report.daily["count"].to_numpy(int)
    known = report.daily["closed"].to_numpy(bool) | (count > 0)
    counts = np.full((len(report.days), len(palette.keys)), None)
    counts[_rows(report, report.daily)[known], palette.positions_in(report.daily)[known]] = count[
        known
    ].tolist()
    rows: list[list[int | None]] = counts.tolist()
    return rows


def _odd_tiles(report: Report, palette: Palette) -> dict[str, Any]:
    daily = {name: column.to_numpy() for name, column in report.daily.items() if name != "activity"}
    closed = daily["closed"] > 0

    def is_outside(name: str) -> Any:
        return (daily[name] > daily[f"{name}_high"]) | (closed & (daily[name] < daily[f"{name}_low"]))

    off_time = np.abs((daily["start"] - daily["usual_start"] + DAY / 2) % DAY - DAY / 2) > START_WITHIN
    odd = {"duration": is_outside("minutes"), "times": is_outside("count")}
    odd["start_time"] = off_time | (closed & (daily["count"] == 0))
    category, at = np.nonzero([odd[name] for name in CATEGORIES])
    tiles = tile_number(category, palette.positions_in(report.daily)[at])
    return {"row": _rows(report, report.daily)[at], "odd": tiles}


def _sensor_use(report: Report, palette: Palette, places: Places) -> dict[str, Any]:
    use, members = places.use, report.activities["members"]
    position = {label: palette.position[str(key)] for key, labels in members.items() for label in labels}
    label, labels = pd.factorize(use["activity"])
    shape = len(report.days), len(places.names), len(palette.keys) + 1
    row, pa = _rows(report, use), np.array([position.get(each, -1) for each in labels])[label]
    inside = (row >= 0) & (row < shape[0])
    cell = np.ravel_multi_index((row[inside], use["place"].to_numpy()[inside], pa[inside] + 1), shape)
    cells, which = np.unique(cell, return_inverse=True)
    amounts = np.ceil(np.bincount(which, use["amount"].to_numpy(float)[inside])).astype(int)
    row, p, pa = np.unravel_index(cells[amounts > 0], shape)
    return {"row": row, "p": p, "pa": pa - 1, "pv": amounts[amounts > 0]}
