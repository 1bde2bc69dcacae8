"""The difference between two paired sides, in the score or in any other measure."""

from collections.abc import Callable, Hashable
from statistics import fmean
from typing import NamedTuple

import msgspec

from offworld.analysis.averages import Reading, measure_of, measures_in, trajectory_of, unit_means, world_of
from offworld.analysis.contests import Contest
from offworld.runs.rows import DUELS, Row
from offworld.stats.estimate import Estimate, differences_of
from offworld.stats.holm import holm
from offworld.stats.rule import Rule


class Sample(NamedTuple):
    """Each side's mean on each world, or on each repeat of a single world. With controls they are gains."""

    a: list[float]
    b: list[float]
    paired: bool

    def estimate(self, rule: Rule) -> Estimate:
        return rule.estimate(self.a, self.b, self.paired)


class AxisDifference(msgspec.Struct, frozen=True, kw_only=True):
    """An exploratory finding. `p_holm` is adjusted for all the measures tested beside it."""

    axis: str
    measure: str
    a: float
    b: float
    difference: float
    p_holm: float | None
    differs: bool


def sampler(scored: Contest) -> Callable[[Reading], Sample | None]:
    """Its samples are paired by world. It gives None if there is no world on which both sides have a reading.

    On a single world the repeats are the observations. They are independent, hence Welch's interval, unless the two
    shared each match: one's gain can then be the other's loss, and only pairing by match allows for that.
    """
    one_world = len({row.world_number for row in scored.a}) == 1
    unit: Callable[[Row], Hashable] = trajectory_of if one_world else world_of
    if scored.stopping in DUELS:
        unit = _seed_of
    # Scores from elsewhere have no journal to say whether the seats were those of one match.
    seated_elsewhere = any(row.seat and not row.journal for row in scored.a)
    paired = not one_world or scored.conditions.lineup is not None or scored.stopping != "fixed" or seated_elsewhere

    def sample(read: Reading) -> Sample | None:
        a, b, *controls = (unit_means(group, read, unit) for group in scored.groups)
        if controls:
            a, b = _gains(a, controls[0]), _gains(b, controls[1])
        if paired:
            a = {key: value for key, value in a.items() if key in b}
            b = {key: b[key] for key in a}
        return Sample(list(a.values()), list(b.values()), paired) if a and b else None

    return sample


def axis_differences(scored: Contest, alpha: float) -> list[AxisDifference]:
    """These are hints, so they get the plain t interval whatever decides the verdict."""
    sample_of = sampler(scored)
    samples = {name: sample for name in measures_in(scored.a) if (sample := sample_of(measure_of(*name)))}
    estimates = {name: sample.estimate(Rule(alpha)) for name, sample in samples.items()}
    tested = {name: estimate.p for name, estimate in estimates.items() if estimate.p is not None}
    adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [
        AxisDifference(
            axis=axis,
            measure=measure,
            a=fmean(sample.a),
            b=fmean(sample.b),
            difference=estimates[axis, measure].mean,
            p_holm=adjusted.get((axis, measure)),
            differs=adjusted.get((axis, measure), 1.0) < alpha,
        )
        for (axis, measure), sample in samples.items()
    ]


def _seed_of(row: Row) -> int:
    return row.seed


def _gains(means: dict[Hashable, float], control: dict[Hashable, float]) -> dict[Hashable, float]:
    units = [unit for unit in means if unit in control]
    gains = differences_of([means[unit] for unit in units], [control[unit] for unit in units])
    return dict(zip(units, gains, strict=True))
