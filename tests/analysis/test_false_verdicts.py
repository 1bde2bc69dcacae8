"""Two players drawn from one distribution, judged through `compare_players`."""

import random

import pytest

from offworld.analysis.compare import compare_players
from tests.analysis.made_rows import row, shared_match

TRIALS = 1000
# A true rate of 5% exceeds this in about one seeded run in 200.
MOST_FALSE = 0.068

SHAPES = {
    "normal": lambda rng: rng.gauss(100, 30),
    "skewed": lambda rng: rng.expovariate(1 / 30),
    "coin": lambda rng: rng.choice([0, 1]),
}


def verdict_rate(draw_rows):
    rng = random.Random(1)
    comparisons = (compare_players(*draw_rows(rng)) for _ in range(TRIALS))
    return sum(any(each.verdict != "undecided" for each in one.findings) for one in comparisons) / TRIALS


@pytest.mark.parametrize("worlds", [3, 10])
@pytest.mark.parametrize("shape", SHAPES)
def test_equal_players(shape, worlds):
    def draw(rng):
        return [[row(name, seed, SHAPES[shape](rng)) for seed in range(worlds)] for name in "ab"]

    assert verdict_rate(draw) <= MOST_FALSE


def test_repeats_that_share_each_players_luck_on_a_world():
    def play(rng, name):
        luck = {seed: rng.gauss(100, 30) for seed in range(4)}
        return [row(name, seed, rng.gauss(luck[seed], 5), repeat=repeat) for seed in luck for repeat in range(3)]

    assert verdict_rate(lambda rng: [play(rng, name) for name in "ab"]) <= MOST_FALSE


def test_one_shared_world_where_ones_gain_is_the_others_loss():
    def draw(rng):
        gains = [rng.gauss(0, 30) for _ in range(6)]
        matches = [shared_match(1, {"a": 100 + gain, "b": 100 - gain}, n) for n, gain in enumerate(gains)]
        return zip(*matches, strict=True)

    assert verdict_rate(draw) <= MOST_FALSE


def test_any_verdict_among_three_scenarios():
    def play(rng, name):
        return [row(name, seed, rng.gauss(100, 30), scenario=scenario) for scenario in "xyz" for seed in range(3)]

    assert verdict_rate(lambda rng: [play(rng, name) for name in "ab"]) <= MOST_FALSE


def test_the_advised_ten_worlds_find_a_gap_of_one_sd_four_times_in_five():
    def draw(rng):
        return [[row("a", seed, rng.gauss(1, 1)) for seed in range(10)], [row("b", seed, 0) for seed in range(10)]]

    assert 0.75 <= verdict_rate(draw) <= 0.85
