"""Which interval decides."""

from collections.abc import Sequence
from typing import NamedTuple

from offworld.stats.betting import estimate_betting
from offworld.stats.estimate import ALPHA, Estimate, differences_of, estimate_mean, estimate_paired, estimate_welch
from offworld.stats.sequential import estimate_anytime


class Rule(NamedTuple):
    """`anytime` says that the number of observations depended on the results.

    `reach` bounds the size of one difference, and is None where no bound can be trusted.
    """

    alpha: float = ALPHA
    anytime: bool = False
    strict: bool = False
    reach: float | None = None

    def estimate(self, a: Sequence[float], b: Sequence[float], paired: bool = True) -> Estimate:
        """Of mean(a) - mean(b). An `anytime` rule takes paired samples only."""
        if self.strict:
            return self.bet(a, b)
        if self.anytime:
            return estimate_anytime(differences_of(a, b), self.alpha)
        return (estimate_paired if paired else estimate_welch)(a, b, self.alpha)

    def bet(self, a: Sequence[float], b: Sequence[float]) -> Estimate:
        """Independent samples may be paired in any order that ignores their values, so this takes them as they come."""
        count = min(len(a), len(b))
        differences = differences_of(a[:count], b[:count])
        if self.reach is not None:
            return estimate_betting(differences, self.reach, self.alpha)
        plain = estimate_mean(differences)
        return Estimate(plain.mean, plain.sd, method="betting" if plain.method else None)
