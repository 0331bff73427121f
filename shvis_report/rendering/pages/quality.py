"""The data-quality page: what was read, what was set aside, and what was assumed."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
import pandas as pd

from shvis_report.model.presence import MOVEMENT
from shvis_report.model.recording import LogAccount, Recording, State
from shvis_report.model.report import Report
from shvis_report.model.wording import counted
from shvis_report.rendering.pages.frame import Frame
from shvis_report.rendering.pages.tables import csv_text

LINES_FILE = "data/set-aside.csv"
LONGEST_LISTED = 1_000  # a longer stretch of lines with one reason is one row of that file
_AT_A_TIME = 1_000_000  # events, since a copy of them all would set the peak of memory
_OUTCOMES = {"done": "Done", "not_done": "Not done", "unknown": "Not counted as done"}
_MEASURES = {
    MOVEMENT: "Movement",
    "sleep": "Time in bed",
    "out": "Time out",
    "bathroom": "Bathroom visits",
    "kitchen": "Use of the kitchen",
}


@dataclass(frozen=True)
class SensorRow:
    id: str
    name: str
    kind: str
    room: str
    basis: str
    count: str  # its activations or, if it has none, its reports
    last: datetime | None


@dataclass(frozen=True)
class Unmeasured:
    measure: str
    start: datetime | None  # None from the beginning of the record
    end: datetime | None  # None while it lasts


def quality_files(report: Report, frame: Frame) -> dict[str, str]:
    recording = report.recording
    lines = _lines(recording.accounts)
    page = frame.resident_page(
        report,
        "quality.html",
        sensors=_sensors(recording),
        faults=sorted(recording.presence.faults, key=lambda fault: fault.since)[::-1]
        if recording.presence
        else [],
        unmeasured=_unmeasured(recording),
        outcome_names=_OUTCOMES,
        lines_file=LINES_FILE if len(lines) else "",
    )
    return {"quality.html": page, LINES_FILE: csv_text(lines)}


def _lines(accounts: tuple[LogAccount, ...]) -> pd.DataFrame:
    """Numbers alone: a line's text may be about someone else."""
    rows = [
        (account.file, lines[0], lines[-1], action, problem.reason)
        for account in accounts
        for action, problems in (("set aside", account.set_aside), ("repaired", account.repaired))
        for problem in problems
        for stretch in problem.stretches
        for lines in ([stretch] if len(stretch) > LONGEST_LISTED else ([line] for line in stretch))
    ]
    table = pd.DataFrame(rows, columns=["file", "line", "last_line", "action", "reason"])
    return table.sort_values(["file", "line"])


def _sensors(recording: Recording) -> list[SensorRow]:
    if recording.events is None or recording.sensors is None:
        return []
    codes = recording.events["sensor"].cat.codes.to_numpy()
    counts, activations, last = np.zeros((3, len(recording.sensors)), np.int64)
    for first in range(0, len(codes), _AT_A_TIME):
        part = slice(first, first + _AT_A_TIME)
        is_on = recording.events["state"].to_numpy()[part] == State.ON
        counts += np.bincount(codes[part], minlength=len(counts))
        activations += np.bincount(codes[part][is_on], minlength=len(counts))
        last[codes[part]] = np.arange(first, first + len(is_on))
    times = recording.events["time"].to_numpy()
    described = recording.sensors[["name", "kind", "room", "basis"]].itertuples()
    rows = [
        SensorRow(
            sensor,
            name,
            kind,
            room,
            basis,
            counted(activations[number], "activation")
            if activations[number]
            else counted(counts[number], "report"),
            times[last[number]].item() if counts[number] else None,
        )
        for number, (sensor, name, kind, room, basis) in enumerate(described)
    ]
    return sorted(rows, key=lambda row: (not row.room, row.room, row.name))


def _unmeasured(recording: Recording) -> list[Unmeasured]:
    if recording.presence is None or recording.events is None:
        return []
    first, last = recording.events["time"].iloc[[0, -1]]
    blind = recording.presence.blind.sort_values(["activity", "start"])
    return [
        Unmeasured(
            _MEASURES.get(activity)
            or recording.labels.get(activity)
            or activity.replace("_", " ").capitalize(),
            start if start > first else None,
            end if end < last else None,
        )
        for start, end, activity in zip(blind["start"], blind["end"], blind["activity"], strict=True)
    ]
