"""Weeks of nights in one picture: a row for each, the latest at the foot."""

from dataclasses import dataclass
from datetime import date

import pandas as pd
from markupsafe import Markup

from shvis_report.judging.trends import night_hours, nights_of
from shvis_report.model.report import Report
from shvis_report.rendering.charts.carer.timeline import unrecorded
from shvis_report.rendering.charts.carer.tracks import Clock, Stretch, band, bars
from shvis_report.rendering.charts.palette import family_colour

WEEKS = 8
# The toilet's own teal would be lost among the blue of sleep.
_COLOURS = {"sleep": family_colour("sleep"), "out": family_colour("out"), "toilet": "#e58d38"}


@dataclass(frozen=True)
class Nights:
    clock: Clock
    first: date
    last: date
    weeks: list[tuple[date, Markup]]  # the first morning of each seven, and their rows
    colours: dict[str, str]  # of the kinds that are drawn
    has_gaps: bool


def nights_picture(report: Report) -> Nights | None:
    """None where the home shows nothing of sleep."""
    recorded = report.days[: pd.Timestamp(report.last_recorded)]
    days = recorded.tail(7 * WEEKS)
    rows = nights_of(report)
    rows = rows[rows["date"].isin(days.index)]
    if not (rows["kind"] == "sleep").any():
        return None
    hours = Clock.of(*night_hours(report))
    stretches: dict[tuple[int, str], list[Stretch]] = {}
    columns = (rows[name].tolist() for name in ("kind", "start", "end"))
    for day, kind, start, end in zip((rows["date"] - days.index[0]).dt.days.tolist(), *columns, strict=True):
        stretches.setdefault((day, kind), []).append((int(start), int(end)))

    gaps = hours.by_day(unrecorded(report), days.index)

    def night(day: int) -> Markup:
        unknown = band(gaps.get(day, []), "unrecorded")
        drawn = (bars(stretches.get((day, kind), []), "bar", tint) for kind, tint in _COLOURS.items())
        return hours.track(unknown + "".join(drawn))

    tracks = [night(day) for day in range(len(days))]
    weeks = [(days.index[at].date(), Markup().join(tracks[at : at + 7])) for at in range(0, len(days), 7)]
    colours = {kind: tint for kind, tint in _COLOURS.items() if (rows["kind"] == kind).any()}
    return Nights(hours, days.index[0].date(), days.index[-1].date(), weeks, colours, bool(gaps))
