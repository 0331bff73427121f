"""What all the pages of one site have in common, and how one is rendered."""

import base64
import hashlib
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import jinja2

from shvis_report.errors import ConfigError
from shvis_report.model.report import Report
from shvis_report.model.settings import Config
from shvis_report.rendering.pages.assets import Assets, assets_for
from shvis_report.rendering.pages.environment import environment

# A folder of files; the same behind `serve`, which pages may call; or all in one file.
Medium = Literal["folder", "served", "single"]
# Renders one of a resident's pages from a template's name and its variables.
Page = Callable[..., str]


@dataclass(frozen=True)
class Frame:
    config: Config
    medium: Medium = "folder"

    @cached_property
    def assets(self) -> Assets:
        return assets_for(self.config)

    @cached_property
    def templates(self) -> jinja2.Environment:
        return environment(self.config)

    def __reduce__(self) -> tuple[type, tuple[Config, Medium]]:
        """A worker process is sent the settings alone, and makes the rest for itself."""
        return Frame, (self.config, self.medium)

    @cached_property
    def policy(self) -> str:
        """The Content-Security-Policy: our own code, no eval, and no request to anywhere else."""
        scripts = styles = "'self'"
        if self.medium == "single":
            scripts = f"{hash_source(self.assets.vega.text)} {hash_source(self.assets.script.text)}"
            styles = hash_source(self.assets.style.text)
        calls = "; connect-src 'self'" if self.medium == "served" else ""
        return (
            f"default-src 'none'; script-src {scripts}; style-src {styles}; img-src data: blob:; "
            f"base-uri 'none'; form-action 'none'{calls}"
        )

    def render(self, template: str, **page: object) -> str:
        try:
            return self.templates.get_template(template).render(frame=self, **page)
        except jinja2.TemplateError as error:
            steps = traceback.extract_tb(error.__traceback__)
            lines = [
                f"{step.filename}, line {step.lineno}" for step in steps if step.filename.endswith(".html")
            ]
            raise ConfigError(f"{lines[-1] if lines else template}: {error}.") from error

    def resident_page(self, report: Report, template: str, home: str = "", **page: object) -> str:
        """A page in a resident's folder. `home` leads from the page to that folder."""
        root = home if self.medium == "single" else home + "../../"
        return self.render(template, report=report, home=home, root=root, **page)


def hash_source(text: str) -> str:
    """How a policy names an inline script or style."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
