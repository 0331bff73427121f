"""The trends page, and each month's review."""

import math
from collections.abc import Sequence
from datetime import timedelta

import pandas as pd
from markupsafe import Markup

from shvis_report.judging.review import Review, months_of, review_of
from shvis_report.judging.summary import last_day
from shvis_report.judging.trends import not_measured
from shvis_report.model.report import Report
from shvis_report.model.review import Trend
from shvis_report.rendering.charts.carer.by_date import series_charts
from shvis_report.rendering.charts.carer.nights import nights_picture
from shvis_report.rendering.pages import calendar
from shvis_report.rendering.pages.frame import Page

TREND_DAYS = 365
SENTENCES_A_DAY = 2
# In lines of text: what two A4 sheets hold besides headings and the calendar, and what the parts take.
_LINES_ON_PAPER = 80.0
_LINES_A_DOSE, _LINES_A_MEASURE, _LINES_A_ROW_OF_CHARTS, _LINES_BETWEEN = 3, 1.5, 7, 0.6
_LETTERS_A_LINE = 95


def trends_page(report: Report, trends: Sequence[Trend], page: Page) -> str:
    dates = pd.DatetimeIndex(report.days[: pd.Timestamp(last_day(report))].index[-TREND_DAYS:])
    return page(
        "trends.html",
        assessment=report.assessment,
        dates=dates,
        trends=trends,
        charts=series_charts(report.series, dates),
        not_measured=not_measured(report),
        nights=nights_picture(report),
    )


def review_pages(report: Report, page: Page) -> dict[str, str]:
    reviews = [review_of(report, month) for month in months_of(report)]
    pages = {"reviews/index.html": page("reviews.html", home="../", reviews=reviews)}
    for number, review in enumerate(reviews):
        pages[f"reviews/{review.month:%Y-%m}.html"] = page(
            "review.html",
            home="../",
            review=review,
            month=calendar.months_of(review.summary.days)[0],
            not_measured=not_measured(report),
            charts=_charts_of(review, report),
            previous=reviews[number - 1] if number else None,
            next=reviews[number + 1] if number + 1 < len(reviews) else None,
            most=_how_many_fit(review),
            sentences_a_day=SENTENCES_A_DAY,
        )
    return pages


def _charts_of(review: Review, report: Report) -> dict[str, Markup]:
    """Each measure through the month and the one before."""
    opens = (review.month - timedelta(1)).replace(day=1)
    dates = pd.DatetimeIndex(report.days[pd.Timestamp(opens) : pd.Timestamp(review.summary.last)].index)
    return series_charts(report.series, dates)


def _texts_of(review: Review) -> dict[str, list[Sequence[str]]]:
    """The paragraphs of each entry, in each of the review's lists."""
    summary = review.summary
    return {
        "days": [day.headlines[:SENTENCES_A_DAY] for day in summary.worth_telling if day.stands_out],
        "matters": [[matter.sentence] for matter in summary.matters],
        "changes": [[change.sentence] for change in review.changes],
        "notes": [[*note.text.splitlines(), note.by] for note in reversed(summary.notes)],
    }


def _how_many_fit(review: Review) -> dict[str, int]:
    """Of each list, on two sheets. The lists take turns, so that a long one cannot crowd out the others."""
    lists, measures = _texts_of(review), len(review.measures)
    shown = dict.fromkeys(lists, 0)
    lines_left = _LINES_ON_PAPER - _LINES_A_DOSE * max(len(review.summary.doses), 2)
    lines_left -= math.ceil(_LINES_A_MEASURE * measures) + _LINES_A_ROW_OF_CHARTS * math.ceil(measures / 3)
    for turn in range(max(map(len, lists.values()))):
        for name, entries in lists.items():
            if shown[name] == turn < len(entries):
                lines = _LINES_BETWEEN + sum(math.ceil(len(text) / _LETTERS_A_LINE) for text in entries[turn])
                if lines <= lines_left:
                    shown[name], lines_left = turn + 1, lines_left - lines
    return shown
