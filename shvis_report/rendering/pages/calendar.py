"""Days arranged as months of weeks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from shvis_report.judging.summary import Day
from shvis_report.model.wording import MONTHS


@dataclass(frozen=True)
class Month:
    title: str
    cells: list[Day | int | None]  # from the first week's Monday: blanks, dates before the record, then days


def months_of(days: Sequence[Day]) -> list[Month]:
    months = []
    for (year, month), grouped in groupby(days, key=lambda day: (day.date.year, day.date.month)):
        recorded = list(grouped)
        blanks = [None] * date(year, month, 1).weekday()
        before = [*blanks, *range(1, recorded[0].date.day)]
        months.append(Month(f"{MONTHS[month - 1]} {year}", [*before[len(before) // 7 * 7 :], *recorded]))
    return months
