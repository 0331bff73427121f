"""What the encrypted copy holds, and whom it lets in."""

import json
import re
from base64 import b64decode
from pathlib import Path

import pytest

from shvis_report.delivery.vault import Vault, entries_in, unseal_page
from tests.delivery.homes import MORNING, break_log, configure
from tests.delivery.repositories import git, repositories
from tests.sites import run

MAIN, OWN = "tables under the lime trees", "only the cottage garden gate"
OUT = Path("published")
RESIDENTS = {"harbour": {}, "cottage": {"passphrase_env": "COTTAGE"}}


@pytest.fixture(autouse=True)
def passphrases(folder, monkeypatch):
    monkeypatch.setenv("SHVIS_PASSPHRASE", MAIN)
    monkeypatch.setenv("COTTAGE", OWN)


def publish(*words, status=0):
    return run("publish", "--now", MORNING, *words, status=status)


def lock(out=OUT):
    return json.loads((out / "lock.json").read_text())


def entries(passphrase=MAIN):
    text = (OUT / "lock.json").read_bytes()
    return {entry.assessment.id: entry for entry in entries_in(text, Vault.after(text).key(passphrase))}


def test_no_pushed_byte_tells_anything_and_a_fresh_clone_carries_on(folder, monkeypatch):
    work, origin = repositories(folder)
    monkeypatch.chdir(work)
    configure(RESIDENTS, title="Quayside Care", publish={"push": True})
    publish("--push")
    everything = git(origin, "cat-file", "--batch-all-objects", "--batch").lower()
    assert len(everything) > 500_000
    assert not re.search(r"harbour|quayside|cottage|2025-0|april|breakfast|medication", everything)
    paths = git(origin, "ls-tree", "-r", "--name-only", "gh-pages").split()
    assert sorted(re.sub("[0-9a-f]{32}", "*", path) for path in paths) == [
        "*.bin", "*.bin", ".nojekyll", "index.html", "lock.json",
    ]  # fmt: skip

    salt = lock()["salt"]
    git(folder, "init", "--quiet", "fresh")
    git(folder / "fresh", "remote", "add", "origin", origin)
    monkeypatch.chdir(folder / "fresh")
    configure(RESIDENTS, publish={"push": True})
    publish()  # a trial, before this clone has seen the branch
    break_log("harbour")
    run("nightly", "--now", MORNING, status=1)
    assert json.loads(git(origin, "show", "gh-pages:lock.json"))["salt"] == salt
    assert entries()["harbour"].out_of_date and entries()["harbour"].page


def test_a_site_with_an_address_keeps_its_salt_in_any_folder():
    for out, url in (("a", "care"), ("b", "care"), ("c", "other")):
        configure({"harbour": {}}, publish={"url": f"https://example.org/{url}/"})
        publish("--out", out)
    assert lock(Path("a"))["salt"] == lock(Path("b"))["salt"] != lock(Path("c"))["salt"]


def test_a_residents_own_passphrase_opens_their_report_alone():
    configure(RESIDENTS)
    publish()
    (entry,) = entries(OWN).values()
    assert entry.assessment.id == "cottage"
    page = unseal_page(entry.page, (OUT / entry.page.file).read_bytes())
    assert "Cottage" in page and "Harbour" not in page


def test_a_new_passphrase_shuts_out_the_old_and_no_key_or_nonce_is_reused(monkeypatch):
    def nonces():
        sealed = (*map(b64decode, lock()["lists"]), *(file.read_bytes() for file in OUT.glob("*.bin")))
        return {each[:12] for each in sealed}

    configure(RESIDENTS)
    publish()
    first, first_nonces = entries()["cottage"].page, nonces()
    monkeypatch.setenv("SHVIS_PASSPHRASE", "an altogether new passphrase")
    break_log("harbour")
    publish(status=1)
    second = entries("an altogether new passphrase")
    assert entries() == {}
    assert (second["harbour"].assessment.attention, second["harbour"].page) == ("check", None)
    assert second["cottage"].page.key != first.key and not (OUT / first.file).exists()
    assert len(first_nonces | nonces()) == 4 + 3
    assert lock()["rounds"] >= 600_000


def test_people_who_shared_a_log_that_failed_stay_in_the_list(monkeypatch):
    configure({"house": {}, "house-r1": {"logs": [], "passphrase_env": "COTTAGE"}})
    header, *lines = Path("house.csv").read_text().splitlines()
    both = [f"{line},{person}" for line in lines for person in ("R1", "R2")]
    Path("house.csv").write_text("\n".join([f"{header},person", *both]))
    publish()
    break_log("house")
    publish(status=1)
    assert {key for key, entry in entries().items() if entry.out_of_date and entry.page} == {
        "house-r1",
        "house-r2",
    }
    assert set(entries(OWN)) == {"house-r1"}


def test_with_no_report_at_all_nothing_is_written():
    configure({"harbour": {}})
    break_log("harbour")
    assert "There is no report to publish" in publish(status=1)
    assert not (OUT / "index.html").exists()


@pytest.mark.parametrize(
    ("other", "passphrase", "words"),
    [
        ({"harbour": {"passphrase_env": "OTHER"}}, MAIN, "opens every report"),
        ({"harbour": {"passphrase_env": "OTHER"}}, f" {OWN}", "harbour and cottage have the same passphrase"),
        ({"harbour": {"passphrase_env": "COTTAGE"}}, "", "have the same passphrase"),
        ({"harbor": {"passphrase_env": "OTHER", "logs": []}}, OWN[::-1], "Did you mean harbour?"),
    ],
)
def test_a_passphrase_that_is_shared_or_belongs_to_nobody_is_refused(monkeypatch, other, passphrase, words):
    monkeypatch.setenv("OTHER", passphrase)
    configure(RESIDENTS | other)
    assert words in publish(status=1)
    assert not (OUT / "lock.json").exists()


@pytest.mark.parametrize(("passphrase", "words"), [("", "Set OTHER"), ("short", "too short")])
def test_an_unusable_own_passphrase_stops_only_its_readers(monkeypatch, passphrase, words):
    monkeypatch.setenv("OTHER", passphrase)
    configure(RESIDENTS | {"harbour": {"passphrase_env": "OTHER"}})
    assert words in publish(status=1)
    assert (set(entries()), set(entries(OWN)), len(lock()["lists"])) == (set(RESIDENTS), {"cottage"}, 2)
