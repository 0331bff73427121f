import warnings
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.homes import recording_of
from shvis_report.errors import LogError
from shvis_report.judging.analyse import analyse
from shvis_report.model.settings import Resident
from tests.judging.homes import ROUTINE, Home
from tests.judging.recompute import check_table

LABELS = [*{label for _, _, label in ROUTINE}, "away", "fall", "nap", "entertain_guests", "ноль"]
LABELS.sort()


def sound_report(recording, **settings):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        report = analyse(recording, Resident(**settings))
    days = report.days
    judged = days["status"].isin(["usual", "unusual"])
    assert np.isfinite(days["score"][judged]).all()
    assert report.activities["name"].is_unique
    assert set(report.daily["activity"]) == set(report.intervals["activity"]) == set(report.activities.index)
    sentences = [
        one.sentence for found in (*report.findings.values(), report.changes, report.matters) for one in found
    ]
    assert not any("nan" in sentence.split() or "nan:" in sentence for sentence in sentences)
    check_table(report)
    return report


def table(rows):
    first = pd.Timestamp(2025, 1, 6)
    rows = [
        (first + pd.Timedelta(minutes=start), first + pd.Timedelta(minutes=start + length), label)
        for start, length, label in rows
    ]
    return pd.DataFrame(rows, columns=["start", "end", "activity"])


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("length", [0, 40_000])
def test_a_record_of_one_interval(label, length):
    assert len(sound_report(recording_of(table([(0, length, label)]))).activities) == 1


@pytest.mark.parametrize("label", ["sleep", "toilet", "morning_meds", "leave_home", "ноль"])
def test_a_month_of_one_instant_a_day(label):
    report = sound_report(recording_of(table([(day * 1440 + 480, 0, label) for day in range(30)])))
    assert (report.days["status"] == "usual").sum() >= 28
    assert report.findings == {}


def test_five_hundred_labels():
    rows = [(number * 20, 10, f"label_{number % 500}") for number in range(1000)]
    assert len(sound_report(recording_of(table(rows))).activities) == 500


def test_every_day_excluded():
    report = sound_report(Home().recording(), exclude=[(date.min, date.max)])
    assert set(report.days["status"]) == {"excluded"}


def test_a_log_of_only_guests_is_refused():
    with pytest.raises(LogError, match="no activity of the resident"):
        analyse(recording_of(table([(0, 10, "g1.cleaner")]).assign(guest=True)), Resident())


def test_the_same_record_gives_the_same_report():
    first, second = (Home().drop(20, "lunch").report() for _ in range(2))
    assert first.findings == second.findings
    assert first.days.equals(second.days)


intervals = st.tuples(
    st.integers(0, 20 * 1440), st.sampled_from([0, 1, 30, 500, 3000]), st.sampled_from(LABELS)
)


@given(st.lists(intervals, min_size=1, max_size=30), st.sets(st.sampled_from(LABELS)))
def test_any_record_gives_a_sound_report(rows, kept):
    regular = Home(20).recording().intervals[["start", "end", "activity"]]
    sound_report(recording_of(pd.concat([regular[regular["activity"].isin(kept)], table(rows)])))
