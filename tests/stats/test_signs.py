import numpy as np
import pytest
from scipy import stats

from offworld.stats.signs import record_of, sign_p


def test_a_record_counts_wins_losses_and_ties():
    assert record_of([3, 0, -1, 2, 0, 0]) == (2, 1, 3)


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (6, 0), (9, 1), (8, 7), (530, 470)])
def test_the_sign_test_is_scipys(wins, losses):
    assert sign_p(wins, losses) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)
    assert sign_p(losses, wins) == 1


def test_where_the_anytime_form_decides():
    fewest = [next(wins for wins in range(99) if sign_p(wins, losses, True) < 0.05) for losses in range(3)]
    assert fewest == [7, 11, 13]


def test_the_exact_chance_that_a_fair_coin_ever_passes_the_anytime_form():
    undecided = np.ones(1)
    for n in range(1, 301):
        undecided = np.convolve(undecided, [0.5, 0.5])
        undecided *= [sign_p(max(wins, n - wins), min(wins, n - wins), True) >= 0.05 for wins in range(n + 1)]
    assert 0.03 < 1 - undecided.sum() < 0.05
