"""The deriving stage, from top to bottom."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from shvis_report.deriving import episodes
from shvis_report.deriving.behaviour import settle_by_behaviour
from shvis_report.deriving.blind import Blind, find_blind
from shvis_report.deriving.health import find_troubles
from shvis_report.deriving.labels import FAMILIES, Labels
from shvis_report.deriving.network import Network
from shvis_report.deriving.pauses import fitted, read_pauses
from shvis_report.deriving.presence import presence_of
from shvis_report.deriving.sensing import measure
from shvis_report.deriving.signals import Clock, Signal, only_in, signals_of, without
from shvis_report.deriving.system import System, compare_homes
from shvis_report.deriving.track import Track, track_of
from shvis_report.errors import LogError
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Spans
from shvis_report.model.vocabulary.activities import Meaning
from shvis_report.model.vocabulary.sensors import NEEDED
from shvis_report.model.wording import label_key, listed

__all__ = ["compare_homes", "derive"]


def derive(recording: Recording, settings: Resident, network: Network | None = None) -> Recording:
    """The record with its sensors described, and with the episodes that its labels do not give."""
    if recording.events is None or recording.sensors is None or recording.events.empty:
        return recording
    clock, signals = signals_of(recording.events, recording.sensors)
    system = System.of(recording, settings, clock, signals)
    track = track_of(signals, system.until)
    labels = Labels.of(recording, settings, clock)
    if len(track.time):
        if settle_by_behaviour(track):
            track = replace(track)
        troubles = find_troubles(track, system.last_heard)
        blind = find_blind(track, troubles)
        in_bed, is_out = read_pauses(track, network or fitted())
        out = without(episodes.time_out(track, is_out, blind), system.down)
        sleep = without(episodes.time_in_bed(track, in_bed, out, blind, troubles), system.down)
        presence = presence_of(recording.events, track, labels, system, troubles, blind, out, sleep, clock)
        left = labels.left_to_derive(track)
        if any(len(spans) for spans in left.values()):
            elsewhere = Spans.union([out, sleep, system.down])
            found = {"Sleep": sleep, "Out": out}
            found |= dict(episodes.visits(track, elsewhere)) | dict(episodes.appliance_use(track))
            recording = _with_episodes(recording, found, left, track, clock)
        recording = replace(recording, presence=replace(presence, blind=_blind(blind, left, system, clock)))
    elif not len(labels.rows):
        raise LogError(f"{recording.name} has no activity labels, and {_why_unusable(signals)} {NEEDED}")
    return replace(
        recording,
        sensors=_described(recording, signals),
        sensing=measure(signals, recording.intervals, clock),
    )


def _why_unusable(signals: Sequence[Signal]) -> str:
    shown = [f"{signal.name} ({signal.kind})" for signal in signals[:5]]
    return (
        f"none of its sensors shows a person moving: {listed(shown)}. The sensors table can correct a kind."
    )


def _described(recording: Recording, signals: Sequence[Signal]) -> pd.DataFrame:
    assert recording.sensors is not None
    rows = [
        (signal.name, signal.room, signal.kind.value, device_class, signal.described.basis)
        for signal, device_class in zip(signals, recording.sensors["device_class"].tolist(), strict=True)
    ]
    return pd.DataFrame(rows, recording.sensors.index, ["name", "room", "kind", "device_class", "basis"])


def _with_episodes(
    recording: Recording, found: Mapping[str, Spans], left: Mapping[str, Spans], track: Track, clock: Clock
) -> Recording:
    parts = {name: only_in(spans, left.get(label_key(name), left[""])) for name, spans in found.items()}
    parts = {name: spans for name, spans in parts.items() if len(spans)}
    if not parts:
        return recording
    keys = {label_key(name): name for name in parts}
    start = np.concatenate([spans.start for spans in parts.values()])
    end = np.concatenate([spans.end for spans in parts.values()])
    order = np.argsort(start, kind="stable")
    activity = np.repeat(np.arange(len(parts)), [len(spans) for spans in parts.values()])[order]
    can_last = np.array([name in ("Sleep", "Out") for name in parts])
    rows = pd.DataFrame(
        {
            "start": clock.moments(start[order]).astype("datetime64[s]").astype("datetime64[us]"),
            "end": clock.moments(end[order]).astype("datetime64[s]").astype("datetime64[us]"),
            "activity": pd.array([label_key(name) for name in parts], "str").take(activity),
            "guest": False,
            "ongoing": can_last[activity] & (end[order] >= track.until),
            "source": "derived",
        }
    )
    if len(recording.intervals):
        rows = pd.concat([recording.intervals, rows]).sort_values("start", kind="stable", ignore_index=True)
    meanings = {key: Meaning(FAMILIES[key][0] if key in FAMILIES else None) for key in keys}
    return replace(
        recording, intervals=rows, labels=keys | recording.labels, meanings=meanings | recording.meanings
    )


def _blind(blind: Sequence[Blind], left: Mapping[str, Spans], system: System, clock: Clock) -> pd.DataFrame:
    """Where labels give an activity, no sensor is needed for it."""
    rows = []
    for activity, start, end, known in blind:
        spans = Spans.of([start], [min(end, system.as_of)])
        if activity != "movement":
            spans = only_in(spans, left.get(activity, left[""]))
        rows += [(since, until, known, activity) for since, until in zip(spans.start, spans.end, strict=True)]
    start, end, known = clock.moments(np.reshape([row[:3] for row in rows], (-1, 3)).T)
    activities = pd.array([row[3] for row in rows], "str")
    return pd.DataFrame({"start": start, "end": end, "activity": activities, "known": known})
