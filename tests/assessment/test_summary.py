from datetime import date
from types import SimpleNamespace

import pandas as pd
import pytest

from shvis_report.judging.summary import summarise
from shvis_report.model.report import Change, Finding

STATUSES = {"u": "usual", "!": "unusual", "p": "partial", "a": "away", "_": "no_data", "l": "learning"}


def report_of(week, findings=None):
    days = pd.DataFrame(
        {"status": [STATUSES[mark] for mark in week]}, pd.date_range("2024-01-01", periods=len(week))
    )
    now = days.index[-1].to_pydatetime().replace(hour=23)
    recording = SimpleNamespace(notes=(), as_of=now, heard_until=now, unreachable_since=None, home=None)
    nothing = {"context": {}, "changes": (), "matters": (), "doses": pd.DataFrame()}
    return SimpleNamespace(days=days, findings=findings or {}, recording=recording, **nothing)


@pytest.mark.parametrize(
    ("week", "tone", "verdict"),
    [
        ("!uuuuuuu", "calm", "Nothing unusual"),
        ("uuuuuup", "calm", "Nothing unusual"),
        ("uu!uu!u", "attention", "2 unusual days"),
        ("uu!uu__", "attention", "1 unusual day and 2 days with nothing recorded"),
        ("u_______", "attention", "Nothing recorded"),
        ("uuuaaau", "unknown", "4 usual days and 3 days away"),
        ("uppuuuu", "unknown", "5 usual days and 2 days partly recorded"),
        ("pll", "unknown", "Too few days to judge"),
    ],
)
def test_the_verdict_on_the_last_seven_days(week, tone, verdict):
    summary = summarise(report_of(week))
    assert (summary.tone, summary.verdict) == (tone, verdict)


def test_an_alarm_on_a_partial_day_needs_attention():
    fall = Finding("emergency", "fall", "A fall was recorded.", 9, alarming=True)
    assert summarise(report_of("uuuuuup", {date(2024, 1, 7): (fall,)})).tone == "attention"


def test_days_after_the_record_are_silent_not_calm():
    summary = summarise(report_of("uuuuuuu"), date(2024, 1, 5), date(2024, 1, 9))
    assert summary.verdict == "2 days with nothing recorded"


@pytest.mark.parametrize(("slope", "tone"), [(-0.02, "unknown"), (0, "calm")])
def test_an_old_trend_is_calm_only_once_it_has_stopped(slope, tone):
    report = report_of("u" * 90)
    line = pd.Series([8 + slope * day for day in range(90)], report.days.index)
    report.changes = (Change("trend", "sleep", date(2024, 1, 5), date(2024, 2, 1), "", "", line, line),)
    assert summarise(report).tone == tone


@pytest.mark.parametrize(
    ("week", "verdict"),
    [
        ("uuuuuuu", "No unusual days, but a dose not recorded on 1 day"),
        ("uuuuuau", "6 usual days and 1 day away, with a dose not recorded on 1 day"),
    ],
)
def test_a_week_with_a_mentioned_miss_is_not_calm(week, verdict):
    miss = Finding("missed_dose", "evening medication", "No evening medication recorded.", 2.6)
    summary = summarise(report_of(week, {date(2024, 1, 3): (miss,)}))
    assert (summary.tone, summary.verdict) == ("unknown", verdict)


def test_a_doubt_about_a_dose_is_told_but_is_no_unusual_day():
    missed = Finding("missed_dose", "dose", "No dose recorded.", 3)
    summary = summarise(report_of("uuuuuuu", {date(2024, 1, 3): (missed,)}))
    assert summary.notable == ()
    assert [day.headlines for day in summary.worth_telling] == [("No dose recorded.",)]


def test_a_fall_and_a_missed_dose_are_told_before_later_unusual_days():
    kinds = ["emergency", "missed_dose", "long", "long", "long"]
    findings = {
        date(2024, 1, day): (Finding(kind, "x", f"{kind}.", 5, alarming=True),)
        for day, kind in enumerate(kinds, 1)
    }
    told = summarise(report_of("!!!!!uu", findings)).worth_telling
    assert [day.date.day for day in told] == [1, 2, 5, 4, 3]
