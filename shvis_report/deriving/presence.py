"""What the sensors say of the person and of themselves, as the later stages take it."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from shvis_report.deriving.blind import Blind, hides_a_room, hides_outings, spans_of
from shvis_report.deriving.company import find_company
from shvis_report.deriving.health import Trouble, as_fault
from shvis_report.deriving.labels import Labels
from shvis_report.deriving.signals import Clock, within
from shvis_report.deriving.stillness import Known, find_overruns
from shvis_report.deriving.system import System
from shvis_report.deriving.track import Track, attended
from shvis_report.model.presence import OUT, Presence, Stillness
from shvis_report.model.spans import Spans
from shvis_report.model.time import DAY
from shvis_report.model.vocabulary.sensors import MOVED_BY_A_PERSON, Kind

RELEARNING = 14 * DAY  # after a sensor fails, until pauses without it are known


def known_of(
    track: Track, labels: Labels, system: System, troubles: Sequence[Trouble], out: Spans, sleep: Spans
) -> Known:

    def since_failing(failures: Iterable[Trouble]) -> Spans:
        spans = [(each.since, min(each.until, each.since + RELEARNING)) for each in failures]
        return Spans.of(*np.reshape(spans, (-1, 2)).T).joined()

    return Known(
        out=Spans.union([out, labels.absences(track.until)]),
        in_bed=Spans.union([sleep, labels.of_families("sleep")]),
        logged=labels.certain,
        unheard=system.down,
        room_unwatched=since_failing(each for each in troubles if hides_a_room(each.signal, track)),
        door_unwatched=since_failing(each for each in troubles if hides_outings(each, track)),
    )


def presence_of(
    events: pd.DataFrame,
    track: Track,
    labels: Labels,
    system: System,
    troubles: Sequence[Trouble],
    blind: Sequence[Blind],
    out: Spans,
    sleep: Spans,
    clock: Clock,
) -> Presence:
    stillness, silences = [], [system.down]
    no_door = spans_of(blind, OUT)
    for kind, start, noticed, end, room, usual in find_overruns(
        track, known_of(track, labels, system, troubles, out, sleep)
    ):
        moving = track.time.searchsorted(noticed) < track.time.searchsorted(end)
        confirmed = bool(moving) or system.ran(noticed, end)
        if not moving:
            silences.append(system.unheard(noticed, end))
        may_be_out = kind == "still" and bool(within(np.array([start]), no_door)[0])
        times = clock.moment(start), clock.moment(noticed), clock.end(end)
        stillness.append(
            Stillness(kind, *times, room, confirmed, None if np.isnan(usual) else float(usual), may_be_out)
        )
    return Presence(
        _moves(events, track),
        pd.DataFrame(),
        tuple(as_fault(trouble, clock) for trouble in troubles),
        tuple(stillness),
        clock.pairs(find_company(track)),
        clock.pairs(Spans.union(silences)),
        clock.moment(labels.certain.end.max(initial=track.time[-1])),
        track.room_at(-1),
    )


def _moves(events: pd.DataFrame, track: Track) -> pd.DataFrame:
    is_move = np.zeros(len(events), bool)
    for signal in track.signals:
        if signal.kind in MOVED_BY_A_PERSON:
            _, on, rows = signal.switches
            rows = rows.compress(on)
            is_move[rows[attended(signal, track.signals)] if signal.kind == Kind.APPLIANCE else rows] = True
    moves = np.flatnonzero(is_move)
    sensor = events["sensor"].array[moves]
    columns = {"time": events["time"].to_numpy()[moves], "sensor": sensor}
    for column in ("room", "kind"):
        columns[column] = pd.Categorical([str(getattr(signal, column)) for signal in track.signals])[
            sensor.codes
        ]
    return pd.DataFrame(columns, copy=False)
