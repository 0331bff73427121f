"""One resident's record. Every time is the home's wall clock."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import Literal

import pandas as pd

from shvis_report.model.notes import Note
from shvis_report.model.presence import Presence
from shvis_report.model.vocabulary.activities import Meaning
from shvis_report.model.vocabulary.outcomes import Outcome
from shvis_report.model.wording import counted


class State(IntEnum):
    """What a sensor reported. Only ON can be something that a person did."""

    ON = 0  # moving, present, open, in use
    OFF = 1
    READING = 2  # a number
    UNAVAILABLE = 3
    HEARD = 4  # a sign that the system is running, and no more


@dataclass(frozen=True)
class LineProblem:
    """Lines of one log that share a problem."""

    reason: str  # a phrase for the data-quality page, such as "Ends before it starts"
    count: int
    lines: tuple[int, ...]  # the first few line numbers, from 1
    is_damage: bool = True  # not so for lines that are only later than a stated time of report
    stretches: tuple[range, ...] = ()  # all of the line numbers


@dataclass(frozen=True)
class LogAccount:
    """Where every line of one log went: lines_read = lines_used + lines_set_aside."""

    file: str  # the name alone, since a path can identify a person or a machine
    form: str  # such as "event log with begin and end marks"
    lines_read: int
    lines_used: int
    set_aside: tuple[LineProblem, ...] = ()
    repaired: tuple[LineProblem, ...] = ()
    encoding: str = ""  # what its text was read as; empty for a workbook or a database

    @property
    def lines_set_aside(self) -> int:
        return sum(note.count for note in self.set_aside)


@dataclass(frozen=True)
class OutcomeCount:
    """One thing that a log's outcome column says, and what it was taken to mean."""

    column: str
    words: str  # as typed; "" for an empty cell
    outcome: Outcome  # only "done" counts
    rows: int


@dataclass(frozen=True)
class Sensing:
    """What the sensors of an event log add to its intervals."""

    unit: Literal["seconds", "triggers"]  # triggers where the log has no OFF events
    # date, sensor, room ("" if unknown), activity ("" outside any), amount (in `unit`)
    use: pd.DataFrame
    # Triggers (ON, OPEN) by ten-minute slot, indexed by the slot's start. A slot with only other
    # events, such as readings, holds 0; a slot with no event at all is absent.
    triggers: "pd.Series[int]"


@dataclass(frozen=True)
class FloorPlan:
    """Where the sensors are. Positions are pixels of the original picture, from its top left."""

    image: str | None  # a data: URI, perhaps smaller than width by height
    width: float  # with no picture, enough to hold the positions
    height: float
    positions: dict[str, tuple[float, float]]  # by sensor, spelt as in Sensing.use
    rooms: dict[str, str]


@dataclass(frozen=True, repr=False)
class Recording:
    id: str  # a slug, safe in a path
    name: str
    # As read, in order of start: start, end (datetime64[us]), activity (a label_key),
    # guest (someone else's activity), ongoing (still open when the log ended),
    # source ("logged" or "derived"). Until it is derived, a home with only sensors has no rows.
    intervals: pd.DataFrame
    labels: dict[str, str]  # activity -> how it is written for readers
    sensing: Sensing | None = None
    # start, end, activity of rows set aside although their label and at least one time could be read
    # (end equals start if only one could). Nothing is called absent where one of these falls.
    doubtful: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["start", "end", "activity"]))
    accounts: tuple[LogAccount, ...] = ()
    home: str | None = None  # the id of the logs, where they hold several people
    floor_plan: FloorPlan | None = None
    # The time of the report, on the home's clock. Nothing in the record is later.
    as_of: datetime = field(default_factory=datetime.now)
    # In order: time (datetime64[us]), sensor (categorical, in the order of `sensors`),
    # state (a State, as int8), value (float32; NaN unless a reading)
    events: pd.DataFrame | None = None
    # By sensor, all text and "" if unknown: name (for readers), room, kind, device_class, and
    # basis (how the room and kind are known). Reading gives what was stated, and deriving the rest.
    sensors: pd.DataFrame | None = None
    # Labels whose meaning the log's layout or deriving has settled. Ask `meanings_of` about any label.
    meanings: dict[str, Meaning] = field(default_factory=dict)
    heard_until: datetime | None = None  # when the system was last known to be running, by anyone's rows
    outages: tuple[tuple[datetime, datetime], ...] = ()  # when it is known not to have been recording
    unreachable_since: datetime | None = None  # when fetching its history began to fail
    presence: Presence | None = None  # None without sensor events
    notes: tuple[Note, ...] = ()  # in order of date
    outcomes: tuple[OutcomeCount, ...] = ()

    def __repr__(self) -> str:
        events = "" if self.events is None else f", {counted(len(self.events), 'event')}"
        return f"<Recording {self.id}: {counted(len(self.intervals), 'interval')}{events}>"
