"""Best@k, Mean@k and Worst@k."""

from collections.abc import Sequence
from statistics import fmean

from offworld.analysis.averages import grouped, score_of, trajectory_of, unit_means, world_of
from offworld.runs.rows import Row


def scores_by_world(scored: Sequence[Row]) -> list[list[float]]:
    """Each world's trajectories, first repeat first. The seats of a repeat are averaged."""
    worlds = grouped(sorted(scored, key=lambda row: (row.repeat, row.seed)), world_of).values()
    return [list(unit_means(own, score_of, trajectory_of).values()) for own in worlds]


def extremes_of(worlds: Sequence[Sequence[float]], k: int) -> tuple[float, float, float]:
    """The best, mean and worst of each world's first k scores, averaged over the worlds."""
    firsts = [scores[:k] for scores in worlds]
    return fmean(map(max, firsts)), fmean(map(fmean, firsts)), fmean(map(min, firsts))
