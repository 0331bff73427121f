"""The shvis.toml that `init` writes: the logs, and every other setting as a comment filled in from them."""

import os
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import get_args

import tomlkit

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.errors import ConfigError, LogError
from shvis_report.model.report import Report
from shvis_report.model.settings import CATEGORIES, Config, Family
from shvis_report.model.time import Now
from shvis_report.model.wording import counted, date_range
from shvis_report.reading.sources import Source, find_sources, is_sensor_table

OPENING = """\
# Settings for shvis-report. Paths are relative to this file.
# A line such as `#k = 10` is a setting that is switched off. Remove its # to use it.
version = 1

#title = {title}

# These hold for every home, unless a resident gives their own.
# The home's zone. Needed where a log's times are in UTC.
#timezone = "Europe/London"
# Needed where dates such as 01/02/2024 could be read either way: "dmy" or "mdy".
#date_order = "dmy"
# How many neighbouring days each day is compared with.
#k = {k}
"""
PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg"}


def write_starter(logs: Sequence[Path], config_path: Path) -> None:
    """Write the file, never over one that exists."""
    if config_path.exists():
        raise ConfigError(f"{config_path} exists already. Move it, or name another file with --config.")
    text = starter_config(find_sources(logs, Config()), config_path)
    try:
        with config_path.open("x", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except OSError as error:
        raise ConfigError(f"{config_path}: {error.strerror}.") from error


def starter_config(sources: Sequence[Source], config_path: Path) -> str:
    """Valid as it stands, and with the same results as naming the logs on the command line."""
    defaults = Config()
    lines = [OPENING.format(title=_toml(defaults.title), k=defaults.k)]
    for source in sources:
        lines += _resident(source, config_path.parent)
    return "\n".join(lines)


def _resident(source: Source, folder: Path) -> Iterator[str]:
    try:
        reports, problem = [report_on(each, Config()) for each in recordings_of(source, Config(), Now())], ""
    except LogError as error:
        # The cure for many errors is a setting, so the file is still written; for this one it is not.
        if not source.files[0].is_file():
            raise
        reports, problem = [], f"This log cannot be read yet. {error}"
    yield f"\n[residents.{source.id}]"
    yield from _comment(problem)
    yield f"{'#' if source.name == source.id else ''}name = {_toml(source.name)}"
    yield from _comment('A pattern, as in "logs/*.csv", joins many files into one record.')
    yield f"logs = {_toml([_relative(file, folder) for file in source.files])}"
    yield from _floor_plan(source.files[0].parent, folder)
    for report in reports:
        if report.recording.id != source.id:
            yield f"\n[residents.{report.recording.id}]\n#name = {_toml(report.name)}"
        yield from _dates(report)
        yield from _activities(report)
    yield ""


def _floor_plan(home: Path, folder: Path) -> Iterator[str]:
    beside = sorted(file for file in home.glob("*.*") if file.is_file())
    pictures = (file for file in beside if file.suffix.lower() in PICTURE_SUFFIXES)
    tables = (file for file in beside if file.suffix.lower() == ".csv" and is_sensor_table(file))
    yield from _comment("A picture of the home, and a table of sensor, room, x and y in its pixels.")
    yield f"#floor_plan = {_toml(_relative(next(pictures, home / 'floor_plan.png'), folder))}"
    yield f"#sensors = {_toml(_relative(next(tables, home / 'sensors.csv'), folder))}"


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
    yield from (f"#{tomlkit.key(key).as_string()} = {_toml(value)}" for key, value in entries.items())


def _comment(text: str) -> list[str]:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.wrap(printable, 100, initial_indent="# ", subsequent_indent="# ")


def _toml(value: Sequence[str]) -> str:
    return tomlkit.item(value if isinstance(value, str) else list(value)).as_string()


def _relative(path: Path, folder: Path) -> str:
    whole = path.parent.resolve() / path.name
    # Windows has no way from one drive to another.
    is_reachable = whole.anchor == folder.resolve().anchor
    return (Path(os.path.relpath(whole, folder.resolve())) if is_reachable else whole).as_posix()
