"""The analyst's part of a resident's folder: the seven views, the routine, and the exports."""

from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from shvis_report.model.report import Report
from shvis_report.model.wording import label_key
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.tables import data_files
from shvis_report.rendering.pages.views import Views


@dataclass(frozen=True)
class AnalystPart:
    files: dict[str, str]  # by their path in the resident's folder
    palette: Palette
    days: dict[date, dict[str, Any]]  # what each day's page must pass on to explore_day.html


def analyst_part(report: Report, frame: Frame) -> AnalystPart:
    views = Views.of(report)
    shared = {"views": views, "views_file": views.script_path}
    page = partial(frame.resident_page, report, **shared)
    files = {
        "explore.html": page(
            "explore_page.html",
            activities=_activity_rows(views),
            weighted=set(report.weights["category"]),
            data=views.overview(),
        ),
        "routine.html": page("routine.html", data=views.routine(), missing=_missing_habits(report)),
        "views.js": views.script,
        **data_files(report),
    }
    days = {
        day.date(): shared | {"record": record, "data": {"days": [record], "opening": [record["day"]]}}
        for day, record in zip(report.days.index, views.records.days, strict=True)
    }
    return AnalystPart(files, views.palette, days)


def _activity_rows(views: Views) -> list[dict[Any, Any]]:
    report, palette = views.report, views.palette
    table = report.activities.loc[palette.keys].assign(key=palette.keys, colour=palette.colours)
    groups = {label_key(name): name for name in report.settings.groups}
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return [row | {"group": groups.get(row["key"], "")} for row in rows]


def _missing_habits(report: Report) -> list[tuple[str, list[Any]]]:
    """Each routine activity that was ever missing, with the dates, the most often missing first."""
    if report.routine is None:
        return []
    missing = report.routine.by_activity[report.routine.by_activity["missing"]]
    dates = {
        str(report.activities.at[activity, "name"]): rows["date"].dt.date.tolist()
        for activity, rows in missing.groupby("activity", observed=True)
    }
    return sorted(dates.items(), key=lambda item: -len(item[1]))
