"""The logs that a folder or a pattern stands for, and what is passed over there. pandas is not imported."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from shvis_report.errors import ConfigError
from shvis_report.model.settings import Config
from shvis_report.reading.home_assistant.recognise import MANIFEST, is_home_assistant
from shvis_report.reading.opening import opening_of

LOG_SUFFIXES = {".csv", ".tsv", ".txt", ".log", ".dat", ".al", ".xlsx"}
GENERIC_NAME = re.compile(
    r"(raw|sensor|activity)?[ _-]?(data|logs?|events)|ann|annotated|activities|intervals|export|raw", re.I
)
# A file with such a name is a log only if it looks like one.
_SELDOM_A_LOG = re.compile(
    r"(read_?me|licen[cs]e|notice|notes|changelog|requirements|robots)(?![^\W_])", re.I
)
_HIDDEN = re.compile(r"[.~].*|.*(\.(bak|old|orig|tmp|part)|~)", re.I | re.S)
# What is never worth a word: settings, pictures, and the files that systems and databases keep.
_PLAINLY_NO_LOG = re.compile(
    r"\.DS_Store|\.git\w+|~\$.*|Thumbs\.db|desktop\.ini|.*(\.(toml|png|jpe?g)|-wal|-shm)", re.I
)
# What marks a folder as our own output or archive, or as a Python environment.
_FOREIGN_MARKS = (".shvis-*", "archive.json", "pyvenv.cfg")
_TIMED_LINE = re.compile(
    rb'(?![\s\[{<]*["<])(?=.*\d:\d\d).*(\d[-/.] ?\d+[-/.] ?\d|\d{4})|"(?=.*\d:\d\d)[^"]*"[,;\t]'
)


class PassedOver(NamedTuple):
    path: Path
    reason: str  # a phrase, such as "a table of sensors"


def expand(paths: Sequence[Path], config: Config) -> tuple[list[Path], list[PassedOver]]:
    """The logs, and the other files beside them. A path that finds no log stays, to fail when it is read."""
    residents = config.residents.values()
    ours = {path.resolve() for each in residents for path in (each.sensors, each.floor_plan) if path}
    notes = config.notes_folder.resolve()
    logs: dict[Path, Path] = {}
    others: list[PassedOver] = []
    for path in paths:
        found = [file for file in _search(path) if file.resolve() not in ours] if not path.is_file() else []
        reasons = {file: _why_no_log(file) for file in found}
        for file in [file for file in found if not reasons[file]] or [path]:
            logs.setdefault(file.resolve(), file)
        others += [
            PassedOver(file, reason)
            for file, reason in reasons.items()
            if reason and not _PLAINLY_NO_LOG.fullmatch(file.name)
            if not (file.suffix == ".json" and file.resolve().is_relative_to(notes))
        ]
    return list(logs.values()), [each for each in dict.fromkeys(others) if each.path.resolve() not in logs]


def stem_and_suffix(file: Path) -> tuple[str, str]:
    unzipped = Path(file.stem if file.suffix.lower() == ".gz" else file.name)
    return unzipped.stem, unzipped.suffix.lower()


def is_sensor_table(file: Path) -> bool:
    """Whether a file opens by naming sensors and their places or kinds, with no times."""
    opening = opening_of(file)[:2048].lower()
    names_both = re.search(rb"sensor", opening) and re.search(rb"\b(room|kind|x)\b", opening)
    return bool(names_both) and not re.search(rb"\d:\d\d|\b(timestamp|time|date)\b[^\n]*\n.*\d{4}", opening)


def _search(path: Path) -> Iterator[Path]:
    """The files that a folder holds or a glob matches."""
    if path.is_dir():
        yield from _files_in(path)
        return
    # Only the part that does not exist is a pattern, so a real folder may have [ or * in its name.
    root = next((folder for folder in path.parents if folder.is_dir()), path.parent)
    try:
        matches = sorted(root.glob(str(path.relative_to(root))))
    except ValueError as error:
        raise ConfigError(f"{path}: {error}.") from error
    for match in matches:
        steps = (match, *match.parents)
        if not any(_is_foreign(step) for step in steps[: steps.index(root)] if step.name != ".."):
            yield from _files_in(match) if match.is_dir() else [match]


def _files_in(folder: Path) -> Iterator[Path]:
    if (folder / MANIFEST).is_file():  # it stands for all of a pulled history
        yield folder / MANIFEST
        return
    for entry in sorted(folder.glob("*")):
        if not entry.is_dir():
            yield entry
        elif not entry.is_symlink() and not _is_foreign(entry):
            yield from _files_in(entry)


def _is_foreign(folder: Path) -> bool:
    is_named_so = folder.name.startswith(".") or folder.name in ("node_modules", "__MACOSX")
    return folder.is_dir() and (is_named_so or any(any(folder.glob(mark)) for mark in _FOREIGN_MARKS))


def _why_no_log(file: Path) -> str:
    """Nothing for a log. A name may leave it in doubt, and then the file's opening decides."""
    stem, suffix = stem_and_suffix(file)
    if _HIDDEN.fullmatch(file.name) or _PLAINLY_NO_LOG.fullmatch(file.name):
        return "a hidden, temporary or backup file"
    if is_sensor_table(file):
        return "a table of sensors"
    has_log_name = suffix in LOG_SUFFIXES or (not suffix and GENERIC_NAME.fullmatch(stem))
    is_in_doubt = suffix != ".xlsx" and any(map(_SELDOM_A_LOG.match, (file.name, file.parent.name)))
    lines = [line for line in opening_of(file).splitlines() if line.strip()]
    is_timed = 2 * sum(bool(_TIMED_LINE.match(line[:1000])) for line in lines) >= len(lines) > 1
    if (has_log_name and not is_in_doubt) or is_timed or (file.is_file() and is_home_assistant(file)):
        return ""
    return "not a table with dates and times"
