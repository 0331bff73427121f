"""The shvis.toml that `init` writes: the logs, and every other setting as a comment filled in from them."""

import os
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import get_args

import tomlkit

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.config import parse_config
from shvis_report.errors import ConfigError, LogError
from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES, Config, Family
from shvis_report.model.time import Now
from shvis_report.model.vocabulary.abilities import what_they_tell
from shvis_report.model.vocabulary.outcomes import Outcome
from shvis_report.model.vocabulary.sensors import Described, Kind
from shvis_report.model.wording import counted, date_range
from shvis_report.reading.folders import is_sensor_table
from shvis_report.reading.sensor_table import table_text
from shvis_report.reading.sources import Source, find_sources

OPENING = """\
# Settings for shvis-report. Paths are relative to this file.
# A line such as `#k = 10` is a setting that is switched off. Remove its # to use it.
version = 1

#title = {title}

# These hold for every home, unless a resident gives their own.
# The home's zone. Needed where a log's times are in UTC.
{zone}
# Needed where dates such as 01/02/2024 could be read either way: "dmy" or "mdy".
#date_order = "dmy"
# How readily a day is called unusual: "low", "normal" or "high".
#sensitivity = "normal"
# How many neighbouring days the three outlier scores compare each day with.
#k = {k}

# Your own rules, in force from the first day.
#rules.door_between = ["23:00", "05:00"]
#rules.up_by = "10:30"
#rules.out_for_hours = 8
"""
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg"}


def write_starter(logs: Sequence[Path], config_path: Path, timezone: str | None = None) -> list[str]:
    """Write the config and any sensors tables, never over a file that exists. Returns what to say.

    They are valid as they stand, and give the same results as naming the logs on the command line.
    """
    if config_path.exists():
        raise ConfigError(f"{config_path} exists already. Move it, or name another file with --config.")
    zone = f"timezone = {toml_value(timezone)}" if timezone else '#timezone = "Europe/London"'
    defaults = parse_config(zone, config_path)
    lines = [OPENING.format(title=toml_value(defaults.title), zone=zone, k=defaults.k)]
    tables, said = {}, []
    for source in find_sources(logs, defaults):
        reports, problem = _reports(source, defaults)
        table = config_path.with_name(f"sensors-{source.id}.csv")
        if assumed := _assumed_sensors(reports):
            tables[table] = table_text(assumed)
            told = what_they_tell((about.kind, about.room) for about in assumed.values())
            said += [f"{source.name}:", *told, f"Check each sensor’s room and kind in {table}.", ""]
        said += [f"{source.name}: {problem}"] if problem else []
        lines += _resident(source, reports, problem, table if assumed else None, config_path.parent)
    _write_new(tables | {config_path: "\n".join(lines)})
    return [*said, f"Wrote {config_path}. Edit it as you like, and then run shvis-report build."]


def refuse_existing(*paths: Path) -> None:
    for path in filter(Path.exists, paths):
        raise ConfigError(f"{path} exists already. Move it, or name another folder’s file with --config.")


def _write_new(files: Mapping[Path, str]) -> None:
    refuse_existing(*files)
    try:
        for path, text in files.items():
            with path.open("x", encoding="utf-8", errors="replace") as file:
                file.write(text)
    except OSError as error:
        raise ConfigError(f"{error.filename}: {error.strerror}.") from error


def _reports(source: Source, config: Config) -> tuple[list[Report], str]:
    try:
        return [report_on(each, config) for each in recordings_of(source, config, Now())], ""
    except LogError as error:
        # The cure for many errors is a setting, so the file is still written; for this one it is not.
        if not source.files[0].is_file():
            raise
        return [], f"This log cannot be read yet. {error}"


def _assumed_sensors(reports: Sequence[Report]) -> dict[str, Described]:
    """Where anything is derived from them. One table serves a whole log, so its homes must agree."""
    found: defaultdict[str, list[Described]] = defaultdict(list)
    for recording in (report.recording for report in reports):
        if recording.sensors is not None and (recording.intervals["source"] == "derived").any():
            for sensor, kind, room, basis in recording.sensors[["kind", "room", "basis"]].itertuples():
                found[sensor].append(Described(Kind(kind), room, basis))
    return {
        sensor: each[0] for sensor, each in found.items() if len({(one.kind, one.room) for one in each}) == 1
    }


def _resident(
    source: Source, reports: Sequence[Report], problem: str, table: Path | None, folder: Path
) -> Iterator[str]:
    yield f"\n[residents.{source.id}]"
    yield from _comment(problem)
    yield f"{'#' if source.name == source.id else ''}name = {toml_value(source.name)}"
    yield from _comment('A pattern, as in "logs/*.csv", joins many files into one record.')
    yield f"logs = {toml_value([written_path(file, folder) for file in source.files])}"
    yield from _floor_plan(source.files[0].parent, table, folder)
    yield from _outcomes(reports)
    for report in reports:
        if report.recording.id != source.id:
            yield f"\n[residents.{report.recording.id}]\n#name = {toml_value(report.name)}"
        yield from _dates(report)
        yield from _activities(report)
    yield ""


def _floor_plan(home: Path, table: Path | None, folder: Path) -> Iterator[str]:
    beside = sorted(file for file in home.glob("*.*") if file.is_file())
    pictures = (file for file in beside if file.suffix.lower() in PICTURE_SUFFIXES)
    tables = (file for file in beside if file.suffix.lower() == ".csv" and is_sensor_table(file))
    yield from _comment("A picture of the home, and a table of sensor, room, kind, x and y.")
    yield f"#floor_plan = {toml_value(written_path(next(pictures, home / 'floor_plan.png'), folder))}"
    named = table or next(tables, home / "sensors.csv")
    yield f"{'' if table else '#'}sensors = {toml_value(written_path(named, folder))}"


def _outcomes(reports: Sequence[Report]) -> Iterator[str]:
    found = {one.words: one.outcome for report in reports for one in report.recording.outcomes if one.words}
    cells = {kind: sorted(cell for cell in found if found[cell] == kind) for kind in get_args(Outcome)}
    if found:
        yield from _comment("The outcomes in the log, and how each is taken. Move any that is wrong.")
        yield from (f"#outcomes.{kind} = {toml_value(cells[kind])}" for kind in ("done", "not_done"))
    if cells["unknown"]:
        yield from _comment(f"These do not count as done until you list them: {toml_value(cells['unknown'])}")


def _dates(report: Report) -> Iterator[str]:
    first, last = report.days.index[0].date(), report.days.index[-1].date()
    yield from _comment(f"The record covers {counted(len(report.days), 'day')}, {date_range(first, last)}.")
    yield from _comment("Dates to leave out, such as a stay in hospital: one date, or [first, last].")
    yield f"#exclude = [{first}]"
    if report.routine:
        yield from _comment("The period that the typical day is learnt from.")
        yield "#baseline = [{}, {}]".format(*report.routine.baseline)
    yield f'#notes = {{ {last} = "Shown on that day’s page" }}'
    yield from _comment("Who gets this resident’s email.")
    yield '#recipients = ["carer@example.org"]'


def _activities(report: Report) -> Iterator[str]:
    table, activities = f"residents.{report.recording.id}", report.activities
    families = {family: list(activities.index[activities["family"] == family]) for family in get_args(Family)}
    categories = {str(key): [name for name in CATEGORIES if row[name]] for key, row in activities.iterrows()}
    yield from _table(f"{table}.labels", "How each label is written for readers.", report.recording.labels)
    yield from _table(
        f"{table}.families",
        f"What the labels stand for, as guessed from their words. The families are {', '.join(families)}. "
        "A label listed under visitors is someone else’s activity.",
        {family: labels for family, labels in families.items() if labels and family != "visitors"},
    )
    yield from _table(
        f"{table}.groups", "Labels to score as one activity.", {"An example": list(activities.index[:2])}
    )
    yield from _table(f"{table}.categories", "The scores that each activity counts towards.", categories)


def _table(name: str, meaning: str, entries: Mapping[str, Sequence[str]]) -> Iterator[str]:
    # The heading is live, so that one entry can be switched on by itself.
    yield f"\n[{name}]"
    yield from _comment(meaning)
    yield from (f"#{tomlkit.key(key).as_string()} = {toml_value(value)}" for key, value in entries.items())


def _comment(text: str) -> list[str]:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.wrap(printable, 100, initial_indent="# ", subsequent_indent="# ")


def toml_value(value: Sequence[str]) -> str:
    return tomlkit.item(value if isinstance(value, str) else list(value)).as_string()


def written_path(path: Path, folder: Path) -> str:
    """As a config in that folder names it."""
    whole = path.parent.resolve() / path.name
    # Windows has no way from one drive to another.
    is_reachable = whole.anchor == folder.resolve().anchor
    return (Path(os.path.relpath(whole, folder.resolve())) if is_reachable else whole).as_posix()
