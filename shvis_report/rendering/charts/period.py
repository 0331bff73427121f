"""The site's own views of one period, filled in and sized, for the email's pictures."""

from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from shvis_report.judging.summary import summarise
from shvis_report.model.report import Report
from shvis_report.model.wording import date_range, full_date
from shvis_report.rendering.charts import gantt
from shvis_report.rendering.charts.change import change_chart
from shvis_report.rendering.charts.grading import grading
from shvis_report.rendering.charts.palette import Palette, palette_for
from shvis_report.rendering.charts.parts import Spec, day_numbers
from shvis_report.rendering.charts.records import day_records
from shvis_report.rendering.charts.theme import theme

WIDTH = 440  # shown at 560 px on a desk, so that the text is still legible on a phone
_MOST_ROWS = 31
_DAYS_OF_CONTEXT = 56
_LEGEND_COLUMNS = 3
_LEGEND_LINE = 15


@dataclass(frozen=True)
class Picture:
    title: str
    alt: str
    spec: Spec


def period_pictures(report: Report, first: date, last: date) -> list[Picture]:
    """The period's days, its scores among the weeks before, and the chief lasting change."""
    palette = palette_for(report)
    start, end = day_numbers(pd.DatetimeIndex([first, last]))
    earliest = min(start, end - _DAYS_OF_CONTEXT)
    days = [day for day in day_records(report, palette, None).days if earliest <= day["day"] <= end]
    rows = [day | {"row": row} for row, day in enumerate(days) if day["day"] >= start][-_MOST_ROWS:]
    pictures = []
    if any(row["a"] for row in rows):
        alt = f"Timeline of each day's activities, up to {full_date(last)}."
        pictures.append(Picture("Day by day", alt, _filled(_keyed_timeline(rows, palette), rows=rows)))
    if rows and any(day["score"] is not None for day in days):
        alt = f"Each day's score, with {date_range(first, last)} shaded. Higher is more unusual."
        shaded = [{"from": max(start, days[0]["day"]), "to": days[-1]["day"]}]
        scores = _filled(grading("score", days), days=days, range=shaded)
        pictures.append(Picture("How unusual each day was", alt, scores))
    for change in summarise(report, first, last).changes[:1]:
        until = pd.Timestamp(last)
        so_far = replace(change, values=change.values[:until], fitted=change.fitted[:until])
        pictures.append(Picture("Lasting change", change.sentence, _filled(change_chart(so_far))))
    return pictures


def _keyed_timeline(rows: list[Spec], palette: Palette) -> Spec:
    """A picture has no tooltips or buttons, so it needs a legend."""
    spec = gantt.timeline(palette)
    present = sorted({activity for row in rows for activity in row["a"]})
    bars = next(layer for layer in spec["layer"] if "color" in layer["encoding"])
    bars["encoding"]["color"]["legend"] = {
        "title": None,
        "values": present,
        "labelExpr": "names[datum.value]",
        "labelLimit": 96,
        "orient": "bottom",
        "columns": _LEGEND_COLUMNS,
        "offset": 12,
    }
    spec["padding"]["bottom"] = 16 + _LEGEND_LINE * -(-len(present) // _LEGEND_COLUMNS)
    return spec


def _filled(spec: Spec, **datasets: list[Spec]) -> Spec:
    width = WIDTH - spec["padding"]["left"] - spec["padding"]["right"]
    # The one font that vl-convert carries, so that text is drawn on a machine with none.
    config = theme() | {"font": "Liberation Sans"}
    return spec | {"width": width, "config": config, "datasets": spec["datasets"] | datasets}
