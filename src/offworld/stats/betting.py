"""An interval that assumes only that differences lie within ±reach. It too stays valid whenever one stops.

After Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting", arXiv 2010.09686. Against a
mean of m, a gambler who stakes the share b of what could be lost has the wealth Π (1 + b (x - m) / (reach + m)).
The wealth is averaged over `_STAKES`. If m is the mean, it ever reaches 2 / alpha with a chance of at most alpha / 2,
and so does that of a second gambler, who bets the other way.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING

from offworld.stats.estimate import ALPHA, Estimate, estimate_mean

if TYPE_CHECKING:
    from numpy import float64
    from numpy.typing import NDArray

# Most are bold, since differences are usually small beside the range. The timid ones win on many noisy worlds.
_STAKES = (0.99, 0.95, 0.85, 0.7, 0.5, 0.3, 0.15, 0.05)
_HALVINGS = 40
_MOST = 10**9


class Gamblers:
    """Both gamblers against a mean of zero, fed one difference at a time."""

    def __init__(self, reach: float) -> None:
        self._reach = reach
        self._for = self._against = [0.0] * len(_STAKES)

    def add(self, difference: float) -> None:
        odds = difference / self._reach
        self._for = [log + math.log1p(stake * odds) for log, stake in zip(self._for, _STAKES, strict=True)]
        self._against = [log + math.log1p(-stake * odds) for log, stake in zip(self._against, _STAKES, strict=True)]

    @property
    def p(self) -> float:
        return _p(self._for, self._against)


def estimate_betting(differences: Sequence[float], reach: float, alpha: float = ALPHA) -> Estimate:
    """The interval holds every mean against which neither gambler has won 2 / alpha."""
    import numpy as np

    plain = estimate_mean(differences)
    if plain.sd is None:
        return plain
    values = np.array(differences, dtype=float)
    low, high = _lowest_mean(values, reach, alpha), -_lowest_mean(-values, reach, alpha)
    p = _p(_log_wealths(values, 0.0, reach), _log_wealths(-values, 0.0, reach))
    return Estimate(plain.mean, plain.sd, low, high, p, "betting")


def differences_to_win(differences: Sequence[float], reach: float, alpha: float = ALPHA) -> int | None:
    """How many differences like these exclude zero, if each stake's wealth keeps growing at its observed rate."""
    import numpy as np

    values = np.array(differences, dtype=float) * math.copysign(1, math.fsum(differences))
    rates = [log / len(values) for log in _log_wealths(values, 0.0, reach)]
    goal = math.log(2 / alpha)
    needed = bisect_left(range(_MOST), True, key=lambda n: _log_mean([n * rate for rate in rates]) > goal)
    return needed if needed < _MOST else None


def _lowest_mean(values: "NDArray[float64]", reach: float, alpha: float) -> float:
    """The wealth falls as the mean rises, and is at most 1 at the sample's own mean."""
    excluded, kept = -reach, float(values.mean())
    for _ in range(_HALVINGS):
        middle = (excluded + kept) / 2
        if middle > -reach and _log_mean(_log_wealths(values, middle, reach)) > math.log(2 / alpha):
            excluded = middle
        else:
            kept = middle
    return excluded


def _log_wealths(values: "NDArray[float64]", mean: float, reach: float) -> list[float]:
    import numpy as np

    logs: list[float] = np.log1p(np.outer(_STAKES, (values - mean) / (reach + mean))).sum(axis=1).tolist()
    return logs


def _p(logs_for: Sequence[float], logs_against: Sequence[float]) -> float:
    return min(1.0, 2 * math.exp(-max(0.0, _log_mean(logs_for), _log_mean(logs_against))))


def _log_mean(logs: Sequence[float]) -> float:
    top = max(logs)
    return top + math.log(sum(math.exp(log - top) for log in logs) / len(logs))
