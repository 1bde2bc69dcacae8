"""The players that no other beats on both mean score and mean cost. It describes a sample, and tests nothing."""

from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec

from offworld.analysis.results.averages import Reading, finished, mean_over_worlds, score_of, world_of
from offworld.analysis.results.cost import tokens_of
from offworld.analysis.results.rows import Row

Unit = Literal["dollars", "tokens"]

_READINGS: dict[Unit, Reading] = {"dollars": lambda row: row.dollars, "tokens": tokens_of}


class Frontier(msgspec.Struct, frozen=True):
    """`players` are on it, the cheapest first. It is empty unless at least two have spent a known amount.

    `per_episode` has the mean cost of each scored player, or None where that is unknown.
    `same_seeds` says that all who could be on it have finished the same seeds.
    """

    unit: Unit
    players: list[str]
    per_episode: dict[str, float | None]
    same_seeds: bool

    @property
    def caution(self) -> str:
        text = (
            "No other model beats a player on the frontier in both mean score and mean cost. That describes these "
            "episodes and is no verdict: on other seeds, other players may be on it."
        )
        return text if self.same_seeds else f"{text} These players have not all finished the same seeds."


def frontier_of(rows: Mapping[str, Sequence[Row]]) -> Frontier | None:
    """`rows` are each player's. In dollars, or in tokens if no price is known. None if nothing was spent."""
    scored = {player: own for player, every in rows.items() if (own := finished(every))}
    for unit, read in _READINGS.items():
        costs = {player: _mean(own, read) for player, own in scored.items()}
        if not any(costs.values()):
            continue
        # A built-in player is a yardstick. Being free, a strong one would be the whole frontier.
        points = {
            player: (cost, _mean(scored[player], score_of) or 0.0)
            for player, cost in costs.items()
            if cost is not None and (cost or any(map(tokens_of, scored[player])))
        }
        seeds = {frozenset(map(world_of, scored[player])) for player in points}
        return Frontier(unit, _unbeaten(points) if len(points) > 1 else [], costs, len(seeds) == 1)
    return None


def _mean(rows: Sequence[Row], read: Reading) -> float | None:
    return mean_over_worlds(rows, read) if all(read(row) is not None for row in rows) else None


def _unbeaten(points: Mapping[str, tuple[float, float]]) -> list[str]:
    """Players with the same cost and score are on it together."""
    unbeaten: list[str] = []
    for player in sorted(points, key=lambda player: (points[player][0], -points[player][1], player)):
        best = points[unbeaten[-1]] if unbeaten else None
        if best is None or points[player] == best or points[player][1] > best[1]:
            unbeaten.append(player)
    return unbeaten
