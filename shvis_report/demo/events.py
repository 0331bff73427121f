"""The motion events that simulated activities set off, written as a CASAS log."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from random import Random

import pandas as pd

from shvis_report.demo.plans import Plan

# Mean seconds between movements.
ASLEEP, RESTLESS, SEATED, BUSY = 900, 150, 300, 75
_STILLNESS = {
    **dict.fromkeys(("sleep", "sleeping", "nap"), ASLEEP),
    **dict.fromkeys(("watch_tv", "read", "relax", "work"), SEATED),
}


def seconds_between_movements(activity: str) -> int:
    return _STILLNESS.get(activity, BUSY)


def event_log(
    intervals: pd.DataFrame, plan: Plan, seed: int, *, separator: str, mark: str, restless: date | None = None
) -> Iterator[str]:
    """Lines of ON and OFF events. `mark` formats an activity and the word begin or end."""
    random = Random(seed)
    starts, ends = (intervals[column].dt.to_pydatetime() for column in ("start", "end"))
    for start, end, activity in zip(starts, ends, intervals["activity"], strict=True):
        stillness = seconds_between_movements(activity)
        if stillness == ASLEEP and end.date() == restless:
            stillness = RESTLESS
        nearby = [sensor.id for sensor in plan.sensors if activity in sensor.activities]
        events: list[list[str]] = []
        for on, off in _movements(start, end, stillness, random):
            sensor = random.choice(nearby)
            events += [[*_stamp(on), sensor, "ON"], [*_stamp(off), sensor, "OFF"]]
        events[0].append(mark.format(activity.title(), "begin"))
        events[-1].append(mark.format(activity.title(), "end"))
        yield from (separator.join(event) + "\n" for event in events)


def _movements(
    start: datetime, end: datetime, stillness: float, random: Random
) -> Iterator[tuple[datetime, datetime]]:
    """When a sensor goes on and off. The first movement opens the activity and the last closes it."""
    last = max(start, end - timedelta(seconds=4))
    on = start
    while on < last:
        off = min(last, on + timedelta(seconds=random.uniform(2, 14)))
        yield on, off
        on = off + timedelta(seconds=1 + random.expovariate(1 / stillness))
    yield last, end


def _stamp(moment: datetime) -> list[str]:
    return moment.isoformat(" ", "milliseconds").split()
