"""What checking a rule gives, and what the checks share."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time

import numpy as np
import pandas as pd

from shvis_report.judging.present.situation import Situation
from shvis_report.model.report import Finding
from shvis_report.model.spans import Floats
from shvis_report.model.time import HOUR


@dataclass(frozen=True)
class Unchecked:
    rule: str
    headline: str
    why: str
    due: datetime | None = None  # where only today's check is wanting


Outcomes = Iterator[Finding | Unchecked]


def broken(rule: str, headline: str, sentence: str, first: datetime, last: datetime, at: datetime) -> Finding:
    return Finding("rule", rule, sentence, 0, alarming=True, window=(first, last), headline=headline, at=at)


def minutes_of(hour: time) -> float:
    return hour.hour * HOUR + hour.minute


def sensors_with(situation: Situation, column: str, value: str) -> pd.DataFrame:
    sensors = situation.report.recording.sensors
    return pd.DataFrame() if sensors is None else sensors[sensors[column] == value]


def moves_with(situation: Situation, column: str, value: str) -> Floats:
    """Anyone's: a rule about a door is about the door."""
    presence = situation.report.recording.presence
    return (
        situation.minutes(presence.moves.loc[presence.moves[column] == value, "time"])
        if presence
        else np.empty(0)
    )
