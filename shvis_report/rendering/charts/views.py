"""Which charts each page has, and what they open on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES
from shvis_report.rendering.charts import gantt, routine
from shvis_report.rendering.charts.date_map import date_map
from shvis_report.rendering.charts.grading import grading
from shvis_report.rendering.charts.heat_gantt import heat_gantt
from shvis_report.rendering.charts.palette import Palette, palette_for
from shvis_report.rendering.charts.parts import MOST_SHOWN, Spec
from shvis_report.rendering.charts.places import Places, places_of
from shvis_report.rendering.charts.radar import radar
from shvis_report.rendering.charts.records import Record, average_day, day_records
from shvis_report.rendering.charts.space_radar import space_radar
from shvis_report.rendering.charts.theme import theme
from shvis_report.rendering.charts.tree_map import tree_map

_FEW_LANES = 14


@dataclass(frozen=True)
class Views:
    report: Report
    source: str  # whose data it is, for a saved figure's caption
    palette: Palette
    places: Places | None
    days: list[Record]

    @classmethod
    def of(cls, report: Report, simulated: bool = False) -> "Views":
        palette, places = palette_for(report), places_of(report.recording)
        source = f"{report.name} (simulated data)" if simulated else report.name
        return cls(report, source, palette, places, day_records(report, palette, places))

    @property
    def activities_left_out(self) -> int:
        """Of the heat Gantt and the radar, until they are chosen."""
        return max(len(self.palette.keys) - MOST_SHOWN, 0)

    @property
    def has_few_lanes(self) -> bool:
        """So that the heat Gantt needs no more height than the other views."""
        return len(self.palette.keys) <= _FEW_LANES

    def shared(self) -> dict[str, Any]:
        """What every day page needs, kept in one file so that the pages stay small."""
        return {
            "id": self.report.recording.id,
            "source": self.source,
            "activities": self.palette.keys,
            "average": average_day(self.days, len(self.palette.keys)),
            "themes": {"light": theme(), "dark": theme(dark=True)},
            "specs": self.of_a_day(),
        }

    def of_a_day(self) -> dict[str, Spec]:
        specs = {"heat": heat_gantt(self.palette, self.report.hours.opens), "radar": radar(self.palette)}
        return specs | ({"space": space_radar(self.places, self.palette)} if self.places else {})

    def of_the_record(self) -> dict[str, Spec]:
        opens = self.report.hours.opens
        return {
            "tree": tree_map(self.report, self.palette),
            "grading": grading(self.days),
            "map": date_map(self.days),
            "gantt": gantt.timeline(self.palette, opens),
            "gantt-layered": gantt.layered(self.palette, opens),
            "gantt-cumulative": gantt.cumulative(self.palette),
        }

    def of_the_routine(self) -> dict[str, Spec]:
        model = self.report.routine
        if model is None or model.clusters.empty:
            return {}
        return {
            "typical": routine.typical_day(model, self.palette),
            "clusters": routine.clusters(model, self.palette),
            "similarity": routine.similarity(model, self.report.days.index),
            "toilet": routine.toilet(model),
        }

    @cached_property
    def opening_picks(self) -> list[int]:
        """The two most unusual days beside the most typical, as in the paper's case study."""
        judged = [day for day in self.days if day["status"] in ("usual", "unusual") or day["flagged"]]
        if len(judged) < 3:
            return [day["day"] for day in self.days if any(day["own"])][-3:]
        first, second, *rest = sorted(judged, key=lambda day: -(day["score"] or 0))
        return [first["day"], second["day"], min(rest, key=_oddness)["day"]]


def _oddness(day: Record) -> tuple[bool, int, float]:
    """A day of which much is unknown scores low, and is no example of the typical."""
    return (
        day["status"] != "usual",
        day["counts"].count(None),
        sum(day[name] or 0 for name in ("score", *CATEGORIES)),
    )
