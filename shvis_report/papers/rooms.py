"""Where each activity happens, by the sensors that it sets off."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from shvis_report.model.report import Report
from shvis_report.model.spans import Bools, Floats


@dataclass(frozen=True)
class RoomUse:
    rooms: list[str]
    amount: Floats  # by date, activity and room

    def shares(self, days: Bools | slice = slice(None)) -> Floats:
        """By activity and room, over those dates. NaN for an activity that set off nothing."""
        return _shares(self.amount[days].sum(axis=0))

    def main_rooms(self, days: Bools) -> list[str]:
        return [self.rooms[use.argmax()] if use.any() else "" for use in self.amount[days].sum(axis=0)]

    def likeness(self, baseline: Bools) -> Floats:
        """By date and activity, the share of sensor use that fell in rooms as it did in the baseline."""
        return np.asarray(np.minimum(_shares(self.amount), self.shares(baseline)).sum(axis=2).clip(max=1))


def room_use(report: Report) -> RoomUse:
    """A log that names no rooms gets one, which is never used."""
    shape = len(report.days), len(report.activities)
    if report.recording.sensing is None:
        return RoomUse([""], np.zeros((*shape, 1)))
    use = report.recording.sensing.use
    column_of = {label: at for at, labels in enumerate(report.activities["members"]) for label in labels}
    label, labels = pd.factorize(use["activity"])
    column = np.array([*(column_of.get(each, -1) for each in labels), -1])[label]
    row = report.days.index.get_indexer(pd.Index(use["date"]))
    room, rooms = pd.factorize(use["room"], sort=True)
    known = (row >= 0) & (column >= 0) & (use["room"] != "").to_numpy()
    amount = np.zeros((*shape, max(len(rooms), 1)))
    np.add.at(amount, (row[known], column[known], room[known]), use["amount"].to_numpy(float)[known])
    return RoomUse(list(rooms), amount)


def _shares(amount: Floats) -> Floats:
    total = amount.sum(axis=-1, keepdims=True)
    return np.asarray(amount / np.where(total > 0, total, np.nan))
