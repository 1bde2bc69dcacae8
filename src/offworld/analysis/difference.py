"""The difference between two paired sides, in the score or in any other measure."""

from statistics import fmean
from typing import NamedTuple

import msgspec

from offworld.analysis.averages import Reading, measure_of, measures_in, unit_means, world_of
from offworld.analysis.pairing import Pairing
from offworld.stats.estimate import Estimate, estimate_paired, estimate_welch
from offworld.stats.holm import holm


class Difference(NamedTuple):
    """`a` and `b` are the sides' means. `observations` counts each side's worlds, or its repeats of a single world."""

    a: float
    b: float
    observations: tuple[int, int]
    estimate: Estimate


class AxisDifference(msgspec.Struct, frozen=True, kw_only=True):
    """An exploratory finding. `p_holm` is adjusted for all the measures tested beside it."""

    axis: str
    measure: str
    a: float
    b: float
    difference: float
    p_holm: float | None
    differs: bool


def difference_in(pairing: Pairing, read: Reading, alpha: float) -> Difference | None:
    """Paired by world. None if there is no world on which both sides have a reading.

    On a single world the repeats are the observations. They are independent, hence Welch's interval, unless the two
    shared each match: one's gain can then be the other's loss, and only pairing by match allows for that.
    """
    one_world = len({row.world_number for row in pairing.a}) == 1
    unit = (lambda row: row.repeat) if one_world else world_of
    means_a, means_b = unit_means(pairing.a, read, unit), unit_means(pairing.b, read, unit)
    if one_world and pairing.conditions.lineup is None:
        a, b = list(means_a.values()), list(means_b.values())
        estimate = estimate_welch
    else:
        both = sorted(means_a.keys() & means_b.keys())
        a, b = [means_a[key] for key in both], [means_b[key] for key in both]
        estimate = estimate_paired
    return Difference(fmean(a), fmean(b), (len(a), len(b)), estimate(a, b, alpha)) if a and b else None


def axis_differences(pairing: Pairing, alpha: float) -> list[AxisDifference]:
    found = {
        name: difference
        for name in measures_in(pairing.a)
        if (difference := difference_in(pairing, measure_of(*name), alpha))
    }
    tested = {name: p for name, difference in found.items() if (p := difference.estimate.p) is not None}
    adjusted = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [
        AxisDifference(
            axis=axis,
            measure=measure,
            a=difference.a,
            b=difference.b,
            difference=difference.estimate.mean,
            p_holm=adjusted.get((axis, measure)),
            differs=adjusted.get((axis, measure), 1.0) < alpha,
        )
        for (axis, measure), difference in found.items()
    ]
