import pytest
from scipy import stats

from offworld.stats.power import observations_needed, sign_power, smallest_gap
from offworld.stats.verdict import Rule

RULES = [Rule(), Rule(anytime=True), Rule(strict=True, reach=200)]


def scipys_power(n, chance, alpha=0.05):
    passing = [wins for wins in range(n // 2 + 1, n + 1) if stats.binomtest(wins, n).pvalue < alpha]
    return stats.binom.pmf(passing, n, chance).sum()


@pytest.mark.parametrize(("n", "chance"), [(5, 0.99), (10, 0.84), (100, 0.6)])
def test_power_agrees_with_scipy(n, chance):
    assert sign_power(n, chance, Rule()) == pytest.approx(scipys_power(n, chance))


@pytest.mark.parametrize("alpha", [0.05, 0.005])
def test_a_larger_gap_never_needs_more_and_the_answer_is_the_least(alpha):
    effects = [10 ** (exponent / 4) for exponent in range(-3, 5)]
    needed = [observations_needed(effect, 1, Rule(alpha)) for effect in effects]
    assert needed == sorted(needed, reverse=True)
    for effect, n in zip(effects, needed, strict=True):
        powers = [sign_power(fewer, stats.norm.cdf(effect), Rule(alpha)) for fewer in range(1, n + 1)]
        assert max(powers[:-1]) < 0.8 <= powers[-1]


@pytest.mark.parametrize("rule", RULES)
def test_gaps_that_are_never_found(rule):
    assert observations_needed(0, 1, rule) is observations_needed(1e-300, 1, rule) is None


def test_a_lead_that_never_fails():
    assert [observations_needed(1e300, 1e-9, rule) for rule in RULES] == [6, 7, None]
    assert observations_needed(-3, 0, Rule(0.025)) == 7


@pytest.mark.parametrize("rule", RULES)
def test_the_smallest_gap_is_the_inverse_of_the_seeds_needed(rule):
    seeds = observations_needed(30, 50.9, rule)
    assert smallest_gap(seeds, 50.9, rule) <= 30 < smallest_gap(seeds - 1, 50.9, rule)
    assert smallest_gap(5, 50.9, rule) is smallest_gap(0, 50.9, rule) is None
