"""Fits the network that reads pauses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from evaluation.sensors.homes import Home
from shvis_report.deriving.behaviour import settle_by_behaviour
from shvis_report.deriving.network import Network
from shvis_report.deriving.pauses import LONGEST, candidates, features, names_of_features
from shvis_report.deriving.signals import latest_before, signals_of
from shvis_report.deriving.track import Track, track_of
from shvis_report.model.recording import Recording
from shvis_report.model.spans import Floats, Spans, within
from shvis_report.model.time import DAY, HOUR
from shvis_report.model.vocabulary import rooms

HIDDEN_UNITS = 16
WEIGHT_DECAY = 2e-3
STEPS = 200
# A pause weighs as much as it is long, within these. A shorter one is drawn by chance instead.
LIGHTEST, HEAVIEST = 15, 120
UNRECORDED = 12 * HOUR  # so long at home with no label is a gap in the log
STOPS_A_DAY = 4
UNFINISHED = 0.3  # the weight of a pause as it looked before it ended


class Examples(NamedTuple):
    features: Floats
    shares: Floats  # of each pause: at home, in bed, out
    weight: Floats


def examples_of(home: Home) -> Examples:
    """Its pauses as several kinds of installation would have seen them. Every home weighs the same."""
    random = np.random.default_rng(0)
    installations = (
        home.reduced(),
        home.reduced(hold=3),
        home.reduced(offs=False),
        home.reduced(hold=3, offs=False, busiest=True),
        home.reduced(busiest=True, lacking=rooms.BATHROOM),
        home.reduced(hold=2, lacking=rooms.LIVING_ROOM),
        home.nameless(),
    )
    seen, shares, weight = _stacked(
        [part for each in installations for part in _examples(home, each, random)]
    )
    return Examples(seen, shares, weight / weight.sum())


def _examples(home: Home, recording: Recording, random: np.random.Generator) -> Iterator[Examples]:
    assert recording.events is not None and recording.sensors is not None
    _, signals = signals_of(recording.events, recording.sensors)
    track = settle_by_behaviour(track_of(signals, home.labelled.end[0]))
    pauses = candidates(track)
    minutes = np.maximum(pauses.minutes, 1)
    in_bed, out = home.sleep.minutes_in(pauses) / minutes, home.out.minutes_in(pauses) / minutes
    shares = np.column_stack([np.maximum(1 - in_bed - out, 0), in_bed, out])
    weight = np.clip(minutes, LIGHTEST, HEAVIEST)
    drawn = (random.uniform(0, LIGHTEST, len(pauses)) < minutes) & (pauses.start > home.labelled.start[0])
    drawn &= shares[:, 0] * minutes < UNRECORDED
    yield Examples(features(track, pauses)[drawn], shares[drawn], weight[drawn])
    drawn &= minutes > LIGHTEST
    so_far = replace(pauses, end=pauses.start + minutes * random.uniform(size=len(pauses)))
    yield Examples(features(track, so_far, unfinished=True)[drawn], shares[drawn], UNFINISHED * weight[drawn])
    yield _stops(home, track, random)


def _stops(home: Home, track: Track, random: np.random.Generator) -> Examples:
    """Planted pauses at home, half of them soon after a door.

    Nobody fell in these homes, so without them any long pause by day would be taken for an outing.
    """
    up = ~(track.in_room(rooms.BEDROOM) | track.in_room(rooms.BATHROOM) | track.is_door)
    times = track.time[up & ~within(track.time, Spans.union([home.out, home.sleep]))]
    after_door = times[times - latest_before(track.time[track.is_door], times) < 5]
    count = int(STOPS_A_DAY * home.labelled.minutes[0] / DAY / 2)
    start = np.concatenate([random.choice(pool, count) for pool in (times, after_door) if len(pool)])
    stops = Spans(start, start + random.uniform(LIGHTEST, LONGEST, len(start)))
    shares = np.tile([1.0, 0, 0], (len(stops), 1))
    return Examples(features(track, stops, unfinished=True), shares, np.full(len(stops), LIGHTEST))


def _stacked(parts: Sequence[Examples]) -> Examples:
    return Examples(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def fit(homes: Sequence[Examples]) -> Network:
    """By weighted cross-entropy, with weight decay."""
    seen, shares, weight = _stacked(homes)
    centre, spread = seen.mean(axis=0, dtype=float), seen.std(axis=0, dtype=float)
    inputs = np.column_stack([(seen - centre) / spread, np.ones(len(seen))]).astype(np.float32)
    wanted = (shares * weight[:, None] / weight.sum()).astype(np.float32)
    mass = wanted.sum(axis=1, keepdims=True)
    split = inputs.shape[1] * HIDDEN_UNITS

    def layers(flat: Floats) -> tuple[Floats, Floats]:
        return flat[:split].reshape(-1, HIDDEN_UNITS), flat[split:].reshape(-1, 3)

    def loss(flat: Floats) -> tuple[float, Floats]:
        first, second = layers(flat.astype(np.float32))
        hidden = np.tanh(inputs @ first)
        odds = np.exp(hidden @ second[:-1] + second[-1])
        chance = odds / (odds @ np.ones((3, 1), np.float32))
        error = chance * mass - wanted
        back = error @ second[:-1].T * (1 - hidden * hidden)
        slope = np.concatenate([(inputs.T @ back).ravel(), (hidden.T @ error).ravel(), error.sum(axis=0)])
        entropy = -(wanted * np.log(chance)).sum(dtype=float)
        return entropy + WEIGHT_DECAY / 2 * flat @ flat, slope + WEIGHT_DECAY * flat

    start = np.random.default_rng(0).normal(0, 0.1, split + 3 * (HIDDEN_UNITS + 1))
    first, second = layers(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS}).x)
    scaled = first[:-1] / spread[:, None]
    return Network(names_of_features(), scaled, first[-1] - centre @ scaled, second[:-1], second[-1])
