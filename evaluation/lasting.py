"""Lasting changes, planted in simulated homes."""

from collections.abc import Iterator
from dataclasses import replace

from evaluation.homes import SIMULATED_DAYS, SIMULATED_START, recording_of
from evaluation.trials import Row
from shvis_report.demo.simulate import PERSONAS, live
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident


def lasting_trials(seed: int) -> Iterator[Row]:
    """Simulated sleep that shortens by 80 minutes from the middle of the record, at once or to its end."""
    half = SIMULATED_DAYS // 2
    shapes = {
        "step": [0.0] * half + [1.0] * half,
        "trend": [0.0] * half + [day / half for day in range(half)],
    }
    for name, persona in PERSONAS.items():
        for shape, done in shapes.items():
            days = [replace(persona, wake_hour=persona.wake_hour - part * 80 / 60) for part in done]
            report = analyse(recording_of(live(days, seed, SIMULATED_START), name), Resident())
            told = [change for change in report.changes if change.subject == "sleep"]
            yield {
                "shape": shape,
                "found": len(told) == 1,
                "right shape": len(told) == 1 and told[0].kind == shape,
                "later days flagged": (report.days["status"].iloc[half:] == "unusual").mean(),
            }
