import numpy as np
from hypothesis import given
from hypothesis import strategies as st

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


@given(pairs, st.integers(-700, 700))
def test_the_pieces_of_spans_fill_their_windows_exactly(rows, opens):
    spans, windows = spans_of(rows), each_day(5, opens, opens + 900)
    pieces, day = spans.cut(windows)
    assert np.bincount(day, pieces.minutes, 5).tolist() == spans.minutes_in(windows).tolist()
    assert np.bincount(day, minlength=5).tolist() == spans.touching(windows).tolist()


def test_a_moment_is_a_piece_of_the_window_that_it_opens():
    assert Spans.of([1440], [1440]).cut(each_day(2))[1].tolist() == [1]
