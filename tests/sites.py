"""Small homes and built sites, for the tests of pages and commands."""

import csv
import html
import re
from datetime import date
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

from typer.testing import CliRunner

from shvis_report.commands.app import app
from shvis_report.demo.personas import PERSONAS
from shvis_report.demo.simulate import simulate

FIRST_DAY = date(2024, 3, 4)
HOSTILE = ["</script><img src=x onerror=alert(1)>", "{{7*7}}", "a.b[0]'\"", "../x", "=1+1", "__proto__"]


def run(*words, status=0):
    result = CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def write_home(path, days=30, seed=1, rename=None):
    intervals = simulate(PERSONAS["flat"], days, seed, FIRST_DAY)
    intervals["activity"] = intervals["activity"].replace(rename or {})
    intervals.to_csv(path, index=False)
    return path


def write_hostile_home(path):
    usual = ["read", "relax", "phone", "dress", "watch_tv", "wash_dishes"]
    return write_home(path, rename=dict(zip(usual, HOSTILE, strict=True)))


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def text_of(path):
    markup = re.sub(r"<(script|style)\b.*?</\1>", "", path.read_text(encoding="utf-8"), flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


class _Links(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.targets, self.ids = [], set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.targets += [attributes[name] for name in ("href", "src") if name in attributes]
        self.ids.add(attributes.get("id"))


def broken_links(site):
    """Links that are absolute, leave the site, or lead to no file or anchor."""
    pages = {path.resolve(): _Links(path) for path in site.rglob("*.html")}
    assert pages
    broken = []
    for path, page in pages.items():
        for link in map(urlsplit, page.targets):
            if link.scheme == "data":
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            found = not link.scheme and target.is_file() and target.is_relative_to(site.resolve())
            anchored = (
                not link.fragment or "=" in link.fragment or (found and link.fragment in pages[target].ids)
            )
            if not (found and anchored):
                broken.append((path.name, link.geturl()))
    return broken
