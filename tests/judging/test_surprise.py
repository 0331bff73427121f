import numpy as np
import pytest
from scipy import stats

from shvis_report.judging.evidence import _chance_of
from shvis_report.judging.past import past_days, recall, share_of_past
from shvis_report.judging.surprise import compare_amounts, compare_happenings, surprise_at


def test_a_day_is_compared_with_earlier_ones_and_the_first_ten_with_each_other():
    past = past_days(np.arange(80) != 4)
    days = [row[row >= 0].tolist() for row in past]
    assert days[0] == [1, 2, 3, 5, 6, 7, 8, 9, 10]
    assert days[4] == days[11] == [0, 1, 2, 3, 5, 6, 7, 8, 9, 10]
    assert days[79] == list(range(23, 79))


def test_the_share_of_past_days_is_their_mean():
    random = np.random.default_rng(0)
    past, happened = past_days(random.random(90) < 0.8), random.random((90, 3)) < 0.4
    assert share_of_past(happened, past) == pytest.approx(
        np.nanmean(recall(happened.T * 1.0, past), axis=-1).T
    )


def test_an_amount_has_the_tail_of_students_t():
    values = np.array([[4.0, 6] * 5 + [5, 11]])  # the median is 5, and five days lie 1 above it
    (usual,) = compare_amounts(values, values, np.array([0.1]), past_days(np.ones(12, bool)))
    t, freedom = 6 / np.sqrt(1 + 1.5 / 11), 1 / (1 / 12 + 1 / 10)
    assert (usual.low[11], usual.middle[11], usual.high[11]) == (4, 5, 6)
    assert np.exp(-surprise_at(usual.z))[11] == pytest.approx(stats.t.sf(t, freedom), rel=0.2)


def test_the_same_distance_surprises_less_when_fewer_days_are_known():
    values = np.full((1, 60), 100.0)
    far = values + 40
    (usual,) = compare_amounts(far, values, np.array([10]), past_days(np.ones(60, bool)))
    assert 2 < usual.z[10] < usual.z[20] < usual.z[59] < 4


def test_what_never_happened_in_twenty_days_has_a_chance_of_one_in_eighty_two():
    values = (np.arange(21) == 20)[None] * 1.0
    (usual,) = compare_happenings(values, values, np.array([0.25]), past_days(np.ones(21, bool)))
    assert np.exp(-surprise_at(usual.z))[20] == pytest.approx(1 / 82, rel=0.01)


@pytest.mark.parametrize("questions", [10, 150])
def test_the_share_of_ordinary_days_flagged_does_not_grow_with_the_questions_asked(questions):
    levels = np.resize([0.05, 0.005, 0.001, 0.001], questions)[:, None]
    chances = np.random.default_rng(0).random((questions, 20_000))
    total = np.log(levels / chances).clip(0).sum(axis=0)
    assert (_chance_of(total, np.full(20_000, levels.sum())) <= 0.05).mean() == pytest.approx(0.05, abs=0.006)
