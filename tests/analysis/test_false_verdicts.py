"""Two players drawn from one distribution, judged through `compare_players`."""

import random

import pytest

from offworld.analysis.compare.verdict import compare_players
from tests.analysis.made_rows import row, shared_match

pytestmark = pytest.mark.slow

TRIALS = 500
# A true rate of 5% exceeds this in about one seeded run in 200.
MOST_FALSE = 0.076


def verdict_rate(draw_rows):
    rng = random.Random(1)
    comparisons = (compare_players(*draw_rows(rng)) for _ in range(TRIALS))
    return sum(any(each.verdict != "undecided" for each in one.findings) for one in comparisons) / TRIALS


def test_repeats_that_share_each_players_luck_on_a_world():
    def play(rng, name):
        luck = {seed: rng.gauss(100, 30) for seed in range(6)}
        return [row(name, seed, rng.gauss(luck[seed], 5), repeat=repeat) for seed in luck for repeat in range(3)]

    assert verdict_rate(lambda rng: [play(rng, name) for name in "ab"]) <= MOST_FALSE


def test_one_shared_world_where_ones_gain_is_the_others_loss():
    def draw(rng):
        gains = [rng.gauss(0, 30) for _ in range(6)]
        seatings = [[("a", 100 + gain), ("b", 100 - gain)][:: (-1) ** n] for n, gain in enumerate(gains)]
        rows = [each for n, seating in enumerate(seatings) for each in shared_match(1, dict(seating), n)]
        return [[each for each in rows if each.player == name] for name in "ab"]

    assert verdict_rate(draw) <= MOST_FALSE


def test_any_verdict_among_three_scenarios():
    def play(rng, name):
        return [row(name, seed, rng.gauss(100, 30), scenario=scenario) for scenario in "xyz" for seed in range(6)]

    assert verdict_rate(lambda rng: [play(rng, name) for name in "ab"]) <= MOST_FALSE
