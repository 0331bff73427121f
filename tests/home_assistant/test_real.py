"""The guide's commands, through a month of a real Home Assistant, to a real SMTP server."""

import shutil
from collections import Counter
from types import SimpleNamespace

import pandas as pd
import pytest
import trustme

from shvis_report.commands.pipeline import recordings_of
from shvis_report.config import load_config
from shvis_report.model.recording import State
from shvis_report.model.time import Now
from shvis_report.reading.sources import find_sources
from tests.delivery.mail_server import mail_server
from tests.home_assistant import real
from tests.home_assistant.real import BATHROOM, BEDROOM, DOOR, KITCHEN, RealHomeAssistant, row, utc
from tests.sites import contents, rows, run

pytestmark = pytest.mark.skipif(not real.PYTHON.exists(), reason="run scripts/install-home-assistant.sh")

CARER = "carer@example.org"
UNAVAILABLE = ("2025-10-17T10:00:00.5", "2025-10-17T14:00:00.5")
POWER_CUT = ("2025-10-20T09:00", "2025-10-20T17:00")
UPDATE = ("2025-10-29T03:00", "2025-10-29T03:01")
END = "2025-11-05T09:00"
FORMS = ("pull", "csv", "database")


def within(each, period):
    return utc(period[0]).timestamp() <= each[0] <= utc(period[1]).timestamp()


def what_happens():
    """The rows that Home Assistant is given, and how many activations of each sensor it can have seen."""
    month = [each for each in real.month() if each[0] <= utc(END).timestamp()]
    month = [each for each in month if not (each[1] == BATHROOM and within(each, UNAVAILABLE))]
    seen = [
        each for each in month if each[2] == "on" and not within(each, POWER_CUT) and not within(each, UPDATE)
    ]
    new_attributes = [
        [time + 1, KITCHEN, "on", {**rest, "battery": 80}] for time, at, _, rest in seen if at == KITCHEN
    ]
    back_on = [
        row(utc(UNAVAILABLE[0]), BATHROOM, "unavailable"),
        row(utc(UNAVAILABLE[1]), BATHROOM, "on"),
        row(utc("2025-10-17T14:00:01.5"), BATHROOM, "off"),
    ]
    open_on_waking = [
        row(utc("2025-10-20T16:59:50"), DOOR, "on"),
        row(utc("2025-10-20T17:00:30.5"), DOOR, "off"),
    ]
    return month + new_attributes[:50] + back_on + open_on_waking, Counter(each[1] for each in seen)


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """What each command said, and the folders that they leave."""
    root = tmp_path_factory.mktemp("month")
    for name in ("server", *FORMS):
        (root / name).mkdir()
    happenings, activations = what_happens()
    home = RealHomeAssistant(root / "server", happenings)
    told = SimpleNamespace(root=root, activations=activations, home=home)
    with (
        pytest.MonkeyPatch.context() as patch,
        mail_server(trustme.CA().issue_cert("127.0.0.1"), "none") as inbox,
    ):
        patch.chdir(root / "pull")
        told.inbox = inbox
        try:
            set_up(home, told, patch)
            live_the_month(home, told)
            take_the_other_forms(home, root)
            purge(home, told)
        finally:
            home.stop()
    return told


def set_up(home, told, patch):
    home.start("2025-10-05T23:59")
    home.live_until("2025-10-08T07:00")
    patch.setenv("SHVIS_HA_TOKEN", home.tokens["admin"][:-4] + "AAAA")
    with pytest.raises(Exception, match="token") as told.wrong_token:
        run("init", home.url)
    told.left_by_wrong_token = contents(told.root / "pull")

    patch.setenv("SHVIS_HA_TOKEN", home.tokens["admin"])
    told.init = run("init", f"{home.url}/lovelace/0", "--name", "Cottage")
    config = told.root / "pull" / "shvis.toml"
    email = "\n".join(f"{key} = {value!r}" for key, value in told.inbox.settings.items())
    text = config.read_text(encoding="utf-8").replace("[email]", f"[email]\n{email}")
    config.write_text(text.replace("#recipients", "recipients"), encoding="utf-8")

    patch.setenv("SHVIS_HA_TOKEN", home.tokens["user"])
    told.init_as_user = run("init", home.url, "--config", told.root / "shvis.toml")
    told.first_pull = run("pull", "--now", "2025-10-08T07:00")
    told.learning = nightly(told, "2025-10-08T07:00")
    shutil.copytree(told.root / "pull", told.root / "neglected")


def live_the_month(home, told):
    home.live_until("2025-10-15T07:00")
    run("pull", "--now", "2025-10-15T07:00")
    told.once = contents(told.root / "pull" / "history")
    told.second_pull = run("pull", "--now", "2025-10-15T07:00")
    told.twice = contents(told.root / "pull" / "history")

    home.live_until(POWER_CUT[0])
    run("pull", "--now", POWER_CUT[0])
    home.stop()
    told.unreachable = nightly(told, "2025-10-20T12:00", status=1)
    home.start(POWER_CUT[1], hub_is_slow=True)
    home.live_until(UPDATE[0])
    home.stop()
    home.start(UPDATE[1])
    home.live_until(END)
    told.last = nightly(told, END)


def nightly(told, now, status=0):
    before = len(told.inbox.received)
    output = run("nightly", "--now", now, status=status)
    (resident,) = rows(told.root / "pull" / "site" / "data" / "residents.csv")
    return SimpleNamespace(output=output, mail=told.inbox.received[before:], **resident)


def take_the_other_forms(home, root):
    (root / "csv" / "history.csv").write_text(home.download("2025-10-05T23:00", "2025-10-26T12:00"))
    (root / "csv" / "history (1).csv").write_text(home.download("2025-10-22T09:00", END))
    for form, logs in (("csv", "history*.csv"), ("database", home.database)):
        shutil.copy(root / "pull" / "sensors.csv", root / form)
        (root / form / "shvis.toml").write_text(
            f"timezone = 'Europe/London'\n[residents.cottage]\nlogs = '{logs}'\nsensors = 'sensors.csv'"
        )
        run("build", "--config", root / form / "shvis.toml", "--out", root / form / "site", "--now", END)


def purge(home, told):
    told.recordings = {form: recording(told.root / form) for form in FORMS}
    home.purge(keep_days=10)
    told.after_purge = run("pull", "--now", END)
    told.neglected = run("pull", "--config", told.root / "neglected" / "shvis.toml", "--now", END)


def recording(folder):
    config = load_config(folder / "shvis.toml")
    (source,) = find_sources([], config)
    return recordings_of(source, config, Now(pd.Timestamp(END).to_pydatetime()))[0]


def test_a_wrong_token_is_named_and_nothing_is_written(story):
    assert "refused the token in SHVIS_HA_TOKEN" in str(story.wrong_token.value)
    assert story.left_by_wrong_token == {}


def test_init_finds_the_zone_the_rooms_and_nothing_private(story):
    table = {
        each["sensor"]: (each["room"], each["kind"]) for each in rows(story.root / "pull" / "sensors.csv")
    }
    assert table.keys() == real.CLASSES.keys()
    assert (table[BEDROOM], table[DOOR][1]) == (("Bedroom", "motion"), "outside door")
    assert "Europe/London" in story.init and "time in bed" in story.init


def test_init_without_areas_says_so_and_names_the_sensor_that_would_add_most(story):
    assert "rooms come from names" in story.init_as_user
    assert "would add most is a motion sensor in the bedroom" in story.init_as_user


def test_a_second_pull_changes_nothing(story):
    assert "new rows, up to 07:00 on 8 October" in story.first_pull
    assert "nothing new" in story.second_pull and story.twice == story.once


def test_each_morning_reaches_the_carer(story):
    assert (story.learning.attention, story.unreachable.attention) == ("learning", "check")
    assert story.last.attention in ("calm", "watch")
    for morning in (story.learning, story.unreachable, story.last):
        ((recipients, message),) = morning.mail
        assert recipients == [CARER] and "Cottage" in message["Subject"]


def test_a_home_that_cannot_be_reached_is_reported_as_that(story):
    ((_, message),) = story.unreachable.mail
    assert "cannot be reached" in story.unreachable.output
    assert "reached" in story.unreachable.headline
    assert "reached" in message.get_body("plain").get_content()
    assert story.recordings["pull"].unreachable_since is None


@pytest.mark.parametrize("form", FORMS)
def test_only_real_activations_are_movement(story, form):
    events = story.recordings[form].events
    assert Counter(events["sensor"][events["state"] == State.ON]) == story.activations
    assert events["time"].is_monotonic_increasing


@pytest.mark.parametrize("form", FORMS)
def test_the_power_cut_is_an_outage_and_the_update_is_not(story, form):
    ((start, end),) = story.recordings[form].outages
    for found, true in zip((start, end), POWER_CUT, strict=True):
        assert abs(found - pd.Timestamp(true)) < pd.Timedelta(minutes=30)


def test_every_form_gives_the_same_episodes(story):
    pulled, *others = (
        rows(story.root / form / "site/residents/cottage/data/intervals.csv") for form in FORMS
    )
    assert others == [pulled, pulled]
    assert {"sleep", "out", "bathroom", "kitchen"} <= {each["activity"].lower() for each in pulled}


def test_times_are_the_homes_on_both_sides_of_the_clock_change(story):
    events = story.recordings["pull"].events
    found = set(events["time"][(events["sensor"] == KITCHEN) & (events["state"] == State.ON)].dt.floor("s"))
    simulated = real.simulate_sensors(real.DAYS, 1, real.FIRST_DAY).query(
        "sensor == 'Kitchen motion' and value == 'ON'"
    )
    weekend = set(simulated["time"][simulated["time"].between("2025-10-25T06:00", "2025-10-27")])
    assert len(weekend) > 20 and weekend <= found


def test_a_purge_takes_nothing_from_a_store_that_was_kept_up(story):
    assert "purged" not in story.after_purge
    pd.testing.assert_frame_equal(recording(story.root / "pull").events, story.recordings["pull"].events)


def test_history_purged_before_a_pull_is_told_and_shown_as_not_recorded(story):
    assert "purged its history from 07:00 on 8 October to 09:" in story.neglected
    ((start, end),) = recording(story.root / "neglected").outages
    assert (f"{start:%d %H:%M}", f"{end:%d %H}") == ("08 07:00", "26 09")


def test_no_token_and_nobodys_whereabouts_reach_a_file_or_a_message(story):
    written = [data for form in FORMS for data in contents(story.root / form).values()]
    written += [message.as_bytes() for _, message in story.inbox.received]
    written += [text.encode() for text in (story.init, story.last.output, story.unreachable.output)]
    for secret in (*story.home.tokens.values(), *real.PRIVATE, "Example Street"):
        assert not any(secret.encode() in data for data in written)
