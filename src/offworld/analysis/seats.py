"""Whether two players had the same seats. If not, a lead may be the seat's and not the player's."""

from collections import defaultdict
from collections.abc import Sequence

from offworld.analysis.averages import grouped, world_of
from offworld.runs.rows import Row


def seat_shares(rows: Sequence[Row]) -> dict[str, float]:
    """Each seat's weight in the player's mean score."""
    seeds = grouped(rows, world_of).values()
    shares: dict[str, float] = defaultdict(float)
    for own in seeds:
        for row in own:
            shares[row.seat] += 1 / (len(own) * len(seeds))
    return {seat: round(share, 8) for seat, share in shares.items()}


def same_seats(*players: Sequence[Row]) -> bool:
    first, *others = map(seat_shares, players)
    return all(shares == first for shares in others)
