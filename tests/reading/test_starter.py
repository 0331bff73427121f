import re
from datetime import date

import pytest

from shvis_report.commands.pipeline import recordings_of, report_on
from shvis_report.commands.starter import write_starter
from shvis_report.config import load_config, parse_config
from shvis_report.demo.sensors import simulate_sensors
from shvis_report.errors import ConfigError, LogError
from shvis_report.model.settings import Config
from shvis_report.model.time import Now
from shvis_report.reading.sources import find_sources
from tests.reading.logs import routine, table


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "logs" / "Mrs Müller [1].csv"
    path.parent.mkdir()
    path.write_text(table(rows=routine(30)).replace("Lunch", "a.b[0]'\"\\"))
    return path


@pytest.fixture
def config_path(tmp_path):
    (tmp_path / "settings").mkdir()
    return tmp_path / "settings" / "shvis.toml"


def test_the_file_changes_no_result(log, config_path):
    write_starter([log], config_path)
    assert 'logs = ["../logs/Mrs Müller [1].csv"]' in config_path.read_text()
    config = load_config(config_path)
    before = report_on(*recordings_of(*find_sources([log], Config()), Config(), Now()), Config())
    after = report_on(*recordings_of(*find_sources([], config), config, Now()), config)
    assert (after.recording.id, after.name) == (before.recording.id, before.name)
    assert after.days.equals(before.days) and after.activities.equals(before.activities)


def test_every_setting_is_valid_when_switched_on(log, config_path):
    write_starter([log], config_path)
    config = parse_config(re.sub(r"(?m)^#(?=\S)", "", config_path.read_text()), config_path)
    settings = config.settings_for("mrs-muller-1")
    assert settings.families["medication"] == ("morning_meds",)
    assert set(settings.categories) == set(settings.labels) == {"sleep", "morning_meds", "a.b[0]'\"\\"}


def test_each_person_in_a_log_gets_a_section(log, config_path):
    log.write_text(table().replace("Sleep", "R1_Sleep").replace("Watch", "R2_Watch"))
    write_starter([log], config_path)
    assert list(load_config(config_path).residents) == ["mrs-muller-1", "mrs-muller-1-r1", "mrs-muller-1-r2"]


def test_a_log_that_needs_a_setting_is_listed_with_the_cause(log, config_path):
    log.write_text(table("{start}Z,{end}Z,{label}"))
    write_starter([log], config_path)
    assert "Its times are in UTC" in config_path.read_text()
    assert len(find_sources([], load_config(config_path))) == 1


def test_a_missing_log_writes_nothing(tmp_path, config_path):
    with pytest.raises(LogError, match="no such file"):
        write_starter([tmp_path / "gone.csv"], config_path)
    assert not config_path.exists()


def test_an_existing_file_is_left_alone(log, config_path):
    config_path.write_text("k = 3")
    with pytest.raises(ConfigError, match="exists already"):
        write_starter([log], config_path)
    assert config_path.read_text() == "k = 3"


def test_the_outcomes_found_are_listed_for_settling(log, config_path):
    said = ["Given", "Resident refused", "JS"]
    lines = [
        f"2024-03-{day:02} 08:00,2024-03-{day:02} 08:05,Medication,{said[day % 3]}" for day in range(1, 16)
    ]
    log.write_text("\n".join(["start,end,activity,status", *lines]))
    write_starter([log], config_path)
    text = config_path.read_text()
    assert '#outcomes.done = ["Given"]\n#outcomes.not_done = ["Resident refused"]' in text
    assert 'until you list them: ["JS"]' in text


def test_what_was_assumed_of_sensors_is_written_for_correcting(log, config_path):
    simulate_sensors(12, 1, date(2024, 3, 4))[["time", "sensor", "value"]].to_csv(log, index=False)
    assert "sensors-mrs-muller-1.csv" in "".join(write_starter([log], config_path))
    assert "Front door,,outside door," in config_path.with_name("sensors-mrs-muller-1.csv").read_text()
    config = load_config(config_path)
    before = report_on(*recordings_of(*find_sources([log], Config()), Config(), Now()), Config())
    after = report_on(*recordings_of(*find_sources([], config), config, Now()), config)
    assert after.intervals.equals(before.intervals)


def test_a_log_in_utc_is_read_given_its_zone(log, config_path):
    log.write_text(table("{start}Z,{end}Z,{label}"))
    write_starter([log], config_path, "Europe/Paris")
    assert "cannot be read" not in config_path.read_text()
    assert load_config(config_path).timezone.key == "Europe/Paris"
