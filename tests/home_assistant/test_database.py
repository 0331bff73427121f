"""Old schemas and awkward moments. test_real.py reads the current schema from Home Assistant itself."""

import json
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from shvis_report.errors import LogError
from shvis_report.reading.home_assistant.recognise import is_home_assistant
from tests.home_assistant.histories import activations, outages, parsed, read
from tests.sites import contents

OPAQUE = "binary_sensor.0x01"
DAY = (f"{OPAQUE} off 06:00:00.100", f"{OPAQUE} on 07:00:00.100", f"{OPAQUE} off 07:01:00.100")
CLASSES = {OPAQUE: "motion", "binary_sensor.ann": "presence", "binary_sensor.hall_camera_motion": "motion"}
# Each is made from the one before it.
MIGRATIONS = {
    2021: "",
    2022: """
        CREATE TABLE state_attributes AS
            SELECT state_id AS attributes_id, attributes AS shared_attrs FROM states;
        ALTER TABLE states ADD attributes_id;
        UPDATE states SET attributes_id = state_id, attributes = NULL, last_changed = NULL;""",
    2023: """
        ALTER TABLE states ADD last_changed_ts; ALTER TABLE states ADD last_updated_ts;
        UPDATE states SET last_updated_ts = strftime('%s', last_updated) + 0.1, last_updated = NULL;""",
    2024: """
        CREATE TABLE states_meta AS SELECT min(state_id) AS metadata_id, entity_id FROM states GROUP BY 2;
        ALTER TABLE states ADD metadata_id;
        UPDATE states SET entity_id = NULL,
            metadata_id = (SELECT metadata_id FROM states_meta WHERE entity_id = states.entity_id);""",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "home-assistant_v2.db"


def write_database(path, *lines, year=2024, runs=()):
    with closing(sqlite3.connect(path)) as database:
        database.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE states (
                state_id INTEGER PRIMARY KEY, entity_id, state, attributes, last_changed, last_updated);
            CREATE TABLE recorder_runs (start, "end", closed_incorrect);""")
        for sensor, state, time in parsed(lines):
            attributes = json.dumps({"device_class": CLASSES.get(sensor), "friendly_name": "Landing"})
            database.execute(
                "INSERT INTO states VALUES (NULL, ?, ?, ?, ?, ?)", [sensor, state, attributes, time, time]
            )
        database.executemany("INSERT INTO recorder_runs VALUES (?, ?, ?)", runs)
        database.executescript("".join(sql for since, sql in MIGRATIONS.items() if since <= year))
        database.commit()
    return path


@pytest.mark.parametrize("year", MIGRATIONS)
def test_every_schema_gives_the_same(path, year):
    history = read(write_database(path, *DAY, "sun.sun above_horizon 09:00:00.100", year=year))
    assert activations(history) == [f"{OPAQUE} 07:00"]
    assert history.sensors.loc[OPAQUE, ["name", "device_class"]].tolist() == ["Landing", "motion"]
    assert history.heard_until == pd.Timestamp("2025-06-01 09:00:00.1")


def test_only_useful_and_listed_sensors_are_taken(path):
    others = ["person.ann", "camera.hall", "device_tracker.ann", "binary_sensor.hall_camera_motion"]
    others += ["sensor.ann_ipad_battery", "sensor.0x01_battery", "switch.plug_7"]
    write_database(path, *DAY, *(f"{each} on 08:00:00.100" for each in others))
    assert list(read(path).sensors.index) == [OPAQUE, "sensor.0x01_battery"]
    table = pd.DataFrame({"kind": "appliance"}, ["switch.plug_7", "person.ann"])
    assert list(read(path, table=table).sensors.index) == [OPAQUE, "sensor.0x01_battery", "switch.plug_7"]


@pytest.mark.parametrize(("crashed", "since"), [(False, "01 08:00"), (True, "01 07:01")])
def test_the_time_between_runs_is_an_outage_and_the_state_found_after_it_no_movement(path, crashed, since):
    ended = "2025-06-01 12:00:00" if crashed else "2025-06-01 08:00:00"
    runs = [("2025-06-01 06:00:00", ended, crashed), ("2025-06-01 12:00:00", None, False)]
    history = read(write_database(path, *DAY, f"{OPAQUE} on 12:00:20.100", runs=runs))
    assert (activations(history), outages(history)) == ([f"{OPAQUE} 07:00"], [(since, "01 12:00")])


def test_a_database_at_rest_is_left_exactly_as_it_was(path):
    before = contents(write_database(path, *DAY).parent)
    read(path)
    assert contents(path.parent) == before


def test_what_a_writer_has_committed_is_read_while_it_holds_its_lock(path):
    add = "INSERT INTO states (metadata_id, attributes_id, state, last_updated_ts) VALUES (1, 1, ?, ?)"
    with closing(sqlite3.connect(write_database(path, *DAY))) as writer:
        writer.execute(add, ["on", pd.Timestamp("2025-06-01 10:00Z").timestamp()])
        writer.commit()
        writer.execute(add, ["off", pd.Timestamp("2025-06-01 11:00Z").timestamp()])
        assert read(path).events["time"].max() == pd.Timestamp("2025-06-01 10:00")
        writer.commit()


def test_half_a_copy_is_refused_with_what_to_do(path):
    path.write_bytes(write_database(path, *DAY).read_bytes()[:5000])
    with pytest.raises(
        LogError, match=r"home-assistant_v2\.db: The database cannot be read: .* make it again"
    ):
        read(path)


def test_another_programs_database_is_not_claimed(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE devices (address)")
    assert not is_home_assistant(path)
