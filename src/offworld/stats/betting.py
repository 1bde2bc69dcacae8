"""A test of the mean that assumes only that differences lie within ±reach. It stays valid whenever one stops.

After Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting", arXiv 2010.09686. Against a
mean of m, a gambler who stakes the share b of what could be lost has the wealth Π (1 + b (x - m) / (reach + m)).
The wealth is averaged over `STAKES`. If m is the mean, it ever reaches 2 / alpha with a chance of at most alpha / 2,
and so does that of a second gambler, who bets the other way.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from offworld.stats.estimate import ALPHA

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

# Most are bold, since differences are usually small beside the range. The timid ones win on many noisy seeds.
STAKES = (0.99, 0.95, 0.85, 0.7, 0.5, 0.3, 0.15, 0.05)
_HALVINGS = 40

# For a weighted mean: the share of the stake, at most 1, that is put on each difference.
Weights = Sequence[float] | None


class Gambler:
    """Bets that the mean is above zero, on one difference at a time."""

    def __init__(self, reach: float) -> None:
        self._reach = reach
        self._logs = [0.0] * len(STAKES)

    def add(self, difference: float) -> None:
        odds = difference / self._reach
        self._logs = [log + math.log1p(stake * odds) for log, stake in zip(self._logs, STAKES, strict=True)]

    @property
    def p(self) -> float:
        return p_of_wealths(self._logs)


def betting_p(differences: Sequence[float], reach: float, weights: Weights = None) -> float:
    """Twice the one-sided p-value against "the mean is at most zero"."""
    return _p_against(*_arrays(differences, weights), 0.0, reach)


def lowest_mean(differences: Sequence[float], reach: float, alpha: float = ALPHA, weights: Weights = None) -> float:
    """The lower end of the betting interval. The wealth falls as the mean rises, and is at most 1 at the sample's."""
    values, shares = _arrays(differences, weights)
    excluded, kept = -reach, float(values @ shares / shares.sum())
    for _ in range(_HALVINGS):
        middle = (excluded + kept) / 2
        if middle > -reach and _p_against(values, shares, middle, reach) < alpha:
            excluded = middle
        else:
            kept = middle
    return excluded


def p_of_wealths(logs: Sequence[float]) -> float:
    """2 / the mean wealth, given the logarithm of each stake's."""
    top = max(logs)
    return min(1.0, 2 * math.exp(-top) * len(logs) / sum(math.exp(log - top) for log in logs)) if top > 0 else 1.0


def _arrays(differences: Sequence[float], weights: Weights) -> "tuple[NDArray[float64], NDArray[float64]]":
    import numpy as np

    return np.array(differences, dtype=float), np.array(weights, dtype=float) if weights else np.ones(len(differences))


def _p_against(values: "NDArray[float64]", shares: "NDArray[float64]", mean: float, reach: float) -> float:
    import numpy as np

    return p_of_wealths(np.log1p(np.outer(STAKES, shares * (values - mean) / (reach + mean))).sum(axis=1).tolist())
