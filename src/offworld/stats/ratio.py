"""The interval of a ratio of paired means."""

import math
from collections.abc import Sequence
from statistics import covariance, fmean

from offworld.stats.estimate import ALPHA

# A width below this share of the ratio is what rounding leaves of none.
_ROUNDING = 1e-6


def ratio_interval(a: Sequence[float], b: Sequence[float], alpha: float = ALPHA) -> tuple[float, float] | None:
    """Fieller's interval for mean(a) / mean(b): every r at which Student's test finds a[i] - r · b[i] about zero.

    None with fewer than two pairs, if all pairs have one ratio, or if mean(b) could be zero, which leaves it unbounded.
    """
    from scipy.special import stdtrit

    n = len(a)
    if n < 2:
        return None
    weight = float(stdtrit(n - 1, 1 - alpha / 2)) ** 2 / n
    aa, ab, bb = (fmean(x) * fmean(y) - weight * covariance(x, y) for x, y in ((a, a), (a, b), (b, b)))
    if bb <= 0:
        return None
    middle, reach = ab / bb, math.sqrt(max(0.0, ab * ab - aa * bb)) / bb
    return (middle - reach, middle + reach) if reach > _ROUNDING * abs(middle) else None
