"""Runs jobs over every resident, analysing each once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from shvis_report.commands import terminal
from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.delivery.job import Job
from shvis_report.errors import ConfigError, LogError
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.model.unread import Unread
from shvis_report.reading.sources import Source

Made = TypeVar("Made")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Inputs:
    sources: Sequence[Source]
    config: Config
    now: Now
    strict: bool = False


def run(inputs: Inputs, job: Job[Made, Result]) -> Result:
    made, unread = [], []
    for report in score_each(inputs):
        if isinstance(report, Unread):
            unread.append(report)
        else:
            made.append(job.make(report))
    return job.finish(made, unread)


def score_each(inputs: Inputs) -> Iterator[Report | Unread]:
    for source in terminal.tracked(inputs.sources, len(inputs.sources)):
        try:
            for recording in recordings_of(source, inputs.config, inputs.now, inputs.strict):
                yield report_on(recording, inputs.config)
        except (LogError, ConfigError) as error:
            as_of = inputs.now.on_clock(inputs.config.settings_for(source.id).timezone)
            yield Unread(source.id, source.name, str(error), as_of, str(error))
