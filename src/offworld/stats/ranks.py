"""Ranks, and how far two rankings agree."""

from collections.abc import Collection, Sequence


def spearman(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Pearson's correlation of the ranks, where ties share their mean rank. None if either side is all one tie."""
    if len(set(xs)) < 2 or len(set(ys)) < 2:
        return None
    from scipy.stats import spearmanr

    return float(spearmanr(xs, ys).statistic)


def shared_ranks(count: int, wins: Collection[tuple[int, int]]) -> list[int]:
    """The ranks of `count` players, best mean first, given the (winner, loser) pairs that were told apart.

    A new rank begins only where everyone above beats everyone below, so two who cannot be told apart always share one.
    """
    ranks = [1]
    for cut in range(1, count):
        apart = all((above, below) in wins for above in range(cut) for below in range(cut, count))
        ranks.append(cut + 1 if apart else ranks[-1])
    return ranks
