"""Which files belong to which resident. No log is parsed here, and pandas is not imported."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from shvis_report.errors import ConfigError
from shvis_report.model.ids import slug
from shvis_report.model.settings import Config

LOG_SUFFIXES = {".csv", ".tsv", ".txt", ".log", ".dat", ".al", ".xlsx"}
GENERIC_NAME = re.compile(
    r"(raw|sensor|activity)?[ _-]?(data|logs?|events)|ann|annotated|activit(y|ies)|intervals|export|raw"
    r"|history( \(\d+\))?|home-assistant_v2|store",
    re.I,
)
NOT_A_LOG = re.compile(
    r"[.~]|(read_?me|licen[cs]e|notice|notes|changelog|requirements|robots|node_modules)(?![^\W_])", re.I
)
# What marks a folder as our own output, or as a Python environment.
FOREIGN_FOLDER_MARKS = (".shvis-*", "pyvenv.cfg")


@dataclass(frozen=True)
class Source:
    """The logs of one home."""

    id: str
    name: str
    files: tuple[Path, ...]


def find_sources(paths: Sequence[Path], config: Config) -> list[Source]:
    """One source for each log in `paths`, or with no paths for each resident in the config."""
    _refuse_shared_ids([(slug(key), f"residents.{key}") for key in config.residents])
    configured = [
        Source(slug(key), resident.name or key, _expand(resident.logs, config))
        for key, resident in config.residents.items()
        if resident.logs
    ]
    owners = _owners(configured)
    if not paths and not configured:
        raise ConfigError("No logs were given. Name some, or list them under a resident in shvis.toml.")
    if not paths:
        return configured

    given: dict[Source, list[Path]] = {}
    for file in _expand(paths, config):
        source = owners.get(file.resolve()) or _named_after(file, config)
        given.setdefault(source, []).append(file)
    _refuse_shared_ids([(source.id, str(files[0])) for source, files in given.items()])
    return [Source(source.id, source.name, tuple(files)) for source, files in given.items()]


def _owners(sources: list[Source]) -> dict[Path, Source]:
    owners: dict[Path, Source] = {}
    for source in sources:
        for file in source.files:
            owner = owners.setdefault(file.resolve(), source)
            if owner is not source:
                raise ConfigError(
                    f"{file} is in the logs of both {owner.id} and {source.id}. Keep it in one."
                )
    return owners


def _refuse_shared_ids(origins: list[tuple[str, str]]) -> None:
    first: dict[str, str] = {}
    for resident_id, origin in origins:
        if resident_id in first:
            raise ConfigError(
                f"{first[resident_id]} and {origin} would both get the id “{resident_id}”. Rename one, or, "
                "if they are one person, list the files under one resident’s `logs` in shvis.toml."
            )
        first[resident_id] = origin


def _named_after(file: Path, config: Config) -> Source:
    stem, _ = _stem_and_suffix(file)
    folders = (folder.name for folder in file.resolve().parents)
    name = next((name for name in (stem, *folders) if name and not GENERIC_NAME.fullmatch(name)), stem)
    # A name that is not valid Unicode could not be written into a page.
    name = name.encode(errors="replace").decode()
    return Source(slug(name), config.settings_for(slug(name)).name or name, (file,))


def _stem_and_suffix(file: Path) -> tuple[str, str]:
    unzipped = Path(file.stem if file.suffix.lower() == ".gz" else file.name)
    return unzipped.stem, unzipped.suffix.lower()


def _expand(paths: Sequence[Path], config: Config) -> tuple[Path, ...]:
    """The files that the paths stand for. One that finds none stays, to fail when it is read."""
    tables = {resident.sensors.resolve() for resident in config.residents.values() if resident.sensors}
    files: dict[Path, Path] = {}
    for path in paths:
        found = [path] if path.is_file() else [file for file in _search(path) if file.resolve() not in tables]
        for file in found or [path]:
            files.setdefault(file.resolve(), file)
    return tuple(files.values())


def _search(path: Path) -> Iterator[Path]:
    """The logs that a folder holds or a glob matches."""
    if path.is_dir():
        yield from _logs_in(path)
        return
    # Only the part that does not exist is a pattern, so a real folder may have [ or * in its name.
    root = next((folder for folder in path.parents if folder.is_dir()), path.parent)
    try:
        matches = sorted(root.glob(str(path.relative_to(root))))
    except ValueError as error:
        raise ConfigError(f"{path}: {error}.") from error
    for match in matches:
        steps = (match, *match.parents)
        if not any(_is_something_else(step) for step in steps[: steps.index(root)] if step.name != ".."):
            yield from _logs_in(match) if match.is_dir() else [match]


def _logs_in(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.glob("*")):
        stem, suffix = _stem_and_suffix(entry)
        if _is_something_else(entry):
            continue
        if entry.is_dir():
            yield from () if entry.is_symlink() else _logs_in(entry)
        elif suffix in LOG_SUFFIXES or (not suffix and GENERIC_NAME.fullmatch(stem)):
            yield entry


def _is_something_else(entry: Path) -> bool:
    if NOT_A_LOG.match(entry.name):
        return True
    if entry.is_dir():
        return any(any(entry.glob(mark)) for mark in FOREIGN_FOLDER_MARKS)
    return is_sensor_table(entry)


def is_sensor_table(file: Path) -> bool:
    """Whether a file opens by naming sensors and their places, with no times."""
    try:
        with file.open("rb") as stream:
            # Dropping NULs lets the same ASCII words be found in UTF-16.
            opening = stream.read(2048).replace(b"\0", b"").lower()
    except OSError:
        return False
    return bool(re.search(rb"sensor", opening) and re.search(rb"\b(room|x)\b", opening)) and not re.search(
        rb"\d:\d\d|\b(time|date)", opening
    )
