import subprocess
import sys
from datetime import date

import pandas as pd
import pytest

from shvis_report.errors import LogError
from shvis_report.model.settings import Config
from shvis_report.reading.ledger import Damage, Repair
from shvis_report.reading.read import read_source
from shvis_report.reading.sources import find_sources
from tests.reading.logs import NOW, brief, read_file, repaired, set_aside


@pytest.mark.parametrize(
    ("name", "intervals", "labels"),
    [("hh101/hh101.csv", 2459, 30), ("aruba/aruba.csv", 6440, 11), ("other/hh115.csv", 33393, 44)],
)
def test_tables(real_homes, name, intervals, labels):
    recording = read_file(real_homes / name)
    assert (len(recording.intervals), len(recording.labels)) == (intervals, labels)
    assert not set_aside(recording)


def test_arubas_marks_equal_its_table(real_homes):
    recording = read_file(real_homes / "aruba/aruba_marks.txt")
    assert recording.intervals.equals(read_file(real_homes / "aruba/aruba.csv").intervals)
    assert list(set_aside(recording)) == [Damage.REPEAT.value]


@pytest.mark.parametrize("dialect", ["plain", "quoted", "zenodo"])
def test_a_rebuilt_log_gives_back_its_intervals(real_homes, tmp_path, dialect):
    tool, table, log = (
        real_homes.parent / "tools/expand_log.py",
        real_homes / "hh101/hh101.csv",
        tmp_path / "log",
    )
    subprocess.run([sys.executable, tool, table, log, "--events", "326066", "--dialect", dialect], check=True)
    recording = read_file(log)
    assert recording.intervals.equals(read_file(table).intervals)
    assert recording.accounts[0].lines_used == 326066


def test_hh101_events_hold_14_doses_of_each_kind(real_homes):
    recording = read_file(real_homes / "hh101/hh101_events.txt")
    counts = recording.intervals["activity"].value_counts()
    assert (counts["morning_meds"], counts["evening_meds"]) == (14, 14)
    assert len(recording.sensors) == 17
    assert recording.accounts[0].lines_used == 47366


def test_the_2025_release(real_homes):
    recording = read_file(real_homes / "hh101/zenodo_excerpt.csv")
    assert brief(recording.intervals) == ["11:09-11:09 toilet"]
    assert set(recording.sensors.index) == {"Bathroom", "Bedroom", "LivingRoom", "OutsideDoor"}


def test_hh103(real_homes):
    recording = read_file(real_homes / "other/hh103.txt")
    assert recording.events["time"].dt.date.nunique() == 58
    assert not set_aside(recording)


def test_nothing_spans_hh110s_outage(real_homes):
    intervals = read_file(real_homes / "other/hh110.txt").intervals
    assert not ((intervals["end"] >= "2011-07-08") & (intervals["start"] < "2011-07-12")).any()


def test_hh115s_resident_and_guests(real_homes):
    intervals = read_file(real_homes / "other/hh115.csv").intervals
    own = intervals[~intervals["guest"]]
    recorded, lived = ({*rows["start"].dt.date, *rows["end"].dt.date} for rows in (intervals, own))
    assert max(lived) == date(2012, 4, 19)
    assert len(recorded - lived) == 8
    assert len(pd.date_range(min(recorded), max(recorded))) - len(recorded) == 18


def test_kyoto(real_homes):
    recording = read_file(real_homes / "other/kyoto_tasks.txt")
    assert list(recording.intervals["activity"].value_counts()) == [24] * 5
    assert list(repaired(recording)) == [Repair.CLOCK_JUMP.value]


def test_ordonez(real_homes):
    recording = read_file(real_homes / "other/ordonez_a.txt")
    assert len(recording.intervals) == 245
    assert set_aside(recording) == {Damage.REVERSED.value: (72, 81, 83)}


def test_a_homes_folder_stands_for_its_logs_alone(real_homes):
    sources = find_sources([real_homes / "hh101"], Config())
    assert [source.id for source in sources] == ["hh101", "hh101_events", "zenodo_excerpt"]


def test_tihm(real_homes):
    (source,) = find_sources([real_homes / "tihm/activity.csv.gz"], Config())
    homes = read_source(source, Config(), NOW)
    assert len(homes) == 28 and "tihm-c55f8" in {home.id for home in homes}
    assert sum(home.events["time"].dt.date.nunique() for home in homes) == 1367
    assert homes[0].accounts[0].lines_used == 542_037 + 1


def test_ordonez_sensors(real_homes):
    recording = read_file(real_homes / "other/ordonez_a_sensors.txt")
    assert recording.sensors.loc["Bed", ["room", "device_class"]].tolist() == ["Bedroom", "Pressure"]
    assert len(recording.sensors) == 12 and not set_aside(recording)


@pytest.mark.parametrize("case", ["outcome_words", "outcome_taken_0", "label_not_taken"])
def test_the_cases_with_three_doses_not_taken(real_homes, case):
    recording = read_file(real_homes / f"cases/{case}.csv")
    undone = recording.intervals["activity"].map(lambda key: recording.meanings[key].undone)
    assert recording.intervals["start"][undone == "medication"].dt.day.tolist() == [17, 18, 19]


@pytest.mark.parametrize(
    ("case", "label", "count"),
    [("taken_time_blank_last", "metformin", 39), ("empty_task_column", "toilet", 2)],
)
def test_the_cases_from_other_programs(real_homes, case, label, count):
    assert (read_file(real_homes / f"cases/{case}.csv").intervals["activity"] == label).sum() == count


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("sleep_only_notes", "no activity column"),
        ("header_per_row", "no activity column"),
        ("no_year", "no year"),
    ],
)
def test_the_cases_that_are_refused(real_homes, case, cause):
    with pytest.raises(LogError, match=cause):
        read_file(real_homes / f"cases/{case}.csv")
