"""shvis.toml, read and validated, with a plain message for each mistake."""

import tomllib
from inspect import isclass
from os import PathLike
from pathlib import Path
from typing import get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from shvis_report.errors import ConfigError
from shvis_report.model.settings import Config, Section
from shvis_report.model.wording import did_you_mean

DEFAULT_PATH = Path("shvis.toml")


def load_config(path: str | PathLike[str] | None = None) -> Config:
    """Read the given file, or else shvis.toml in the working folder if there is one."""
    if path is None and not DEFAULT_PATH.exists():
        return Config()
    path = Path(path or DEFAULT_PATH)
    try:
        return parse_config(path.read_text(encoding="utf-8-sig"), path)
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path}: TOML files must be saved as UTF-8.") from error


def parse_config(text: str, path: Path) -> Config:
    try:
        return Config.model_validate(tomllib.loads(text), context={"folder": path.parent})
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{path}: {error}.") from error
    except ValidationError as error:
        raise ConfigError("\n".join(f"{path}: {problem}" for problem in problems_in(error))) from error


def problems_in(error: ValidationError) -> list[str]:
    """A sentence for each mistake, each once."""
    return list(dict.fromkeys(map(_in_words, error.errors())))


def _in_words(problem: ErrorDetails) -> str:
    # pydantic adds list positions, and the names of the types that it tried, to a key's path.
    keys = [key for key in problem["loc"] if isinstance(key, str) and "[" not in key]
    if keys[2:3] == ["exclude"]:
        return f"{'.'.join(keys[:3])}: expected dates, or [first, last] pairs, written as 2025-06-29."
    if problem["type"] != "extra_forbidden":
        return f"{'.'.join(keys)}: {problem['msg'].removeprefix('Value error, ')}."
    return f"{'.'.join(keys)}: not a known key.{did_you_mean(keys[-1], _keys_in(keys[:-1]))}"


def _keys_in(table: list[str]) -> list[str]:
    """The known keys of the table at this path, in which residents' and digests' names are passed over."""
    section: type[Section] = Config
    for key in table:
        field = section.model_fields.get(key)
        kinds = (field.annotation, *get_args(field.annotation)) if field else ()
        section = next((kind for kind in kinds if isclass(kind) and issubclass(kind, Section)), section)
    return list(section.model_fields)
