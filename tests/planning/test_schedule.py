from collections import Counter
from itertools import combinations, islice

import pytest

from offworld.planning.schedule import rounds


def spreads(players, seats, seeds):
    """After each seed, the most meetings of two players less the fewest."""
    met = Counter()
    for tables in islice(rounds(players, seats), seeds):
        assert all(len(set(table)) == seats for table in tables)
        assert all(sorted(seat) == list(range(players)) for seat in zip(*tables, strict=True))
        met.update(pair for table in tables for pair in combinations(sorted(table), 2))
        counts = [met[pair] for pair in combinations(range(players), 2)]
        yield max(counts) - min(counts)


@pytest.mark.parametrize(("players", "seats"), [(2, 2), (4, 2), (6, 3), (8, 4), (12, 4), (20, 4), (50, 4), (9, 6)])
def test_every_seed_gives_each_player_each_seat_and_meetings_stay_within_two(players, seats):
    assert max(spreads(players, seats, 20)) <= 2


@pytest.mark.parametrize(("players", "period"), [(4, 1), (5, 1), (6, 5), (7, 1), (9, 2), (10, 3), (13, 1)])
def test_meetings_are_exactly_even_as_soon_as_they_can_be(players, period):
    assert set(list(spreads(players, 4, 20))[period - 1 :: period]) == {0}


def test_players_at_one_table_change_neighbours():
    assert len({table for tables in islice(rounds(4, 4), 6) for table in tables}) == 24
