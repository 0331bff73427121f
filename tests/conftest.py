import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from shvis_report.papers.fit import warm_up
from tests.sites import run

warm_up()  # or every command that a test runs would start a worker to load scikit-learn

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def real_homes():
    if not (SHARED / "data").is_dir():
        pytest.skip("the real homes may not be redistributed, and ../shared/data is absent")
    return SHARED / "data"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # With none on the PATH, Playwright uses the Chromium that `make test` downloaded.
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="session")
def demo_site(tmp_path_factory):
    site = tmp_path_factory.mktemp("demo") / "site"
    run("demo", "--out", site, "--now", "2025-06-29T23:59")
    return site


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, so that no shvis.toml of the developer's is read."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
