"""A player's trajectories in an alien world, taken together."""

from collections.abc import Sequence
from statistics import fmean

import msgspec

from offworld.analysis.averages import unit_means
from offworld.analysis.extremes import extremes_of, scores_by_world
from offworld.runs.rows import Row
from offworld.stats.estimate import estimate_mean


class MilestoneMean(msgspec.Struct, frozen=True):
    """Means over worlds. `rules_first_found` counts the rules that were first reported rightly here."""

    score: float
    low: float | None
    high: float | None
    rules_first_found: float


class LearningSummary(msgspec.Struct, frozen=True):
    """`best`, `mean` and `worst` are taken over the first `k` trajectories of each world, and then averaged.

    `k` is the fewest that any world has, since the best of more trajectories would be higher by luck alone.
    """

    milestones: dict[str, MilestoneMean]
    k: int
    best: float
    mean: float
    worst: float
    spread: float | None


def learning_of(rows: Sequence[Row]) -> LearningSummary | None:
    """`rows` are one player's finished episodes under one set of conditions."""
    if not rows or rows[0].milestones is None:
        return None
    worlds = scores_by_world(rows)
    k = min(map(len, worlds))
    best, mean, worst = extremes_of(worlds, k)
    milestones = {milestone: _milestone(rows, milestone) for milestone in rows[0].milestones}
    return LearningSummary(milestones, k, best, mean, worst, best - worst if k > 1 else None)


def _milestone(rows: Sequence[Row], milestone: str) -> MilestoneMean:
    score = estimate_mean(list(unit_means(rows, lambda row: (row.milestones or {}).get(milestone)).values()))
    firsts = unit_means(rows, lambda row: sum(rule.first_found == int(milestone) for rule in row.rules or ()))
    return MilestoneMean(score.mean, score.low, score.high, fmean(firsts.values()))
