"""The CSS and JavaScript that every page shares."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path

import platformdirs

from shvis_report.errors import ConfigError
from shvis_report.model.files import write_whole
from shvis_report.model.settings import Config
from shvis_report.rendering.resources import STATIC

CACHE = platformdirs.user_cache_path("shvis-report")

# Later files use or override what earlier ones define. The rest go between, in order of name.
_FIRST = ("theme.css", "layout.css", "content.css", "dom.js", "selection.js")
_LAST = ("print.css", "page.js")


@dataclass(frozen=True)
class Asset:
    name: str
    text: str

    @cached_property
    def path(self) -> str:
        """Named by content, so that a browser never pairs a new page with an old script."""
        stem, suffix = self.name.split(".")
        return f"assets/{stem}.{fingerprint(self.text)}.{suffix}"


@dataclass(frozen=True)
class Assets:
    style: Asset
    vega: Asset
    script: Asset

    @property
    def files(self) -> dict[str, str]:
        return {asset.path: asset.text for asset in (self.style, self.vega, self.script)}


def assets_for(config: Config) -> Assets:
    styles = _in_order("css")
    if config.templates and (config.templates / "custom.css").exists():
        styles.append(config.templates / "custom.css")
    scripts = _joined(_in_order("js"))
    return Assets(Asset("site.css", _joined(styles)), _vega(), Asset("site.js", _scoped(scripts)))


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def _in_order(kind: str) -> list[Path]:
    files = {path.name: path for path in (STATIC / kind).glob(f"*.{kind}")}
    names = (*_FIRST, *sorted(files.keys() - {*_FIRST, *_LAST}), *_LAST)
    return [files[name] for name in names if name in files]


def _joined(paths: list[Path]) -> str:
    try:
        return "\n".join(path.read_text(encoding="utf-8-sig") for path in paths)
    except UnicodeDecodeError as error:
        raise ConfigError("templates: custom.css must be saved as UTF-8.") from error


def _scoped(script: str) -> str:
    return f'(function () {{\n"use strict";\n{script}\n}})();\n'


@cache
def _vega() -> Asset:
    """Bundling takes longer than scoring a home, so it is done once per version of vl-convert."""
    kept = CACHE / f"vega-{version('vl-convert-python')}.js"
    if kept.exists():
        return Asset("vega.js", _scoped(kept.read_text(encoding="utf-8")))

    import vl_convert

    bundle = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    with suppress(OSError):  # a read-only home folder costs time, and nothing else
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_whole(kept, bundle)
    return Asset("vega.js", _scoped(bundle))
