"""Which repeats of a seed are set against each other. The choice must not depend on their scores."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from random import Random

from offworld.analysis.results.averages import grouped, trajectory_of, world_of
from offworld.analysis.results.rows import Row


def in_blind_order(rows: Sequence[Row]) -> list[list[Row]]:
    """Each repeat's rows, in the order of play. Another tool's file may be sorted by score, so its are shuffled."""
    repeats = [own for _, own in sorted(grouped(rows, trajectory_of).items())]
    if rows and not rows[0].journal:
        repeats.sort(key=_scores)
        # The scores seed the shuffle, so one file always gives one verdict, whatever the order of its rows.
        Random(repr([rows[0].world_number, *map(_scores, repeats)])).shuffle(repeats)
    return repeats


def evened(players: Sequence[list[Row]], unit: Callable[[Row], Hashable] = world_of) -> list[list[Row]]:
    """Keeps on each seed as many repeats of each player as the one with the fewest has.

    With skewed scores, a mean of three repeats beats a single one of the very same player more often than it loses.
    """
    seeds = [grouped(rows, unit) for rows in players]
    counts = [{seed: len(set(map(trajectory_of, own))) for seed, own in each.items()} for each in seeds]
    if all(each == counts[0] for each in counts):
        return list(players)
    fewest = {seed: min(each.get(seed, 0) for each in counts) for seed in counts[0]}
    return [
        [
            row
            for seed, count in fewest.items()
            for repeat in in_blind_order(each.get(seed, ()))[:count]
            for row in repeat
        ]
        for each in seeds
    ]


def _scores(rows: Sequence[Row]) -> list[float]:
    return sorted(row.score or 0.0 for row in rows)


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
