"""The CSV exports, and the version and settings that made them."""

import json
import re

import pandas as pd

from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES
from shvis_report.rendering.pages.environment import VERSION

# A spreadsheet runs a cell that begins with one of these. In some locales it also starts a new
# cell at a semicolon or a tab.
_FORMULA = re.compile(r"(^|[;\t\r\n])([\s\"]*[=+\-@])")
# Paths, recipients and the like stay out of a site that may be shared.
_SCORING_KEYS = {
    "timezone",
    "date_order",
    "since",
    "k",
    "holidays",
    "families",
    "groups",
    "categories",
    "exclude",
    "baseline",
}


def data_files(report: Report) -> dict[str, str]:
    tables = {
        "days": _days(report),
        "activities": _activities(report),
        "intervals": report.recording.intervals[["start", "end", "activity"]],
        "features": report.daily.round(dict.fromkeys(report.daily.select_dtypes("float"), 2)),
        "weights": report.weights.round(4),
    }
    about = {
        "version": VERSION,
        "logs": [account.file for account in report.recording.accounts],
        "k_used": report.k,
        "settings": report.settings.model_dump(mode="json", include=_SCORING_KEYS),
    }
    files = {f"data/{name}.csv": csv_text(table) for name, table in tables.items()}
    return files | {"data/settings.json": json.dumps(about, indent=2, ensure_ascii=False) + "\n"}


def _days(report: Report) -> pd.DataFrame:
    dates = [stamp.date() for stamp in report.days.index]
    return (
        report.days[["status", "score", *CATEGORIES, "similarity"]]
        .round(4)
        .assign(
            summary=[" ".join(finding.sentence for finding in report.findings.get(day, ())) for day in dates],
            context=[" ".join(report.context.get(day, ())) for day in dates],
            note=[report.settings.notes.get(day, "") for day in dates],
        )
        .reset_index(names="date")
    )


def _activities(report: Report) -> pd.DataFrame:
    table = report.activities.assign(members=report.activities["members"].map(" ".join)).round(4)
    first = ["count", "incidence"]
    return table[[*first, *table.columns.drop(first)]].reset_index(names="activity")


def csv_text(table: pd.DataFrame) -> str:
    words = [name for name in table if pd.api.types.infer_dtype(table[name]) in ("string", "categorical")]
    as_text = {str(name): _as_text(table[name]) for name in words}
    return table.assign(**as_text).to_csv(index=False, lineterminator="\n")


def _as_text(cells: "pd.Series[str]") -> "pd.Series[str]":
    return cells.map({text: _FORMULA.sub(r"\1'\2", text) for text in cells.dropna().unique()})
