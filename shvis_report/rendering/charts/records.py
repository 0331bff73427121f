"""One compact record per date. The views unpack these, so a page only has to choose which to show."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from shvis_report.judging.summary import STATUS_NAMES, days_of
from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES
from shvis_report.model.time import DAY
from shvis_report.model.wording import short_date
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import day_numbers, rows_of
from shvis_report.rendering.charts.places import Places

SLOT_MINUTES = 30
SLOTS = DAY // SLOT_MINUTES


@dataclass(frozen=True)
class Records:
    # By date: day, label, status, verdict, flagged, whole, score, duration, times, start_time, x, y, and:
    #   a, s, e    each bar's activity, start and end
    #   cells      the heat Gantt's cells that it touches, as activity * SLOTS + slot
    #   counts     occurrences of each activity; null where that is not known
    #   p, pa, pv  place, activity (-1 for none) and amount of sensor use
    days: list[dict[str, Any]]
    cell_shares: list[float]  # of whole days
    mean_counts: list[float]


def day_records(report: Report, palette: Palette, places: Places | None) -> Records:
    dates = report.days.index
    table = report.days[["status", "whole", "score", *CATEGORIES, "x", "y"]].assign(
        day=day_numbers(dates),
        label=[short_date(day) for day in dates],
        verdict=report.days["status"].map(STATUS_NAMES),
        flagged=[day.needs_attention for day in days_of(report, dates[0].date(), dates[-1].date())],
    )
    days = rows_of(table)
    bars = _bars(report, palette)
    cells = _cells(bars)
    counts = _counts(report, palette)
    _attach(days, bars.round(1))
    _attach(days, cells)
    if places:
        _attach(days, _sensor_use(report, palette, places))
    for day, row in zip(days, counts.to_numpy(float).tolist(), strict=True):
        day["counts"] = [None if math.isnan(count) else int(count) for count in row]

    whole = table["whole"].to_numpy(bool)
    touched = np.bincount(cells["cells"][whole[cells["row"]]], minlength=len(palette.keys) * SLOTS)
    shares = touched / max(whole.sum(), 1)
    return Records(days, shares.round(3).tolist(), counts[whole].mean().fillna(0).round(2).tolist())


def _attach(days: list[dict[str, Any]], frame: pd.DataFrame) -> None:
    """Give each day its slice of every column, as lists."""
    frame = frame.sort_values("row", kind="stable")
    edges = np.searchsorted(frame["row"], np.arange(len(days) + 1)).tolist()
    for column in frame.columns.drop("row"):
        values = frame[column].tolist()
        for row, day in enumerate(days):
            day[column] = values[edges[row] : edges[row + 1]]


def _bars(report: Report, palette: Palette) -> pd.DataFrame:
    """Intervals cut at midnight, the longest first so that short ones are drawn on top."""
    spans = report.intervals.assign(a=report.intervals["activity"].map(palette.position).astype(int))
    spans = spans.sort_values(["a", "start"])
    start, end = ((spans[edge] - report.days.index[0]) / pd.Timedelta(minutes=1) for edge in ("start", "end"))
    # Overlaps within one activity would count twice in the cumulative mode.
    start = start.clip(lower=end.groupby(spans["a"]).cummax().groupby(spans["a"]).shift())
    spans = pd.DataFrame({"a": spans["a"], "s": start, "e": end})[start <= end]
    piece, row = _steps(spans["s"].to_numpy(), spans["e"].to_numpy(), DAY)
    pieces = spans.iloc[piece].reset_index(drop=True)
    clock = pieces[["s", "e"]].sub(row * DAY, axis=0).clip(0, DAY)
    bars: pd.DataFrame = clock.assign(row=row, a=pieces["a"])[(row >= 0) & (row < len(report.days))]
    return bars.iloc[np.argsort((bars["s"] - bars["e"]).to_numpy(), kind="stable")]


def _cells(bars: pd.DataFrame) -> pd.DataFrame:
    bar, slot = _steps(bars["s"].to_numpy(), bars["e"].to_numpy(), SLOT_MINUTES)
    cells = bars["a"].to_numpy()[bar] * SLOTS + slot.clip(max=SLOTS - 1)
    return pd.DataFrame({"row": bars["row"].to_numpy()[bar], "cells": cells}).drop_duplicates()


def _steps(start: np.ndarray, end: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """For each step of this size that a span touches: the span's position and the step's number."""
    first = (start // size).astype(int)
    touched = np.maximum(np.ceil(end / size).astype(int) - first, 1)
    span = np.repeat(np.arange(len(first)), touched)
    return span, first[span] + np.arange(len(span)) - (touched.cumsum() - touched)[span]


def _counts(report: Report, palette: Palette) -> pd.DataFrame:
    daily = report.daily
    # Until an activity's day has been recorded to its end, none so far does not mean none.
    known = daily["count"].where(daily["closed"] | (daily["count"] > 0))
    counts = daily.assign(count=known).pivot(index="date", columns="activity", values="count")
    return counts.reindex(index=report.days.index, columns=palette.keys)


def _sensor_use(report: Report, palette: Palette, places: Places) -> pd.DataFrame:
    use = places.use
    group_of = {label: key for key, labels in report.activities["members"].items() for label in labels}
    position = {label: palette.position[str(key)] for label, key in group_of.items()}
    rows = pd.DataFrame(
        {
            "row": (use["date"] - report.days.index[0]).dt.days,
            "p": use["place"],
            "pa": use["activity"].astype(str).map(position).fillna(-1).astype(int),
            "pv": use["amount"],
        }
    )
    summed = rows.groupby(["row", "p", "pa"], as_index=False).sum()
    return summed.assign(pv=np.ceil(summed["pv"]).astype(int))
