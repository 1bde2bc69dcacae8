"""Is A better than B, how sure is that, and what would it take to know?"""

from collections.abc import Sequence

import msgspec

from offworld.analysis.averages import score_of
from offworld.analysis.conditions import Conditions
from offworld.analysis.cost import total_dollars
from offworld.analysis.difference import AxisDifference, axis_differences, difference_in
from offworld.analysis.pairing import LeftOut, Pairing, pair
from offworld.analysis.sides import Side, Source, sides_across
from offworld.analysis.summary import PlayerSummary, summarize_player
from offworld.analysis.wording import printable
from offworld.core.errors import UsageError
from offworld.runs.rows import Row
from offworld.stats.estimate import ALPHA, Estimate, Method
from offworld.stats.power import agreeing_signs_needed, observations_needed
from offworld.stats.verdict import Verdict, decide, is_no_worse

_MOST_REASONS = 4


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """The verdict under one set of conditions. `difference` is A - B, and `method` is None with too little data."""

    conditions: Conditions
    worlds: int
    observations: tuple[int, int]
    difference: float
    low: float | None
    high: float | None
    confidence: float
    sd: float | None
    p: float | None
    method: Method | None
    verdict: Verdict
    no_worse: bool | None
    # A betting interval needs a range that scores are known to lie in, and no world states one.
    robust: bool | None = None
    gap: float
    worlds_needed: int | None
    dollars_per_world: float | None
    dollars_needed: float | None
    seats: tuple[list[str], list[str]]
    a: PlayerSummary
    b: PlayerSummary
    exploratory: list[AxisDifference]


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    """`gap` and `margin` are as the user gave them. There is at least one finding."""

    label_a: str
    label_b: str
    gap: float | None
    margin: float | None
    findings: list[Finding]
    left_out: list[LeftOut]


def compare_players(
    rows_a: Sequence[Row], rows_b: Sequence[Row], *, gap: float | None = None, margin: float | None = None
) -> Comparison:
    """Compares one player's rows with another's, under their own names."""
    return compare_sides(*sides_across(Source("A", rows_a), Source("B", rows_b), None, None), gap=gap, margin=margin)


def compare_sides(a: Side, b: Side, *, gap: float | None = None, margin: float | None = None) -> Comparison:
    """Each of k sets of conditions is judged at 5% / k (Bonferroni), so that a verdict agrees with its interval.

    Raises `UsageError` if nothing can be paired.
    """
    pairings, left_out = pair(a, b)
    if not pairings:
        headline = f"A ({a.label}) and B ({b.label}) have finished no world under the same conditions."
        reasons = [f"  {entry}" for entry in left_out[:_MOST_REASONS]]
        raise UsageError("\n".join(map(printable, [headline, *reasons])))
    findings = [_judge(pairing, ALPHA / len(pairings), gap, margin) for pairing in pairings]
    return Comparison(label_a=a.label, label_b=b.label, gap=gap, margin=margin, findings=findings, left_out=left_out)


def _judge(pairing: Pairing, alpha: float, gap: float | None, margin: float | None) -> Finding:
    difference = difference_in(pairing, score_of, alpha)
    assert difference is not None, "a finished episode has a score"
    estimate = difference.estimate
    worlds = len({row.world_number for row in pairing.a})
    needed = _worlds_needed(estimate, gap, alpha)
    price = _price_per_observation(pairing, difference.observations)
    return Finding(
        conditions=pairing.conditions,
        worlds=worlds,
        observations=difference.observations,
        difference=estimate.mean,
        low=estimate.low,
        high=estimate.high,
        confidence=1 - alpha,
        sd=estimate.sd,
        p=estimate.p,
        method=estimate.method,
        verdict=decide(estimate, alpha, margin),
        no_worse=None if margin is None else is_no_worse(estimate, margin),
        gap=abs(estimate.mean) if gap is None else gap,
        worlds_needed=needed,
        dollars_per_world=price,
        dollars_needed=None if price is None or needed is None else price * needed,
        seats=(sorted({row.seat for row in pairing.a}), sorted({row.seat for row in pairing.b})),
        a=summarize_player(pairing.a),
        b=summarize_player(pairing.b),
        exploratory=axis_differences(pairing, alpha),
    )


def _worlds_needed(estimate: Estimate, gap: float | None, alpha: float) -> int | None:
    if estimate.sd:
        return observations_needed(estimate.mean if gap is None else gap, estimate.sd, alpha)
    # With no spread to plan by, all that can be said is how long the same lead has to last.
    return agreeing_signs_needed(alpha) if estimate.method and estimate.mean and gap is None else None


def _price_per_observation(pairing: Pairing, observations: tuple[int, int]) -> float | None:
    """What both sides paid for a world with all its repeats, or for one repeat where there is a single world."""
    dollars_a, dollars_b = total_dollars(pairing.a), total_dollars(pairing.b)
    if dollars_a is None or dollars_b is None:
        return None
    return dollars_a / observations[0] + dollars_b / observations[1]
