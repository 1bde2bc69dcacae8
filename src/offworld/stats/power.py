"""How many observations a claim needs."""

import math
from bisect import bisect_left
from itertools import count

from offworld.stats.estimate import ALPHA, sign_test
from offworld.stats.sequential import critical_t

POWER = 0.8
_MOST = 10**9
_LARGEST_EFFECT = 100.0
_EFFECT_STEP = 1e-6


def power(n: int, effect: float, alpha: float = ALPHA, anytime: bool = False) -> float:
    """The chance that a two-sided t test on n differences finds a true mean of `effect` standard deviations.

    It is P(|T| > t(1 - alpha/2, n - 1)), where T is noncentral t with n - 1 degrees of freedom and shift effect · √n.
    If `anytime`, T has to pass the critical value of the anytime-valid interval instead.
    """
    from scipy.special import nctdtr, stdtrit

    critical = critical_t(n, alpha) if anytime else float(stdtrit(n - 1, 1 - alpha / 2))
    if critical == math.inf:
        return 0.0
    shift = abs(effect) * math.sqrt(n)
    below_upper, below_lower = (float(nctdtr(n - 1, shift, bound)) for bound in (critical, -critical))
    # scipy answers NaN far out in the lower tail, where the probability is too small to matter.
    return 1 - _zero_if_nan(below_upper) + _zero_if_nan(below_lower)


def observations_needed(gap: float, sd: float, alpha: float = ALPHA, anytime: bool = False) -> int | None:
    """The fewest differences with this `sd` that find `gap` with 80% power. None if a billion would not."""
    # Two observations find a gap of 10,000 standard deviations, and scipy is slow to say so of larger ones.
    effect = min(abs(gap) / sd, 1e4)
    most = 2
    while power(most, effect, alpha, anytime) < POWER:
        if most > _MOST:
            return None
        most *= 2
    return bisect_left(range(most + 1), POWER, lo=2, key=lambda n: power(n, effect, alpha, anytime))


def smallest_gap(n: int, sd: float, alpha: float = ALPHA, anytime: bool = False) -> float | None:
    """The gap that n differences with this `sd` find with 80% power. None if they are too few to find any."""
    if n < 2 or power(n, _LARGEST_EFFECT, alpha, anytime) < POWER:
        return None
    steps = range(round(_LARGEST_EFFECT / _EFFECT_STEP))
    return sd * _EFFECT_STEP * bisect_left(steps, POWER, key=lambda step: power(n, step * _EFFECT_STEP, alpha, anytime))


def agreeing_signs_needed(alpha: float = ALPHA) -> int:
    """The fewest differences that pass the sign test by all pointing one way."""
    return next(n for n in count(2) if sign_test(n) < alpha)


def _zero_if_nan(value: float) -> float:
    return 0.0 if math.isnan(value) else value
