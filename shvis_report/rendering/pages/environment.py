"""The one Jinja environment, for pages and email alike."""

import json
import re
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import jinja2

from shvis_report.errors import ConfigError
from shvis_report.judging.summary import STATUS_NAMES
from shvis_report.model import wording
from shvis_report.model.assessment import ATTENTION_NAMES
from shvis_report.model.settings import Config
from shvis_report.rendering.pages.assets import CACHE
from shvis_report.rendering.resources import TEMPLATES

VERSION = version("shvis-report")
_FILTERS = (
    wording.clock,
    wording.clock_at,
    wording.counted,
    wording.date_range,
    wording.day_month,
    wording.duration,
    wording.full_date,
    wording.listed,
    wording.short_date,
    wording.unbroken,
    wording.weekday_date,
)


def environment(config: Config) -> jinja2.Environment:
    if config.templates and not config.templates.is_dir():
        raise ConfigError(f"templates: {config.templates} is not a folder.")
    folder = config.templates.resolve() if config.templates else None
    # Jinja notices an edited template but not a new one, so the listing is part of the cache's key.
    return _environment(folder, frozenset(folder.rglob("*") if folder else ()))


def compact_json(value: object, sort_keys: bool = False) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False, sort_keys=sort_keys)


def dialled(phone: str) -> str:
    """What a tel: link dials: the first number in the text, without the (0) of +44 (0)20."""
    number = re.search(r"\+?\(?\d[\d\s().-]{2,}", re.sub(r"(\+\d+)\s*\(0\)", r"\1", phone))
    return re.sub(r"[^\d+]", "", number[0]) if number else ""


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling the templates takes longer than rendering a year of days, so it is done once per change."""

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):  # a read-only home folder costs time, and nothing else
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment(user_folder: Path | None, _listing: frozenset[Path]) -> jinja2.Environment:
    """The user's templates come first, and can extend ours as "default/NAME"."""
    ours = jinja2.FileSystemLoader(TEMPLATES)
    theirs = [jinja2.FileSystemLoader(user_folder)] if user_folder else []
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*theirs, ours, jinja2.PrefixLoader({"default": ours})]),
        bytecode_cache=_CompiledTemplates(str(CACHE / f"templates-{VERSION}-{version('jinja2')}")),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    made.filters |= {function.__name__: function for function in (*_FILTERS, dialled)}
    made.globals |= {"version": VERSION, "status_names": STATUS_NAMES, "attention_names": ATTENTION_NAMES}
    made.policies |= {"json.dumps_function": compact_json, "json.dumps_kwargs": {}}
    return made
