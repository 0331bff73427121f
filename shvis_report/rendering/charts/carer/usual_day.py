"""The usual day as it is now, drawn over the baseline's."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from shvis_report.model.review import Habit, UsualDays
from shvis_report.model.time import HOUR
from shvis_report.rendering.charts.carer.tracks import Clock, Stretch, band, bars
from shvis_report.rendering.charts.palette import Palette

_SPARE = 10  # minutes each side, so that a brief habit of the baseline shows behind its successor


class HabitLane(NamedTuple):
    activity: str
    name: str
    track: Markup
    now: list[Habit]
    before: list[Habit]


@dataclass(frozen=True)
class UsualDayPicture:
    clock: Clock
    lanes: list[HabitLane]


def usual_day_picture(usual: UsualDays, palette: Palette) -> UsualDayPicture | None:
    """None where nothing keeps to a time."""
    now, before = usual.now.habits, usual.baseline.habits if usual.baseline else ()
    habits = sorted([*now, *before], key=lambda habit: habit.start)
    if not habits:
        return None
    ends = max(habit.start + habit.minutes for habit in habits)
    hours = Clock.of(min(habits[0].start - HOUR, 0), max(ends + HOUR, 22 * HOUR))
    lanes = []
    for name, activity in {habit.name: habit.activity for habit in habits}.items():
        own, earlier = ([habit for habit in period if habit.name == name] for period in (now, before))
        paths = band((_stretch(habit, _SPARE) for habit in earlier), "usual-hours")
        paths += bars(map(_stretch, own), "bar", palette.colours[palette.position[activity]])
        lanes.append(HabitLane(activity, name, hours.track(paths), own, earlier))
    return UsualDayPicture(hours, lanes)


def _stretch(habit: Habit, spare: int = 0) -> Stretch:
    return math.floor(habit.start) - spare, math.ceil(habit.start + habit.minutes) + spare
