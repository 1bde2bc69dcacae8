import math

import pytest

from benchmarks.ratings import Field, rates_of, schedule
from offworld.stats.ratings import rate


def in_order(players, seeds):
    """Player 0 always scores most, then player 1, and so on."""
    return [[{player: -player for player in table} for table in tables] for tables in schedule(players, seeds)]


def test_400_points_are_odds_of_ten_to_one():
    first, second = rate(2, [[{0: 1, 1: 0}]] * 3 + [[{0: 0, 1: 1}]])
    softened = 0.99 * 0.75 + 0.01 * 0.25
    assert first.rating - second.rating == pytest.approx(400 * math.log10(softened / (1 - softened)))
    assert (first.rating + second.rating, first.share) == (pytest.approx(2000), 0.75)


def test_ties_prove_nothing():
    for each in rate(2, [[{0: 5, 1: 5}]] * 50):
        assert (each.rating, each.share, each.above) == (pytest.approx(1000), 0.5, [])


@pytest.mark.parametrize(("players", "seeds"), [(2, 1), (6, 20), (60, 1)])
def test_winning_or_losing_everything_gives_a_finite_rating_and_an_open_interval(players, seeds):
    rated = rate(players, in_order(players, seeds))
    assert all(math.isfinite(each.rating) for each in rated)
    assert (rated[0].high, rated[-1].low) == (None, None)
    assert all((each.low or -math.inf) < each.rating < (each.high or math.inf) for each in rated)


def test_an_order_is_claimed_only_once_it_is_proven():
    assert [each.above for each in rate(6, in_order(6, 8))] == [[]] * 6
    assert [each.above for each in rate(6, in_order(6, 14))] == [list(range(each + 1, 6)) for each in range(6)]


def test_more_matches_on_the_same_seeds_are_no_more_evidence():
    seeds = in_order(4, 5)
    for once, often in zip(rate(4, seeds), rate(4, [matches * 20 for matches in seeds]), strict=True):
        assert often[:4] == pytest.approx(once[:4])
        assert often.above == []


def test_faults_cannot_buy_a_lead():
    won, faulted = [{0: 1, 1: 0}], [{0: None, 1: None}]
    assert rate(2, [won] * 20)[0].above == [1]
    first, _ = rate(2, [won, faulted] * 20)
    assert (first.above, first.share) == ([], 1)
    assert first.low < 1000


def test_a_player_with_no_result_has_no_rating():
    seeds = [[dict.fromkeys(match) if 5 in match else match for match in seed] for seed in in_order(6, 5)]
    *others, last = rate(6, seeds)
    assert last == (None, None, None, None, [])
    assert [each.rating for each in others] == sorted((each.rating for each in others), reverse=True)


def test_intervals_cover_and_equals_are_not_ordered_when_a_seed_decides_all_its_matches():
    rates = rates_of(Field("", [0, 0, 1], noise=0.01), trials=60, true_seeds=1000)
    assert rates.misses <= 0.05
    assert rates.false_claims <= 0.05
    assert rates.width < 400
