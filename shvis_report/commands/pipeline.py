"""Logs to reports: the first half of every command."""

from dataclasses import replace
from functools import partial

from shvis_report.commands import workers
from shvis_report.commands.interpreter import release_memory
from shvis_report.deriving.derive import derive, with_shared_outages
from shvis_report.errors import LogError
from shvis_report.judging.analyse import analyse
from shvis_report.judging.assess import assessed
from shvis_report.model.recording import Recording
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.model.wording import counted
from shvis_report.papers.add import add_papers
from shvis_report.papers.fit import fit
from shvis_report.reading.notes import notes_of
from shvis_report.reading.period import since
from shvis_report.reading.read import read_source
from shvis_report.reading.sources import Source


def recordings_of(source: Source, config: Config, now: Now, strict: bool = False) -> list[Recording]:
    """A recording for each person in one source's logs."""
    recordings = read_source(source, config, now)
    if strict:
        _refuse_damage(recordings)
    return with_shared_outages(recordings)


def report_on(recording: Recording, config: Config) -> Report:
    settings = config.settings_for(recording.id, recording.home)
    notes = notes_of(recording.id, settings, config)
    recording = replace(since(recording, settings.since) if settings.since else recording, notes=notes)
    recording = derive(recording, settings)
    release_memory()
    report = analyse(recording, settings)
    return assessed(add_papers(report, partial(workers.call, fit)))


def _refuse_damage(recordings: list[Recording]) -> None:
    accounts = dict.fromkeys(account for recording in recordings for account in recording.accounts)
    problems = [
        f"{account.file}, line {min(note.lines, default=1)}: {note.reason} ({counted(note.count, 'line')})."
        for account in accounts
        for note in (*account.set_aside, *account.repaired)
        if note.is_damage
    ]
    if problems:
        raise LogError(" ".join(["--strict allows no damaged line.", *problems]))
