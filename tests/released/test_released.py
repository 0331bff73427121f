"""A simulated project as commit 423a761 made it: its config, templates, program and sent archive.

printed.txt is what the program printed then. Nothing in this folder may be remade by a later version.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import trustme

from tests.delivery.mail_server import mail_server
from tests.sites import broken_links, contents, run, text_of

HERE = Path(__file__).parent
NOW = ("--now", "2024-03-18T07:00")


@pytest.fixture
def project(folder):
    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    shutil.unpack_archive(HERE / "archive.zip", folder)
    return folder


@pytest.mark.parametrize("now", [NOW, ()], ids=["the next morning", "years later"])
def test_the_config_and_templates_still_build(project, now):
    assert "Check the settings" not in run("build", *now)
    site = project / "site"
    assert "Our word on Simulated flat, 1" in text_of(site / "residents/flat-1/index.html")
    day = text_of(site / "residents/flat-1/days/2024-03-17.html")
    assert "Our word on 17 March 2024: " in day
    assert "note Shown on that day’s page." in day
    assert "Our word on 4 March 2024: Excluded" in text_of(site / "residents/flat-1/days/2024-03-04.html")
    assert all("Ring the office" in text_of(page) for page in site.rglob("*.html"))
    assert "--accent: #123456" in next(site.glob("assets/*.css")).read_text()
    assert not broken_links(site)


def test_the_program_prints_what_it_did(project):
    printed = subprocess.run([sys.executable, "program.py"], capture_output=True, text=True, check=True)
    assert printed.stdout == (HERE / "printed.txt").read_text()


def test_the_archive_opens_whole_and_is_not_sent_again(project):
    before = {name: text for name, text in contents(project / "archive").items() if "/1/" in name}
    config = project / "shvis.toml"
    with mail_server(trustme.CA().issue_cert("127.0.0.1"), "none") as inbox:
        config.write_text(config.read_text().replace("18025", str(inbox.settings["port"])))
        run("email", "--send", "--from", "2024-03-11", "--to", "2024-03-17", *NOW)
        run("email", "--send", *NOW)
        assert not inbox.received
        run("email", "--send", "--now", "2024-03-19T07:00")
        assert "Nothing has arrived" in inbox.subjects_to("carer@example.org")[0]
    assert before.items() <= contents(project / "archive").items()
    listed = text_of(project / "archive/flat-1/index.html")
    assert "Nothing unusual" in listed
    assert "carer@example.org" in listed
