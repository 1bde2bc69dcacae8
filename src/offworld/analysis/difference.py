"""The difference between two paired sides, in the score or in any other measure."""

from collections.abc import Callable, Hashable
from statistics import fmean
from typing import NamedTuple

import msgspec

from offworld.analysis.averages import score_of, trajectory_of, unit_means, world_of
from offworld.analysis.contests import Contest
from offworld.analysis.measures import Measure, known, measure_means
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


def score_sample(scored: Contest) -> Sample | None:
    """None if there is no world, or no repeat of a single one, on which both sides have a score."""
    unit, paired = _design(scored)
    a, b, *controls = (unit_means(group, score_of, unit) for group in scored.groups)
    if controls:
        a, b = _gains(a, controls[0]), _gains(b, controls[1])
    units_a = [unit for unit in a if unit in b] if paired else list(a)
    units_b = units_a if paired else list(b)
    return Sample([a[unit] for unit in units_a], [b[unit] for unit in units_b], paired) if units_a and units_b else None


def axis_differences(scored: Contest, alpha: float) -> list[AxisDifference]:
    """These are hints, so they get the plain t interval whatever decides the verdict."""
    samples = _axis_samples(scored) if any(row.axes for row in scored.a) else {}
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


def _design(scored: Contest) -> tuple[Callable[[Row], Hashable], bool]:
    """What one observation is, and whether the two sides' observations are paired. Worlds are.

    On a single world the repeats are the observations. They are independent, hence Welch's interval, unless the two
    shared each match: one's gain can then be the other's loss, and only pairing by match allows for that.
    """
    if scored.stopping in DUELS:
        return _seed_of, True
    if len({row.world_number for row in scored.a}) > 1:
        return world_of, True
    # Scores from elsewhere have no journal to say whether the seats were those of one match.
    seated_elsewhere = any(row.seat and not row.journal for row in scored.a)
    return trajectory_of, scored.conditions.lineup is not None or scored.stopping != "fixed" or seated_elsewhere


def _axis_samples(scored: Contest) -> dict[Measure, Sample]:
    unit, paired = _design(scored)
    groups = [measure_means(group, unit) for group in scored.groups]
    measures, units = list(groups[0].measures), list(groups[0].units | groups[1].units)
    a, b, *controls = (group.on(units, measures) for group in groups)
    if controls:
        # Rounding keeps the last bit of a mean from passing for a gain.
        a, b = (a - controls[0]).round(9), (b - controls[1]).round(9)
    if paired:
        # A unit that one side lacks becomes NaN on both.
        a, b = a + 0 * b, b + 0 * a
    samples = (Sample(known(own_a), known(own_b), paired) for own_a, own_b in zip(a, b, strict=True))
    return {measure: sample for measure, sample in zip(measures, samples, strict=True) if sample.a and sample.b}


def _seed_of(row: Row) -> int:
    return row.seed


def _gains(means: dict[Hashable, float], control: dict[Hashable, float]) -> dict[Hashable, float]:
    units = [unit for unit in means if unit in control]
    gains = differences_of([means[unit] for unit in units], [control[unit] for unit in units])
    return dict(zip(units, gains, strict=True))
