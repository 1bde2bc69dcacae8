from random import Random

import pytest
from scipy.stats import ttest_1samp

from offworld.stats.ratio import ratio_interval


def test_each_end_is_where_students_test_tips():
    a, b = [30, 52, 41, 66, 47], [90, 110, 95, 130, 100]
    for end in ratio_interval(a, b):
        assert ttest_1samp([x - end * y for x, y in zip(a, b, strict=True)], 0).pvalue == pytest.approx(0.05)


def test_it_covers_the_true_ratio_nineteen_times_in_twenty():
    rng, covered = Random(1), 0
    for _ in range(1000):
        worlds = [rng.gauss(0, 40) for _ in range(10)]
        a, b = ([mean + world + rng.gauss(0, 60) for world in worlds] for mean in (300, 500))
        low, high = ratio_interval(a, b)
        covered += low < 0.6 < high
    assert 930 <= covered <= 970


@pytest.mark.parametrize(
    ("a", "b"), [([1], [2]), ([3, 6, 9.3], [1, 2, 3.1]), ([0, 0, 0], [5, 6, 7]), ([1, 2, 3], [-5, 1, 9])]
)
def test_there_is_none_for_one_pair_one_ratio_or_a_denominator_that_could_be_zero(a, b):
    assert ratio_interval(a, b) is None
