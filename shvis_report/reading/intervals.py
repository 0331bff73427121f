"""Intervals on their way to a Recording, and the checks that tables and event logs share."""

from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from shvis_report.model.time import DAY, HOUR
from shvis_report.reading.catalogue import Catalogue
from shvis_report.reading.layout import NONE
from shvis_report.reading.ledger import Damage, Ledger, Repair
from shvis_report.reading.lines import Mask
from shvis_report.reading.times import MOMENT, Times, midnight_of, minutes

# With nothing to compare it with, an activity that others have followed may still be open after this.
LONGEST_UNKNOWN = minutes(2 * HOUR)
# A row with no label may be any activity often done at that time of day, and not done just then.
SAME_TIME_OF_DAY, JUST_THEN = minutes(2 * HOUR), minutes(4 * HOUR)
OFTEN = 0.2  # as a share of the days


def spans(
    start: ArrayLike, end: ArrayLike, activity: ArrayLike, line: ArrayLike = 0, end_line: ArrayLike = 0
) -> pd.DataFrame:
    """Two times (an open end is NaT), an index into Catalogue.activities, and the lines of the times."""
    times = {"start": np.asarray(start, MOMENT), "end": np.asarray(end, MOMENT)}
    numbers = {"activity": activity, "line": line, "end_line": end_line}
    return pd.DataFrame(times | {name: np.int64(each) for name, each in numbers.items()} | {"ongoing": False})  # type: ignore[arg-type]


def with_moments(table: pd.DataFrame) -> pd.DataFrame:
    """An activity that is usually typed with no end, as a dose may be, takes no time."""
    is_open = table["end"].isna()
    by_activity = is_open.groupby(table["activity"])
    is_moment = is_open & (by_activity.transform("sum") > 1) & (by_activity.transform("mean") > 0.5)
    return table.assign(end=table["end"].mask(is_moment, table["start"]))


def _count_near(
    first: ArrayLike, last: ArrayLike, margin: np.timedelta64, times: ArrayLike
) -> NDArray[np.intp]:
    times = np.sort(times)
    return np.searchsorted(times, np.add(last, margin)) - np.searchsorted(times, np.subtract(first, margin))


@dataclass
class Checker:
    """Sets intervals aside, and remembers them as doubts so that their activity is not called absent."""

    catalogue: Catalogue
    ledger: Ledger
    zone: ZoneInfo | None
    until: np.datetime64  # the time of the report
    _doubts: list[pd.DataFrame] = field(default_factory=lambda: [spans([], [], [])])

    def doubt(self, start: ArrayLike, end: ArrayLike, activity: ArrayLike) -> None:
        if np.size(start):
            self._doubts.append(spans(start, np.minimum(end, self.until), activity))

    def doubts(self, found: pd.DataFrame) -> pd.DataFrame:
        """A doubt that had no label is given each that it may have had."""
        doubts = pd.concat(self._doubts)
        doubts = doubts[doubts["start"] <= self.until]
        parts, unknown = [doubts[doubts["activity"] != NONE]], doubts[doubts["activity"] == NONE]
        first, last = unknown["start"].to_numpy(), unknown["end"].to_numpy()
        midnight, often = midnight_of(first), OFTEN * len(np.unique(midnight_of(found["start"].to_numpy())))
        for activity, column in found.groupby("activity")["start"] if len(unknown) else ():
            starts = column.to_numpy()
            clocks = np.concatenate(
                [starts - midnight_of(starts) + minutes(days * DAY) for days in (-1, 0, 1)]
            )
            usual = _count_near(first - midnight, last - midnight, SAME_TIME_OF_DAY, clocks) >= often
            possible = usual & (_count_near(first, last, JUST_THEN, starts) == 0)
            parts.append(unknown[possible].assign(activity=activity))
        return pd.concat(parts).drop_duplicates().sort_values(["start", "end", "activity"])

    def without(self, found: pd.DataFrame, bad: ArrayLike, reason: Damage) -> pd.DataFrame:
        if not np.any(bad):
            return found
        damaged = found[np.asarray(bad)]
        self.ledger.note(reason, damaged[["line", "end_line"]].to_numpy().ravel())
        for time in (damaged["start"].to_numpy(), damaged["end"].to_numpy()):
            self.doubt(time, time, damaged["activity"].to_numpy())
        return found[~np.asarray(bad)]

    def is_absence(self, found: pd.DataFrame) -> Mask:
        return self.catalogue.is_absence[found["activity"].to_numpy(np.intp)]

    def across_clock_change(self, start: Times, end: Times) -> Mask:
        """Which ends are before their starts only because the clocks went back between the two."""
        across = (end < start) & (end > start - minutes(HOUR))
        if self.zone is None or not across.any():
            return np.zeros(len(start), bool)
        # The times of the repeated hour are those that the zone cannot place.
        placed = pd.DatetimeIndex(np.concatenate([start[across], end[across]]))
        unplaced = placed.tz_localize(self.zone, ambiguous="NaT", nonexistent="shift_forward").isna()
        across[across] = np.reshape(unplaced, (2, -1)).all(axis=0)
        return across

    def checked(self, found: pd.DataFrame, last_event: Times) -> pd.DataFrame:
        """The intervals that can be trusted, each once. `last_event` holds one time or none."""
        changed = self.across_clock_change(found["start"].to_numpy(), found["end"].to_numpy())
        self.ledger.note(Repair.CLOCK_CHANGE, found["end_line"].to_numpy()[changed])
        found = found.assign(end=found["end"] + minutes(HOUR) * changed)
        is_moment = self.catalogue.needs_no_end[found["activity"].to_numpy()] & ~(
            found["end"] >= found["start"]
        )
        found = found.assign(end=found["end"].mask(is_moment, found["start"]))
        found = self.without(found, found["end"] < found["start"], Damage.REVERSED)
        found = found.sort_values(["activity", "start", "end", "line"], ascending=[True, True, False, True])
        found = self._without_repeats(found)
        found = self._cut(self.without(found, self._swallows_others(found), Damage.TOO_LONG))
        times = np.concatenate([found["start"], found["end"], last_event])
        return self._joined_across_files(self._closed(found, np.nanmax(times))) if len(found) else found

    def _without_repeats(self, found: pd.DataFrame) -> pd.DataFrame:
        # An export made while an activity was open is repeated by a later one that has its end.
        same_start = found.duplicated(["activity", "start"])
        repeats = same_start & (found["end"].isna() | (found["end"] == found["end"].shift()))
        self.ledger.note(Damage.REPEAT, found["line"][repeats])
        return found[~repeats]

    def _swallows_others(self, found: pd.DataFrame) -> "pd.Series[bool]":
        """A mistyped end date makes an interval run on past later occurrences of itself."""
        next_start = found.groupby("activity")["start"].shift(-1)
        return (found["end"] > found["start"] + minutes(DAY)) & (next_start < found["end"])

    def _cut(self, found: pd.DataFrame) -> pd.DataFrame:
        """What ends after the report is ongoing. Days of that would make a silent home look current."""
        is_old = (found["start"] < self.until - minutes(DAY)) & ~self.is_absence(found)
        found = self.without(found, is_old & (found["end"] > self.until), Damage.FAR_DATE)
        runs_on = found["end"] > self.until
        return found.assign(ongoing=found["ongoing"] | runs_on, end=found["end"].mask(runs_on, self.until))

    def _closed(self, found: pd.DataFrame, log_end: np.datetime64) -> pd.DataFrame:
        """An open interval is ongoing if it could have lasted until the log ended, and else lost its end."""
        is_open = found["end"].isna()
        if not is_open.any():
            return found
        length = found["end"].fillna(log_end) - found["start"]
        longest = length.mask(is_open).groupby(found["activity"]).transform("max").fillna(LONGEST_UNKNOWN)
        # Other people's activities say nothing about whether this one is over.
        owner = self.catalogue.owner[found["activity"].to_numpy()]
        is_last = found["start"] == found["start"].groupby(owner).transform("max")
        is_newest = found["start"] == found.groupby("activity")["start"].transform("max")
        may_last = (length <= minutes(DAY)) | self.is_absence(found)
        lost = is_open & ~((is_last & may_last) | (is_newest & (length <= longest)))
        found = self.without(found.assign(ongoing=found["ongoing"] | is_open), lost, Damage.NO_END)
        return found.assign(end=found["end"].fillna(log_end))

    def _joined_across_files(self, found: pd.DataFrame) -> pd.DataFrame:
        """Overlapping exports may give one occurrence twice, with different edges."""
        file = pd.Series(self.ledger.file_of(found["line"]), found.index)
        if file.nunique() < 2:
            return found
        before = found[["start", "end", "activity"]].shift()
        overlaps = (found["start"] < before["end"]) | (found["start"] == before["start"])
        again = overlaps & (found["activity"] == before["activity"]) & (file != file.shift())
        self.ledger.note(Damage.OVERLAP, found.loc[again, ["line", "end_line"]].to_numpy().ravel())
        return found.assign(end=found.groupby((~again).cumsum())["end"].transform("max"))[~again]
