"""Means and differences with their intervals."""

import math
from collections.abc import Sequence
from statistics import fmean

import msgspec

ALPHA = 0.05

# Averaging leaves errors near 1e-16 of a value. A t statistic would take them for a very small and very real spread.
_ROUNDING = 1e-12


class Estimate(msgspec.Struct, frozen=True):
    """`p` is two-sided, against a true mean of zero. `sd` is that of one observation, or of one difference.

    With fewer than two observations there is only a `mean`. Observations that are all equal say nothing of how far
    the next one may fall, so they have no interval either. In one sample, `p` is then the sign test's.
    """

    mean: float
    sd: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None


def estimate_mean(values: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """Student's interval: mean ± t(1 - alpha/2, n - 1) · sd / √n."""
    return _one_sample(values, _noise_floor(values), alpha)


def estimate_paired(a: Sequence[float], b: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """Student's interval on the differences a[i] - b[i]."""
    return _one_sample([x - y for x, y in zip(a, b, strict=True)], _noise_floor([*a, *b]), alpha)


def estimate_welch(a: Sequence[float], b: Sequence[float], alpha: float = ALPHA) -> Estimate:
    """Welch's interval for mean(a) - mean(b).

    With v = sd² / n on each side, the standard error is √(va + vb) and df = (va + vb)² / Σ v² / (n - 1).
    """
    noise = _noise_floor([*a, *b])
    mean = _denoise(fmean(a) - fmean(b), noise)
    if min(len(a), len(b)) < 2:
        return Estimate(mean)
    sd_a, sd_b = _denoise(_sd(a), noise), _denoise(_sd(b), noise)
    if not (sd_a or sd_b):
        return Estimate(mean, sd=0.0)
    va, vb = sd_a**2 / len(a), sd_b**2 / len(b)
    df = (va + vb) ** 2 / (va**2 / (len(a) - 1) + vb**2 / (len(b) - 1))
    return _student(mean, math.hypot(sd_a, sd_b), math.sqrt(va + vb), df, alpha)


def estimate_stratified(groups: Sequence[Sequence[float]], alpha: float = ALPHA) -> Estimate:
    """Welch's interval for the mean of the groups' means. `sd` is the root mean square of the groups' own."""
    noise = _noise_floor([value for group in groups for value in group])
    mean = _denoise(fmean(map(fmean, groups)), noise)
    if min(map(len, groups)) < 2:
        return Estimate(mean)
    sds = [_denoise(_sd(group), noise) for group in groups]
    if not any(sds):
        return Estimate(mean, sd=0.0)
    variances = [sd**2 / len(group) for sd, group in zip(sds, groups, strict=True)]
    df = sum(variances) ** 2 / sum(each**2 / (len(group) - 1) for each, group in zip(variances, groups, strict=True))
    sd = math.hypot(*sds) / math.sqrt(len(groups))
    return _student(mean, sd, math.sqrt(sum(variances)) / len(groups), df, alpha)


def differences_of(a: Sequence[float], b: Sequence[float]) -> list[float]:
    """Each a[i] - b[i], and zero where only rounding parts the two."""
    return [x - y if not math.isclose(x, y, rel_tol=_ROUNDING) else 0.0 for x, y in zip(a, b, strict=True)]


def sign_test(n: int) -> float:
    """The chance that n fair signs all agree: 2 · 2⁻ⁿ."""
    return 2 * 0.5**n


def _one_sample(values: Sequence[float], noise: float, alpha: float) -> Estimate:
    n = len(values)
    mean = _denoise(fmean(values), noise)
    if n < 2:
        return Estimate(mean)
    sd = _denoise(_sd(values), noise)
    if not sd:
        return Estimate(mean, sd=0.0, p=sign_test(n) if mean else 1.0)
    return _student(mean, sd, sd / math.sqrt(n), n - 1, alpha)


def _student(mean: float, sd: float, error: float, df: float, alpha: float) -> Estimate:
    from scipy.special import stdtr, stdtrit

    reach = float(stdtrit(df, 1 - alpha / 2)) * error
    return Estimate(mean, sd, mean - reach, mean + reach, 2 * float(stdtr(df, -abs(mean) / error)))


def _sd(values: Sequence[float]) -> float:
    # `statistics.stdev` works in exact fractions, which is slow on every measure of 10,000 episodes.
    return math.dist(values, [fmean(values)] * len(values)) / math.sqrt(len(values) - 1)


def _noise_floor(values: Sequence[float]) -> float:
    return _ROUNDING * max(map(abs, values))


def _denoise(value: float, noise: float) -> float:
    return value if abs(value) > noise else 0.0
