"""The analyst's part of a resident's folder: the seven views, the routine, and the exports."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any

from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.wording import label_key
from shvis_report.papers.routine import usual_range
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.charts.parts import rows_of
from shvis_report.rendering.charts.views import Views
from shvis_report.rendering.pages.assets import fingerprint
from shvis_report.rendering.pages.environment import compact_json
from shvis_report.rendering.pages.frame import Frame, Page
from shvis_report.rendering.pages.tables import DESCRIPTIONS, data_files

_NOT_ON_A_DAY_PAGE = ("cells", "odd")


@dataclass(frozen=True)
class AnalystPart:
    files: dict[str, str]  # by their path in the resident's folder
    palette: Palette
    days: dict[date, dict[str, Any]]  # what each day's page must pass on to explore_day.html


@dataclass(frozen=True)
class Standing:
    """One day among this home's others."""

    rank: int  # 0 without a score
    ranked: int
    similarity: str
    similarity_here: str


def analyst_part(report: Report, frame: Frame) -> AnalystPart:
    views = Views.of(report, frame.config.simulated)
    script, exports = f"window.shvisViews = {compact_json(views.shared())};\n", data_files(report)
    shared: dict[str, Any] = {"views": views, "views_file": f"views.js?{fingerprint(script)}"}
    page: Page = partial(frame.resident_page, report, **shared)
    usual = _usual_similarity(report)
    files = {
        "explore.html": page(
            "explore.html",
            activities=_activity_rows(views),
            classification=_classification(report, frame.config),
            downloads={name: words for name, words in DESCRIPTIONS.items() if f"data/{name}" in exports},
            data={"specs": views.of_the_record(), "days": views.days, "opening": views.opening_picks},
        ),
        "routine.html": page(
            "routine.html",
            missing=_missing_habits(report),
            usual_similarity=usual and _percent_range(*usual),
            data={"specs": views.of_the_routine()},
        ),
        "views.js": script,
    }
    shared["day_charts"] = frame.render("explore_day_charts.html", views=views)
    days = {}
    for day, record, standing in zip(report.days.index, views.days, _standings(report, usual), strict=True):
        shown = {name: value for name, value in record.items() if name not in _NOT_ON_A_DAY_PAGE}
        data = {"days": [shown], "opening": [record["day"]]}
        days[day.date()] = shared | {"record": record, "standing": standing, "data": data}
    return AnalystPart(files | exports, views.palette, days)


def _usual_similarity(report: Report) -> tuple[int, int] | None:
    """In per cent."""
    usual = usual_range(report.days["similarity"])
    return usual and (round(100 * usual[0]), round(100 * usual[1]))


def _percent_range(low: int, high: int) -> str:
    return f"{low}%" if low == high else f"{low}–{high}%"


def _standings(report: Report, usual: tuple[int, int] | None) -> list[Standing]:
    scores = report.days["score"]
    ranks, ranked = scores.rank(ascending=False, method="min").fillna(0).astype(int), int(scores.count())

    def in_words(similarity: float) -> tuple[str, str]:
        if usual is None or math.isnan(similarity):
            return "", ""
        percent = round(100 * similarity)
        place = "below" if percent < usual[0] else "above" if percent > usual[1] else "within"
        return f"{percent}%", f"{place} this home’s usual {_percent_range(*usual)}"

    pairs = zip(ranks.tolist(), report.days["similarity"].tolist(), strict=True)
    return [Standing(rank, ranked, *in_words(similarity)) for rank, similarity in pairs]


def shared_groups(config: Config, resident_id: str, home: str | None) -> list[str]:
    """The groups that a resident inherits, and so can only override."""
    return list((config.settings_for(home) if home and home != resident_id else config).groups)


def _classification(report: Report, config: Config) -> dict[str, Any]:
    shared = shared_groups(config, report.recording.id, report.recording.home)
    return {"groups": report.settings.groups, "categories": report.settings.categories, "shared": shared}


def _activity_rows(views: Views) -> list[dict[Any, Any]]:
    report, palette = views.report, views.palette
    groups = {label_key(name): name for name, labels in report.settings.groups.items() if labels}
    rows = dict(zip(report.activities.index, rows_of(report.activities, 6), strict=True))
    return [
        rows[key] | {"key": key, "colour": colour, "group": groups.get(key, "")}
        for key, colour in zip(palette.keys, palette.colours, strict=True)
    ]


def _missing_habits(report: Report) -> list[tuple[str, list[Any]]]:
    """Each routine activity that was ever missing, with the dates, the most often missing first."""
    if report.routine is None:
        return []
    missing = report.routine.by_activity[report.routine.by_activity["missing"]]
    names, dates = report.activities["name"].to_dict(), defaultdict(list)
    for activity, day in zip(missing["activity"].tolist(), missing["date"].dt.date, strict=True):
        dates[names[activity]].append(day)
    return sorted(dates.items(), key=lambda item: (-len(item[1]), item[0]))
