"""A quick pass through `benchmarks/verdicts.py`. Its full tables have more trials, and so a tighter bound."""

from random import Random
from statistics import fmean

import pytest

from benchmarks import verdicts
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
