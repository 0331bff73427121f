"""The deriving stage, from top to bottom."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from shvis_report.deriving import episodes
from shvis_report.deriving.behaviour import adopt_unknown, settle_by_behaviour
from shvis_report.deriving.home import Home
from shvis_report.deriving.labels import Labels
from shvis_report.deriving.network import Network
from shvis_report.deriving.pauses import fitted, read_pauses
from shvis_report.deriving.presence import presence_of
from shvis_report.deriving.rows import with_episodes
from shvis_report.deriving.sensing import measure
from shvis_report.deriving.signals import Signal, signals_of, spans_from, without
from shvis_report.deriving.stillness import find_overruns
from shvis_report.deriving.system import System, with_shared_outages
from shvis_report.deriving.track import track_of
from shvis_report.errors import LogError
from shvis_report.model.recording import Recording
from shvis_report.model.settings import Resident
from shvis_report.model.spans import Spans
from shvis_report.model.vocabulary.rooms import BEDROOM
from shvis_report.model.vocabulary.sensors import NEEDED
from shvis_report.model.wording import some_of

__all__ = ["derive", "with_shared_outages"]


def derive(recording: Recording, settings: Resident, network: Network | None = None) -> Recording:
    """The record with its sensors described, and with the episodes that its labels do not give."""
    if recording.events is None or recording.sensors is None or recording.events.empty:
        return recording
    clock, signals = signals_of(recording.events, recording.sensors)
    labels = Labels.of(recording, settings, clock)
    if not len(labels.rows):
        adopt_unknown(signals)
    system = System.of(recording, settings, clock, signals)
    track = track_of(signals, system.until)
    if len(track.time):
        track = settle_by_behaviour(track)
        recording = _with_the_person(recording, Home(clock, track, labels, system), network or fitted())
    elif not len(labels.rows):
        found = some_of([f"{signal.name} ({signal.kind})" for signal in signals])
        raise LogError(
            f"{recording.name} has no activity labels, and none of its sensors shows a person moving: "
            f"{found}. {NEEDED} If a kind is wrong, correct it in the sensors table."
        )
    del track  # a long log's is large
    sensing = measure(signals, recording.intervals, clock)
    return replace(recording, sensors=_described(recording, signals), sensing=sensing)


def _with_the_person(recording: Recording, home: Home, network: Network) -> Recording:
    in_bed, is_out = read_pauses(home.track, network)
    out = episodes.time_out(home, is_out)
    away = Spans.union([out, home.labels.absences(home.track.until)])
    sleep = episodes.time_in_bed(home, in_bed, away)
    resting = Spans.union([sleep, home.labels.of_families("sleep")])
    overruns = find_overruns(home, away, resting)
    if any(len(spans) for spans in home.unlabelled.values()):
        # Someone who stopped elsewhere at night must not be shown in bed.
        stops = [(each.start, each.end) for each in overruns if each.room not in (BEDROOM, "")]
        sleep = without(sleep, spans_from(stops))
        elsewhere = Spans.union([away, sleep, home.labels.of_families("sleep"), home.system.down])
        found = [("Sleep", sleep), ("Out", out), *episodes.visits(home.track, elsewhere)]
        recording = with_episodes(recording, home, [*found, *episodes.appliance_use(home.track)])
    return replace(recording, presence=presence_of(recording, home, overruns))


def _described(recording: Recording, signals: Sequence[Signal]) -> pd.DataFrame:
    assert recording.sensors is not None
    rows = [
        (signal.name, signal.room, signal.kind.value, device_class, signal.described.basis)
        for signal, device_class in zip(signals, recording.sensors["device_class"].tolist(), strict=True)
    ]
    return pd.DataFrame(rows, recording.sensors.index, ["name", "room", "kind", "device_class", "basis"])
