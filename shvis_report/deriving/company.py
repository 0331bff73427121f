"""Signs of a second person: movement in two rooms at once, again and again."""

import numpy as np

from shvis_report.deriving.track import Track
from shvis_report.model.spans import Spans

WINDOW = 30
AT_ONCE = 20  # minutes of the window


def find_company(track: Track) -> Spans:
    known = track.room > 0
    minute, room = track.time[known].astype(np.intp), track.room[known]
    changes = minute[1:][(room[1:] != room[:-1]) & (minute[1:] == minute[:-1])]
    both = np.unique(changes).astype(float)
    dense = np.flatnonzero(both[AT_ONCE - 1 :] - both[: max(0, len(both) - AT_ONCE + 1)] < WINDOW)
    return Spans(both[dense], both[dense + AT_ONCE - 1] + 1).joined(WINDOW)
