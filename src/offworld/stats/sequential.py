"""An interval that stays valid however often one looks at it, and whenever one stops."""

import math
from collections.abc import Sequence

from offworld.stats.estimate import ALPHA, Estimate, estimate_mean, sign_test

# The precision of the normal mixture over effects. With 1 the test is quickest at a gap of about one sd.
_C = 1.0


class MixtureT:
    """The scale-invariant mixture t e-process, fed one difference at a time.

    With S the sum and V the sum of squares of n differences, e = √(c / (n + c)) · ((n + c) V / ((n + c) V - S²))^(n/2),
    and e = 1 while V = 0. If the mean is zero, e ever reaches 1 / alpha with a chance of at most alpha (Ville).
    """

    def __init__(self) -> None:
        self._n = 0
        self._sum = self._squares = 0.0

    def add(self, difference: float) -> None:
        self._n += 1
        self._sum += difference
        self._squares += difference**2

    @property
    def p(self) -> float:
        """1 / e, but no less than the sign test's p: five like differences make e = 36, and come by luck once in 16."""
        if not self._squares:
            return 1.0
        n = self._n
        log_e = (math.log(_C / (n + _C)) - n * math.log1p(-(self._sum**2) / ((n + _C) * self._squares))) / 2
        return min(1.0, max(math.exp(-log_e), sign_test(n)))


def estimate_anytime(differences: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """The interval holds every mean m for which `MixtureT` on the differences less m has p ≥ alpha."""
    plain = estimate_mean(differences)
    if plain.sd is None:
        return plain
    process = MixtureT()
    for difference in differences:
        process.add(difference)
    critical = critical_t(len(differences), alpha)
    if not plain.sd or critical == math.inf:
        return Estimate(plain.mean, plain.sd, p=process.p, method="anytime")
    reach = critical * plain.sd / math.sqrt(len(differences))
    return Estimate(plain.mean, plain.sd, plain.mean - reach, plain.mean + reach, process.p, "anytime")


def critical_t(n: int, alpha: float = ALPHA) -> float:
    """The t statistic at which e = 1 / alpha. It is infinite while n differences are too few for any verdict.

    t² = (n - 1) k / (n - k), where k = (n + c)(1 - (alpha² c / (n + c))^(1/n)).
    """
    k = -(n + _C) * math.expm1(math.log(alpha**2 * _C / (n + _C)) / n)
    return math.sqrt((n - 1) * k / (n - k)) if k < n and sign_test(n) < alpha else math.inf
