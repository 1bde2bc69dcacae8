"""How often a tournament's intervals miss the true rating, and how often it claims an order that is false.

Scores are simulated on the real schedule. Each player has luck of its own on a seed, which all its matches there share,
and the seats differ. The true ratings are those of 3,000 seeds. Exits with 1 if a rate is clearly above 5%.

Usage: uv run python -m benchmarks.ratings [--trials N]
"""

import argparse
import math
import sys
from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from offworld.planning.schedule import Table, rounds
from offworld.stats.ratings import Match, Rated, rate
from offworld.stats.signs import chance_of_at_least

TRUE_SEEDS = 3000


class Field(NamedTuple):
    """`luck` is the deviation that a player's matches on a seed share, and `noise` that of each match.

    The first player `collapses` on that share of the seeds. With `faults`, it faults whenever it would come last. With
    `peeks`, the tournament is stopped at the first look that shows a miss or a false claim.
    """

    name: str
    means: Sequence[float]
    seeds: int = 20
    luck: float = 1.0
    noise: float = 1.0
    collapses: float = 0.0
    faults: bool = False
    peeks: bool = False


FIELDS = (
    Field("six equals", [0] * 6),
    Field("six equals, all luck shared on a seed", [0] * 6, 40, noise=0.01),
    Field("two equals, all luck shared on a seed", [0] * 2, 100, noise=0.01),
    Field("two equals, stopped at the worst look", [0] * 2, 100, noise=0.01, peeks=True),
    Field("six, evenly spread", [0, 1, 2, 3, 4, 5]),
    Field("six, evenly spread, 3 seeds", [0, 1, 2, 3, 4, 5], 3),
    Field("six, evenly spread, 200 seeds", [0, 1, 2, 3, 4, 5], 200),
    Field("one wins all and one loses all", [99, 0, 0, 0, 0, -99]),
    Field("two groups that seldom upset", [0, 0, 0, 4, 4, 4], 100),
    Field("the best collapses on 10% of seeds", [9, 1, 1, 0, 0], collapses=0.1),
    Field("one of four equals faults when last", [0] * 4, 40, faults=True),
    Field("twenty in pairs of equals", [each // 2 / 2 for each in range(20)]),
)


class Rates(NamedTuple):
    """`misses` is that of the player whose interval missed most often. `proven` is a share of the unequal pairs."""

    misses: float
    false_claims: float
    proven: float
    width: float


@cache
def schedule(players: int, seeds: int) -> list[list[Table]]:
    return list(islice(rounds(players, min(players, 4)), seeds))


def played(field: Field, seeds: int, rng: np.random.Generator) -> list[list[Match]]:
    tables = np.array(schedule(len(field.means), seeds))
    form = field.means + field.luck * rng.normal(size=(seeds, len(field.means)))
    form[rng.random(seeds) < field.collapses, 0] = -999
    seats = field.noise * np.linspace(0, 1, tables.shape[2])
    scores = form[np.arange(seeds)[:, None, None], tables] + seats + field.noise * rng.normal(size=tables.shape)
    return [
        [dict(zip(table, own, strict=True)) for table, own in zip(*seed, strict=True)]
        for seed in zip(tables.tolist(), scores.tolist(), strict=True)
    ]


def with_faults(match: Match) -> Match:
    return dict.fromkeys(match) if min(match, key=match.get) == 0 else match


def missed(rated: Rated, truth: float) -> bool:
    return (rated.low is not None and truth < rated.low) or (rated.high is not None and truth > rated.high)


def rates_of(field: Field, trials: int, true_seeds: int = TRUE_SEEDS) -> Rates:
    rng, means, players = np.random.default_rng(1), field.means, len(field.means)
    truth = [each.rating for each in rate(players, played(field, true_seeds, rng))]
    misses, false_claims, proven, widths = np.zeros(players), 0, 0, []
    for _ in range(trials):
        seeds = played(field, field.seeds, rng)
        seeds = [list(map(with_faults, seed)) for seed in seeds] if field.faults else seeds
        for look in range(10, field.seeds + 1, 10) if field.peeks else [field.seeds]:
            rated = rate(players, seeds[:look])
            wrong = list(map(missed, rated, truth))
            claims = [means[upper] > means[lower] for upper, each in enumerate(rated) for lower in each.above]
            if any(wrong) or not all(claims):
                break
        misses += wrong
        false_claims += not all(claims)
        proven += sum(claims)
        widths += [math.inf if None in (each.low, each.high) else each.high - each.low for each in rated]
    unequal = sum(a > b for a in means for b in means)
    return Rates(misses.max() / trials, false_claims / trials, proven / trials / max(1, unequal), np.median(widths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=400)
    trials, holds = parser.parse_args().trials, True
    print("| Players | Seeds | Misses | False claims | Proven | Width |\n|---|---|---|---|---|---|")
    for field in FIELDS:
        rates = rates_of(field, trials)
        shares = " | ".join(f"{each:.1%}" for each in rates[:3])
        print(f"| {field.name} | {field.seeds} | {shares} | {rates.width:.0f} |", flush=True)
        holds &= chance_of_at_least(max(1, round(max(rates[:2]) * trials)), trials, 0.05) > 0.01
    sys.exit(not holds)


if __name__ == "__main__":
    main()
