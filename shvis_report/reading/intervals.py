"""Intervals on their way to a Recording, and the checks that tables and event logs share."""

from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from shvis_report.reading.ledger import Damage, Ledger, Repair
from shvis_report.reading.meanings import Meanings
from shvis_report.reading.rows import NONE
from shvis_report.reading.times import DAY, HOUR, OPEN, Times, as_datetimes

# With nothing to compare it with, an activity that others have followed may still be open after this.
LONGEST_UNKNOWN = 2 * HOUR
# A row with no label may be any activity often done at that time of day, and not done just then.
SAME_TIME_OF_DAY, JUST_THEN = 2 * HOUR, 4 * HOUR
OFTEN = 0.2  # as a share of the days


def spans(
    start: ArrayLike, end: ArrayLike, doing: ArrayLike, line: ArrayLike, end_line: ArrayLike
) -> pd.DataFrame:
    """Times in microseconds, an index into Meanings.doings, and the lines that gave the two times."""
    columns = {"start": start, "end": end, "doing": doing, "line": line, "end_line": end_line}
    arrays = {name: np.asarray(values, np.int64) for name, values in columns.items()}
    return pd.DataFrame(arrays | {"ongoing": np.zeros(len(arrays["start"]), bool)})


def with_moments(table: pd.DataFrame) -> pd.DataFrame:
    """An activity that is usually typed with no end, as a dose may be, takes no time."""
    is_open = table["end"] == OPEN
    by_activity = is_open.groupby(table["doing"])
    is_moment = is_open & (by_activity.transform("sum") > 1) & (by_activity.transform("mean") > 0.5)
    return table.assign(end=table["end"].mask(is_moment, table["start"]))


def _count_near(first: Times, last: Times, margin: int, times: Times) -> NDArray[np.intp]:
    times = np.sort(times)
    return np.searchsorted(times, last + margin) - np.searchsorted(times, first - margin)


@dataclass
class Checker:
    """Sets intervals aside, and remembers them as doubts so that their activity is not called absent."""

    meanings: Meanings
    ledger: Ledger
    zone: ZoneInfo | None
    _doubts: list[NDArray[np.int64]] = field(default_factory=list)

    def doubt(self, start: ArrayLike, end: ArrayLike, doing: ArrayLike) -> None:
        doubts = np.array([start, end, doing], np.int64).T
        self._doubts.append(doubts[doubts[:, 0] > OPEN])

    def doubts(self, found: pd.DataFrame) -> pd.DataFrame:
        """start, end and doing. A doubt that had no label is given each that it may have had."""
        doubts = np.concatenate([np.empty((0, 3), np.int64), *self._doubts])
        parts, unknown = [doubts[doubts[:, 2] != NONE]], doubts[doubts[:, 2] == NONE]
        first, last, midnight = unknown[:, 0], unknown[:, 1], unknown[:, 0] // DAY * DAY
        often = OFTEN * (found["start"] // DAY).nunique()
        for doing, starts in found.groupby("doing")["start"] if len(unknown) else ():
            clocks = np.concatenate([starts.to_numpy() % DAY + days * DAY for days in (-1, 0, 1)])
            usual = _count_near(first - midnight, last - midnight, SAME_TIME_OF_DAY, clocks) >= often
            possible = unknown[usual & (_count_near(first, last, JUST_THEN, starts.to_numpy()) == 0)]
            possible[:, 2] = doing
            parts.append(possible)
        return pd.DataFrame(np.unique(np.concatenate(parts), axis=0), columns=["start", "end", "doing"])

    def without(self, found: pd.DataFrame, bad: ArrayLike, reason: Damage) -> pd.DataFrame:
        if not np.any(bad):
            return found
        damaged = found[np.asarray(bad)]
        self.ledger.note(reason, damaged[["line", "end_line"]].to_numpy().ravel())
        for time in (damaged["start"], damaged["end"]):
            self.doubt(time, time, damaged["doing"])
        return found[~np.asarray(bad)]

    def is_absence(self, found: pd.DataFrame) -> NDArray[np.bool_]:
        return np.array([doing.is_absence for doing in self.meanings.doings], bool)[found["doing"].to_numpy()]

    def across_clock_change(self, start: Times, end: Times) -> NDArray[np.bool_]:
        """Which ends are before their starts only because the clocks went back between the two."""
        across = (end > OPEN) & (end < start) & (end > start - HOUR)
        if self.zone is None or not across.any():
            return np.zeros(len(start), bool)
        # The times of the repeated hour are those that the zone cannot place.
        placed = pd.DatetimeIndex(as_datetimes(np.concatenate([start[across], end[across]])))
        unplaced = placed.tz_localize(self.zone, ambiguous="NaT", nonexistent="shift_forward").isna()
        across[across] = np.reshape(unplaced, (2, -1)).all(axis=0)
        return across

    def checked(self, found: pd.DataFrame, log_end: int) -> pd.DataFrame:
        """The intervals that can be trusted, each once."""
        changed = self.across_clock_change(found["start"].to_numpy(), found["end"].to_numpy())
        self.ledger.note(Repair.CLOCK_CHANGE, found["end_line"].to_numpy()[changed])
        found = found.assign(end=found["end"] + HOUR * changed)
        found = self.without(found, (found["end"] > OPEN) & (found["end"] < found["start"]), Damage.REVERSED)
        found = found.sort_values(["doing", "start", "end", "line"], ascending=[True, True, False, True])
        found = self._without_repeats(found)
        found = self.without(found, self._swallows_others(found), Damage.TOO_LONG)
        return self._joined_across_files(self._closed(found, log_end))

    def _without_repeats(self, found: pd.DataFrame) -> pd.DataFrame:
        # An export made while an activity was open is repeated by a later one that has its end.
        same_start = found.duplicated(["doing", "start"])
        repeats = same_start & ((found["end"] == OPEN) | (found["end"] == found["end"].shift(fill_value=0)))
        self.ledger.note(Damage.REPEAT, found["line"][repeats])
        return found[~repeats]

    def _swallows_others(self, found: pd.DataFrame) -> "pd.Series[bool]":
        """A mistyped end date makes an interval run on past later occurrences of itself."""
        next_start = found.groupby("doing")["start"].shift(-1, fill_value=np.iinfo(np.int64).max)
        return (found["end"] > found["start"] + DAY) & (next_start < found["end"])

    def _closed(self, found: pd.DataFrame, log_end: int) -> pd.DataFrame:
        """An open interval is ongoing if it could have lasted until the log ended, and else lost its end."""
        is_open = found["end"] == OPEN
        found = found.assign(ongoing=found["ongoing"] | is_open, end=found["end"].mask(is_open, log_end))
        if not is_open.any():
            return found
        length = found["end"] - found["start"]
        longest = length.mask(is_open).groupby(found["doing"]).transform("max").fillna(LONGEST_UNKNOWN)
        # Other people's activities say nothing about whether this one is over.
        owner = self.meanings.owner[found["doing"].to_numpy()]
        is_last = found["start"] == found["start"].groupby(owner).transform("max")
        is_newest = found["start"] == found.groupby("doing")["start"].transform("max")
        plausible = (is_last & ((length <= DAY) | self.is_absence(found))) | (is_newest & (length <= longest))
        lost = is_open & ~plausible
        return self.without(found.assign(end=found["end"].mask(lost, OPEN)), lost, Damage.NO_END)

    def _joined_across_files(self, found: pd.DataFrame) -> pd.DataFrame:
        """Overlapping exports may give one occurrence twice, with different edges."""
        file = pd.Series(self.ledger.file_of(found["line"]), found.index)
        if file.nunique() < 2:
            return found
        before = found[["start", "end", "doing"]].shift(fill_value=NONE)
        overlaps = (found["start"] < before["end"]) | (found["start"] == before["start"])
        again = overlaps & (found["doing"] == before["doing"]) & (file != file.shift())
        self.ledger.note(Damage.OVERLAP, found.loc[again, ["line", "end_line"]].to_numpy().ravel())
        return found.assign(end=found.groupby((~again).cumsum())["end"].transform("max"))[~again]
