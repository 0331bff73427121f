"""Each day as a strip per room, straight from the sensors, with the doors marked."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from shvis_report.model.report import Report
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, Kind
from shvis_report.model.wording import label_key
from shvis_report.rendering.charts.carer.tracks import Clock, Stretch, band, bars, runs_of

SLOT = 5  # minutes: about a pixel on a phone
_MOST_STRIPS = 16
_OPENED = (Kind.OUTSIDE_DOOR, Kind.FRIDGE)


class Strip(NamedTuple):
    name: str
    is_door: bool
    is_blind: bool
    track: Markup


class RoomStrips:
    """Days are known by their position in the record."""

    def __init__(self, report: Report, hours: Clock) -> None:
        self._hours = hours
        self._strips: list[tuple[bool, str]] = []
        self._stretches: dict[tuple[int, int], list[Stretch]] = defaultdict(list)
        self._blind: dict[tuple[bool, str], dict[int, list[Stretch]]] = {}
        self.left_out = 0
        presence, sensors = report.recording.presence, report.recording.sensors
        if presence is None or sensors is None or presence.moves.empty:
            return
        strip_of = {
            sensor: (True, name or sensor) if kind in _OPENED else (False, room or name or sensor)
            for sensor, name, room, kind in sensors[["name", "room", "kind"]].itertuples()
        }
        self._lay_out(presence.moves, strip_of, report.days.index)
        failing = defaultdict(list)
        for fault in presence.faults:
            if fault.kind != "battery" and sensors.at[fault.sensor, "kind"] in MOVED_BY_A_PERSON:
                failing[strip_of[fault.sensor]].append((fault.since, fault.until or datetime.max))
        rooms = {label_key(name): (is_door, name) for is_door, name in self._strips if not is_door}
        for start, end, activity in presence.blind[["start", "end", "activity"]].itertuples(index=False):
            if activity in rooms:
                failing[rooms[activity]].append((start, end))
        self._blind = {strip: hours.by_day(spans, report.days.index) for strip, spans in failing.items()}

    def on(self, day: int) -> list[Strip]:
        """Every strip, so that an empty room shows as empty; none if no sensor fired at all."""
        stretches = [self._stretches.get((day, strip), []) for strip in range(len(self._strips))]
        if not any(stretches):
            return []
        strips = []
        for (is_door, name), found in zip(self._strips, stretches, strict=True):
            blind = self._blind.get((is_door, name), {}).get(day, [])
            paths = band(blind, "unrecorded") + (_doors(found) if is_door else bars(found, "bar moved"))
            strips.append(Strip(name, is_door, bool(blind), self._hours.track(paths)))
        return strips

    def _lay_out(self, moves: pd.DataFrame, strip_of: dict[str, tuple[bool, str]], dates: pd.Index) -> None:
        strips = [strip_of[sensor] for sensor in moves["sensor"].cat.categories]
        codes = moves["sensor"].cat.codes.to_numpy()
        fired: dict[tuple[bool, str], int] = defaultdict(int)
        for strip, count in zip(strips, np.bincount(codes, minlength=len(strips)), strict=True):
            fired[strip] += count
        busiest = sorted(
            (strip for strip in fired if fired[strip]), key=lambda one: (not one[0], -fired[one])
        )
        self._strips, self.left_out = sorted(busiest[:_MOST_STRIPS]), len(busiest[_MOST_STRIPS:])

        # The last row takes the sensors that are left out.
        rows = np.array([self._strips.index(one) if one in self._strips else -1 for one in strips])
        times, opening = moves["time"].to_numpy(), dates[0] + pd.Timedelta(minutes=self._hours.opens)
        edges = pd.date_range(opening, times[-1], freq=f"{SLOT}min", unit="us")[1:].to_numpy()
        in_each = np.diff(times.searchsorted(edges), prepend=0, append=len(times))
        moved = np.zeros((len(self._strips) + 1, len(in_each)), bool)
        moved[rows.astype(np.int8)[codes], np.arange(len(in_each), dtype=np.int32).repeat(in_each)] = True
        row, first, after = runs_of(moved[:-1])
        start, end = (edge * float(SLOT) + self._hours.opens for edge in (first, after))
        strip_at = row.tolist()
        for day, run, stretch in self._hours.cut(start, end, len(dates)):
            self._stretches[day, strip_at[run]].append(stretch)


def _doors(opened: list[Stretch]) -> str:
    """A dot for each slot."""
    dots = "".join([f"M{at} 5h0.1" for start, end in opened for at in range(start, end, SLOT)])
    return f'<path class="door" d="{dots}"/>'
