"""Saving the analyst's groups and categories into shvis.toml, with every comment kept."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel
from tomlkit.container import Container
from tomlkit.items import AbstractTable, Array, InlineTable

from shvis_report.config import load_config, parse_config
from shvis_report.errors import ConfigError
from shvis_report.model.files import write_whole
from shvis_report.model.settings import Category, Config, Label
from shvis_report.model.wording import label_key
from shvis_report.rendering.pages.explore import shared_groups

_EDITED = ("groups", "categories")
_STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|(#[^\r\n]*)""")


class Classification(BaseModel):
    """One resident's groups and categories, as the page sends them."""

    resident: str
    groups: dict[str, list[Label]]  # an empty one is to go
    categories: dict[Label, list[Category] | None]  # and so is None
    renamed: dict[str, str] = {}  # groups, by their old names


def save_classification(path: Path, wanted: Classification, home: str | None = None) -> None:
    path = path.resolve()
    config = load_config(path) if path.exists() else parse_config("", path)
    try:
        before = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        renamed = _renamed(before, config.key_of(wanted.resident), wanted.renamed)
        # Under dotted keys a new [table] would swallow the lines after it, but an inline one cannot.
        drafts = (
            _with_comments(renamed, _edited(renamed, parse_config(renamed, path), wanted, home, new_table))
            for new_table in (tomlkit.table, tomlkit.inline_table)
        )
        text = next((draft for draft in drafts if _other_settings(draft) == _other_settings(before)), None)
        if text is None:
            raise ConfigError(f"{path.name} was not changed. Give the resident a [residents.ID] table in it.")
        parse_config(text, path)
        write_whole(path, text)
    except OSError as error:
        raise ConfigError(f"{path.name} could not be saved: {error.strerror}.") from error


def _renamed(text: str, resident: str, names: dict[str, str]) -> str:
    """A renamed group keeps its place in the file, and so do its ticks."""
    for old, new in names.items():
        document: Any = tomlkit.parse(text)
        for name, key in (("groups", new), ("categories", label_key(new))):
            table = document.get("residents", {}).get(resident, {}).get(name, {})
            typed = _as_typed(table, old)
            if typed in table and (_as_typed(table, key) == typed or _as_typed(table, key) not in table):
                _rekey(document, table[typed], key)
        text = tomlkit.dumps(document)
    return text


def _rekey(container: Container, value: object, key: str) -> None:
    for position, (_, item) in enumerate(container.body):
        if item is value:
            container.body[position] = tomlkit.key(key), item
        elif isinstance(item, AbstractTable):
            _rekey(item.value, value, key)


def _as_typed(keys: Iterable[str], key: str) -> str:
    return key if key in keys else next((typed for typed in keys if label_key(typed) == label_key(key)), key)


def _edited(
    text: str, config: Config, wanted: Classification, home: str | None, new_table: Callable[[], Any]
) -> str:
    """Only what differs from the settings in force is written, so that the rest keeps its form."""
    document = tomlkit.parse(text)
    in_force = config.settings_for(wanted.resident, home)
    shared = shared_groups(config, wanted.resident, home)
    for name in _EDITED:
        for key, values in getattr(wanted, name).items():
            # An emptied group stays only where it has to override a shared one.
            goes = values is None or (name == "groups" and not values and key not in shared)
            if getattr(in_force, name).get(key) == (None if goes else tuple(values)):
                continue
            table: Any = document
            for step in ("residents", config.key_of(wanted.resident), name):
                if step not in table and not goes:
                    table[step] = tomlkit.inline_table() if isinstance(table, InlineTable) else new_table()
                table = table.get(step, {})
            _put(table, _as_typed(table, key) if name == "categories" else key, None if goes else values)
    return tomlkit.dumps(document)


def _put(table: Any, key: str, values: list[str] | None) -> None:
    """A list is edited where it stands, so that each comment stays beside its label."""
    if values is None:
        table.pop(key, None)
    elif isinstance(array := table.get(key), Array):
        for position in reversed(range(len(array))):
            if label_key(array[position]) not in values:
                del array[position]
        kept = {label_key(label) for label in array}
        array.extend(value for value in values if value not in kept)
    else:
        table[key] = values


def _with_comments(before: str, after: str) -> str:
    """A comment whose line has gone gets a line of its own in that place."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    newline = "\r\n" if "\r\n" in before else "\n"
    lost = Counter(_comments(old)) - Counter(_comments(new))
    lines = []
    for change, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new, False).get_opcodes():
        gone = [] if change == "equal" else _comments(old[old_from:old_to])
        lines += [comment + newline for comment in gone if comment in lost] + new[new_from:new_to]
    return "".join(lines)


def _comments(lines: list[str]) -> list[str]:
    return [comment for line in lines for comment in _STRING_OR_COMMENT.findall(line) if comment]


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
