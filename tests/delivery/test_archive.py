import json
import re
import subprocess
from pathlib import Path

import pytest

from shvis_report.delivery.archive import open_archive
from shvis_report.delivery.output import replacing, write_files
from tests.delivery.homes import FALL, MORNING, archived, configure, mail, write_log
from tests.sites import broken_links, text_of

ARCHIVE = Path("archive")
ONE = "one@example.org"


@pytest.fixture(autouse=True)
def flat(folder):
    configure({"flat": {}})


def kept():
    return {path: path.read_bytes() for path in ARCHIVE.rglob("summary.*")}


def test_a_preview_follows_the_settings_and_nothing_is_rewritten():
    mail()
    before = kept()
    assert "Already archived" in mail(now="2025-04-14T09:00")
    assert kept() == before
    configure({"flat": {"name": "Flat 3"}})
    assert "flat/2025-04-08_2025-04-14/2/summary.eml" in mail()
    assert kept().items() > before.items()


def test_a_damaged_revision_stays_and_stops_nothing():
    mail()
    (damaged,) = ARCHIVE.rglob("summary.json")
    damaged.write_text("{")
    assert "/2/summary.eml" in mail()
    assert damaged.read_text() == "{"


def test_the_front_page_shows_each_latest_period_gravest_first_and_every_page_leads_back():
    write_log("terrace", FALL)
    configure({"flat": {}, "terrace": {}})
    for words in ((), ("--to", "2025-04-06"), ("--month", "2025-04")):
        mail(*words, now="2025-04-14T09:00")
    front = (ARCHIVE / "index.html").read_text()
    assert re.findall(r'summary.html">([^<]+)', front) == [
        "Terrace, 8–14 April 2025",
        "Flat, 8–14 April 2025",
    ]
    assert "Urgent: Fall recorded at 08:40" in front
    assert broken_links(ARCHIVE) == []
    for summary in ARCHIVE.glob("flat/*/*/summary.html"):
        assert 'href="../../index.html"' in summary.read_text()
        assert f"{summary.parts[-3]}/1/summary.html" in (ARCHIVE / "flat/index.html").read_text()
    assert "index.html" not in archived()[0].as_string()


def test_the_front_page_stops_looking_calm_when_no_more_is_written(browser):
    mail()
    with browser.new_context() as context:
        page = context.new_page()
        for now, classes in (("2025-04-14T07:00", "calm"), ("2025-04-20T07:00", "calm expired")):
            page.clock.set_fixed_time(now)
            page.goto((ARCHIVE / "index.html").absolute().as_uri())
            assert page.get_attribute("article", "class") == classes


def first_release_sent(period, written):
    """A revision as the first release filed it."""
    first, last = period.split("_")
    record = {"name": "Flat", "first": first, "last": last, "tone": "calm", "verdict": "Nothing unusual"}
    record |= {"is_notice": False, "digest": "0" * 64, "written": f"{written}:00+00:00"}
    files = {"summary.json": json.dumps(record), "summary.eml": "", "summary.html": "", f"sent/{ONE}": ""}
    write_files(ARCHIVE, {"archive.json": '{"format": "shvis-report archive", "version": 1}'})
    write_files(ARCHIVE / "flat" / period / "1", files)


@pytest.mark.parametrize(
    ("words", "now", "rows", "sent"),
    [
        ((), "2025-04-14T07:00", (), 0),
        (("--from", "2025-04-07", "--to", "2025-04-13"), "2025-04-20T07:00", (), 0),
        ((), "2025-09-01T07:00", (), 0),
        ((), "2025-04-15T07:00", (), 1),
        ((), "2025-04-14T07:00", [("2025-04-13 21:00", "2025-04-13 21:05", "Fall")], 1),
    ],
    ids=["that morning", "that period", "ended", "silent since", "called calm, and urgent"],
)
def test_what_the_first_release_sent_is_not_sent_again(inbox, words, now, rows, sent):
    write_log("flat", *rows, until="2025-04-13 23:59")
    configure({"flat": {"recipients": ONE}}, email=inbox.settings)
    first_release_sent("2025-04-07_2025-04-13", MORNING)
    mail("--send", *words, now=now)
    assert len(inbox.received) == sent
    assert f"7–13 April 2025 Nothing unusual Written on 14 April 2025 at 06:30. Sent to {ONE}" in text_of(
        ARCHIVE / "flat/index.html"
    )


def test_git_ignores_the_archive():
    subprocess.run(["git", "init", "--quiet"], check=True)
    mail()
    assert b"archive" not in subprocess.check_output(["git", "status", "--porcelain"])


def test_a_later_format_is_left_alone():
    mail()
    marker = json.loads((ARCHIVE / "archive.json").read_text())
    assert marker["version"] == 1
    (ARCHIVE / "archive.json").write_text(json.dumps(marker | {"version": 2}))
    assert "does not know" in mail(status=1)


@pytest.mark.parametrize("inside", ["built", "built/archive", "site/archive"])
def test_the_archive_may_not_lie_in_a_site(inside):
    with replacing(Path("built")):
        pass
    assert "must lie outside" in mail("--archive", inside, status=1)


def test_someone_elses_folder_is_refused():
    write_files(ARCHIVE, {"index.html": "mine"})
    assert "holds other files" in mail(status=1)


def test_two_runs_cannot_overlap():
    with open_archive(ARCHIVE):
        assert "Another run" in mail(status=1)
