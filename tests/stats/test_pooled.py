from itertools import product
from math import prod

import pytest
from scipy.stats import multinomial

from offworld.stats.estimate import ALPHA, estimate_stratified, estimate_welch
from offworld.stats.pooled import Difference, PooledRule
from offworld.stats.power import smallest_win_chance
from offworld.stats.verdict import Rule


def outcomes(world, seeds, win, loss):
    """Every record that the world can have, with its chance."""
    for wins, losses in product(range(seeds + 1), repeat=2):
        counts = [wins, losses, seeds - wins - losses]
        if counts[2] >= 0 and (chance := multinomial.pmf(counts, seeds, [win, loss, 1 - win - loss])):
            signs = [1] * wins + [-1] * losses + [0] * counts[2]
            yield chance, [Difference(world, seed, sign) for seed, sign in enumerate(signs)]


@pytest.mark.parametrize(
    "worlds",
    [
        [(12, 0.5, 0.5), (12, 0.5, 0.5)],
        [(12, 0.75, 0.25), (12, 0.25, 0.75)],
        [(14, 0.5, 0), (14, 0, 0.5)],
        [(30, 0.75, 0.25), (6, 0.25, 0.75)],
        [(25, 1, 0), (4, 0, 0.5), (4, 0, 0.5)],
    ],
)
def test_the_exact_chance_of_a_false_lead_is_within_its_share_of_alpha(worlds):
    every = product(*(outcomes(index, *world) for index, world in enumerate(worlds)))
    false = (
        prod(chance for chance, _ in each)
        for each in every
        if PooledRule().p([difference for _, own in each for difference in own]) < ALPHA
    )
    assert sum(false) <= ALPHA / 2


def test_a_finished_run_needs_fewer_pairs_than_one_that_may_stop():
    differences = [Difference(world, seed, 1 if world else -1) for world in range(4) for seed in range(6)]
    assert PooledRule().p(differences) < ALPHA < PooledRule(anytime=True).p(differences)


def test_the_mean_is_that_of_the_worlds_and_not_of_the_pairs():
    many, few = ([Difference(size, seed, 1, gap, gap) for seed in range(size)] for size, gap in ((400, 40), (40, -40)))
    assert -20 < PooledRule(reach=200).lowest_mean([*many, *few]) < 0


def test_two_strata_give_half_of_welchs_interval():
    a, b = [1, 4, 9, 3], [2, 8, 5]
    stratified, welch = estimate_stratified([a, b]), estimate_welch(a, [-each for each in b])
    assert (stratified.low, stratified.high) == pytest.approx((welch.low / 2, welch.high / 2))


def test_seven_pairs_show_only_a_player_who_wins_them_all():
    anytime = Rule(anytime=True)
    assert smallest_win_chance(6, anytime) is None
    assert smallest_win_chance(7, anytime) == pytest.approx(0.8 ** (1 / 7), abs=0.001)
