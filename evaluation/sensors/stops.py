"""How soon a planted stop is noticed, and how often an ordinary day raises the same alarm."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from evaluation.sensors.homes import until
from shvis_report.deriving.derive import derive
from shvis_report.deriving.limits import LEAST_LIMIT, LONGEST_LIMIT
from shvis_report.deriving.network import Network
from shvis_report.deriving.stillness import LEAST_IN_BATHROOM
from shvis_report.model.presence import OUT, Presence, Stillness
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Resident
from shvis_report.model.time import HOUR, minutes_between
from shvis_report.model.vocabulary.rooms import BATHROOM
from shvis_report.model.vocabulary.sensors import Kind

DAYTIME = (9, 18)
LATELY = timedelta(hours=2)  # a stop is planted only where the log shows life


def delays(recording: Recording, network: Network) -> list[float]:
    """Minutes from the stop to the alarm, for a stop at a random time at home on every other day.

    Infinite where the stop is taken for an outing, or never noticed.
    """
    derived, random = derive(recording, Resident(), network), np.random.default_rng(0)
    moves, outings = _presence(derived).moves["time"], derived.intervals[derived.intervals["activity"] == OUT]
    kinds, found = _presence(derived).moves["kind"], []
    for day in moves.dt.normalize().unique()[::2]:
        stop = (day + timedelta(minutes=int(random.uniform(*DAYTIME) * HOUR))).to_pydatetime()
        is_out = ((outings["start"] <= stop) & (stop < outings["end"])).any()
        lately = kinds[moves.between(stop - LATELY, stop)]
        # Just after an outside door, nothing shows that they are at home.
        if not is_out and len(lately) and lately.iloc[-1] != Kind.OUTSIDE_DOOR:
            found.append(_delay(until(recording, stop), network))
    return found


def _delay(cut: Recording, network: Network) -> float:
    """The limit is read off a late report, and then checked on a report made as it passes."""
    late = _alarm(cut, cut.as_of + timedelta(minutes=LONGEST_LIMIT + 1), network)
    if not late:
        return np.inf
    moments = (max(cut.as_of, late.noticed) + timedelta(minutes=wait) for wait in range(1, LONGEST_LIMIT, 30))
    first = next((moment for moment in moments if _alarm(cut, moment, network)), None)
    return minutes_between(cut.as_of, first) if first else np.inf


def _alarm(cut: Recording, moment: datetime, network: Network) -> Stillness | None:
    derived = derive(replace(cut, as_of=moment, heard_until=moment), Resident(), network)
    return next((each for each in _presence(derived).stillness if each.end is None), None)


def false_alarms(recording: Recording, network: Network) -> tuple[int, int, int]:
    """In the untouched log: those that stand in hindsight, those ever raised, and its days.

    Those ever raised include what a report made just before any long pause ended would have said.
    """
    presence = _presence(derive(recording, Resident(), network))
    times, alarms = presence.moves["time"], {each.start for each in presence.stillness}
    told = [(each.noticed, each.end or datetime.max) for each in presence.stillness]
    least = np.where(presence.moves["room"].shift() == BATHROOM, min(LEAST_IN_BATHROOM), LEAST_LIMIT)
    for end in times[times.diff() > pd.to_timedelta(least, "min")]:
        moment = (end - timedelta(minutes=1)).to_pydatetime()
        known = any(since <= moment <= to for since, to in (*told, *recording.outages))
        if not known and (alarm := _alarm(until(recording, moment), moment, network)):
            alarms.add(alarm.start)
    return len(presence.stillness), len(alarms), times.dt.normalize().nunique()


def _presence(derived: Recording) -> Presence:
    assert derived.presence is not None
    return derived.presence
