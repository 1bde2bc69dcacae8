"""Where the variance of nested observations comes from."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean


def pooled_variance(groups: Iterable[Sequence[float]]) -> float | None:
    """The variance within groups: Σ (x - group mean)² / Σ (n - 1). None if no group has two values."""
    varied = [group for group in groups if len(group) > 1]
    squares = math.fsum(math.dist(group, [fmean(group)] * len(group)) ** 2 for group in varied if len(set(group)) > 1)
    return squares / sum(len(group) - 1 for group in varied) if varied else None


def own_variance(of_means: float, inner: float, sizes: Iterable[int]) -> float:
    """By the method of moments: the variance of group means, less the inner · mean(1 / n) that leaks into them."""
    return max(0.0, of_means - inner * fmean(1 / size for size in sizes))
