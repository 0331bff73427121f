import subprocess
import sys
from datetime import date

import pandas as pd
import pytest

from shvis_report.model.settings import Config
from shvis_report.reading.ledger import Damage, Repair
from shvis_report.reading.sources import find_sources
from tests.reading.logs import brief, read_file, repaired, set_aside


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
