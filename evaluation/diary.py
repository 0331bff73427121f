"""A home's intervals as something to edit. It shares no code with the analysis that it puts to the test."""

import re
from dataclasses import replace

import pandas as pd

from evaluation.homes import recording_of
from shvis_report.model.recording import Recording

_KINDS = {
    "sleep": "sleep(ing)?",
    "medication": ".*(_meds|medicine|medication|drug).*",
    "meal": "(eat|cook|meal|breakfast|lunch|dinner|snack).*",
    "dishes": ".*dishes",
    "toilet": ".*toilet.*",
    "rest": "relax|watch(ing)?_tv",
    "nap": "sleep_out_of_bed|nap",
    "bath": "bathe|bath|shower(ing)?",
    "leave": "leave_home|leaving",
    "enter": "enter_home",
}


def hours(number: float) -> pd.Timedelta:
    return pd.Timedelta(seconds=round(number * 3600))


class Diary:
    def __init__(self, recording: Recording, around: pd.Timestamp) -> None:
        """Only rows within a week of `around` can be edited, which keeps editing quick."""
        self._recording = recording
        every = recording.intervals[["start", "end", "activity", "guest"]].astype({"activity": object})
        is_near = (every["start"] - around).abs() <= hours(7 * 24)
        self.rows, self._others, self.untouched = every[is_near], every[~is_near], every[~every["guest"]]
        # Commonest first, so that what is planted looks like the rest of the log.
        labels = self.untouched["activity"].value_counts().index
        self.labels = {label: [label] for label in labels} | {
            kind: [one for one in labels if re.fullmatch(words, one)] for kind, words in _KINDS.items()
        }

    def recording(self) -> Recording:
        edited = recording_of(pd.concat([self._others, self.rows]), self._recording.name)
        return replace(self._recording, intervals=edited.intervals)

    def find(self, start: pd.Timestamp, end: pd.Timestamp, *kinds: str) -> pd.DataFrame:
        """The rows of these kinds that begin between two times. A label is a kind of its own."""
        labels = [label for kind in kinds for label in self.labels[kind]]
        rows = self.rows[self.rows["start"].between(start, end) & self.rows["activity"].isin(labels)]
        return rows.sort_values("start")

    def ever(self, *kinds: str) -> pd.DataFrame:
        """All the rows of these kinds, as they were."""
        labels = [label for kind in kinds for label in self.labels[kind]]
        return self.untouched[self.untouched["activity"].isin(labels)]

    def other_than(self, label: str) -> str:
        """What fills the time that a label gives up: sitting or, for sitting itself, a label of no kind."""
        if label not in self.labels["rest"] + self.labels["nap"]:
            return "rest"
        known = {label for kind in _KINDS for label in self.labels[kind]}
        return next((other for other in self.labels if other not in known | set(_KINDS)), "meal")

    def night(self, day: pd.Timestamp) -> pd.DataFrame:
        return self.find(day - hours(5), day + hours(10), "sleep")

    def put(self, start: pd.Timestamp, end: pd.Timestamp, kind: str | None) -> None:
        """Make room between two times, by trimming, splitting or dropping what is there, and fill it."""
        self._come_home(start, end)
        rows = self.rows
        overlaps = (rows["start"] < end) & (rows["end"] > start) & ~rows["guest"]
        before = rows[overlaps & (rows["start"] < start)].assign(end=start)
        after = rows[overlaps & (rows["end"] > end)].assign(start=end)
        self.rows = pd.concat([rows[~overlaps], before, after], ignore_index=True)
        if kind:
            self._add(start, end, self.labels[kind][0])

    def put_around(self, start: pd.Timestamp, end: pd.Timestamp, kind: str | None, *kept: str) -> None:
        """As put(), but the rows of the kept kinds stay where they were."""
        rows = self.find(start, end, *kept)
        self.put(start, end, kind)
        for first, last, label in zip(rows["start"], rows["end"], rows["activity"], strict=True):
            self.put(first, last, None)
            self._add(first, last, label)

    def relabel(self, rows: pd.DataFrame, kind: str) -> None:
        self.rows.loc[rows.index, "activity"] = self.labels[kind][0]

    def move(self, rows: pd.DataFrame, by: pd.Timedelta) -> None:
        for first, last, label in zip(rows["start"] + by, rows["end"] + by, rows["activity"], strict=True):
            self.put(first, last, None)
            self._add(first, last, label)

    def _come_home(self, start: pd.Timestamp, end: pd.Timestamp) -> None:
        """An outing that the stretch would cut in two ends before it, or begins after it."""
        doors = self.find(start - hours(24), end + hours(24), "leave", "enter")
        if not self.labels["enter"]:
            return
        earlier, later = doors[doors["start"] < start].tail(1), doors[doors["start"] >= end].head(1)
        moment = pd.Timedelta(seconds=5)
        for door, away in ((earlier, "leave"), (later, "enter")):
            if door["activity"].isin(self.labels[away]).any():
                first, last = (
                    (door["end"].iloc[0], start) if away == "leave" else (end, door["start"].iloc[0])
                )
                if not self.rows["start"].between(first, last, inclusive="neither").any():
                    at = start - moment if away == "leave" else end
                    self._add(at, at + moment, self.labels["enter" if away == "leave" else "leave"][0])

    def _add(self, start: pd.Timestamp, end: pd.Timestamp, label: str) -> None:
        row = pd.DataFrame({"start": [start], "end": [end], "activity": [label], "guest": [False]})
        self.rows = pd.concat([self.rows, row.astype(self.rows.dtypes)], ignore_index=True)
