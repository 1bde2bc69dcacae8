import math
import statistics

import pytest
from scipy import stats

from offworld.stats.power import agreeing_signs_needed, observations_needed, power


@pytest.mark.parametrize(("gap", "worlds"), [(7, 418), (15, 93), (30, 25), (-30, 25)])
def test_worlds_needed_by_two_players_as_noisy_as_the_published_runs(gap, worlds):
    assert observations_needed(gap, math.sqrt(2) * statistics.stdev([165, 127, 93])) == worlds


@pytest.mark.parametrize(("n", "effect"), [(2, 3), (10, 1), (30, 0.2), (400, 0.14)])
def test_power_agrees_with_scipy(n, effect):
    critical = stats.t.ppf(0.975, n - 1)
    shifted = stats.nct(n - 1, effect * math.sqrt(n))
    assert power(n, effect) == pytest.approx(shifted.sf(critical) + shifted.cdf(-critical))


@pytest.mark.parametrize("alpha", [0.05, 0.005])
def test_a_larger_gap_never_needs_more_and_the_answer_is_the_least(alpha):
    effects = [10 ** (exponent / 4) for exponent in range(-14, 13)]
    needed = [observations_needed(effect, 1, alpha) for effect in effects]
    assert needed == sorted(needed, reverse=True)
    for effect, n in zip(effects, needed, strict=True):
        assert power(n, effect, alpha) >= 0.8
        assert n == 2 or power(n - 1, effect, alpha) < 0.8


def test_extreme_gaps():
    assert observations_needed(0, 1) is None
    assert observations_needed(1e-300, 1) is None
    assert observations_needed(1e300, 1e-9) == 2


def test_signs_needed():
    assert (agreeing_signs_needed(), agreeing_signs_needed(0.025)) == (6, 7)
