"""The real command, since a test's own process has scikit-learn loaded and so starts no other."""

import gc
import os
import signal
import subprocess
import sys
import time
import weakref
from pathlib import Path

import pytest

from shvis_report.rendering.pages.cards import card_for
from tests.sites import contents, run, write_home

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.cpu_count() == 1, reason="needs /proc and two cores"
)
NOW = ("--now", "2024-04-03T07:00")


def command(*words):
    words = [sys.executable, "-m", "shvis_report", *map(str, words), *NOW]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(words, text=True, start_new_session=True, **pipes)


def output_of(process):
    """Its children share the pipe, so this also waits for every one of them to end."""
    return process.communicate(timeout=60)[0]


def worker_of(process):
    """Its id, once it has begun to load the libraries."""
    while process.poll() is None:
        for child in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
            if "numpy" in Path(f"/proc/{child}/maps").read_text():
                return int(child)
        time.sleep(0.005)
    pytest.fail("No second process was started.")


@pytest.fixture
def built(folder):
    run("build", write_home(folder / "home.csv"), *NOW)
    return contents(folder / "site")


def test_two_processes_write_the_same_site_as_one(folder, built):
    build = command("build", "home.csv", "--out", "other")
    worker_of(build)
    assert "Warning" not in output_of(build)
    assert (build.returncode, contents(folder / "other")) == (0, built)


def test_a_killed_worker_is_a_clear_error_and_loses_nothing(folder, built):
    build = command("build", "home.csv")
    os.kill(worker_of(build), signal.SIGKILL)
    assert output_of(build) == "Error: A worker process was stopped, perhaps for lack of memory.\n"
    assert (build.returncode, contents(folder / "site")) == (1, built)


def test_the_worker_ends_with_a_killed_command(folder, built):
    build = command("build", "home.csv")
    worker_of(build)
    build.kill()
    assert "Traceback" not in output_of(build)
    assert contents(folder / "site") == built


def test_an_early_error_is_the_only_output(folder):
    (line,) = output_of(command("build")).splitlines()
    assert "No logs" in line


def test_many_residents_give_the_same_site_on_every_core_as_on_one(folder):
    logs = [write_home(folder / f"home-{number}.csv", days=12, seed=number) for number in range(7)]
    logs[3].write_text("")
    run("build", *logs, *NOW, status=1)
    build = command("build", *logs, "--out", "other")
    assert output_of(build).count("Error") == 1
    assert (build.returncode, contents(folder / "other")) == (1, contents(folder / "site"))


def test_each_report_is_let_go_before_the_next_is_made(folder, monkeypatch):
    reports, alive = [], []

    def watched(report):
        alive.append(sum(earlier() is not None for earlier in reports))
        reports.append(weakref.ref(report))
        return card_for(report)

    monkeypatch.setattr("shvis_report.delivery.site.card_for", watched)
    logs = [write_home(folder / f"home-{number}.csv", days=12, seed=number) for number in range(3)]
    gc.disable()
    try:
        run("build", *logs, *NOW)
    finally:
        gc.enable()
    assert alive == [0, 0, 0]
