"""The encrypted copy, pushed, served under a sub-path and opened in Chromium."""

import json
import re
import threading
from base64 import b64decode
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from shvis_report.delivery import gh_pages
from shvis_report.delivery.publish import publish
from shvis_report.delivery.vault import Vault
from shvis_report.errors import SharingError
from shvis_report.model.settings import Config
from shvis_report.model.unread import Unread
from tests.delivery.homes import SOON_AFTER, report_for
from tests.delivery.repositories import git, repositories

MAIN, OWN = "caf\u00e9 tables under the limes", "only the cottage garden gate"
FLAT = "<b>Harbour</b> & Co"
CONFIG = Config.model_validate(
    {
        "title": "Quayside Care",
        "residents": {"flat": {"name": FLAT}, "Cottage": {"passphrase_env": "COTTAGE_PASSPHRASE"}},
    }
)
FAILED = Unread("flat", FLAT, "/private/flat.csv is empty.")


def both():
    return (report_for(home, CONFIG) for home in ("cottage", "flat"))


def entries(out, passphrase=MAIN):
    return {entry.id: entry for entry in Vault((out / "lock.json").read_bytes()).previous_entries(passphrase)}


@pytest.fixture(scope="module", autouse=True)
def own_passphrase():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COTTAGE_PASSPHRASE", OWN)
        yield


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def served(folder):
    """The folder's address, which is a sub-path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    work, origin = repositories(tmp_path_factory.mktemp("git"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(work)
        gh_pages.push(publish(both(), CONFIG, work / "published", MAIN).out)
    return origin


@pytest.fixture(scope="module")
def address(origin):
    git(origin.parent, "clone", "--quiet", "--branch=gh-pages", origin, "pages")
    with served(origin.parent / "pages") as address:
        yield address


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_context() as context:
        context.clock.set_fixed_time(f"{SOON_AFTER}T09:00")
        context.on("console", lambda line: line.type == "error" and errors.append(line.text))
        context.on("weberror", lambda error: errors.append(error.error))
        expect.set_options(timeout=20_000)
        yield context.new_page()
    assert errors == []


def heading(page):
    return page.get_by_role("heading", level=1)


def unlock(page, passphrase):
    page.get_by_label("Passphrase").fill(passphrase)
    page.get_by_role("button", name="Unlock").click()


def test_no_pushed_byte_or_path_holds_a_name_a_label_or_a_date(origin):
    everything = git(origin, "cat-file", "--batch-all-objects", "--batch").lower()
    assert len(everything) > 500_000
    secrets = {"harbour", "quayside", "cottage", "simulated", "unusual", "2025-0", "april", "march"}
    for report in both():
        labels = report.recording.labels
        # Shorter ones turn up by chance in this many random bytes.
        secrets |= {word.lower() for word in (*labels, *labels.values()) if len(word) > 4}
    assert {word for word in secrets if re.search(rf"\b{word}", everything)} == set()
    paths = git(origin, "ls-tree", "-r", "--name-only", "gh-pages").split()
    assert sorted(re.sub("[0-9a-f]{32}", "*", path) for path in paths) == [
        "*.bin", "*.bin", ".nojekyll", "index.html", "lock.json",
    ]  # fmt: skip


def test_a_reader_unlocks_picks_a_date_and_follows_its_link(page, address):
    page.goto(address)
    unlock(page, "not the right passphrase")
    expect(page.get_by_role("alert")).to_have_text("That passphrase does not open these pages.")
    unlock(page, "cafe\u0301 tables under the limes ")  # as another keyboard might send it
    expect(page.locator("li h2")).to_have_text([FLAT, "Simulated cottage"])
    expect(page.locator("li b")).to_have_text(["1 unusual day", "Nothing unusual"])

    page.get_by_role("link", name=FLAT).click()
    page.get_by_label("Pick a date").fill("2025-03-20")
    page.get_by_role("button", name="Add", exact=True).click()
    page.locator(".picks a[href*='2025-03-20']").click()
    expect(heading(page)).to_contain_text("20 March 2025")
    expect(page.locator("[data-chart] :is(svg, canvas)").first).to_be_visible()

    page.get_by_role("link", name="All residents").click()
    page.get_by_role("link", name="Simulated cottage").click()
    expect(heading(page)).to_contain_text("Simulated cottage")
    page.go_back()
    expect(heading(page)).to_have_text("Residents")


def test_deep_links_ask_once_in_all_tabs_until_locked(page, address):
    link = f"{address}#resident=flat&page=days/2025-04-10.html"
    page.goto(link)
    unlock(page, MAIN)
    expect(page.locator("main")).to_contain_text("No morning medication recorded")
    page.reload()
    expect(page.locator("html")).to_have_attribute("data-drawn", "true")
    other = page.context.new_page()
    other.goto(link)
    expect(heading(other)).to_contain_text("10 April 2025")
    assert page.evaluate("localStorage.length") == 0

    other.get_by_role("link", name="Lock").click()
    for tab in (page, other):
        expect(tab.get_by_label("Passphrase")).to_be_visible()


def test_a_residents_own_passphrase_opens_their_report_alone(page, address, origin):
    assert set(entries(origin.parent / "pages", OWN)) == {"cottage"}
    page.goto(address)
    unlock(page, OWN)
    expect(heading(page)).to_contain_text("Simulated cottage")
    expect(page.locator("#all-residents")).to_be_hidden()
    page.goto(f"{address}#resident=flat")
    expect(page.locator("li h2")).to_have_text(["Simulated cottage"])


def test_a_list_that_is_no_longer_republished_does_not_stay_calm(page, address):
    page.clock.set_fixed_time("2025-04-23T09:00")
    page.goto(address)
    unlock(page, MAIN)
    expect(page.locator("li.attention b")).to_have_text(["Last recorded 10 days ago"] * 2)


def test_a_remembered_reader_sees_a_failed_logs_earlier_report_marked(page, tmp_path):
    out = publish(both(), CONFIG, tmp_path / "copy", MAIN).out
    with served(out) as address:
        page.goto(address)
        page.get_by_label("Remember on this device").check()
        unlock(page, MAIN)
        expect(page.locator("li")).to_have_count(2)
        later = page.context.new_page()
        page.close()

        published = publish([FAILED, report_for("cottage")], CONFIG, out, MAIN)
        assert (published.residents, published.problems) == (1, (FAILED.cause,))
        later.goto(address)
        expect(later.locator("li b")).to_have_text(["Out of date", "Nothing unusual"])
        later.get_by_role("link", name=FLAT).click()
        expect(later.get_by_role("alert")).to_contain_text("Out of date")
        expect(heading(later)).to_contain_text(FLAT)


def test_a_new_passphrase_shuts_out_the_old_and_no_key_or_nonce_is_reused(tmp_path):
    out = publish(both(), CONFIG, tmp_path / "copy", MAIN).out

    def nonces():
        lists = json.loads((out / "lock.json").read_text())["lists"]
        return {each[:12] for each in (*map(b64decode, lists), *(f.read_bytes() for f in out.glob("*.bin")))}

    first, first_nonces = entries(out)["cottage"].page, nonces()
    publish([FAILED, report_for("cottage")], CONFIG, out, "an altogether new passphrase")
    second = entries(out, "an altogether new passphrase")
    assert entries(out) == {}
    assert (second["flat"].verdict, second["flat"].page) == ("No report", None)
    assert second["cottage"].page.key != first.key and not (out / first.file).exists()
    assert len(first_nonces | nonces()) == 4 + 3
    assert json.loads((out / "lock.json").read_text())["rounds"] >= 600_000


def test_people_who_shared_a_log_that_failed_stay_in_the_list(tmp_path):
    flat = report_for("flat")
    person = replace(flat, recording=replace(flat.recording, id="house-r1"))
    publish([person], Config(), tmp_path / "copy", MAIN)
    publish([Unread("house", "House", "Empty.")], Config(), tmp_path / "copy", MAIN)
    assert entries(tmp_path / "copy")["house-r1"].verdict == "Out of date"


def test_with_no_report_at_all_nothing_is_written(tmp_path):
    with pytest.raises(SharingError, match="is empty"):
        publish([FAILED], CONFIG, tmp_path, MAIN)
    assert not (tmp_path / "index.html").exists()


@pytest.mark.parametrize(
    ("own", "words"), [("", "Set COTTAGE"), ("short", "too short"), (MAIN, "opens every")]
)
def test_an_unusable_own_passphrase_stops_the_run(tmp_path, monkeypatch, own, words):
    monkeypatch.setenv("COTTAGE_PASSPHRASE", own)
    with pytest.raises(SharingError, match=words):
        publish(both(), CONFIG, tmp_path, MAIN)
