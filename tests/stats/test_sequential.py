import math
import random

import pytest
from scipy import integrate, stats

from offworld.stats.betting import Gamblers, differences_to_win, estimate_betting
from offworld.stats.power import observations_needed, power, smallest_gap
from offworld.stats.ranks import shared_ranks, spearman
from offworld.stats.sequential import estimate_anytime
from offworld.stats.verdict import decide

DIFFERENCES = [12, -3, 8, 15, 4, 9, -1, 11, 7, 6, 14, 2]


def e_value(differences):
    n, s, v = len(differences), sum(differences), sum(each**2 for each in differences)
    return math.sqrt(1 / (n + 1)) * ((n + 1) * v / ((n + 1) * v - s**2)) ** (n / 2)


def test_the_e_value_is_scipys_t_likelihood_ratio_mixed_over_normal_effects():
    n, t = len(DIFFERENCES), stats.ttest_1samp(DIFFERENCES, 0).statistic
    mixed, _ = integrate.quad(lambda effect: stats.nct.pdf(t, n - 1, effect * n**0.5) * stats.norm.pdf(effect), -1, 4)
    assert 1 / estimate_anytime(DIFFERENCES).p == pytest.approx(mixed / stats.t.pdf(t, n - 1), rel=1e-4)


def test_the_anytime_interval_ends_where_e_is_twenty_and_is_wider_than_students():
    estimate = estimate_anytime(DIFFERENCES)
    for end in (estimate.low, estimate.high):
        assert e_value([each - end for each in DIFFERENCES]) == pytest.approx(20)
    assert estimate.low < stats.ttest_1samp(DIFFERENCES, 0).confidence_interval().low


def test_five_like_differences_are_too_few_and_zeros_decide_nothing():
    close = [60, 60.1, 59.9, 60, 60.2, 60]
    assert e_value(close[:5]) > 20
    assert [decide(estimate_anytime(each)) for each in (close[:5], close, [0] * 50)] == ["undecided", "a", "undecided"]
    assert estimate_anytime(close[:5]).low is estimate_anytime([3] * 9).low is None


def test_the_gamblers_fed_one_by_one_agree_with_the_interval():
    rng = random.Random(1)
    differences = [rng.uniform(-40, 100) for _ in range(40)]
    gamblers, verdicts = Gamblers(100), set()
    gamblers.add(differences[0])
    for n in range(2, 41):
        gamblers.add(differences[n - 1])
        estimate = estimate_betting(differences[:n], 100)
        assert gamblers.p == pytest.approx(estimate.p)
        assert (estimate.low > 0) == (estimate.p < 0.05)
        verdicts.add(decide(estimate))
    assert verdicts == {"undecided", "a"}


def test_a_betting_interval_allows_for_the_unseen_and_stays_within_reach():
    estimate = estimate_betting([10] * 20, 100)
    # A true mean this low, from rare falls to -100, would give twenty tens one time in forty.
    assert estimate.low < -100 + 110 * 0.025 ** (1 / 20)
    assert estimate_betting([-10] * 20, 100).high == -estimate.low
    for extreme in (-100, 100):
        estimate = estimate_betting([extreme] * 9, 100)
        assert -100 <= estimate.low < estimate.high <= 100


def test_a_lead_wins_on_the_number_of_worlds_foretold():
    needed = differences_to_win([-30] * 3, 100)
    assert [decide(estimate_betting([-30] * n, 100)) for n in (needed - 1, needed)] == ["undecided", "b"]
    assert differences_to_win([5, -5], 100) is None


@pytest.mark.parametrize("anytime", [False, True])
def test_the_smallest_gap_is_the_inverse_of_the_worlds_needed(anytime):
    gap = smallest_gap(25, 50.9, anytime=anytime)
    assert power(25, gap / 50.9, anytime=anytime) == pytest.approx(0.8, abs=1e-4)
    assert observations_needed(gap, 50.9, anytime=anytime) == 25
    assert smallest_gap(1, 50.9, anytime=anytime) is None


def test_spearman_averages_ties_as_scipy_does():
    xs, ys = [1, 2, 2, 5, 3, 2], [4, 4, 1, 9, 7, 3]
    assert spearman(xs, ys) == pytest.approx(stats.spearmanr(xs, ys).statistic)
    assert spearman(xs, [1] * 6) is None


def test_a_player_between_two_others_ties_them_together():
    assert shared_ranks(4, {(0, 2), (0, 3), (1, 3), (2, 3)}) == [1, 1, 1, 4]
