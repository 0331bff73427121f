"""Real homes: the labelled ones reduced to the few sensors that a family would fit, and TIHM."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from shvis_report.deriving.derive import with_shared_outages
from shvis_report.deriving.labels import Labels
from shvis_report.deriving.signals import Clock, Signal, earliest_after, signals_of
from shvis_report.model.recording import Recording, State
from shvis_report.model.settings import Config, Resident
from shvis_report.model.spans import Floats, Spans
from shvis_report.model.time import Now
from shvis_report.model.vocabulary.rooms import room_in
from shvis_report.model.vocabulary.sensors import Kind
from shvis_report.reading.read import read_source
from shvis_report.reading.sources import find_sources

# Each event log, with the doors that its leaving and entering labels go with.
LABELLED = {
    "hh101/hh101_events.txt": ("D002",),
    "casas/hh102.txt.gz": ("D002",),
    "other/hh103.txt": ("D002",),
    "casas/hh104.txt.gz": ("D002", "D005"),
    "casas/hh106.txt.gz": ("D005", "D006"),
    "casas/hh108.txt.gz": ("D002", "D005"),
    "other/hh110.txt": ("D002", "D004", "D005"),
    "casas/hh112.txt.gz": ("D002",),
    "casas/hh114.txt.gz": ("D002",),
    "casas/hh116.txt.gz": ("D002",),
}
TIHM = "tihm/activity.csv.gz"
LONG_AFTER = Now(datetime(2026, 1, 1))
Switching = tuple[Floats, Floats]  # when a sensor went on, and when off


@dataclass(frozen=True)
class Home:
    """A labelled home, and what its labels say."""

    recording: Recording
    clock: Clock
    motion: list[Signal]
    doors: list[Signal]
    labelled: Spans  # from its first label to its last
    sleep: Spans
    out: Spans
    toilet: Spans
    guests: Spans

    @property
    def name(self) -> str:
        return self.recording.id[:5].upper()

    def reduced(
        self, hold: float = 1, offs: bool = True, busiest: bool = False, lacking: str = ""
    ) -> Recording:
        """One motion sensor to a room, seeing what all of the room's did or its `busiest`, and the doors."""
        sensors = {}
        for room in sorted({signal.room for signal in self.motion} - {lacking}):
            parts = sorted((signal.onsets for signal in self.motion if signal.room == room), key=len)
            trips = np.concatenate(parts[-1:] if busiest else parts)
            held = Spans.of(trips, trips + hold).joined()
            sensors[f"{room} motion"] = held.start, held.end
        for number, door in enumerate(self.doors, 1):
            sensors[f"Outside door {number}"] = door.onsets, door.switches[0][~door.switches[1]]
        if not offs:
            sensors = {name: (on, off[:0]) for name, (on, off) in sensors.items()}
        return self._unlabelled(sensors)

    def nameless(self) -> Recording:
        """Every motion sensor and door under its own code, with no rooms."""
        assert self.recording.sensors is not None
        return replace(self.as_fitted(), sensors=self.recording.sensors.assign(room=""))

    def as_fitted(self) -> Recording:
        """The log without its labels."""
        end = self.clock.moment(self.labelled.end[0])
        return replace(until(self.recording, end), intervals=self.recording.intervals[:0], labels={})

    def _unlabelled(self, sensors: Mapping[str, Switching]) -> Recording:
        parts = [part for switching in sensors.values() for part in switching]
        which = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        events = pd.DataFrame(
            {
                "time": self.clock.moments(np.concatenate(parts)),
                "sensor": pd.Categorical.from_codes(which // 2, pd.Index(list(sensors))),
                "state": np.where(which % 2, State.OFF, State.ON).astype(np.int8),
                "value": np.float32("nan"),
            }
        ).sort_values("time", kind="stable", ignore_index=True)
        table = pd.DataFrame("", list(sensors), ["name", "room", "kind", "device_class", "basis"])
        bare = replace(self.recording, events=events, sensors=table, intervals=self.recording.intervals[:0])
        return until(replace(bare, labels={}, meanings={}), self.clock.moment(self.labelled.end[0]))


def read(path: Path) -> list[Recording]:
    return with_shared_outages(read_source(find_sources([path], Config())[0], Config(), LONG_AFTER))


def labelled_homes(data: Path) -> list[Home]:
    return [labelled_home(data, log) for log in LABELLED]


def labelled_home(data: Path, log: str) -> Home:
    recording = read(data / log)[0]
    assert recording.events is not None and recording.sensors is not None
    clock, signals = signals_of(recording.events, recording.sensors)
    labels = Labels.of(recording, Resident(), clock)
    leaving, entering = labels.of_families("leave"), labels.of_families("enter")
    following = earliest_after(labels.rows.start[labels.family != "leave"], leaving.end)
    away = Spans(leaving.start, following)[np.isin(following, entering.start)]
    rows = recording.intervals
    return Home(
        recording,
        clock,
        motion=[signal for signal in signals if signal.kind == Kind.MOTION and room_in(signal.room)],
        doors=[signal for signal in signals if signal.id in LABELLED[log]],
        labelled=Spans.of([labels.rows.start[0]], [labels.rows.end.max()]),
        sleep=labels.of_families("sleep"),
        out=Spans.union([away, labels.of_families("out")]),
        toilet=labels.of_families("toilet"),
        guests=Spans.union([labels.of_families("visitors"), clock.spans(rows[rows["guest"]])]),
    )


def until(recording: Recording, moment: datetime) -> Recording:
    """The sensors' record as it stood at that moment, with the system running."""
    assert recording.events is not None
    events = recording.events[: recording.events["time"].searchsorted(moment, "right")]
    outages = tuple((start, min(end, moment)) for start, end in recording.outages if start < moment)
    return replace(recording, events=events, as_of=moment, heard_until=moment, outages=outages)


def episodes(recording: Recording, activity: str, clock: Clock) -> Spans:
    return clock.spans(recording.intervals[recording.intervals["activity"] == activity])
