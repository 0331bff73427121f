"""Saving the analyst's groups and categories into shvis.toml, with its comments kept."""

import shutil
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel
from tomlkit.items import InlineTable

from shvis_report.config import load_config, parse_config
from shvis_report.errors import ConfigError
from shvis_report.model.settings import Category, Config, Label
from shvis_report.model.wording import label_key

_EDITED = ("groups", "categories")


class Classification(BaseModel):
    """All of one resident's groups and categories, as the page sends them."""

    resident: str
    groups: dict[str, list[Label]]
    categories: dict[Label, list[Category]]


def save_classification(path: Path, wanted: Classification, home: str | None = None) -> None:
    path = path.resolve()
    config = load_config(path) if path.exists() else parse_config("", path)
    try:
        before = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        # Under dotted keys a new [table] would swallow the lines after it, but an inline one cannot.
        drafts = (
            _edited(before, config, wanted, home, new_table)
            for new_table in (tomlkit.table, tomlkit.inline_table)
        )
        text = next((draft for draft in drafts if _other_settings(draft) == _other_settings(before)), None)
        if text is None:
            raise ConfigError(f"{path.name} was not changed. Give the resident a [residents.ID] table in it.")
        parse_config(text, path)
        unfinished = path.with_name(f".{path.name}.new")
        unfinished.write_bytes(text.encode())
        if path.exists():
            shutil.copymode(path, unfinished)
        unfinished.replace(path)
    except OSError as error:
        raise ConfigError(f"{path.name} could not be saved: {error.strerror}.") from error


def _edited(
    text: str, config: Config, wanted: Classification, home: str | None, new_table: Callable[[], Any]
) -> str:
    """Only what differs from the settings in force is written, so that the rest keeps its form."""
    document = tomlkit.parse(text)
    in_force = config.settings_for(wanted.resident, home)
    inherited = config.settings_for(home) if home and home != wanted.resident else config
    for name in _EDITED:
        for key, values in getattr(wanted, name).items():
            if getattr(in_force, name).get(key) == tuple(values):
                continue
            table: Any = document
            for step in ("residents", config.key_of(wanted.resident), name):
                if step not in table:
                    table[step] = tomlkit.inline_table() if isinstance(table, InlineTable) else new_table()
                table = table[step]
            as_typed = next((typed for typed in table if label_key(typed) == label_key(key)), key)
            # An emptied group stays only where it has to override a shared one.
            if name == "groups" and not values and key not in inherited.groups:
                table.pop(as_typed, None)
            else:
                table[as_typed] = values
    return tomlkit.dumps(document)


def _other_settings(text: str) -> object:
    try:
        settings = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None
    return settings | {
        "residents": {
            key: rest
            for key, resident in settings.get("residents", {}).items()
            if (rest := {name: value for name, value in resident.items() if name not in _EDITED})
        }
    }
