import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from datetime import UTC, datetime
from pathlib import Path

import pytest
import trustme

from shvis_report.commands.app import is_address
from shvis_report.commands.home_assistant_starter import add_home
from shvis_report.commands.pulling import pull_all
from shvis_report.config import load_config
from shvis_report.errors import ConfigError, LogError
from shvis_report.model.time import Now
from shvis_report.reading.home_assistant import address, client, store
from tests.home_assistant.histories import IDS, activations, outages, read, write_export
from tests.home_assistant.stand_in import stand_in
from tests.sites import contents

TOKEN = "a.token-for_tests"
STORE = Path("history/ann")
MANIFEST = STORE / "store.json"
WEEK = [
    f"hall {row}"
    for day in range(1, 8)
    for row in (f"on 2025-06-0{day}T07:00:00", f"off 2025-06-0{day}T07:01:00")
]


@pytest.fixture
def home(folder, monkeypatch):
    monkeypatch.setenv("SHVIS_HA_TOKEN", f"{TOKEN}\n")
    with stand_in() as server:
        server.record(*WEEK)
        configure(server.url, "hall")
        yield server


def configure(url, *sensors, more=""):
    Path("sensors.csv").write_text(
        "sensor,room\n" + "".join(f"{IDS.get(each, each)},Hall\n" for each in sensors)
    )
    Path("shvis.toml").write_text(
        f"timezone = 'UTC'\n[residents.ann]\nsensors = 'sensors.csv'\nhome_assistant.url = '{url}'\n{more}"
    )


def pull(now="2025-06-08T07:00"):
    messages, problems = pull_all(load_config(), Now(datetime.fromisoformat(now)))
    assert TOKEN not in str([messages, problems, contents(Path())])
    return " ".join(messages + [f"Error: {problem}" for problem in problems])


def test_rows_on_the_edges_of_pieces_are_neither_lost_nor_repeated(home):
    home.record("hall unavailable 2025-06-05T06:00:00", "hall off 2025-06-05T06:00:01")
    assert pull("2025-06-03T07:00") == "ann: 4 new rows, up to 07:00 on 3 June."
    assert pull() == "ann: 12 new rows, up to 07:00 on 8 June."
    assert pull() == "ann: nothing new, up to 07:00 on 8 June."
    assert activations(read(MANIFEST)) == ["hall 07:00"] * 7
    assert read(MANIFEST).heard_until == datetime(2025, 6, 8, 7)


def test_the_first_pull_goes_back_as_far_as_there_is_history(home):
    home.record("hall off 2025-03-09T12:00:00")
    assert "15 new rows" in pull()
    assert (STORE / "2025-03.csv").read_text() == (
        "entity_id,state,last_changed\nbinary_sensor.hall_motion,off,2025-03-09T12:00:00.000Z\n"
    )


def test_a_pull_that_is_killed_is_finished_by_the_next(home):
    def kill_midway(path):
        if "period/2025-06-04" in path:
            process.kill()

    home.instead = kill_midway
    with subprocess.Popen(
        [sys.executable, "-m", "shvis_report", "pull", "--now", "2025-06-08T07:00"]
    ) as process:
        assert process.wait() != 0
    assert read(MANIFEST).heard_until < datetime(2025, 6, 5)
    home.instead = lambda path: None
    assert "purged" not in pull()
    resumed = contents(STORE)
    shutil.rmtree(STORE)
    pull()
    assert contents(STORE) == resumed


def test_a_row_that_is_saved_late_is_fetched_next_time(home):
    pull()
    home.record("hall on 2025-06-08T06:59:58")
    assert "1 new row," in pull("2025-06-08T07:30")


def test_a_clock_that_is_ahead_of_home_assistants_skips_nothing(home):
    home.clock = datetime(2025, 6, 8, 1, tzinfo=UTC)
    assert "up to 01:00 on 8 June" in pull()


def test_a_recorder_that_saves_nothing_is_not_a_still_home(home):
    home.record("hall on 2025-06-07T12:00:00", saved=False)
    assert "is not saving" in pull()
    assert read(MANIFEST).heard_until == datetime(2025, 6, 7, 7, 1)
    home.rows += home.unsaved
    assert "1 new row," in pull("2025-06-08T09:00")


def test_a_long_stillness_is_not_blamed_on_a_purge(home):
    pull("2025-06-18T07:00")
    home.rows.clear()
    assert "purged" not in pull("2025-06-19T07:00")
    assert outages(read(MANIFEST)) == []


def test_a_purge_of_everything_is_told_once_and_is_no_failure(home):
    pull("2025-06-02T12:00")
    home.rows, home.unsaved = [], home.rows
    assert "purged its history from 12:00 on 2 June to 07:00 on 8 June" in pull()
    assert pull("2025-06-08T08:00") == "ann: nothing new, up to 08:00 on 8 June."


def test_a_download_fills_what_was_purged(home, folder):
    pull("2025-06-02T12:00")
    del home.rows[:10]
    assert "purged its history from 12:00 on 2 June to 07:00 on 6 June" in pull()
    assert "purged" not in pull("2025-06-08T08:00")
    download = write_export(folder / "old.csv", "hall off 2025-06-02T00:00:00", *WEEK[2:8])
    assert outages(read(MANIFEST, download)) == [("02 12:00", "03 07:00"), ("04 07:01", "06 07:00")]


def test_a_sensor_added_later_gets_its_whole_history_and_others_are_never_asked_for(home):
    home.record("door on 2025-06-02T10:00:00", "person.ann home 2025-06-02T10:00:00")
    pull()
    assert "door" not in str(home.requests)
    configure(home.url, "hall", "door", "person.ann", "bed")
    told = pull()
    assert "1 new row," in told and "has no binary_sensor.bed_occupancy" in told
    assert "person.ann was not fetched" in told and "person" not in str(home.requests)


def test_free_text_is_not_kept(home):
    home.record("degrees =1_Example_Street,London 2025-06-02T10:00:00")
    configure(home.url, "hall", "degrees")
    pull()
    assert "sensor.lounge_temperature,text,2025-06-02T10:00:00.000Z" in (STORE / "2025-06.csv").read_text()


def test_a_failure_is_remembered_from_its_start_until_a_pull_works(home):
    pull()
    home.instead = lambda path: (502, {}, TOKEN)
    assert "failing or restarting (HTTP 502)" in pull("2025-06-08T08:00") + pull("2025-06-08T09:00")
    history = read(MANIFEST)
    assert (history.heard_until.hour, history.unreachable_since.hour) == (7, 8)
    home.instead = lambda path: None
    pull("2025-06-08T10:00")
    assert (read(MANIFEST).unreachable_since, read(MANIFEST).outages) == (None, ())


def test_a_home_that_was_never_reached_is_refused_as_that(home, monkeypatch):
    with pytest.raises(LogError, match="Run `shvis-report pull`"):
        read(MANIFEST)
    monkeypatch.delenv("SHVIS_HA_TOKEN")
    assert "SHVIS_HA_TOKEN is not set" in pull()
    with pytest.raises(LogError, match="ann: Home Assistant cannot be reached"):
        read(MANIFEST)


def test_one_homes_failure_stops_no_other(home):
    configure(home.url, "hall", more=f"[residents.bob]\nhome_assistant.url = '{home.url}'")
    assert "ann: 14 new rows, up to 07:00 on 8 June. Error: bob: Only the sensors in a table" in pull()


def test_a_redirect_is_not_followed(home):
    with stand_in() as other:
        home.instead = lambda path: (307, {"Location": f"{other.url}/login?token={TOKEN}"}, "")
        assert f"redirects to {other.url}, and the token was not sent there" in pull()
        assert other.requests == []


@pytest.mark.parametrize("answer", [(200, {}, f"<html>{TOKEN}"), (200, {}, f'["{TOKEN}"]'), (404, {}, "")])
def test_something_else_at_the_address_is_said_to_be(home, answer):
    home.instead = lambda path: answer
    assert "does not answer as Home Assistant does" in pull()


def test_a_server_that_hangs_or_never_stops_is_given_up_on(home, monkeypatch):
    monkeypatch.setattr(client, "LARGEST_ANSWER", 10)
    assert "sends too much" in pull()
    monkeypatch.setattr(client, "ANSWER_SECONDS", 0.05)
    released = threading.Event()
    home.instead = lambda path: released.wait() and None
    assert "did not answer in time" in pull()
    released.set()


def test_a_certificate_is_verified_before_the_token_is_sent(home):
    authority = trustme.CA()
    authority.cert_pem.write_to_path("own.pem")
    with stand_in(authority.issue_cert("127.0.0.1")) as secure:
        secure.record(*WEEK)
        configure(secure.url, "hall")
        assert "cannot be verified" in pull() and secure.requests == []
        configure(secure.url, "hall", more="home_assistant.certificate = 'own.pem'")
        assert "14 new rows" in pull()


@pytest.mark.parametrize(
    ("resolves_to", "refused"), [("1.2.3.4", True), ("192.168.1.9", False), ("100.64.0.9", False)]
)
def test_plain_http_is_for_private_networks(monkeypatch, resolves_to, refused):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: [(0, 0, 0, "", (resolves_to, 0))])
    assert address.crosses_the_internet_in_clear("http://home.example:8123") == refused
    assert not address.crosses_the_internet_in_clear("https://home.example")


def test_a_token_typed_where_it_does_not_belong_is_not_repeated():
    for mistake in (
        lambda: address.origin_of(f"http://me:{TOKEN}@127.0.0.1"),
        lambda: address.token_in(TOKEN),
    ):
        with pytest.raises(ConfigError) as refusal:
            mistake()
        assert TOKEN not in str(refusal.value)


@pytest.mark.skipif(os.name != "posix", reason="permissions differ")
def test_the_store_is_private_and_hidden_from_git(home):
    pull()
    assert {path.stat().st_mode & 0o077 for path in [STORE.parent, STORE, *STORE.iterdir()]} == {0}
    subprocess.run(["git", "init", "--quiet"], check=True)
    assert b"history" not in subprocess.check_output(["git", "status", "--porcelain"])


def test_two_pulls_do_not_write_at_once(home, monkeypatch):
    monkeypatch.setattr(store, "LOCK_WAIT_SECONDS", 0)
    with store.Store(STORE).locked():
        assert "Another pull is still writing" in pull()


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("store.json", json.dumps({"format": 2}), "from a later version"),
        ("store.json", "{", "is damaged"),
        ("2025-06.csv", "entity_id;state;last_changed\n", "not as `pull` wrote it"),
    ],
)
def test_a_store_that_is_not_understood_is_left_alone(home, name, text, said):
    pull("2025-06-03T12:00")
    (STORE / name).write_text(text)
    assert said in pull() and (STORE / name).read_text() == text
    with pytest.raises(LogError, match=said):
        read(MANIFEST)


def test_init_adds_a_second_home_with_its_own_token_and_table(home, monkeypatch):
    config, before = Path("shvis.toml"), Path("shvis.toml").read_text()
    with pytest.raises(ConfigError, match="has this home already"):
        add_home(home.url, config)
    with stand_in() as other:
        other.record(*WEEK)
        with pytest.raises(ConfigError, match="SHVIS_HA_TOKEN_BOB_B is not set"):
            add_home(other.url, config, 'Bob "B"')
        assert other.requests == [] and config.read_text() == before
        monkeypatch.setenv("SHVIS_HA_TOKEN_BOB_B", "another")
        add_home(other.url, config, 'Bob "B"')
        assert 'Bob "B": 14 new rows' in pull()
    assert config.read_text(encoding="utf-8").startswith(before) and Path("sensors-bob-b.csv").exists()


def test_init_refuses_a_home_with_nothing_that_shows_a_person(home):
    home.rows.clear()
    home.record("degrees 19 07:00:00", "binary_sensor.0x01 on 07:00:00")
    with pytest.raises(ConfigError, match=r"no sensor that shows a person moving.*no known kind: .*0x01"):
        add_home(home.url, Path("new.toml"))
    assert not Path("new.toml").exists()


@pytest.mark.parametrize(
    "url", ["http://", "ftp://127.0.0.1", "http://127.0.0.1:port", "https://127.0.0.999"]
)
def test_a_mistyped_address_is_said_to_be(home, url):
    configure(url, "hall")
    assert "such as http://homeassistant.local:8123" in pull()


def test_an_address_is_told_from_a_file(folder):
    assert all(map(is_address, ["https://home.example", "homeassistant.local", "192.168.1.9:8123/lovelace"]))
    assert not any(map(is_address, ["history.csv", "logs/home.local.csv", r"C:\logs", "C:1"]))
