import os
import subprocess
import sys

import pytest

from tests.sites import contents, run, write_home

NOW = ("--now", "2024-03-20T07:00")


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "shvis_report", "build", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--strict" in finished.stdout
    assert not [name for name in ("numpy", "pandas", "pyarrow", "sklearn") if name in finished.stderr]


@pytest.mark.parametrize("command", ["build", "export", "email", "publish", "serve"])
def test_no_logs_is_explained(folder, command):
    assert "No logs" in run(command, status=1)
    assert not list(folder.iterdir())


def test_init_writes_settings_that_change_no_result(folder):
    log = write_home(folder / "home.csv", days=16)
    run("build", log, "--out", "plain", *NOW)
    run("init", log)
    run("build", *NOW)
    assert contents(folder / "site") == contents(folder / "plain")
    assert "exists already" in run("init", log, status=1)


def test_an_export_holds_one_resident_and_is_ignored_by_git(folder):
    run("export", write_home(folder / "orchard.csv", days=3), write_home(folder / "harbour.csv", days=3))
    assert "harbour" not in (folder / "export/orchard.html").read_text()
    assert (folder / "export/.gitignore").read_text() == "*\n"


def test_a_failed_export_keeps_the_earlier_file(folder):
    logs = [write_home(folder / name, days=3) for name in ("a.csv", "b.csv")]
    run("export", *logs)
    before = (folder / "export/b.html").read_bytes()
    logs[1].write_text("")
    assert "b.csv" in run("export", *logs, status=1)
    assert (folder / "export/b.html").read_bytes() == before


def test_arubas_export_is_within_three_megabytes(real_homes, folder):
    run("export", real_homes / "aruba/aruba.csv")
    assert (folder / "export/aruba.html").stat().st_size <= 3_000_000


def test_email_archives_the_period_and_sends_nothing(folder):
    output = run("email", write_home(folder / "home.csv"), "--from", "2024-03-18", "--to", "2024-03-24")
    assert "Nothing was sent" in output
    assert len(list((folder / "archive").rglob("*.eml"))) == 1


def test_publish_encrypts_unless_told_otherwise(folder, monkeypatch):
    log = write_home(folder / "orchard.csv", days=3)
    monkeypatch.setenv("SHVIS_PASSPHRASE", "seven quite unrelated words make a passphrase")
    run("publish", log)
    run("publish", log, "--public", "--out", "open")
    assert b"orchard" not in b"".join(contents(folder / "published").values())
    assert (folder / "open/residents/orchard/index.html").is_file()


def test_a_name_that_the_terminal_cannot_show_is_no_crash(folder):
    log = write_home(folder / "Łódź.csv", days=3)
    command = [sys.executable, "-m", "shvis_report", "build", log]
    redirected_on_windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    finished = subprocess.run(command, capture_output=True, env=redirected_on_windows, check=True)
    assert rb"\u0141" in finished.stdout


def test_what_a_folder_passes_over_is_said(folder):
    (folder / "logs").mkdir()
    write_home(folder / "logs/Notes flat 4.csv", days=3)
    (folder / "logs/README.txt").write_text("Exported on Mondays.")
    output = run("build", "logs")
    assert "notes-flat-4: 3 days read" in output
    assert "Passed over logs/README.txt" in output
