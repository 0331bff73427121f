"""States to events: which rows are something that happened in the home, and which are only the system."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shvis_report.model.recording import State
from shvis_report.reading.amounts import parse_numbers
from shvis_report.reading.home_assistant.states import Instants, Rows, differs

_STATES = {
    State.ON: ("on", "open", "opening", "detected", "true"),
    State.OFF: ("off", "closed", "closing", "clear", "false"),
    State.UNAVAILABLE: ("unavailable", "unknown", "null", "none", ""),
}
STATE_OF = {word: state for state, words in _STATES.items() for word in words}
# A sensor that drops off the network for no longer than this, and is still on, has stayed on.
BLIP = np.timedelta64(10, "m")
# At a restart, every sensor is written again at about the same moment.
AT_ONCE = np.timedelta64(5, "s")


class Changes(NamedTuple):
    """In order of sensor and then of time."""

    sensor: NDArray[np.int16]
    time: Instants
    state: NDArray[np.int8]
    value: NDArray[np.float32]
    restarts: Instants  # in order; also when a hub drops all its sensors, which looks the same


def changes_in(rows: Rows) -> Changes:
    state, value = _meanings(rows)
    first = differs(rows.sensor)
    repeated = ~first & ~differs(state) & ((state != State.READING) | ~differs(value))
    restarts = _restarts(rows, state, first | repeated | rows.restored)
    kept = np.flatnonzero(~repeated)
    kept = kept[~_blips(rows.sensor[kept], rows.time[kept], state[kept])]
    sensor, time, state = rows.sensor[kept], rows.time[kept], state[kept]

    before = np.where(first[kept], State.HEARD, np.roll(state, 1))
    restored = rows.restored[kept] | (before == State.UNAVAILABLE) | _near(time, restarts)
    not_a_change = ((state == State.ON) & restored) | ((state == State.OFF) & (before != State.ON))
    state[not_a_change] = State.HEARD
    return Changes(sensor, time, state, value[kept], restarts)


def _meanings(rows: Rows) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    texts = pd.Series(rows.states, dtype="str")
    # Home Assistant writes a point and no other mark, so only a spreadsheet's comma needs thought.
    numbers = parse_numbers(texts) if texts.str.contains(",").any() else pd.to_numeric(texts, errors="coerce")
    values = np.array(numbers, float)
    values[~(np.abs(values) < np.finfo(np.float32).max)] = np.nan
    states = np.array([STATE_OF.get(text, State.HEARD) for text in rows.states], np.int8)
    states[~np.isnan(values)] = State.READING
    return states[rows.state], values.astype(np.float32)[rows.state]


def _restarts(rows: Rows, state: NDArray[np.int8], unchanged: NDArray[np.bool_]) -> Instants:
    """The times at which most of the on-and-off sensors, and two at least, were written with no news."""
    switches = np.bincount(rows.sensor[state <= State.OFF], minlength=len(rows.sensors)) > 0
    no_news = switches[rows.sensor] & (unchanged | (state == State.UNAVAILABLE))
    time, sensor = rows.time[no_news], rows.sensor[no_news]
    moments = np.sort(time)
    written = sum((_near(moments, time[sensor == each]) for each in np.unique(sensor)), np.zeros(len(time)))
    return moments[written >= max(2, switches.sum() / 2)]


def _near(times: Instants, moments: Instants) -> NDArray[np.bool_]:
    return np.searchsorted(moments, times - AT_ONCE) < np.searchsorted(moments, times + AT_ONCE, "right")


def _blips(sensor: NDArray[np.int16], time: Instants, state: NDArray[np.int8]) -> NDArray[np.bool_]:
    """The last two rows of on, unavailable, on: without them, a person in bed stays in bed."""
    away = np.flatnonzero(state[1:-1] == State.UNAVAILABLE) + 1
    still_on = (state[away - 1] == State.ON) & (state[away + 1] == State.ON)
    away = away[still_on & (sensor[away - 1] == sensor[away + 1]) & (time[away + 1] - time[away] <= BLIP)]
    blip = np.zeros(len(state), bool)
    blip[away] = blip[away + 1] = True
    return blip
