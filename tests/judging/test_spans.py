import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shvis_report.judging.rhythm import Rhythm
from shvis_report.model.spans import Spans, each_day

pairs = st.lists(st.tuples(st.integers(0, 5000), st.integers(1, 2000)), max_size=12)


def spans_of(rows):
    return Spans.of([start for start, _ in rows], [start + length for start, length in rows]).joined()


@given(pairs, st.integers(-700, 700))
def test_minutes_in_windows_match_a_count_of_minutes(rows, opens):
    minutes = {minute for start, length in rows for minute in range(start, start + length)}
    by_day = [sum((minute - opens) // 1440 == day for minute in minutes) for day in range(5)]
    windows = each_day(5, opens, opens + 1440)
    assert spans_of(rows).minutes_in(windows).tolist() == by_day
    assert (spans_of(rows).touching(windows) > 0).tolist() == [count > 0 for count in by_day]


@given(pairs)
def test_a_rhythm_counts_the_dates_on_which_each_half_hour_was_touched(rows):
    slots = {slot for start, length in rows for slot in range(start // 30, (start + length) // 30 + 1)}
    expected = np.bincount([slot % 48 for slot in slots], minlength=48)
    assert Rhythm.of(spans_of(rows)).days.tolist() == expected.tolist()


def test_the_quietest_hour_is_opposite_a_habit_that_straddles_midnight():
    assert abs(Rhythm.of(Spans.of([1430, 2890], [1435, 2895])).quietest() - 720) <= 30
