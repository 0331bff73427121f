import re
import subprocess
import sys
from pathlib import Path

import pytest

from shvis_report.config import parse_config
from shvis_report.errors import ConfigError, LogError
from shvis_report.model.ids import slug
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.reading.read import read_source
from shvis_report.reading.sources import find_sources, passed_over
from tests.reading.logs import table
from tests.reading.test_sensor_logs import HISTORY


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names, text=None):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text or table())


def found(*paths, config=""):
    sources = find_sources([Path(path) for path in paths], parse_config(config, Path("shvis.toml")))
    return {source.id: [file.as_posix() for file in source.files] for source in sources}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("hh101.csv", "hh101"),
        ("Mrs Müller.csv.gz", "mrs-muller"),
        ("Борис.xlsx", "boris"),
        ("aruba/data", "aruba"),
        ("tihm/activity.csv.gz", "tihm"),
        ("hh101/ann.txt", "hh101"),
        ("milan/logs/events.log", "milan"),
    ],
)
def test_ids(path, expected):
    write(path)
    assert found(path) == {expected: [path]}


@pytest.mark.parametrize(
    "name", ["../x", "..", "", "😀", "CON", "_x", "a/b\\c", "x" * 300, "李", "</script>"]
)
def test_an_id_is_a_safe_path_part(name):
    assert re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", slug(name)) and slug(name) != "con"
    assert slug(slug(name)) == slug(name)


def test_a_folder_stands_for_its_logs():
    write(
        "homes/a.csv",
        "homes/b/data",
        "homes/.hidden.csv",
        "homes/~$a.xlsx",
        "homes/plan.png",
    )
    write("homes/site/.shvis-manifest.json", "homes/site/residents/a/data/intervals.csv")
    write(
        "homes/README.txt", "homes/LICENSE", text="Recorded from 2012-07-20 08:00\nby the council\nfor Ann\n"
    )
    write("homes/where.csv", text="Sensor;Room;X;Y\nM001;Hall;1;2\n")
    assert found("homes/**/*.csv") == {"a": ["homes/a.csv"]}
    assert found("homes") == {"a": ["homes/a.csv"], "b": ["homes/b/data"]}


def test_two_logs_with_one_id_are_an_error():
    write("x/hh101.csv", "hh101/data")
    with pytest.raises(ConfigError, match=r"x/hh101.csv and hh101/data would both get the id “hh101”"):
        found("x", "hh101")


def test_one_file_named_twice_is_read_once():
    write("x/a.csv")
    assert found("x", "x/../x/a.csv") == {"a": ["x/a.csv"]}


def test_the_config_joins_files_and_claims_those_on_the_command_line():
    write("[2012]/07.csv", "[2012]/08.csv", "bob.csv")
    config = '[residents.ann]\nlogs = ["[2012]/*.csv"]\n[residents.bob]\nname = "Bob"'
    assert found(config=config) == {"ann": ["[2012]/07.csv", "[2012]/08.csv"]}
    assert found("[2012]/08.csv", "bob.csv", config=config) == {"ann": ["[2012]/08.csv"], "bob": ["bob.csv"]}


def test_an_unsafe_key_still_finds_its_settings():
    config = parse_config('[residents."../X"]\nlogs = ["a.csv"]\nk = 3', Path("shvis.toml"))
    (source,) = find_sources([], config)
    assert (source.id, source.name, config.settings_for(source.id).k) == ("x", "../X", 3)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("[residents.Ann]\n[residents.ann]", "both get the id"),
        ('[residents.a]\nlogs = ["*.csv"]\n[residents.b]\nlogs = ["b.csv"]', "logs of both a and b"),
    ],
)
def test_a_config_never_mixes_two_people(config, message):
    write("b.csv")
    with pytest.raises(ConfigError, match=message):
        found(config=config)


@pytest.mark.parametrize(
    ("path", "message"), [("gone.csv", "no such file"), ("x/*.csv", "no such file"), ("x", "holds no logs")]
)
def test_a_missing_log_fails_only_when_it_is_read(path, message):
    Path("x").mkdir()
    (source,) = find_sources([Path(path)], Config())
    with pytest.raises(LogError, match=message):
        read_source(source, Config(), Now())


def test_listing_sources_loads_no_data_library():
    check = "import sys, shvis_report.reading.sources; print({'pandas', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


def test_a_log_is_never_passed_over_for_its_name_and_the_rest_is_told():
    write(
        "homes/Notes flat 4.csv",
        "homes/notes/flat 5.csv",
        "homes/flat6",
        "homes/flat7.export",
        "homes/a.csv.bak",
    )
    write("homes/notes.txt", "homes/visit.docx", "homes/shvis.toml", text="Ring Ann\nat 10:00\n")
    write("homes/sensors.csv", text="sensor,kind\nM001,motion\n")
    write("homes/archive/archive.json", "homes/archive/a/days.csv")
    assert set(found("homes")) == {"notes-flat-4", "flat-5", "flat6", "flat7"}
    assert {each.path.name: each.reason for each in passed_over([Path("homes")], Config())} == {
        "a.csv.bak": "a hidden, temporary or backup file",
        "notes.txt": "not a table with dates and times",
        "sensors.csv": "a table of sensors",
        "visit.docx": "not a table with dates and times",
    }


def test_home_assistants_exports_in_one_folder_are_one_home():
    write("ann/hall.csv", "ann/door.csv", "bob/history.csv", text=HISTORY)
    assert found("ann", "bob") == {"ann": ["ann/door.csv", "ann/hall.csv"], "bob": ["bob/history.csv"]}


def test_a_resident_with_home_assistant_needs_no_logs():
    config = '[residents.ann.home_assistant]\nurl = "http://localhost:8123"'
    assert found(config=config) == {"ann": ["history/ann/store.json"]}
