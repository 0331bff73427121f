"""Files that lie together are taken for one home's. Were they two, one's movement would hide the other's
silence."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pyarrow.compute as pc

from shvis_report.errors import LogError
from shvis_report.model.vocabulary.sensors import WATCH_A_ROOM, Described
from shvis_report.reading.home_assistant.states import Instants, States

FEWEST_TO_COMPARE = 20

Activations = dict[str, Instants]


def refuse_two_homes(files: Sequence[States], described: Mapping[str, Described]) -> None:
    if len(files) < 2:
        return
    watching = {sensor: about for sensor, about in described.items() if about.kind in WATCH_A_ROOM}
    activations = [(file.account.file, _activations(file, watching)) for file in files]
    for (name, ours), (other, theirs) in combinations(activations, 2):
        if _disagree(ours, theirs) or _watch_the_same_rooms(ours, theirs, watching):
            raise LogError(
                f"{name} and {other} seem to be from different homes. Give each home a folder of its own."
            )


def _activations(file: States, watching: Mapping[str, Described]) -> Activations:
    """To the minute, which is all that a spreadsheet may have kept."""
    on = file.rows.filter(pc.is_in(file.rows["state"], pc.cast(["on"], "string")))
    sensors, minutes = on["sensor"].cast("string"), on["time"].to_numpy().astype("datetime64[m]")
    found = watching.keys() & pc.unique(sensors).to_pylist()
    return {sensor: np.unique(minutes[pc.equal(sensors, sensor).to_numpy()]) for sensor in found}


def _while_both(ours: Instants, theirs: Instants) -> tuple[Instants, Instants]:
    start, end = max(ours[0], theirs[0]), min(ours[-1], theirs[-1])
    return ours[(ours >= start) & (ours <= end)], theirs[(theirs >= start) & (theirs <= end)]


def _disagree(ours: Activations, theirs: Activations) -> bool:
    """One sensor's name, with mostly different activations over the same period."""
    pairs = [_while_both(ours[sensor], theirs[sensor]) for sensor in ours.keys() & theirs.keys()]
    compared = sum(min(map(len, pair)) for pair in pairs)
    return compared >= FEWEST_TO_COMPARE and sum(len(np.intersect1d(*pair)) for pair in pairs) < compared / 2


def _watch_the_same_rooms(ours: Activations, theirs: Activations, watching: Mapping[str, Described]) -> bool:
    """No sensor in common, yet each has its own of one kind in several of the same rooms at the same time."""
    rooms = {
        watching[one].room
        for one in ours
        for other in theirs
        if watching[one][:2] == watching[other][:2] and len(_while_both(ours[one], theirs[other])[0])
    }
    return ours.keys().isdisjoint(theirs) and len(rooms - {""}) > 1
