"""Which files belong to which resident. No log is parsed here, and pandas is not imported."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from shvis_report.errors import ConfigError
from shvis_report.model.ids import slug
from shvis_report.model.settings import Config
from shvis_report.model.wording import some_of, writable
from shvis_report.reading.folders import GENERIC_NAME, PassedOver, expand, stem_and_suffix
from shvis_report.reading.home_assistant.recognise import is_home_assistant, manifest_of

# An export's usual name, which says nothing of whose it is.
_NAMES_NOBODY = re.compile(
    rf"{GENERIC_NAME.pattern}|activity|history( ?\(\d+\))?|home-assistant_v2|store", re.I
)


@dataclass(frozen=True)
class Source:
    """The logs of one home."""

    id: str
    name: str
    files: tuple[Path, ...]

    @property
    def logs(self) -> str:
        """For a message."""
        return some_of([file.name for file in self.files], 1)


def find_sources(paths: Sequence[Path], config: Config) -> list[Source]:
    """One source for each log in `paths`, or with no paths for each resident in the config."""
    _refuse_shared_ids([(slug(key), f"residents.{key}") for key in config.residents])
    configured = []
    for key, resident in config.residents.items():
        store = [manifest_of(slug(key), resident.home_assistant)] if resident.home_assistant else []
        if files := tuple(dict.fromkeys([*expand(resident.logs, config)[0], *store])):
            configured.append(Source(slug(key), resident.name or key, files))
    owners = _owners(configured)
    if not paths and not configured:
        raise ConfigError("No logs were given. Name some, or list them under a resident in shvis.toml.")
    if not paths:
        return configured

    found, given = expand(paths, config)[0], dict[Source, list[Path]]()
    histories = [file for file in found if file.resolve() not in owners and is_home_assistant(file)]
    for file in found:
        # Home Assistant exports a file for each sensor or period, so those of one folder are one home.
        together = [each for each in histories if each.parent == file.parent] if file in histories else [file]
        source = owners.get(file.resolve()) or _named_after(together, config)
        given.setdefault(source, []).append(file)
    _refuse_shared_ids([(source.id, str(files[0])) for source, files in given.items()])
    return [Source(source.id, source.name, tuple(files)) for source, files in given.items()]


def passed_over(paths: Sequence[Path], config: Config) -> list[PassedOver]:
    """The files in the folders and patterns of `find_sources` that it does not take for logs."""
    configured = [log for resident in config.residents.values() for log in resident.logs]
    return expand(paths or configured, config)[1]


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


def _named_after(files: list[Path], config: Config) -> Source:
    stem, _ = stem_and_suffix(files[0])
    names = [*([stem] if len(files) == 1 else []), *(folder.name for folder in files[0].resolve().parents)]
    # CASAS calls its annotated logs "ann", but a folder of exports with that name is Ann's.
    meant = {*config.residents, *(() if GENERIC_NAME.fullmatch(stem) else ("ann", "Ann"))}
    name = next(
        (name for name in names if name in meant or (name and not _NAMES_NOBODY.fullmatch(name))), stem
    )
    name = writable(name)
    return Source(slug(name), config.settings_for(slug(name)).name or name, tuple(files))
