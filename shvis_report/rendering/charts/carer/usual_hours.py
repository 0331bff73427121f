"""The hours at which each activity usually happens, to draw behind a day's timeline."""

from collections import defaultdict

import numpy as np

from shvis_report.model.spans import Bools, Floats, Ints
from shvis_report.model.time import DAY, HOUR
from shvis_report.rendering.charts.carer.tracks import Clock, Stretch, runs_of

SLOT = 15
DAYS_BEHIND = 28
FEWEST_DAYS = 7
SHARE = 1 / 3
# A dose takes a minute, and seldom the same minute, so anything briefer is widened to this.
_LEAST_LENGTH = HOUR
_SLOTS = DAY // SLOT


def usual_hours(
    activity: Ints, start: Floats, end: Floats, whole: Bools, hours: Clock
) -> dict[tuple[int, int], list[Stretch]]:
    """By day and activity: when it was going on, on at least SHARE of the latest whole days before.

    Spans are in minutes after the first day's midnight. The first days share the first week's hours.
    """
    found: dict[tuple[int, int], list[Stretch]] = defaultdict(list)
    if whole.sum() < FEWEST_DAYS or not len(activity):
        return found
    spare = np.maximum(_LEAST_LENGTH - (end - start), 0) / 2
    width = -(-(hours.closes - hours.opens) // SLOT)
    slots = len(whole) * _SLOTS + width
    edges = np.zeros((activity.max() + 1, slots + 1), np.int16)
    for edge, step in ((start - spare, 1), (end + spare, -1)):
        np.add.at(edges, (activity, np.round((edge - hours.opens) / SLOT).clip(0, slots).astype(int)), step)
    going_on = edges.cumsum(axis=1, dtype=np.int16) > 0
    by_day = going_on[:, np.flatnonzero(whole)[:, None] * _SLOTS + np.arange(width)]
    so_far = np.pad(by_day.cumsum(axis=1, dtype=np.int16), ((0, 0), (1, 0), (0, 0)))

    until = np.maximum(whole.cumsum() - whole, FEWEST_DAYS)
    since = np.maximum(until - DAYS_BEHIND, 0)
    usual = so_far[:, until] - so_far[:, since] >= (SHARE * (until - since))[:, None]
    row, first, after = runs_of(usual.reshape(-1, width))
    lasting = after - first > 2  # a sliver is chance, and would only speckle the lane
    row, first, after = row[lasting], first[lasting], after[lasting]
    opens, closes = (np.minimum(hours.opens + SLOT * edge, hours.closes).tolist() for edge in (first, after))
    for each, stretch in zip(row.tolist(), zip(opens, closes, strict=True), strict=True):
        found[each % len(whole), each // len(whole)].append(stretch)
    return found
