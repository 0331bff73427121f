"""Signs of a second person: movement in two rooms at once, again and again."""

import numpy as np

from shvis_report.deriving.track import Track
from shvis_report.model.spans import Spans

WINDOW = 30
AT_ONCE = 20  # minutes of the window


def find_company(track: Track) -> Spans:
    room = track.room
    changes = np.flatnonzero((room[1:] != room[:-1]) & (room[1:] > 0) & (room[:-1] > 0))
    minute = np.floor(track.time[changes])
    both = np.unique(minute[minute == np.floor(track.time[changes + 1])])
    dense = np.flatnonzero(both[AT_ONCE - 1 :] - both[: max(0, len(both) - AT_ONCE + 1)] < WINDOW)
    return Spans(both[dense], both[dense + AT_ONCE - 1] + 1).joined(WINDOW)
