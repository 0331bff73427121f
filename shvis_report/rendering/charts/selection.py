"""A view with a selection made in Python. static/js/feeds.js does the same for one made on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from shvis_report.rendering.charts.gantt import PAGE
from shvis_report.rendering.charts.parts import Spec
from shvis_report.rendering.charts.records import Record, average_day
from shvis_report.rendering.charts.standalone import Chart


@dataclass(frozen=True)
class Selection:
    """Dates are day numbers, and activities are positions in the palette."""

    picks: Sequence[int]
    range: tuple[int, int] | None
    only: list[int]

    def includes(self, day: Record) -> bool:
        return self.range is None or self.range[0] <= day["day"] <= self.range[1]


def selected(view: Spec, days: list[Record], selection: Selection, **params: Any) -> Chart:
    picks = list(selection.picks)
    by_day = {day["day"]: day for day in days}
    picked = [by_day[day] | {"pick": pick, "picks": len(picks)} for pick, day in enumerate(picks)]
    inside = list(filter(selection.includes, days))
    average = average_day(inside if any(day["whole"] for day in inside) else days, len(days[0]["counts"]))
    rows = [day | {"row": row} for row, day in enumerate(inside if selection.range else _page(days, picks))]
    datasets = {
        "picked": picked,
        "days": _scores(days),
        "inside": _scores(inside),
        "outside": _scores(day for day in days if not selection.includes(day)),
        "range": [dict(zip(("from", "to"), selection.range, strict=True))] if selection.range else [],
        "usual": [average],
        "series": [average, *picked],
        "rows": rows,
        "marked": [
            {"row": day["row"], "pick": picks.index(day["day"])} for day in rows if day["day"] in picks
        ],
    }
    height, sizes = view["height"], view["usermeta"]
    if "rows" in sizes:
        height = len(rows) * (sizes["rows"][len(selection.only) :] or sizes["rows"])[0]
    elif "lane" in sizes and selection.only:
        height = min(height, len(selection.only) * sizes["lane"])
    return Chart.of(view, datasets, {"only": selection.only, **params}, height)


def _page(days: list[Record], picks: list[int]) -> list[Record]:
    """The dates around the first pick or, with none, the latest."""
    middle = picks[0] - days[0]["day"] if picks else len(days)
    return days[: max(middle + PAGE // 2 + 1, PAGE)][-PAGE:]


def _scores(days: Iterable[Record]) -> list[Record]:
    return [{name: value for name, value in day.items() if not isinstance(value, list)} for day in days]
