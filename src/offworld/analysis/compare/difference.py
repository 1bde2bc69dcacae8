"""The difference between two paired sides, in the score or in any other measure."""

from collections.abc import Callable, Hashable
from itertools import count
from statistics import fmean
from typing import NamedTuple

import msgspec

from offworld.analysis.compare.contests import Contest
from offworld.analysis.compare.repeats import evened, in_blind_order
from offworld.analysis.results.averages import score_of, trajectory_of, unit_means, world_of
from offworld.analysis.results.measures import Measure, known, measure_means
from offworld.analysis.results.rows import Row
from offworld.planning.plan import DUELS
from offworld.stats.estimate import differences_of
from offworld.stats.holm import holm
from offworld.stats.signs import record_of, sign_p
from offworld.stats.verdict import Rule


class Sample(NamedTuple):
    """Each side's mean on each seed, or on each repeat of a single seed. With controls they are gains.

    `units` names the observations that are paired.
    """

    a: list[float]
    b: list[float]
    units: list[Hashable] | None = None

    @property
    def differences(self) -> list[float]:
        """Independent repeats may be paired in any order that ignores their scores. Those left over have no pair."""
        pairs = min(len(self.a), len(self.b))
        return differences_of(self.a[:pairs], self.b[:pairs])


class AxisDifference(msgspec.Struct, frozen=True, kw_only=True):
    """It `differs` if the side with the higher mean is also higher on more seeds than chance explains.

    `p_holm` is the sign test's, adjusted for all the measures tested beside it.
    """

    axis: str
    measure: str
    a: float
    b: float
    difference: float
    p_holm: float | None
    differs: bool


def score_sample(scored: Contest) -> Sample | None:
    """None if there is no seed, or no repeat of a single one, on which both sides have a score."""
    unit, paired = design(scored)
    a, b, *controls = (unit_means(group, score_of, unit) for group in scored.groups)
    if controls:
        a, b = _gains(a, controls[0]), _gains(b, controls[1])
    units = [unit for unit in a if unit in b]
    if paired:
        scores_a, scores_b = [a[unit] for unit in units], [b[unit] for unit in units]
    else:
        orders = ([unit(repeat[0]) for repeat in in_blind_order(rows)] for rows in (scored.a, scored.b))
        scores_a, scores_b = (
            [own[each] for each in order if each in own] for own, order in zip((a, b), orders, strict=True)
        )
    return Sample(scores_a, scores_b, units if paired else None) if scores_a and scores_b else None


def score_differences(scored: Contest) -> dict[Hashable, float]:
    """What a verdict rests on: A - B on each observation, from equally many repeats of both."""
    sample = score_sample(_evened(scored))
    return dict(zip(sample.units or count(), sample.differences, strict=False)) if sample else {}


def axis_differences(scored: Contest, rule: Rule, unscored: int, same_seats: bool) -> list[AxisDifference]:
    """Each of the `unscored` episodes is taken to turn one of the leader's wins into a loss."""
    samples = _axis_samples(scored) if any(row.axes for row in scored.a) else {}
    leads = {name: differences_of([fmean(each.a)], [fmean(each.b)])[0] for name, each in samples.items()}
    even = _evened(scored) if samples else scored
    tested = {}
    for name, sample in (samples if len(even.rows) == len(scored.rows) else _axis_samples(even)).items():
        if same_seats and len(differences := sample.differences) > 1:
            record = record_of(differences)
            wins, losses, _ = record if leads[name] > 0 else record.reversed
            tested[name] = sign_p(wins - unscored, losses + unscored, rule.anytime) if leads[name] else 1.0
    adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [
        AxisDifference(
            axis=axis,
            measure=measure,
            a=fmean(sample.a),
            b=fmean(sample.b),
            difference=leads[axis, measure],
            p_holm=adjusted.get((axis, measure)),
            differs=adjusted.get((axis, measure), 1.0) < rule.alpha,
        )
        for (axis, measure), sample in samples.items()
    ]


def design(scored: Contest) -> tuple[Callable[[Row], Hashable], bool]:
    """What one observation is, and whether the two sides' observations are paired. Seeds are.

    On a single seed the repeats are the observations. They are independent unless the two shared each match: one's
    gain can then be the other's loss, and only pairing by match allows for that.
    """
    if scored.stopping in DUELS:
        return _seed_of, True
    if scored.by_seed or len({row.world_number for row in scored.a}) > 1:
        return world_of, True
    # Scores from elsewhere have no journal to say whether the seats were those of one match.
    seated_elsewhere = len({row.seat for row in scored.rows if not row.journal}) > 1
    return trajectory_of, scored.conditions.lineup is not None or scored.stopping != "fixed" or seated_elsewhere


def _evened(scored: Contest) -> Contest:
    unit, _ = design(scored)
    if unit is trajectory_of:
        return scored
    return scored.regrouped([*evened([scored.a, scored.b], unit), *evened(scored.controls, unit)])


def _axis_samples(scored: Contest) -> dict[Measure, Sample]:
    unit, paired = design(scored)
    groups = [measure_means(group, unit) for group in scored.groups]
    measures, units = list(groups[0].measures), list(groups[0].units | groups[1].units)
    a, b, *controls = (group.on(units, measures) for group in groups)
    if controls:
        # Rounding keeps the last bit of a mean from passing for a gain.
        a, b = (a - controls[0]).round(9), (b - controls[1]).round(9)
    if paired:
        # A unit that one side lacks becomes NaN on both.
        a, b = a + 0 * b, b + 0 * a
    samples = (Sample(known(own_a), known(own_b)) for own_a, own_b in zip(a, b, strict=True))
    return {measure: sample for measure, sample in zip(measures, samples, strict=True) if sample.a and sample.b}


def _seed_of(row: Row) -> int:
    return row.seed


def _gains(means: dict[Hashable, float], control: dict[Hashable, float]) -> dict[Hashable, float]:
    units = [unit for unit in means if unit in control]
    gains = differences_of([means[unit] for unit in units], [control[unit] for unit in units])
    return dict(zip(units, gains, strict=True))
