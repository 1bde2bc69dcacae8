import random

import pytest
from scipy import stats

from offworld.stats.estimate import Estimate, estimate_mean, estimate_paired, estimate_welch


def sample(seed, n, mean=100, sd=30):
    rng = random.Random(seed)
    return [rng.gauss(mean, sd) for _ in range(n)]


def assert_agrees(estimate, reference, alpha):
    low, high = reference.confidence_interval(1 - alpha)
    assert (estimate.low, estimate.high, estimate.p) == pytest.approx((low, high, reference.pvalue), rel=1e-9)


@pytest.mark.parametrize("alpha", [0.05, 0.0125])
@pytest.mark.parametrize("n", [2, 3, 10, 500])
def test_intervals_and_p_values_agree_with_scipy(n, alpha):
    a, b, longer = sample(1, n), sample(2, n, mean=90), sample(3, n + 4, sd=5)
    assert_agrees(estimate_mean(a, alpha), stats.ttest_1samp(a, 0), alpha)
    assert_agrees(estimate_paired(a, b, alpha), stats.ttest_rel(a, b), alpha)
    assert_agrees(estimate_welch(a, longer, alpha), stats.ttest_ind(a, longer, equal_var=False), alpha)


def test_the_three_published_castle_runs():
    estimate = estimate_mean([165, 127, 93])
    assert (round(estimate.mean, 1), round(estimate.sd, 1)) == (128.3, 36.0)


def test_one_observation_has_a_mean_and_nothing_else():
    assert estimate_mean([139]) == Estimate(139)
    assert estimate_paired([139], [132]) == Estimate(7)
    assert estimate_welch([139, 141], [133]) == Estimate(7)


@pytest.mark.parametrize("n", [2, 5, 6, 20])
def test_equal_differences_get_the_sign_test_and_no_interval(n):
    estimate = estimate_paired(range(3, n + 3), range(n))
    assert (estimate.mean, estimate.low, estimate.high) == (3, None, None)
    assert estimate.p == pytest.approx(stats.binomtest(n, n).pvalue)


def test_rounding_error_is_neither_a_spread_nor_a_difference():
    thirds = [100 / 3, 1000 / 3, 10 / 3]
    assert estimate_paired([each + 0.1 for each in thirds], thirds).sd == 0
    same = estimate_paired([0.1 + 0.2] * 10, [0.3] * 10)
    assert (same.mean, same.p) == (0, 1)


def test_two_constant_samples_have_no_interval():
    assert estimate_welch([9] * 4, [5] * 3) == Estimate(4, sd=0)


def test_one_constant_sample_leaves_the_spread_of_the_other():
    noisy = [165, 127, 93]
    assert_agrees(estimate_welch(noisy, [100, 100]), stats.ttest_1samp([each - 100 for each in noisy], 0), 0.05)
