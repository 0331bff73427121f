"""Each day's timeline: a lane for each activity, over its usual hours."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from shvis_report.model.report import Report
from shvis_report.model.spans import Floats, Ints, minutes_after
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.wording import WEEKDAYS, clock
from shvis_report.rendering.charts.carer.tracks import Clock, Stretch, band, bars
from shvis_report.rendering.charts.carer.usual_hours import usual_hours
from shvis_report.rendering.charts.palette import FAMILY_NAMES, Palette, family_colour

OUT = -1  # the lane of absences, for a log that only marks leaving and coming home
_LACKS = ("absent", "missed_dose")  # findings that are drawn as an outline
_CLOCK = [clock(minute) for minute in range(DAY)]


class Lane(NamedTuple):
    activity: int  # its position in the palette, or OUT
    name: str
    track: Markup
    is_blind: bool  # for some of the day, no sensor could show it
    times: str  # of the bars that count towards this day
    other_times: str  # of those that count towards the day before or after


class Timelines:
    """Days are known by their position in the record."""

    def __init__(self, report: Report, palette: Palette) -> None:
        self.clock = Clock.of(report.hours.night_opens, report.hours.closes)
        self._report = report
        self._names, self._colours = [*palette.names, "Out"], [*palette.colours, family_colour("out")]
        dates, rows, presence = report.days.index, report.occurrences, report.recording.presence
        self._midnight: pd.Timestamp = dates[0]
        days = len(dates)
        activity = pd.Index(palette.keys).get_indexer(pd.Index(rows["activity"]))
        start, end, dated = (minutes_after(self._midnight, rows[name]) for name in ("start", "end", "date"))
        self._usual = usual_hours(activity, start, end, report.days["whole"].to_numpy(bool), self.clock)
        self.has_usual = bool(self._usual)
        # By day and activity: the day's own stretches, and its neighbours'.
        self._drawn: list[dict[int, tuple[list[Stretch], list[Stretch]]]]
        self._drawn = [defaultdict(lambda: ([], [])) for _ in range(days)]
        activities, counted_on = activity.tolist(), (dated // DAY).tolist()
        for day, row, stretch in self.clock.cut(start, end, days):
            self._drawn[day][activities[row]][counted_on[row] != day].append(stretch)
        if "out" not in palette.families and len(report.absences):
            for day, stretches in self.clock.by_day(report.absences[["start", "end"]], dates).items():
                for stretch in stretches:
                    self._drawn[day][OUT][stretch[1] <= report.hours.opens].append(stretch)
        self._counted = self._hours_counted(palette)
        self._places = _places(palette, activity, start - dated)
        self._unrecorded = self.clock.by_day(unrecorded(report), dates)
        self._blind = {
            palette.position[str(key)]: self.clock.by_day(spans[["start", "end"]], dates)
            for key, spans in (presence.blind.groupby("activity", observed=True) if presence else ())
            if key in palette.position
        }
        self._labels = [
            self.clock.labels({0: WEEKDAYS[weekday][:3], DAY: WEEKDAYS[(weekday + 1) % 7][:3]})
            for weekday in range(7)
        ]

    def labels(self, day: int) -> Markup:
        return self._labels[(self._midnight.weekday() + day) % 7]

    def backdrop(self, day: int) -> Markup:
        night = band([(self.clock.opens, round(self._report.hours.opens))], "night-before")
        return self.clock.backdrop(night + band(self._unrecorded.get(day, []), "unrecorded"))

    def has_gaps(self, day: int) -> bool:
        return any(day in spans for spans in (self._unrecorded, *self._blind.values()))

    def has_counted(self, day: int) -> bool:
        return any((day, activity) in self._counted for activity in self._drawn[day])

    def lanes(self, day: int, listed: Iterable[int], missing: Mapping[int, float]) -> list[Lane]:
        """For all that happened in the day's hours, and for the `listed` activities in any case.

        `missing` gives the usual start of each habit that was not recorded.
        """
        lanes, blind = [], {activity for activity, spans in self._blind.items() if day in spans}
        for activity in sorted({*self._drawn[day], *listed, *blind}, key=self._places.__getitem__):
            own, others = self._drawn[day].get(activity, ([], []))
            usual, colour = self._usual.get((day, activity), []), self._colours[activity]
            paths = band(usual, "usual-hours")
            if activity in blind:
                paths += band(self._blind[activity][day], "unrecorded")
            paths += bars(others, "bar other", colour) + bars(own, "bar", colour)
            if activity in missing:
                paths += bars(self._expected(usual, missing[activity]), "lacking", top=1, height=8)
            for start, end in sorted(self._counted.get((day, activity), ())):
                paths += f'<path class="counted" d="M{start} 7v3H{end}v-3"/>'
            name, track = self._names[activity], self.clock.track(paths)
            lanes.append(Lane(activity, name, track, activity in blind, _times(own), _times(others)))
        return lanes

    def _expected(self, usual: list[Stretch], start: float) -> list[Stretch]:
        """Its usual hours within the day itself; failing those, around its usual start, or the whole day."""
        opens, closes = round(self._report.hours.opens), self.clock.closes
        if within := [stretch for stretch in usual if stretch[1] > opens]:
            return within
        if math.isnan(start):
            return [(opens, closes)]
        return [(max(round(start) - HOUR, self.clock.opens), min(round(start) + HOUR, closes))]

    def _hours_counted(self, palette: Palette) -> dict[tuple[int, int], set[Stretch]]:
        """By day and activity, where a finding is about only a part of the day."""
        counted = defaultdict(set)
        for date, findings in self._report.findings.items():
            day = (date - self._midnight.date()).days
            for finding in (one for one in findings if one.window and one.kind not in _LACKS):
                edges = minutes_after(self._midnight, finding.window) - day * DAY
                start, end = edges.clip(self.clock.opens, self.clock.closes).astype(int).tolist()
                if not 0 < end - start < DAY:
                    continue
                # A finding about a whole family names lanes that have nothing in those hours.
                for activity in (
                    palette.position[key] for key in finding.activities if key in palette.position
                ):
                    own, others = self._drawn[day].get(activity, ([], []))
                    if any(first <= end and start <= last for first, last in own + others):
                        counted[day, activity].add((start, end))
        return counted


def _places(palette: Palette, activity: Ints, start: Floats) -> list[tuple[int, float]]:
    """What orders the lanes: the family and then the mean start, so that breakfast is above dinner."""
    families = list(FAMILY_NAMES)
    counts, totals = (np.bincount(activity, weights, len(palette.keys)) for weights in (None, start))
    starts = [*(totals / np.maximum(counts, 1)).tolist(), 0]
    return [(families.index(one), at) for one, at in zip([*palette.families, "out"], starts, strict=True)]


def unrecorded(report: Report) -> list[tuple[datetime, datetime]]:
    """Before the record, its gaps, and after the system was last heard."""
    recording = report.recording
    begins, silences = report.intervals["start"].min(), report.gaps
    if recording.presence and len(recording.presence.moves):
        begins = min(recording.presence.moves["time"].iloc[0], begins)
        silences += recording.presence.silences
    ends = max(report.last_recorded, recording.heard_until or report.last_recorded)
    return [(datetime.min, begins), *silences, (ends, datetime.max)]


def _times(stretches: list[Stretch]) -> str:
    return ", ".join(
        [
            f"{_CLOCK[start % DAY]}–{_CLOCK[end % DAY]}" if end > start else _CLOCK[start % DAY]
            for start, end in stretches
        ]
    )
