"""The nearest other program, sensor-modeling 0.2.0, with its default settings."""

import importlib.util
import logging
import time
from datetime import UTC
from pathlib import Path

import numpy as np

from evaluation.sensors.homes import TIHM, read
from shvis_report.deriving.signals import signals_of
from shvis_report.model.recording import Recording
from shvis_report.model.spans import Spans
from shvis_report.model.vocabulary.sensors import Kind

NAME = "sensor-modeling 0.2.0"
_MODALITIES = {Kind.MOTION: "motion", Kind.OUTSIDE_DOOR: "door", Kind.FRIDGE: "contact"}


def is_installed() -> bool:
    return importlib.util.find_spec("sensor_modeling") is not None


def sleep_and_out(recording: Recording) -> tuple[Spans, Spans]:
    """The steps in which it holds "sleeping" and "away" likeliest, in minutes since the first midnight."""
    from sensor_modeling.observations import (
        Modality,
        Observation,
        ObservationKind,
        SensorRegistry,
        SensorSpec,
    )
    from sensor_modeling.online import BehaviouralSensingPipeline, PipelineConfig

    assert recording.events is not None and recording.sensors is not None
    logging.getLogger("sensor_modeling").setLevel(logging.ERROR)
    clock, signals = signals_of(recording.events, recording.sensors)
    specs, observations = {}, []
    for signal in signals:
        modality = Modality(_MODALITIES[signal.kind])
        specs[signal.id] = SensorSpec(signal.id, modality, room=(signal.room or "hall").split()[0].lower())
        observations += [
            Observation(moment.replace(tzinfo=UTC), signal.id, modality, ObservationKind.EVENT, 1.0)
            for moment in clock.moments(signal.onsets).tolist()
        ]
    pipeline = BehaviouralSensingPipeline(SensorRegistry(specs), config=PipelineConfig(tz=UTC))
    steps = pipeline.run(sorted(observations, key=lambda observation: observation.timestamp))
    at = clock.minutes([step.at.replace(tzinfo=None) for step in steps])
    state, each = np.array([step.state.most_likely.value for step in steps[1:]]), Spans(at[:-1], at[1:])
    return each[state == "sleeping"].joined(), each[state == "away"].joined()


def seconds_on_tihm(data: Path) -> float:
    """CPU time to infer the states of every TIHM home, once it has been read."""
    homes, start = read(data / TIHM), time.process_time()
    for home in homes:
        sleep_and_out(home)
    return time.process_time() - start
