"""Days as rows of coloured cells. A table shows where pictures are blocked, and its text never shrinks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.judging.present.telling import activity_names
from shvis_report.judging.summary import Day
from shvis_report.model.report import Report
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import clock
from shvis_report.rendering.charts.palette import FAMILY_NAMES, OTHER, family_colour

SLOTS = 100  # in a day, since Outlook takes widths only in whole percentages
_SLOT = timedelta(minutes=DAY / SLOTS)
_PARTS = 15  # of a slot, each about a minute
_NOTHING, _TO_COME = "#f4f2ec", "#ffffff"
_OTHER = "#ccd3da"  # it can be most of a day, so it is pale enough for time out to show against it
_COLOURS = np.array([*(_OTHER if each == OTHER else family_colour(each) for each in FAMILY_NAMES), _NOTHING])
_SHOWN_AS = {"leave": "out", "enter": "out", "nap": "sleep"}  # too alike to tell apart in a key
_ALWAYS_SHOWN = ("toilet", "medication", "emergency")  # the last on top


@dataclass(frozen=True)
class Timeline:
    hours: tuple[str, ...]  # at which each quarter of a row begins
    rows: tuple[tuple[Day, list[tuple[int, str]]], ...]  # each day's cells: width, colour
    key: tuple[tuple[str, str], ...]  # name, colour


def timeline_of(report: Report, days: Sequence[Day]) -> Timeline | None:
    """None if nothing was recorded on these days."""
    opens = report.hours.opens // HOUR * HOUR
    origin = datetime.combine(days[0].date, time.min) + timedelta(minutes=opens)
    spans = _spans(report, origin, origin + timedelta(len(days)))
    if spans.empty:
        return None
    cells = _COLOURS[_cells(spans, origin, len(days) * SLOTS)]
    cells[max(0, (report.recording.as_of - origin) // _SLOT + 1) :] = _TO_COME
    names = spans.groupby("family")["name"].unique()
    return Timeline(
        hours=tuple(clock(opens + quarter * DAY / 4) for quarter in range(4)),
        rows=tuple(
            (day, [(len(list(run)), colour) for colour, run in groupby(row)])
            for day, row in zip(days, cells.reshape(-1, SLOTS).tolist(), strict=True)
        ),
        key=tuple(
            # A family with one member goes by its name: a visit to the kitchen is no meal.
            (names[family][0] if len(names[family]) == 1 else name, colour)
            for (family, name), colour in zip(FAMILY_NAMES.items(), _COLOURS.tolist(), strict=False)
            if colour in cells
        ),
    )


def _cells(spans: pd.DataFrame, origin: datetime, count: int) -> NDArray[np.intp]:
    """Each slot's place in _COLOURS: whatever filled most of it, or else what matters however brief."""
    starts, ends = (
        ((spans[edge] - origin) / _SLOT).to_numpy(float).clip(0, count) for edge in ("start", "end")
    )
    places = [list(FAMILY_NAMES).index(family) for family in spans["family"]]
    parts = np.full(count * _PARTS, len(FAMILY_NAMES))
    for place, start, end in zip(places, starts * _PARTS, ends * _PARTS, strict=True):
        parts[int(start) : math.ceil(end)] = place
    cells: NDArray[np.intp] = (
        np.eye(len(_COLOURS))[parts].reshape(count, _PARTS, -1).sum(axis=1).argmax(axis=1)
    )
    for family in _ALWAYS_SHOWN:
        cells[starts[spans["family"] == family].astype(int)] = list(FAMILY_NAMES).index(family)
    return cells


def _spans(report: Report, opens: datetime, closes: datetime) -> pd.DataFrame:
    """start, end, family and name, in the order of painting: the brief go over the long."""
    own = report.intervals[(report.intervals["end"] >= opens) & (report.intervals["start"] < closes)]
    spans = own.join(report.activities["family"], on="activity")
    spans["name"] = spans["activity"].map(activity_names(report))
    if not report.absences.empty:
        away = report.absences[(report.absences["end"] >= opens) & (report.absences["start"] < closes)]
        spans = pd.concat([spans, away.assign(family="out", name=FAMILY_NAMES["out"])])
    family = spans["family"].astype(object).fillna(OTHER).replace(_SHOWN_AS)
    spans = spans.assign(family=family, is_other=family == OTHER, length=spans["end"] - spans["start"])
    return spans.sort_values(["is_other", "length"], ascending=False, kind="stable")
