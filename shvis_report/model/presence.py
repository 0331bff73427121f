"""What a home's sensors say of the person, and of themselves."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import pandas as pd

# The activity keys of derived episodes. Any other room, or an appliance, has the label_key of its name.
SLEEP, OUT, BATHROOM, KITCHEN = "sleep", "out", "bathroom", "kitchen"
MOVEMENT = "movement"


@dataclass(frozen=True)
class Fault:
    """A sensor that cannot be believed."""

    sensor: str  # where all have gone quiet, the last that fired
    kind: Literal["quiet", "stuck", "unavailable", "battery"]
    since: datetime
    noticed: datetime  # when the record could first show it
    until: datetime | None  # None while it lasts
    sentence: str
    headline: str = ""  # short, with no date or full stop


@dataclass(frozen=True)
class Stillness:
    """A pause at home that passed this person's limit for that hour and room."""

    kind: Literal["still", "bathroom", "not_up"]
    start: datetime  # the last movement, or when the stay in the bathroom or in bed began
    noticed: datetime  # when it passed the limit
    end: datetime | None  # None while it lasts
    room: str  # where they were last seen; "" if unknown
    # The system is known to have been running when the limit passed. If not, it may be that which stopped.
    confirmed: bool = True
    # The longest such pause of the weeks before, in minutes; for not_up, the usual time of rising, in
    # minutes after midnight. None where too little was known, and the limit is one that is safe for anyone.
    usual: float | None = None
    may_be_out: bool = False  # no outside door was being watched
    stirred: bool = False  # lone firings since its start, too few to show that they are up, did not end it


@dataclass(frozen=True)
class Presence:
    # Each activation that a person caused, in order: time, and sensor, room and kind (categoricals)
    moves: pd.DataFrame
    # start, end, activity: stretches in which a derived activity, or MOVEMENT, cannot be measured.
    # One that a fault causes begins at the fault's `since`, which is before it could be noticed.
    blind: pd.DataFrame
    faults: tuple[Fault, ...] = ()
    stillness: tuple[Stillness, ...] = ()
    company: tuple[tuple[datetime, datetime], ...] = ()  # signs of a second person
    silences: tuple[tuple[datetime, datetime], ...] = ()  # nothing arrived, so nothing is known
    # A moment and a derived activity, or MOVEMENT. Other sensors measure it from then on, so the days
    # before are no guide to the days after.
    refitted: tuple[tuple[datetime, str], ...] = ()
    # The last sign of the person, which may be a door closing or the end of a long movement, and its room
    last_seen: datetime | None = None
    last_room: str = ""
