"""The t interval, widened for a number of observations that depended on the results."""

import math
from collections.abc import Sequence

from offworld.stats.estimate import ALPHA, Estimate, estimate_mean, sign_test


def estimate_anytime(differences: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """The interval holds every mean at which the mixture t e-process stays below 1 / alpha.

    With S the sum and V the sum of squares of n differences, e = √(1 / (n + 1)) · ((n + 1) V / ((n + 1) V - S²))^(n/2).
    That is 1 / alpha at t² = (n - 1) k / (n - k), where k = (n + 1)(1 - (alpha² / (n + 1))^(1/n)).
    """
    plain, n = estimate_mean(differences), len(differences)
    k = -(n + 1) * math.expm1(math.log(alpha**2 / (n + 1)) / n)
    # Five like differences pass 1 / alpha, and yet come by luck once in 16.
    if not plain.sd or k >= n or sign_test(n) >= alpha:
        return Estimate(plain.mean, plain.sd)
    reach = math.sqrt((n - 1) * k / (n - k)) * plain.sd / math.sqrt(n)
    return Estimate(plain.mean, plain.sd, plain.mean - reach, plain.mean + reach)
