"""A quick pass through the simulations in `benchmarks/`. Their full tables have more trials, and so a tighter bound."""

from random import Random
from statistics import fmean

import pytest

from benchmarks import verdicts
from benchmarks import verdicts_over_worlds as over_worlds
from benchmarks.verdicts import CELLS, SHAPES, steady

pytestmark = pytest.mark.slow

UNEQUAL = [name for name, cell in CELLS.items() if cell.a is not cell.b or cell.faults_below]
TRIALS = 100
# A true rate of 5% exceeds this in about one seeded run in 250.
MOST_FALSE = 0.11


@pytest.mark.parametrize("name", CELLS)
def test_each_cell_states_its_own_truth(name):
    cell, rng = CELLS[name], Random(1)
    differences = [cell.a(rng)[0] - cell.b(rng)[0] for _ in range(10_000)]
    edge = fmean((each > 0) - (each < 0) for each in differences)
    assert (edge > 0.04) - (edge < -0.04) == cell.edge
    assert fmean(differences) == pytest.approx(cell.gap, abs=1.3)


@pytest.mark.parametrize("name", UNEQUAL)
def test_no_kind_of_claim_is_often_false(name):
    cell = CELLS[name]
    assert max(*verdicts.compare_rates(cell, 10, TRIALS), *verdicts.rank_rates(cell, 10, TRIALS)) <= MOST_FALSE
    assert max(verdicts.duel_rates(cell, TRIALS)) <= MOST_FALSE


def test_rare_collapses_fool_neither_strict_nor_a_margin():
    cell = CELLS["collapses against a higher mean"]
    assert max(verdicts.margin_rates(cell, 10, TRIALS)) <= MOST_FALSE
    assert verdicts.compare_rates(cell, 10, TRIALS, strict=True).mean <= MOST_FALSE


def test_the_simulation_notices_false_claims():
    wrongly_equal = verdicts.Cell(steady(90, 3), steady(10, 3))
    assert verdicts.compare_rates(wrongly_equal, 12, 5) == verdicts.rank_rates(wrongly_equal, 30, 5) == (1, 1)
    assert verdicts.duel_rates(wrongly_equal, 5).wins == 1


def test_a_duel_at_a_gap_of_one_sd_is_short():
    assert verdicts.median_duel(steady(60, 10), steady(50, 0), 200) <= 16


@pytest.mark.parametrize("strict", [False, True])
def test_the_advised_seeds_find_a_gap_of_one_sd_four_times_in_five(strict):
    assert 0.72 <= verdicts.power_where_advised(SHAPES["normal"], 1, 200, strict)[1] <= 0.92


@pytest.mark.parametrize(
    ("name", "seeds"), [("levels turn the lead", None), ("one sure win against rare losses", (2, 2, 2, 20))]
)
def test_a_verdict_over_unequal_worlds_is_seldom_false(name, seeds):
    assert max(over_worlds.error_rates(over_worlds.SCENES[name], seeds, 40)) <= MOST_FALSE


def test_the_simulation_over_worlds_notices_false_claims():
    sure, equals = over_worlds.Scene([over_worlds.Odds(1, 0)] * 4), over_worlds.SCENES["equals, no ties"]
    assert over_worlds.error_rates(sure, (9, 9, 9, 9), 2, truth=equals) == (1, 1, 1)
    assert over_worlds.error_rates(sure, None, 2, truth=equals).overall == 1


def test_the_gate_fails_a_regression_in_most_worlds_and_passes_equals():
    assert over_worlds.gate_failures(over_worlds.GATES["always loses in three, equal in one"], 8, 5) == 1
    assert over_worlds.gate_failures(over_worlds.GATES["equals, both collapse"], 8, 20) <= 0.05
