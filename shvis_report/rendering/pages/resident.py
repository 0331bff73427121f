"""One resident's folder: the carer's pages, and then the analyst's."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from shvis_report.judging.present.telling import activity_names
from shvis_report.judging.summary import Day, Summary, days_of, summarise
from shvis_report.judging.trends import trends_of, usual_days
from shvis_report.model.report import Report
from shvis_report.model.review import Trend
from shvis_report.rendering.charts.carer.by_date import change_chart
from shvis_report.rendering.charts.carer.usual_day import usual_day_picture
from shvis_report.rendering.charts.palette import Palette
from shvis_report.rendering.pages.calendar import months_of
from shvis_report.rendering.pages.comparison import estimated_activities
from shvis_report.rendering.pages.days import day_pages
from shvis_report.rendering.pages.explore import analyst_part
from shvis_report.rendering.pages.frame import Frame, Page
from shvis_report.rendering.pages.longer_view import review_pages, trends_page
from shvis_report.rendering.pages.quality import quality_files

_IN_BRIEF = ("sleep", "night_toilet", "out", "meals")  # the trends that stand beside the week


def resident_files(report: Report, frame: Frame) -> dict[str, str]:
    """Files by their path inside the site."""
    files = resident_folder(report, frame)
    return {f"residents/{report.recording.id}/{path}": text for path, text in files.items()}


def resident_folder(report: Report, frame: Frame) -> dict[str, str]:
    """Files by their path inside the folder."""
    days = days_of(report, report.days.index[0].date(), report.days.index[-1].date())
    page, analyst = partial(frame.resident_page, report), analyst_part(report, frame)
    trends, names = trends_of(report), activity_names(report)
    palette = replace(analyst.palette, names=[names[key] for key in analyst.palette.keys])
    return {
        "index.html": _today_page(report, days, trends, palette, page),
        "trends.html": trends_page(report, trends, page),
        **review_pages(report, page),
        **day_pages(report, days, replace(analyst, palette=palette), page),
        "guide.html": page("guide.html"),
        **analyst.files,
        **quality_files(report, frame),
    }


def _today_page(
    report: Report, days: Sequence[Day], trends: Sequence[Trend], palette: Palette, page: Page
) -> str:
    week, usual = summarise(report), usual_days(report)
    return page(
        "resident.html",
        shell=True,
        assessment=report.assessment,
        week=week,
        in_brief=[trend for trend in trends if trend.key in _IN_BRIEF and trend.now],
        days=days,
        months=months_of(days),
        unusual=_unusual_days(report, days, week),
        last_active=_last_active(report, days),
        changes=[
            {"change": one, "is_new": week.is_new(one), "chart": change_chart(one)} for one in week.changes
        ],
        estimated=estimated_activities(report),
        usual=usual,
        usual_picture=usual and usual_day_picture(usual, palette),
    )


def _unusual_days(report: Report, days: Sequence[Day], week: Summary) -> list[Day]:
    """The latest first, from before the week. A record that has ended has no latest, so there the gravest."""
    if report.assessment.attention != "ended":
        return [day for day in reversed(days) if day.stands_out and day.date < week.first]
    scored = zip(days, report.days["score"].fillna(0).tolist(), strict=True)
    ranked = sorted(scored, key=lambda pair: (pair[0].gravity[0], pair[1]), reverse=True)
    return [day for day, _ in ranked if day.stands_out]


def _last_active(report: Report, days: Sequence[Day]) -> date:
    """The day whose timeline holds the last activity."""
    seen = report.assessment.last_recorded or report.last_recorded
    return min(max((seen - timedelta(minutes=report.hours.opens)).date(), days[0].date), days[-1].date)
