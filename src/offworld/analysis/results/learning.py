"""A player's trajectories in an alien world, taken together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import msgspec

from offworld.analysis.results.averages import grouped, score_of, trajectory_of, unit_means, world_of
from offworld.analysis.results.rows import Row
from offworld.core.episode import TURN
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


def mean_curves(rows: Sequence[Row]) -> dict[str, list[float]]:
    """Every world counts once. A match that ends early keeps its last value, so that no mean rests on survivors."""
    import numpy as np

    tracked = [(row.world_number, row.curves) for row in rows if row.curves]
    if not tracked:
        return {}
    episodes = Counter(world for world, _ in tracked)
    weights = [1 / episodes[world] for world, _ in tracked]
    turns = max((curves[TURN] for _, curves in tracked), key=lambda turns: turns[-1])

    def at_turns(own: dict[str, list[int]], name: str) -> Any:
        return own[name] if own[TURN] == turns else np.interp(turns, own[TURN], own[name])

    return {TURN: list(map(float, turns))} | {
        name: np.average(np.array([at_turns(own, name) for _, own in tracked], float), 0, weights).tolist()
        for name in tracked[0][1]
        if name != TURN and all(name in own for _, own in tracked)
    }


def scores_by_world(scored: Sequence[Row]) -> list[list[float]]:
    """Each world's trajectories, first repeat first. The seats of a repeat are averaged."""
    worlds = grouped(sorted(scored, key=lambda row: (row.repeat, row.seed)), world_of).values()
    return [list(unit_means(own, score_of, trajectory_of).values()) for own in worlds]


def extremes_of(worlds: Sequence[Sequence[float]], k: int) -> tuple[float, float, float]:
    """The best, mean and worst of each world's first k scores, averaged over the worlds."""
    firsts = [scores[:k] for scores in worlds]
    return fmean(map(max, firsts)), fmean(map(fmean, firsts)), fmean(map(min, firsts))


def shares_found(rows: Sequence[Row]) -> dict[str, float]:
    """By rule, over the worlds in which it was altered. Every such world counts once."""
    marks: dict[str, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        for rule in row.rules or ():
            marks[rule.id][row.world_number].append(rule.found)
    return {rule: fmean(map(fmean, worlds.values())) for rule, worlds in marks.items()}
