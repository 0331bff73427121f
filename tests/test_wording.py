from datetime import date

import pytest

from shvis_report.model.wording import clock, date_range, duration, label_key, listed, unbroken


@pytest.mark.parametrize(
    ("minutes", "words"), [(0, "0 min"), (0.2, "under 1 min"), (59.6, "1 h"), (65, "1 h 05"), (1500, "25 h")]
)
def test_duration(minutes, words):
    assert duration(minutes) == words


def test_the_clock_is_a_circle():
    assert [clock(minutes) for minutes in (450, 1439.7, 1445, -30)] == ["07:30", "23:59", "00:05", "23:30"]


def test_a_range_repeats_nothing():
    assert date_range(date(2024, 1, 3), date(2024, 1, 9)) == "3–9 January 2024"
    assert date_range(date(2024, 1, 30), date(2024, 2, 2)) == "30 January – 2 February 2024"
    assert date_range(date(2023, 12, 30), date(2024, 1, 2)) == "30 December 2023 – 2 January 2024"


def test_lists_and_labels():
    assert [listed(list(items)) for items in ("", "a", "ab", "abc")] == ["", "a", "a and b", "a, b and c"]
    assert label_key(" Watch _TV ") == "watch_tv"


def test_a_length_is_kept_on_one_line():
    sentence = unbroken("2 habits, 45 min (usually 5 h to 7 h 36).")
    assert sentence.replace("\u00a0", "_") == "2 habits, 45_min (usually 5_h to 7_h_36)."
