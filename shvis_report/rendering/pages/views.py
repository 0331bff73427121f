"""Which charts each page has, and what they open on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES
from shvis_report.rendering.charts import gantt, routine
from shvis_report.rendering.charts.change import change_chart
from shvis_report.rendering.charts.date_map import date_map
from shvis_report.rendering.charts.grading import grading
from shvis_report.rendering.charts.heat_gantt import heat_gantt
from shvis_report.rendering.charts.palette import Palette, palette_for
from shvis_report.rendering.charts.parts import Spec, day_numbers
from shvis_report.rendering.charts.places import Places, lay_out
from shvis_report.rendering.charts.radar import radar
from shvis_report.rendering.charts.records import Records, day_records
from shvis_report.rendering.charts.space_radar import space_radar
from shvis_report.rendering.charts.theme import theme
from shvis_report.rendering.charts.tree_map import tree_map
from shvis_report.rendering.pages.assets import fingerprint
from shvis_report.rendering.pages.environment import compact_json


@dataclass(frozen=True)
class Views:
    report: Report
    palette: Palette
    places: Places | None
    records: Records

    @classmethod
    def of(cls, report: Report) -> "Views":
        palette, places = palette_for(report), lay_out(report.recording)
        return cls(report, palette, places, day_records(report, palette, places))

    @cached_property
    def script(self) -> str:
        """The text of views.js, which every page with a chart loads."""
        return f"window.shvisViews = {compact_json(self.shared())};\n"

    @cached_property
    def script_path(self) -> str:
        return f"views.js?{fingerprint(self.script)}"

    def shared(self) -> dict[str, Any]:
        """What every day page needs, kept in one file so that the pages stay small."""
        specs = {
            "timeline": gantt.day_timeline(self.palette),
            "heat": heat_gantt(self.records, self.palette),
            "radar": radar(self.report, self.records, self.palette),
        }
        if self.places:
            specs["space"] = space_radar(self.places, self.palette)
        return {
            "activities": self.palette.keys,
            "themes": {"light": theme(), "dark": theme(dark=True)},
            "specs": specs,
        }

    def overview(self) -> dict[str, Any]:
        specs = {
            **{f"grading-{score}": grading(score, self.records.days) for score in ("score", *CATEGORIES)},
            **{f"tree-{name}": tree_map(self.report, name, self.palette) for name in CATEGORIES},
            "map": date_map(self.report),
            "gantt-timeline": gantt.timeline(self.palette),
            "gantt-layered": gantt.layered(self.palette),
            "gantt-cumulative": gantt.cumulative(self.palette),
            **{f"change-{number}": change_chart(change) for number, change in enumerate(self.report.changes)},
        }
        return {"specs": specs, "days": self.records.days, "opening": self._opening_picks()}

    def routine(self) -> dict[str, Any]:
        model = self.report.routine
        specs: dict[str, Spec] = {}
        if model:
            specs = {
                "typical": routine.typical_day(model, self.palette),
                "clusters": routine.clusters(model, self.palette),
                "similarity": routine.similarity(model, self.report.days.index),
                "toilet": routine.toilet(model),
            }
        return {"specs": specs}

    def _opening_picks(self) -> list[int]:
        """The two most unusual days beside the most typical, as in the paper's case study."""
        days = self.report.days
        ranked = days.loc[days["status"].isin(("usual", "unusual")), "score"].dropna()
        ranked = ranked.sort_values(ascending=False, kind="stable")
        if len(ranked) < 3:
            return [day["day"] for day in self.records.days if day["a"]][-3:]
        return day_numbers(ranked.index[[0, 1, -1]])
