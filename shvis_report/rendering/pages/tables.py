"""One resident's results as tidy tables, their CSV exports, and the version and settings that made them."""

import csv
import io
import json
from typing import Any

import numpy as np
import pandas as pd

from shvis_report.model.recording import Recording
from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES
from shvis_report.model.spreadsheets import marked_as_text
from shvis_report.rendering.charts.parts import cells_of
from shvis_report.rendering.pages.environment import VERSION

DESCRIPTIONS = {
    "days.csv": "Each date’s status, scores, sentences and notes",
    "activities.csv": "The table of activities above",
    "intervals.csv": "Every interval, logged or derived",
    "features.csv": "Count, minutes and start, by day and activity",
    "weights.csv": "Each activity’s weight in each score",
    "routine_clusters.csv": "The routine’s habits",
    "routine_points.csv": "Each occurrence in the baseline, with its cluster",
    "routine_scores.csv": "Each date’s similarity by time, duration, order and location",
    "routine_activities.csv": "Similarity by date and activity, and what was missing",
    "settings.json": "The version, time and settings that made these",
}
_DIGITS = {"features": 2}  # 4 for any other table
# Paths, recipients and the like stay out of a site that may be shared.
_RESULT_KEYS = {
    "timezone", "date_order", "encoding", "since", "exclude", "baseline", "holidays", "families", "groups",
    "categories", "outcomes", "rules", "sensitivity", "silent_after_hours", "scores", "k", "dbscan",
}  # fmt: skip


def tables_of(report: Report) -> dict[str, pd.DataFrame]:
    """By the name of each export, and unrounded. A record too short for a routine has none of its tables."""
    tables = {
        "days": _days(report),
        "activities": _activities(report),
        "intervals": _intervals(report.recording),
        "features": report.daily,
        "weights": report.weights,
    }
    if routine := report.routine:
        tables["routine_clusters"] = routine.clusters
        tables["routine_points"] = routine.points
        tables["routine_scores"] = routine.scores.reset_index(names="date")
        tables["routine_activities"] = routine.by_activity
    return tables


def data_files(report: Report) -> dict[str, str]:
    tables = tables_of(report)
    files = {f"data/{name}.csv": csv_text(table, _DIGITS.get(name, 4)) for name, table in tables.items()}
    about = {
        "version": VERSION,
        "now": report.recording.as_of.isoformat(timespec="seconds"),
        "logs": [account.file for account in report.recording.accounts],
        "k_used": report.k,
        "settings": report.settings.model_dump(mode="json", include=_RESULT_KEYS),
    }
    return files | {"data/settings.json": json.dumps(about, indent=2, ensure_ascii=False) + "\n"}


def _days(report: Report) -> pd.DataFrame:
    dates, notes = [stamp.date() for stamp in report.days.index], report.recording.notes
    return (
        report.days[["status", "score", *CATEGORIES, "similarity"]]
        .assign(
            summary=[" ".join(finding.sentence for finding in report.findings.get(day, ())) for day in dates],
            context=[" ".join(report.context.get(day, ())) for day in dates],
            note=[" | ".join(note.text for note in notes if note.date == day) for day in dates],
        )
        .reset_index(names="date")
    )


def _intervals(recording: Recording) -> pd.DataFrame:
    """A derived activity has no label in any log to be matched with, so it goes by its name."""
    table = recording.intervals[["start", "end", "activity", "source"]]
    keys, derived = table["activity"].astype(str), table["source"] == "derived"
    return table.assign(activity=keys.mask(derived, keys.map(recording.labels))) if derived.any() else table


def _activities(report: Report) -> pd.DataFrame:
    table = report.activities.assign(members=report.activities["members"].map(" ".join))
    first = ["count", "incidence"]
    return table[[*first, *table.columns.drop(first)]].reset_index(names="activity")


def csv_text(table: pd.DataFrame, digits: int | None = None) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(table.columns)
    writer.writerows(zip(*(_cells(column, digits) for _, column in table.items()), strict=True))
    return text.getvalue()


def _cells(column: "pd.Series[Any]", digits: int | None) -> list[Any]:
    if column.dtype.kind in "biuf":
        return cells_of(column, digits)
    codes, distinct = pd.factorize(column)
    if column.dtype.kind == "M":
        written = distinct.astype(str).tolist()
    else:
        written = [marked_as_text(cell) if isinstance(cell, str) else cell for cell in distinct.tolist()]
    return cells_of(np.array([*written, None], object)[codes], None)
