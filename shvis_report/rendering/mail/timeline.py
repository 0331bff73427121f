"""Days as rows of coloured cells. A table shows where pictures are blocked, and its text never shrinks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.judging.summary import Day
from shvis_report.model.report import Report
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import clock
from shvis_report.rendering.charts.palette import FAMILY_NAMES, OTHER, family_colour

SLOTS = 100  # in a day, since Outlook takes widths only in whole percentages
_NOTHING, _TO_COME, _OTHER = "#f4f2ec", "#ffffff", "#ccd3da"
_SHOWN_AS = {"leave": "out", "enter": "out", "nap": "sleep"}  # too alike to tell apart in a key
_ON_TOP = ("medication", "emergency")


@dataclass(frozen=True)
class Timeline:
    hours: tuple[str, ...]  # at which each quarter of a row begins
    rows: tuple[tuple[Day, list[tuple[int, str]]], ...]  # each day's cells: width, colour
    key: tuple[tuple[str, str], ...]  # name, colour


def timeline_of(report: Report, days: Sequence[Day]) -> Timeline | None:
    """None if nothing was recorded on these days."""
    opens = report.hours.opens // HOUR * HOUR
    origin = datetime.combine(days[0].date, time.min) + timedelta(minutes=opens)
    cells = np.full(len(days) * SLOTS, _NOTHING)

    def slots(moments: "pd.Series[pd.Timestamp]") -> NDArray[np.float64]:
        return ((moments - origin) / timedelta(minutes=DAY / SLOTS)).to_numpy(float)

    shown: dict[str, set[str]] = {}
    spans = _spans(report, origin, origin + timedelta(len(days)))
    for family, name, start, end in zip(
        spans["family"], spans["name"], slots(spans["start"]), slots(spans["end"]), strict=True
    ):
        first = max(0, int(start))
        cells[first : max(first + 1, round(end))] = _colour(family)
        shown.setdefault(family, set()).add(name)
    if not shown:
        return None
    cells[max(0, int(slots(pd.Series([report.recording.as_of]))[0]) + 1) :] = _TO_COME
    return Timeline(
        hours=tuple(clock(opens + quarter * DAY / 4) for quarter in range(4)),
        rows=tuple(
            (day, [(len(list(run)), colour) for colour, run in groupby(row)])
            for day, row in zip(days, cells.reshape(-1, SLOTS).tolist(), strict=True)
        ),
        key=tuple(
            # A family with one member goes by its name: a visit to the kitchen is no meal.
            (min(shown[family]) if len(shown[family]) == 1 else name, _colour(family))
            for family, name in FAMILY_NAMES.items()
            if family in shown
        ),
    )


def _colour(family: str) -> str:
    """The rest can be most of a day, so it is pale enough for time out to show against it."""
    return _OTHER if family == OTHER else family_colour(family)


def _spans(report: Report, opens: datetime, closes: datetime) -> pd.DataFrame:
    """start, end, family and name, in the order of painting: the brief and the important go on top."""
    own = report.intervals[(report.intervals["end"] >= opens) & (report.intervals["start"] < closes)]
    spans = own.join(report.activities[["family", "name"]], on="activity")
    if not report.absences.empty:
        away = report.absences[(report.absences["end"] >= opens) & (report.absences["start"] < closes)]
        spans = pd.concat([spans, away.assign(family="out", name=FAMILY_NAMES["out"])])
    family = spans["family"].astype(object).fillna(OTHER).replace(_SHOWN_AS)
    layer = (family != OTHER).astype(int) + family.isin(_ON_TOP)
    spans = spans.assign(family=family, layer=layer, length=spans["end"] - spans["start"])
    return spans.sort_values(["layer", "length"], ascending=[True, False], kind="stable")
