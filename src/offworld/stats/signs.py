"""The sign test: does A beat B more often than it loses? It assumes nothing of the scores."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from offworld.stats.betting import p_of_wealths

# Chosen so that a duel ends at 7 wins to none, 11 to 1 or 13 to 2. The timid ones find small edges in long runs.
_STAKES = (0.95, 0.85, 0.75, 0.65, 0.5, 0.3, 0.1)


class Record(NamedTuple):
    wins: int = 0
    losses: int = 0
    ties: int = 0

    @property
    def reversed(self) -> "Record":
        """The other player's."""
        return Record(self.losses, self.wins, self.ties)


def record_of(differences: Sequence[float]) -> Record:
    wins, losses = sum(each > 0 for each in differences), sum(each < 0 for each in differences)
    return Record(wins, losses, len(differences) - wins - losses)


def sign_p(wins: int, losses: int, anytime: bool = False) -> float:
    """Twice the one-sided p-value against "a win is no likelier than a loss", so that both sides share one alpha.

    The `anytime` form holds whenever one looks: a gambler who stakes the share b on each win has the wealth
    (1 + b)^wins · (1 - b)^losses.
    """
    if wins <= losses:
        return 1.0
    if anytime:
        return p_of_wealths([wins * math.log1p(stake) + losses * math.log1p(-stake) for stake in _STAKES])
    return min(1.0, 2 * chance_of_at_least(wins, wins + losses, 0.5))


def weighted_sign_p(signs: Sequence[float]) -> float:
    """The `anytime` form of `sign_p`, where a win or a loss may count for a fraction of one."""
    return p_of_wealths([sum(math.log1p(stake * sign) for sign in signs) for stake in _STAKES])


def chance_of_at_least(wins: int, n: int, chance: float) -> float:
    """The binomial tail. `scipy.stats.binom.sf` is this same call, behind a slow import."""
    from scipy.special import betainc

    return float(betainc(wins, n - wins + 1, chance)) if wins <= n else 0.0
