import gzip

import openpyxl
import pandas as pd
import pytest

from shvis_report.errors import LogError
from shvis_report.model.recording import State
from shvis_report.reading.home_assistant.recognise import is_home_assistant
from tests.home_assistant.histories import activations, outages, read, write_export
from tests.sites import rows, run

MORNING = (
    "hall on 07:00:17.025",
    "hall off 07:02:16.825",
    "degrees 19.5 07:03:00.100",
    "door on 07:05:01.300",
)


@pytest.fixture
def export(tmp_path):
    return lambda *lines, name="history.csv": write_export(tmp_path / name, *lines)


def test_times_are_put_on_the_homes_clock_and_in_order(export):
    history = read(export(*reversed(MORNING)), zone="Europe/Lisbon")
    assert activations(history) == ["hall 08:00", "door 08:05"]
    assert history.events["state"].tolist() == [State.ON, State.OFF, State.READING, State.ON]
    assert history.events["value"][2] == 19.5
    assert history.heard_until == pd.Timestamp("2025-06-01 08:05:01.3")


def test_with_no_time_zone_the_message_gives_the_line_to_add(export):
    with pytest.raises(
        LogError, match=r'history.csv: .* timezone = "Europe/London" at the top of .*shvis.toml'
    ):
        read(export(*MORNING), zone=None)


@pytest.mark.parametrize(
    "lines",
    [
        ("hall on 07:00:00.000", "hall off 07:01:00.500"),
        ("hall on 06:59:31.277", "door on 06:59:31.277"),
        ("hall off 07:00:00.100", "hall unavailable 07:01:00.100", "hall on 07:02:00.100"),
        ("hall unknown 07:00:00.100", "hall on 07:02:00.100", "hall on 07:03:00.100"),
        ("hall off 07:00:00.100", "hall null 07:01:00.100", "hall on 07:02:00.100"),
    ],
    ids=["carried over", "carried over together", "back from unavailable", "repeated", "back from null"],
)
def test_a_state_that_was_only_found_is_not_movement(export, lines):
    assert activations(read(export(*lines))) == []


def test_a_door_found_open_at_a_restart_is_not_movement(export):
    before = ("hall off 06:00:00.000", "kitchen off 06:00:00.000", "door off 06:00:00.000")
    restart = ("hall off 08:00:00.110", "kitchen off 08:00:00.120", "door on 08:00:00.130")
    assert activations(read(export(*before, *restart, "hall on 08:01:00.500"))) == ["hall 08:01"]


def test_a_sleeper_stays_in_bed_while_the_mat_reconnects(export):
    night = (
        "bed on 00:10:00.100",
        "bed unavailable 02:00:00.100",
        "bed on 02:00:40.100",
        "bed off 07:00:00.100",
    )
    assert read(export(*night)).events["state"].tolist() == [State.ON, State.OFF]


def test_overlapping_downloads_count_each_event_once(export):
    first = export("hall off 06:00:00.000", "hall on 07:00:17.025", "hall off 07:02:16.825")
    second = export("hall on 07:01:00.000", "hall off 07:02:16.825", "hall on 09:00:00.200", name="more.csv")
    joined = first.with_name("joined.csv")
    joined.write_text(second.read_text() + first.read_text())
    for history in (read(first, second), read(joined)):
        assert activations(history) == ["hall 07:00", "hall 09:00"]
        assert not history.outages and not any(account.set_aside for account in history.accounts)


def test_days_between_two_downloads_were_not_recorded(export):
    later = export("hall off 2025-06-05T00:00:00.000", "hall on 2025-06-05T07:00:00.100", name="later.csv")
    assert outages(read(export(*MORNING), later)) == [("01 07:05", "05 00:00")]


def test_a_restart_does_not_excuse_a_stillness(export):
    sensors = ("hall", "kitchen", "door")
    still = [
        f"{sensor} {state}"
        for sensor in sensors
        for state in ("off 06:00:00.000", "unavailable 20:00:00.100")
    ]
    readings = [f"degrees {19 + n % 2} {6 + n // 6:02}:{n % 6}0:00.500" for n in range(100)]
    assert outages(read(export(*still))) == outages(read(export(*still, *readings))) == []
    assert outages(read(export(*still, *readings[:60]))) == [("01 15:50", "01 20:00")]


def test_statistics_from_before_any_movement_are_left_out(export):
    history = read(export("degrees 18.2 2025-01-01T00:00:00.000", *MORNING))
    assert history.events["time"].min() == pd.Timestamp("2025-06-01 07:00:17.025")


def test_events_keep_their_order_when_the_clocks_go_back(export):
    times = ("25T23:50", "26T00:50", "26T01:10", "26T02:10")
    lines = [
        f"hall {state} 2025-10-{time}:00.002" for state, time in zip(["on", "off"] * 2, times, strict=True)
    ]
    events = read(export(*lines), zone="Europe/London").events
    assert events["time"].dt.strftime("%H:%M").tolist() == ["00:50", "01:25", "01:35", "02:10"]
    assert events["state"].tolist() == [State.ON, State.OFF] * 2


def test_the_hour_that_spring_skips_holds_nothing(export):
    lines = ("hall on 2025-03-30T00:59:00.100", "hall off 2025-03-30T01:01:00.100")
    assert read(export(*lines), zone="Europe/London").events["time"].dt.hour.tolist() == [0, 2]


def test_people_and_a_thermostats_extra_columns_are_passed_over(export):
    path = export(*MORNING, "person.ann home 07:10:00.100")
    text = path.read_text().replace("last_changed", "last_changed,current_temperature,hvac_action")
    path.write_text(f"{text}climate.hall,heat,2025-06-01T07:20:00.000Z,19.5,idle\n")
    history = read(path)
    assert len(history.events) == 4 and not history.accounts[0].set_aside
    assert history.heard_until == pd.Timestamp("2025-06-01 07:20")


def test_rows_after_the_time_of_the_report_are_not_counted_as_used(export):
    (account,) = read(
        export(*MORNING), zone="Europe/London", as_of=pd.Timestamp("2025-06-01 08:02:30")
    ).accounts
    assert (account.lines_used, [(each.count, each.is_damage) for each in account.set_aside]) == (
        3,
        [(2, False)],
    )


def test_damaged_lines_are_accounted_for(export):
    (account,) = read(export(*MORNING, "hall on 25:61:00.000", "hall on 1970-01-01T00:00:09.000")).accounts
    assert [(each.reason, each.lines) for each in account.set_aside] == [
        ("Its date or time cannot be read", (6, 7))
    ]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(",", ";").replace("19.5", "19,5").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()).encode(),
        lambda text: f"Mum’s house,,\n,,\n{text},,\n".replace("entity_id", "Entity ID").encode("cp1252"),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["semicolons", "unicode text", "quoted", "titled", "gzipped"],
)
def test_a_file_saved_again_reads_the_same(export, saved):
    path = export(*MORNING)
    clean = read(path).events
    path.write_bytes(saved(path.read_text()))
    assert is_home_assistant(path)
    pd.testing.assert_frame_equal(read(path).events, clean)


def test_a_workbook_reads_the_same(export):
    path, book = export(*MORNING), openpyxl.Workbook()
    for line in path.read_text().splitlines():
        book.active.append(line.split(","))
    book.save(path.with_suffix(".xlsx"))
    pd.testing.assert_frame_equal(read(path.with_suffix(".xlsx")).events, read(path).events)


def test_the_table_says_what_an_opaque_id_is(export):
    path = export("binary_sensor.0x00158d on 07:00:17.025")
    with pytest.raises(
        LogError, match=r"only binary_sensor.0x00158d\. .* give its kind in the sensors table"
    ):
        read(path)
    assert (
        len(activations(read(path, table=pd.DataFrame({"kind": ["motion"]}, ["Binary_Sensor.0x00158d"]))))
        == 1
    )


@pytest.mark.parametrize("their_own", ["", "_2"], ids=["same names", "same rooms"])
def test_two_homes_are_not_taken_for_one(export, their_own):
    def home(name, suffix, minute):
        sensors = [f"binary_sensor.{room}_motion{suffix}" for room in ("hall", "kitchen")]
        return export(
            *(f"{each} on {hour:02}:{minute}:00.100" for each in sensors for hour in range(24)), name=name
        )

    with pytest.raises(LogError, match=r"mum\.csv and dad\.csv seem to be from different homes"):
        read(home("mum.csv", "", 10), home("dad.csv", their_own, 40))


def test_the_real_hallway_sensor_counts_1091_activations_alone_and_in_its_folder(real_homes, folder):
    exports = real_homes / "home_assistant"
    assert len(activations(read(exports / "hallway_motion_sensor.csv"))) == 1091
    (folder / "shvis.toml").write_text('timezone = "Europe/Lisbon"')
    run("build", exports, "--now", "2025-11-01T07:00", "--strict")
    assert [each["id"] for each in rows(folder / "site/data/residents.csv")] == ["home_assistant"]
    together = activations(read(*exports.glob("*.csv"), exports / "schema_41.db"))
    assert sum("motion" in each for each in together) == 1091


@pytest.mark.parametrize(
    "name", ["wc_light.csv", "bedroom_tv.csv", "washing_machine_power.csv", "schema_41.db"]
)
def test_real_histories_with_no_sign_of_a_person_say_what_is_needed(real_homes, name):
    with pytest.raises(LogError, match=f"{name}: .*no sensor that shows a person moving.* needs a motion"):
        read(real_homes / "home_assistant" / name, zone=None)
