"""Where a player's variance comes from, and so where a budget should go."""

import math
from collections.abc import Sequence
from statistics import fmean

import msgspec

from offworld.analysis.results.averages import grouped, score_of, unit_means, world_of
from offworld.analysis.results.rows import Row
from offworld.exploration.protocol import MOST_ANSWERS
from offworld.stats.variance import own_variance, pooled_variance


class Split(msgspec.Struct, frozen=True):
    """The variance of a score from one trajectory with one set of answers, in squared points.

    A part that the run cannot measure is None, and lies inside the part before it.
    """

    world: float | None
    trajectory: float | None
    answer: float | None


class Mix(msgspec.Struct, frozen=True):
    """The cheapest plan that pins the mean score down as well as this run did, and its share of this run's cost."""

    worlds: int
    repeats: int
    answers: int | None
    cost_share: float


def split_variance(scored: Sequence[Row], between_repeats: float | None) -> Split:
    """`between_repeats` is the pooled variance of scores on the same world and seat."""
    answer = pooled_variance(row.answer_sets or () for row in scored)
    answers = [_answers(row) for row in scored]
    trajectory = None if between_repeats is None else own_variance(between_repeats, answer or 0.0, answers)
    between_worlds = pooled_variance([list(unit_means(scored, score_of).values())])
    if between_worlds is None:
        return Split(None, trajectory, answer)
    inner = (answer or 0.0) / fmean(answers) if between_repeats is None else between_repeats
    return Split(own_variance(between_worlds, inner, map(len, grouped(scored, world_of).values())), trajectory, answer)


def cheapest_mix(scored: Sequence[Row], split: Split) -> Mix | None:
    """Minimises worlds · repeats · cost(answers) for a given variance of the mean score.

    That variance is (world + (trajectory + answer / answers) / repeats) / worlds.
    A new world costs what a repeat costs and averages out more, so the best number of repeats is always one.
    """
    if split.world is None or (split.trajectory is None and split.answer is None):
        return None
    world, trajectory, answer = split.world, split.trajectory or 0.0, split.answer or 0.0
    if not world + trajectory + answer:
        return None
    used = _answers(scored[0])
    sizes = [len(own) for own in grouped(scored, world_of).values()]
    achieved = sum(world + (trajectory + answer / used) / size for size in sizes) / len(sizes) ** 2

    def mix(answers: int) -> Mix:
        worlds = max(2, math.ceil((world + trajectory + answer / answers) / achieved - 1e-9))
        share = worlds * _requests(scored[0], answers) / (len(scored) * _requests(scored[0], used))
        return Mix(worlds, 1, None if split.answer is None else answers, share)

    choices = [used] if split.answer is None else range(1, MOST_ANSWERS + 1)
    return min(map(mix, choices), key=lambda each: each.cost_share)


def _answers(row: Row) -> int:
    return len(row.answer_sets or ()) or 1


def _requests(row: Row, answers: int) -> int:
    """A trajectory's cost if all requests cost alike: its probes, and a report and answers at each milestone."""
    if not row.answer_sets:
        return 1
    terms = row.options
    return int(terms["rounds"] * terms["probes"] + len(terms["milestones"]) * (1 + answers * terms["tasks"]))
