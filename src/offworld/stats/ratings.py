"""Ratings from shared matches: a Bradley-Terry fit, with intervals and an order that take each seed as one observation.

The matches of one seed share a map, so only seeds are independent. Each player must meet equally many rivals on each.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations, permutations
from typing import TYPE_CHECKING, NamedTuple

from offworld.stats.betting import lowest_mean
from offworld.stats.estimate import ALPHA
from offworld.stats.holm import holm
from offworld.stats.signs import sign_p

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

# The scores at one table, by the player's number. None is a score that a fault has left unknown.
Match = Mapping[int, float | None]

MEAN_RATING = 1000.0
# As in chess, 400 points are odds of ten to one.
_POINTS = 400 / math.log(10)
# This much of every result goes to the loser, so that a player who wins or loses everything has a finite rating.
_UPSETS = 0.01
# An unknown result is a draw of this weight: enough to keep all players on one scale, and too little to move a rating.
_UNKNOWN_WEIGHT = 1e-4
_FARTHEST = 100.0


class Rated(NamedTuple):
    """`share` is that of its rivals which the player outscored, where a tie is half.

    `rating` and `share` are None with no known result, and an end of the interval is None where it has no limit.
    `above` holds the players that it is proven to be above.
    """

    rating: float | None
    low: float | None
    high: float | None
    share: float | None
    above: list[int]


class _Tally(NamedTuple):
    """`wins` and `unknown` are by player and rival. The rest is each player's worst and best share by seed."""

    wins: "NDArray[float64]"
    unknown: "NDArray[float64]"
    lowest: "NDArray[float64]"
    highest: "NDArray[float64]"


def rate(players: int, seeds: Sequence[Sequence[Match]], alpha: float = ALPHA) -> list[Rated]:
    """Intervals and claims hold whenever one stops adding seeds, and whatever the unknown scores are."""
    if not seeds:
        return [Rated(None, None, None, None, []) for _ in range(players)]
    tally = _tally(players, seeds)
    strengths, known = _fit(tally), tally.wins + tally.wins.T
    above, meetings = _proven(tally, strengths, alpha), known + tally.unknown
    rated = []
    for player in range(players):
        least = 0.5 + lowest_mean((tally.lowest[player] - 0.5).tolist(), 0.5, alpha)
        most = 0.5 - lowest_mean((0.5 - tally.highest[player]).tolist(), 0.5, alpha)
        shares = min(least, _softened(least)), max(most, _softened(most))
        low, high = (_rating_at(share, player, strengths, meetings[player]) for share in shares)
        results = float(known[player].sum())
        rating = MEAN_RATING + _POINTS * float(strengths[player]) if results else None
        share = float(tally.wins[player].sum()) / results if results else None
        rated.append(Rated(rating, low, high, share, above[player]))
    return rated


def _tally(players: int, seeds: Sequence[Sequence[Match]]) -> _Tally:
    import numpy as np

    wins, unknown = np.zeros((2, players, players))
    won, open_, met = np.zeros((3, players, len(seeds)))
    for seed, matches in enumerate(seeds):
        for match in matches:
            for (player, own), (rival, theirs) in permutations(match.items(), 2):
                met[player, seed] += 1
                if own is None or theirs is None:
                    unknown[player, rival] += 1
                    open_[player, seed] += 1
                elif own >= theirs:
                    result = 1.0 if own > theirs else 0.5
                    wins[player, rival] += result
                    won[player, seed] += result
    return _Tally(wins, unknown, won / met, (won + open_) / met)


def _fit(tally: _Tally) -> "NDArray[float64]":
    """Log strengths, with a mean of zero."""
    import choix

    wins = (1 - _UPSETS) * tally.wins + _UPSETS * tally.wins.T + _UNKNOWN_WEIGHT * tally.unknown
    return choix.ilsr_pairwise_dense(wins, max_iter=10_000, tol=1e-7)


def _softened(share: float) -> float:
    return _UPSETS + (1 - 2 * _UPSETS) * share


def _rating_at(share: float, player: int, strengths: "NDArray[float64]", met: "NDArray[float64]") -> float | None:
    """The rating at which the player would expect this share against the rivals that it met."""
    from scipy.optimize import brentq
    from scipy.special import expit

    if not 0 < share < 1:
        return None
    found = brentq(lambda own: float(expit(own - strengths) @ met / met.sum()) - share, -_FARTHEST, _FARTHEST)
    # Moving one player moves the mean as well.
    return MEAN_RATING + _POINTS * float(found - (found - strengths[player]) / len(strengths))


def _proven(tally: _Tally, strengths: "NDArray[float64]", alpha: float) -> list[list[int]]:
    """A player is above another if it has the higher rating, and the higher share on more seeds than not."""
    pairs = list(combinations(sorted(range(len(strengths)), key=lambda player: -strengths[player]), 2))
    leads = (tally.lowest[upper] - tally.highest[lower] for upper, lower in pairs)
    p_values = holm([sign_p(int((lead > 0).sum()), int((lead < 0).sum()), anytime=True) for lead in leads])
    above: list[list[int]] = [[] for _ in strengths]
    for (upper, lower), p in zip(pairs, p_values, strict=True):
        if p < alpha:
            above[upper].append(lower)
    return above
