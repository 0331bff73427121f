"""One resident's folder: overview, days, routine, data quality and exports."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd

from shvis_report.judging.summary import Day, days_of, summarise
from shvis_report.model.report import Report
from shvis_report.model.wording import label_key
from shvis_report.rendering.pages.assets import fingerprint
from shvis_report.rendering.pages.calendar import months_of
from shvis_report.rendering.pages.comparison import comparisons
from shvis_report.rendering.pages.environment import compact_json
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.tables import data_files
from shvis_report.rendering.pages.views import Views

_MOST_RANKED = 6
Page = Callable[..., str]


def resident_files(report: Report, frame: Frame) -> dict[str, str]:
    """Files by their path inside the site."""
    files = resident_folder(Views.of(report), frame)
    return {f"residents/{report.recording.id}/{path}": text for path, text in files.items()}


def resident_folder(views: Views, frame: Frame) -> dict[str, str]:
    report = views.report
    days = days_of(report, report.days.index[0].date(), report.days.index[-1].date())
    shared = f"window.shvisViews = {compact_json(views.shared())};\n"
    page = partial(frame.resident_page, report, views=views, views_file=f"views.js?{fingerprint(shared)}")
    return {
        "index.html": overview_page(views, page, days),
        "routine.html": page("routine.html", data=views.routine(), missing=_missing_habits(report)),
        "guide.html": page("guide.html"),
        "quality.html": page("quality.html"),
        **_day_pages(views, page, days),
        "views.js": shared,
        **data_files(report),
    }


def overview_page(views: Views, page: Page, days: Sequence[Day]) -> str:
    report = views.report
    scores = report.days["score"].fillna(0).tolist()
    ranked = sorted(zip(scores, days, strict=True), key=lambda pair: -pair[0])
    return page(
        "resident.html",
        shell=True,
        week=summarise(report),
        months=months_of(days),
        ranked=[day for _, day in ranked if day.needs_attention][:_MOST_RANKED],
        attention_count=sum(day.needs_attention for day in days),
        activities=_activity_rows(views),
        weighted=set(report.weights["category"]),
        data=views.overview(),
    )


def _day_pages(views: Views, page: Page, days: Sequence[Day]) -> dict[str, str]:
    report = views.report
    tables = comparisons(report, views.palette)
    scores = report.days["score"]
    ranks = scores.rank(ascending=False, method="min").fillna(0).astype(int).tolist()
    similarities = report.days["similarity"].tolist()
    scored = int(scores.count())
    return {
        f"days/{day.date}.html": page(
            "day.html",
            home="../",
            day=day,
            previous=days[number - 1] if number else None,
            next=days[number + 1] if number + 1 < len(days) else None,
            rows=tables.get(day.date, []),
            rank=ranks[number],
            scored=scored,
            similarity=None if pd.isna(similarities[number]) else similarities[number],
            record=record,
            data={"days": [record | {"cells": []}], "opening": [record["day"]]},
        )
        for number, (day, record) in enumerate(zip(days, views.records.days, strict=True))
    }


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
