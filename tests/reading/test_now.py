"""A record is what it would have been at the time of the report."""

from datetime import UTC, datetime, timedelta

import pytest

from shvis_report.errors import LogError
from shvis_report.model.time import Now
from shvis_report.reading.ledger import Damage
from tests.reading.logs import brief, events_of, marks, read, read_people, routine, rows_of, set_aside, table
from tests.reading.test_sensor_logs import HISTORY

MONTH = routine(30)


def present(*moment):
    """A run with no --now, at that time on this machine's clock."""
    return Now(instant=datetime(*moment).astimezone(UTC))


@pytest.mark.parametrize("form", [table, marks])
def test_later_rows_are_counted_and_change_nothing(form):
    now = Now(datetime(2012, 7, 10, 13))
    log = form(rows=[*MONTH, (datetime(2012, 7, 30, 20), datetime(2012, 7, 30, 21), "R2_Fall")])
    recording = read(log, now=now)
    assert rows_of(recording) == MONTH[:30] and "fall" not in recording.labels
    assert (recording.as_of, recording.heard_until) == (now.stated, datetime(2012, 7, 10, 12, 30))
    (later,) = recording.accounts[0].set_aside
    assert (later.reason, later.is_damage) == (Damage.LATER.value, False)
    assert later.count == (61 if form is table else 122)


def test_an_interval_that_spans_the_time_is_cut_and_ongoing():
    recording = read(table(rows=MONTH), now=Now(datetime(2012, 7, 10, 6, 30)))
    assert brief(recording.intervals[recording.intervals["ongoing"]]) == ["00:00-06:30 sleep"]
    assert recording.heard_until == datetime(2012, 7, 10)


def test_an_end_mistyped_into_next_month_does_not_keep_a_silent_home_busy():
    recording = read(table(rows=MONTH).replace("07-30 12:30", "08-30 12:30"), now=present(2012, 8, 3, 9))
    assert rows_of(recording) == MONTH[:-1]


def test_a_sensors_interval_has_not_yet_ended():
    log = "start,end,sensor\n2012-07-20 01:00,2012-07-20 07:00,Bed\n"
    assert events_of(read(log, now=Now(datetime(2012, 7, 20, 3)))) == ["01:00:00 Bed ON"]


def test_home_assistants_history_is_cut():
    recording = read(HISTORY, timezone="Europe/London", now=Now(datetime(2012, 7, 20, 8, 30)))
    assert len(recording.events) == 2 and recording.heard_until == recording.as_of


@pytest.mark.parametrize("log", [table(), marks(), HISTORY], ids=["table", "marks", "history"])
def test_a_log_that_is_all_later_says_so(log):
    with pytest.raises(LogError, match="later than the time of the report, 2012-07-01 00:00"):
        read(log, timezone="Europe/London", now=Now(datetime(2012, 7, 1)))


def test_someone_whose_rows_are_all_later_is_not_there_yet():
    log = "time,room,resident\n2012-07-20 08:00,Hall,Ann\n2012-07-25 08:00,Hall,Bob\n"
    assert [each.id for each in read_people(log, now=Now(datetime(2012, 7, 21)))] == ["home-ann"]


def test_a_row_in_the_future_is_damage_where_no_time_was_stated():
    recording = read(
        table(rows=MONTH) + "2012-08-30 10:00,2012-08-30 10:30,Lunch\n", now=present(2012, 8, 2, 9)
    )
    assert set_aside(recording) == {Damage.FUTURE.value: (92,)}
    assert recording.accounts[0].set_aside[0].is_damage


def test_a_home_in_no_known_zone_may_be_ahead():
    now = Now(instant=datetime(2012, 7, 30, 7, tzinfo=UTC))
    recording = read(table(rows=MONTH), now=now)
    assert rows_of(recording) == MONTH and recording.as_of == max(MONTH[-1][1], now.on_clock(None))
    assert len(read(table(rows=MONTH), now=now, timezone="UTC").intervals) == len(MONTH) - 2


def test_a_row_typed_hours_ahead_does_not_make_a_silent_home_current():
    now = Now(instant=datetime(2012, 8, 2, 9, tzinfo=UTC))
    ahead = now.on_clock(None) + timedelta(minutes=50)
    recording = read(table(rows=[*MONTH, (ahead, ahead, "Lunch")]), now=now)
    assert (recording.heard_until, recording.as_of) == (MONTH[-1][1], now.on_clock(None))
