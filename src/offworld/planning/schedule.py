"""Who sits where in a tournament. Players are numbers, taken modulo their count.

A seed has one match for each player: a first table, and that table with 1, 2, ... added to every player. So on each
seed every player takes every seat once, and two players meet as often as their difference occurs at the first table.
"""

from collections import Counter
from collections.abc import Iterator
from heapq import nsmallest
from itertools import permutations

Table = tuple[int, ...]

# How many half-seated tables the search keeps. With six players or fewer at four seats, that is all of them.
_KEPT = 20


def rounds(players: int, seats: int) -> Iterator[list[Table]]:
    """The tables of one seed after another, without end. Each evens out the meetings of those before it.

    Among first tables that do so equally well, it takes the one that best evens out who sits in which two seats.
    """
    met: Counter[int] = Counter()
    sat: Counter[tuple[int, int, int]] = Counter()

    def unevenness(table: Table) -> tuple[int, int]:
        """What the table adds to the sums of squares."""
        placed = _differences(table, players)
        gaps = Counter(gap for _, _, gap in placed)
        return sum(new * (2 * met[gap] + new) for gap, new in gaps.items()), sum(sat[each] for each in placed)

    while True:
        # Neighbours meet on the first seed, so that it links every player to every other.
        tables: list[Table] = [(0,) if met else (0, 1)]
        while len(tables[0]) < seats:
            longer = ((*table, player) for table in tables for player in range(players) if player not in table)
            tables = nsmallest(_KEPT, longer, key=unevenness)
        placed = _differences(tables[0], players)
        met.update(gap for _, _, gap in placed)
        sat.update(placed)
        yield [tuple((player + shift) % players for player in tables[0]) for shift in range(players)]


def _differences(table: Table, players: int) -> list[tuple[int, int, int]]:
    """Each two seats, with the difference between their players."""
    return [(one, other, (a - b) % players) for (one, a), (other, b) in permutations(enumerate(table), 2)]
