"""What a home's sensors say of the person, and of themselves."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import pandas as pd

# The activity keys of derived episodes. Any other room has the label_key of its name.
SLEEP, OUT, BATHROOM, KITCHEN = "sleep", "out", "bathroom", "kitchen"


@dataclass(frozen=True)
class Fault:
    """A sensor that cannot be believed."""

    sensor: str
    kind: Literal["quiet", "stuck", "unavailable", "battery"]
    since: datetime
    noticed: datetime  # when the record could first show it
    until: datetime | None  # None while it lasts
    sentence: str


@dataclass(frozen=True)
class Stillness:
    """A pause at home, with the system running, that passed this person's limit for that hour and room."""

    kind: Literal["still", "bathroom", "not_up"]
    start: datetime  # the last movement, or when the stay began
    noticed: datetime  # when it passed the limit
    end: datetime | None  # None while it lasts
    room: str  # where they were last seen; "" if unknown


@dataclass(frozen=True)
class Presence:
    # Each activation that a person caused, in order: time, and sensor, room and kind (categoricals)
    moves: pd.DataFrame
    # start, end, activity: stretches in which a derived activity, or "movement", cannot be measured
    blind: pd.DataFrame
    faults: tuple[Fault, ...] = ()
    stillness: tuple[Stillness, ...] = ()
    company: tuple[tuple[datetime, datetime], ...] = ()  # signs of a second person
    silences: tuple[tuple[datetime, datetime], ...] = ()  # nothing arrived, so nothing is known
