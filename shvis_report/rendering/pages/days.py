"""A page for each day: its sentences, its timeline and rooms, and below them its numbers."""

from collections.abc import Sequence

from shvis_report.judging.summary import Day
from shvis_report.model.report import Report
from shvis_report.rendering.charts.carer.rooms import RoomStrips
from shvis_report.rendering.charts.carer.timeline import Timelines
from shvis_report.rendering.pages.comparison import comparisons
from shvis_report.rendering.pages.explore import AnalystPart
from shvis_report.rendering.pages.frame import Page


def day_pages(report: Report, days: Sequence[Day], analyst: AnalystPart, page: Page) -> dict[str, str]:
    tables = comparisons(report, analyst.palette)
    timelines = Timelines(report, analyst.palette)
    rooms = RoomStrips(report, timelines.clock)
    pages = {}
    for number, day in enumerate(days):
        rows = tables.get(day.date, {})
        missing = {activity: row.usual_minute for activity, row in rows.items() if row.is_missing}
        pages[f"days/{day.date}.html"] = page(
            "day.html",
            home="../",
            day=day,
            previous=days[number - 1] if number else None,
            next=days[number + 1] if number + 1 < len(days) else None,
            rows=rows,
            lanes=timelines.lanes(number, rows, missing),
            hours=timelines.labels(number),
            backdrop=timelines.backdrop(number),
            counted=timelines.has_counted(number),
            has_usual=timelines.has_usual,
            has_gaps=timelines.has_gaps(number),
            strips=rooms.on(number),
            strips_left_out=rooms.left_out,
            **analyst.days[day.date],
        )
    return pages
