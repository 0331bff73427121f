"""Runs jobs over every resident, analysing each once."""

import os
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from shvis_report.commands import terminal, workers
from shvis_report.commands.interpreter import collecting
from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.delivery.job import Job
from shvis_report.errors import ConfigError, LogError, ShvisError
from shvis_report.model.ids import claim
from shvis_report.model.recording import LogAccount, Recording
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.model.unread import Unread
from shvis_report.reading.sources import Source

Made = TypeVar("Made")
Result = TypeVar("Result")
Make = Callable[[Report], Any]

# Each worker imports the libraries anew, which a few residents do not repay.
_FEWEST_FOR_WORKERS = 6
# A longer record has more need of a waiting worker's memory than of the half second that it saves.
_MOST_EVENTS_BESIDE_A_WORKER = 5_000_000


@dataclass(frozen=True)
class Inputs:
    sources: Sequence[Source]
    config: Config
    now: Now
    strict: bool = False
    # On an unattended run, a fault of ours in one home or one step must not silence the others.
    unattended: bool = False


@dataclass(frozen=True)
class Analysed:
    """What is kept of one resident, whose report is let go so that memory does not grow."""

    id: str
    source: str
    accounts: tuple[LogAccount, ...]
    labels: frozenset[str]
    made: tuple[Any, ...]  # by job; an Unread where that job failed for this resident


@dataclass(frozen=True)
class Results:
    analysed: list[Analysed] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    def finish(self, job: Job[Any, Result], position: int = 0) -> Result:
        made = [each.made[position] for each in self.analysed]
        failed = [each for each in made if isinstance(each, Unread)]
        return job.finish([each for each in made if not isinstance(each, Unread)], self.unread + failed)

    @property
    def problems(self) -> list[str]:
        made = (each for person in self.analysed for each in person.made)
        return [each.cause for each in (*self.unread, *made) if isinstance(each, Unread)]


def run(inputs: Inputs, job: Job[Made, Result]) -> Result:
    return analyse_all(inputs, [job.make]).finish(job)


def analyse_all(inputs: Inputs, makes: Sequence[Make]) -> Results:
    """Report on every resident, and hand each report to every `make`. A failed log stops no other."""
    task = _Task(inputs.config, inputs.now, inputs.strict, inputs.unattended, tuple(makes))
    is_many = len(inputs.sources) >= _FEWEST_FOR_WORKERS
    outcomes = (workers.each if is_many else map)(task.source, inputs.sources)
    results, ids = Results(), set[str]()
    for people in terminal.tracked(outcomes, len(inputs.sources)):
        for person in people:
            claim(person.id, ids)
            if isinstance(person, Unread):
                results.unread.append(person)
            else:
                results.analysed.append(person)
    return results


def unread(person: Source | Recording, source: Source, error: Exception, config: Config, now: Now) -> Unread:
    settings = config.settings_for(person.id, source.id)
    cause = shown = explained(error)
    for file in source.files:  # a folder's name can identify a person or a machine
        shown = shown.replace(str(file), file.name).replace(f"{file.absolute().parent}{os.sep}", "")
    return Unread(person.id, settings.name or person.name, cause, now.on_clock(settings.timezone), shown)


def explained(error: Exception) -> str:
    """Our own message or, for a fault in the program, where it is. Its text could quote the log."""
    if isinstance(error, ShvisError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"A fault in shvis-report: {type(error).__name__} at {Path(place.filename).name}:{place.lineno}."


@dataclass(frozen=True)
class _Task:
    """All that a worker needs."""

    config: Config
    now: Now
    strict: bool
    unattended: bool
    makes: tuple[Make, ...]

    def source(self, source: Source) -> list[Analysed | Unread]:
        try:
            recordings = recordings_of(source, self.config, self.now, self.strict)
        except Exception as error:
            return [self._failed(source, source, error)]
        if len(recordings) >= _FEWEST_FOR_WORKERS:
            return list(workers.each(partial(self._person, source), recordings))
        if any(
            each.events is not None and len(each.events) > _MOST_EVENTS_BESIDE_A_WORKER for each in recordings
        ):
            workers.stop()
        return [self._person(source, recording) for recording in recordings]

    @collecting()  # templates hold the report in cycles, and the collector seldom runs by itself
    def _person(self, source: Source, recording: Recording) -> Analysed | Unread:
        try:
            report = report_on(recording, self.config)
        except Exception as error:
            return self._failed(recording, source, error)
        labels = frozenset(report.recording.labels)
        return Analysed(
            recording.id, source.id, recording.accounts, labels, tuple(self._made(report, source))
        )

    def _failed(self, person: Source | Recording, source: Source, error: Exception) -> Unread:
        if not (self.unattended or isinstance(error, LogError | ConfigError)):
            raise error
        return unread(person, source, error, self.config, self.now)

    def _made(self, report: Report, source: Source) -> Iterator[Any]:
        for make in self.makes:
            try:
                yield make(report)
            except Exception as error:
                if not self.unattended:
                    raise
                yield unread(report.recording, source, error, self.config, self.now)
