"""Each day's table of what was recorded against what is usual."""

import math
from collections import defaultdict
from datetime import date
from typing import NamedTuple

from shvis_report.model.report import Report
from shvis_report.model.wording import clock, duration
from shvis_report.rendering.charts.palette import Palette

_UNKNOWN = "–"


class Row(NamedTuple):
    name: str
    colour: str
    mentioned: bool  # by one of the day's findings
    times: str
    usual_times: str
    spent: str
    usual_spent: str
    start: str
    usual_start: str


def comparisons(report: Report, palette: Palette) -> dict[date, list[Row]]:
    """Rows for the activities that happened, that nearly always do, or that a finding mentions."""
    daily = report.daily
    daily = daily.assign(a=daily["activity"].map(palette.position).astype(int)).sort_values(["date", "a"])
    # True where a finding is about that activity alone, and not about its whole family.
    mentioned: dict[tuple[date, str], bool] = {}
    for day, findings in report.findings.items():
        for finding in sorted(findings, key=lambda each: -len(each.activities)):
            mentioned |= {(day, activity): len(finding.activities) == 1 for activity in finding.activities}
    columns = ("a", "closed", "count", "count_low", "count_high", "minutes", "minutes_low", "minutes_high")
    values = (daily[column].tolist() for column in (*columns, "start", "usual_start"))
    tables = defaultdict(list)
    for day, a, closed, count, fewest, most, minutes, least, longest, start, usual_start in zip(
        daily["date"].dt.date, *values, strict=True
    ):
        seen, alone = count > 0, mentioned.get((day, palette.keys[a]))
        differs = count < fewest or count > most or minutes < least / 2 or minutes > 2 * longest
        stood_out = alone is not None and (alone or differs)
        if not (seen or fewest > 0 or stood_out):
            continue
        tables[day].append(
            Row(
                name=palette.names[a],
                colour=palette.colours[a],
                mentioned=stood_out,
                times=f"{count:.0f}{'' if closed else '+'}" if seen or closed else _UNKNOWN,
                usual_times=_between(f"{fewest:.0f}", f"{most:.0f}") if not math.isnan(most) else "",
                spent=duration(minutes) if seen else _UNKNOWN,
                usual_spent=_time_between(least, longest) if longest > 0 else "",
                start=_UNKNOWN if math.isnan(start) else clock(start),
                usual_start="" if math.isnan(usual_start) else clock(usual_start),
            )
        )
    return tables


def _between(low: str, high: str, dash: str = "–") -> str:
    return low if low == high else f"{low}{dash}{high}"


def _time_between(low: float, high: float) -> str:
    if 1 <= round(high) < 60:
        return _between(str(round(low)), str(round(high))) + " min"
    return duration(high) if not round(high) else _between(duration(round(low)), duration(high), " – ")
