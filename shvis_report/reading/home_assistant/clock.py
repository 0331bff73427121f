"""UTC to the home's wall clock."""

from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from shvis_report.reading.home_assistant.states import Instants

_STEP = np.timedelta64(15, "m")  # every zone changes its clocks on a quarter of an hour
_DAY = np.timedelta64(1, "D")


def on_wall_clock(instants: Instants, zone: ZoneInfo) -> Instants:
    """The two hours that share a name when the clocks go back are fitted into one, so that events stay in
    order. Sorted by the clock alone, a door could close before it opened."""
    utc = instants.astype("datetime64[us]")
    if not len(utc):
        return utc
    steps = np.arange(utc.min().astype("datetime64[h]") - _DAY, utc.max() + _DAY, _STEP)
    offsets = pd.DatetimeIndex(steps, tz="UTC").tz_convert(zone).tz_localize(None).to_numpy() - steps
    wall: Instants = utc + offsets[(utc - steps[0]) // _STEP]
    for at in np.flatnonzero(offsets[1:] < offsets[:-1]) + 1:
        repeated = offsets[at - 1] - offsets[at]
        twice = (utc >= steps[at] - repeated) & (utc < steps[at] + repeated)
        wall[twice] = steps[at] + offsets[at] + (utc[twice] - (steps[at] - repeated)) // 2
    return wall


def moment_on_wall_clock(instant: np.datetime64, zone: ZoneInfo) -> datetime:
    moment: datetime = on_wall_clock(np.array([instant]), zone)[0].item()
    return moment
