"""A quick pass through `benchmarks/verdicts.py`. Its full table has more trials, and so a tighter bound."""

from statistics import median

import pytest

from benchmarks import verdicts
from benchmarks.verdicts import EQUAL_MEANS, LOOKS, SHAPES, decided_by, duel_stops, steady

COLLAPSES = EQUAL_MEANS["collapses against steady"]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_duel_of_equals_over_300_looks(shape):
    assert decided_by(duel_stops(SHAPES[shape], SHAPES[shape], 300), LOOKS) <= 0.06


def test_a_duel_at_a_gap_of_one_sd_is_short():
    assert median(duel_stops(steady(60, 10), steady(50, 0), 300)) <= 15


@pytest.mark.parametrize("shape", ["skewed", "two-humped"])
def test_ten_equal_players_are_not_told_apart(shape):
    assert verdicts.rank_rate(SHAPES[shape], 10, 150) <= 0.06


def test_rare_collapses_fool_the_default_and_not_strict():
    assert verdicts.compare_rate(*COLLAPSES, 10, 200) > 0.1
    assert verdicts.compare_rate(*COLLAPSES, 30, 100, strict=True) <= 0.05
    assert decided_by(duel_stops(*COLLAPSES, 100, strict=True), LOOKS) <= 0.05
