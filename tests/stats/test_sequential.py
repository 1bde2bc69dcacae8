import random

import pytest
from scipy import integrate, stats

from offworld.stats.betting import Gambler, betting_p, lowest_mean
from offworld.stats.ranks import shared_ranks, spearman
from offworld.stats.sequential import estimate_anytime

DIFFERENCES = [12, -3, 8, 15, 4, 9, -1, 11, 7, 6, 14, 2]


def e_value(differences):
    """scipy's t likelihood ratio, mixed over normal effects."""
    n, t = len(differences), stats.ttest_1samp(differences, 0).statistic
    mixed, _ = integrate.quad(lambda effect: stats.nct.pdf(t, n - 1, effect * n**0.5) * stats.norm.pdf(effect), -4, 4)
    return mixed / stats.t.pdf(t, n - 1)


def test_the_anytime_interval_ends_where_e_is_twenty_and_is_wider_than_students():
    estimate = estimate_anytime(DIFFERENCES)
    for end in (estimate.low, estimate.high):
        assert e_value([each - end for each in DIFFERENCES]) == pytest.approx(20, rel=1e-4)
    assert estimate.low < stats.ttest_1samp(DIFFERENCES, 0).confidence_interval().low


def test_five_differences_or_equal_ones_have_no_anytime_interval():
    assert estimate_anytime([60, 60.1, 59.9, 60, 60.2]).low is estimate_anytime([3] * 9).low is None


def test_a_gambler_fed_one_by_one_agrees_with_the_interval():
    rng = random.Random(1)
    differences = [rng.uniform(-40, 100) for _ in range(40)]
    gambler, proven = Gambler(100), set()
    for n, difference in enumerate(differences, 1):
        gambler.add(difference)
        assert gambler.p == pytest.approx(betting_p(differences[:n], 100))
        assert (lowest_mean(differences[:n], 100) > 0) == (gambler.p < 0.05)
        proven.add(gambler.p < 0.05)
    assert proven == {False, True}


def test_a_betting_interval_allows_for_the_unseen_and_stays_within_reach():
    # A true mean this low, from rare falls to -100, would give twenty tens one time in forty.
    assert lowest_mean([10] * 20, 100) < -100 + 110 * 0.025 ** (1 / 20)
    assert lowest_mean([-100] * 9, 100) == -100
    assert 0 < lowest_mean([100] * 9, 100) < 100


def test_spearman_averages_ties():
    xs, ys = [1, 2, 2, 5], [4, 6, 1, 9]
    assert spearman(xs, ys) == pytest.approx(stats.pearsonr([1, 2.5, 2.5, 4], [2, 3, 1, 4]).statistic)
    assert spearman(xs, [1] * 4) is None


def test_a_player_between_two_others_ties_them_together():
    assert shared_ranks(4, {(0, 2), (0, 3), (1, 3), (2, 3)}) == [1, 1, 1, 4]
