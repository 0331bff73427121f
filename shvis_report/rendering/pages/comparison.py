"""Each day's figures for each activity, beside what is usual."""

import math
from collections import defaultdict
from datetime import date
from typing import NamedTuple

from shvis_report.model.report import Report
from shvis_report.model.wording import clock, duration
from shvis_report.rendering.charts.palette import Palette

_UNKNOWN = "–"
_FEW_TIMES = {"1": "Once", "2": "Twice", "1+": "At least once", "2+": "At least twice"}


class Row(NamedTuple):
    estimated: bool
    mentioned: bool  # by one of the day's findings
    is_missing: bool  # a habit, with none recorded on a day that would have shown it
    usual_minute: float  # at which it starts; NaN if that is not known
    in_brief: str
    times: str
    usual_times: str
    spent: str
    usual_spent: str
    start: str
    usual_start: str


def comparisons(report: Report, palette: Palette) -> dict[date, dict[int, Row]]:
    """By date and place in the palette: what happened, nearly always does, or is in a finding."""
    daily = report.daily
    places = [palette.position[key] for key in daily["activity"].tolist()]
    mentioned, estimated = _mentions(report), estimated_activities(report)
    columns = ("closed", "count", "count_low", "count_high", "minutes", "minutes_low", "minutes_high")
    values = (daily[column].tolist() for column in (*columns, "start", "usual_start"))
    tables: dict[date, dict[int, Row]] = defaultdict(dict)
    for day, a, closed, count, fewest, most, minutes, least, longest, start, usual_start in zip(
        daily["date"].to_numpy("datetime64[D]").tolist(), places, *values, strict=True
    ):
        seen, alone = count > 0, mentioned.get((day, palette.keys[a]))
        differs = count < fewest or count > most or minutes < least / 2 or minutes > 2 * longest
        stood_out = alone is not None and (alone or differs)
        if not (seen or fewest > 0 or stood_out):
            continue
        absent = count == 0 and (closed or stood_out)
        times = f"{count:.0f}{'' if closed or absent else '+'}" if seen or absent else _UNKNOWN
        spent = duration(minutes) if seen else _UNKNOWN
        unseen = "Not recorded" if absent else "Not known"
        tables[day][a] = Row(
            estimated=palette.keys[a] in estimated,
            mentioned=stood_out,
            is_missing=absent,
            usual_minute=usual_start,
            in_brief=f"{_FEW_TIMES.get(times) or times + ' times'}, {spent}" if seen else unseen,
            times=times,
            usual_times=_between(f"{fewest:.0f}", f"{most:.0f}") if not math.isnan(most) else "",
            spent=spent,
            usual_spent=_time_between(least, longest) if longest > 0 else "",
            start=_UNKNOWN if math.isnan(start) else clock(start),
            usual_start="" if math.isnan(usual_start) else clock(usual_start),
        )
    return tables


def _mentions(report: Report) -> dict[tuple[date, str], bool]:
    """True where a finding is about that activity alone, and not about its whole family."""
    mentioned: dict[tuple[date, str], bool] = {}
    for day, findings in report.findings.items():
        for finding in sorted(findings, key=lambda each: -len(each.activities)):
            mentioned |= {(day, activity): len(finding.activities) == 1 for activity in finding.activities}
    return mentioned


def estimated_activities(report: Report) -> set[str]:
    intervals = report.recording.intervals
    derived = set(intervals["activity"][intervals["source"] == "derived"].unique())
    return {str(key) for key, members in report.activities["members"].items() if derived & {key, *members}}


def _between(low: str, high: str, dash: str = "–") -> str:
    return low if low == high else f"{low}{dash}{high}"


def _time_between(low: float, high: float) -> str:
    if 1 <= round(high) < 60:
        return _between(str(round(low)), str(round(high))) + " min"
    return duration(high) if not round(high) else _between(duration(round(low)), duration(high), " – ")
