"""Is A better than B, how sure is that, and what would it take to know?"""

from collections.abc import Sequence
from statistics import fmean

import msgspec

from offworld.analysis.conditions import Conditions
from offworld.analysis.contests import Contest
from offworld.analysis.cost import total_dollars
from offworld.analysis.difference import AxisDifference, Sample, axis_differences, score_sample
from offworld.analysis.pairing import LeftOut, match_sides
from offworld.analysis.ranges import bounds_of
from offworld.analysis.sides import Side, Source, sides_across, with_arms_named, with_control
from offworld.analysis.summary import PlayerSummary, summarize_player
from offworld.analysis.wording import printable
from offworld.analysis.worst_case import survives_worst_case, unscored_in
from offworld.core.episode import ScoreRange
from offworld.core.errors import UsageError
from offworld.runs.rows import Row, Stopping
from offworld.stats.betting import differences_to_win
from offworld.stats.estimate import Estimate, Method
from offworld.stats.power import agreeing_signs_needed, observations_needed
from offworld.stats.rule import Rule
from offworld.stats.verdict import Verdict, decide, is_no_worse, supports

_MOST_REASONS = 4


class NothingToPair(UsageError):
    """The two sides have no world that counts."""


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """The verdict under one set of conditions. `difference` is A - B, and `method` is None with too little data.

    `means` are the two that it is the difference of: scores, or gains over a control.
    """

    conditions: Conditions
    stopping: Stopping
    worlds: int
    observations: tuple[int, int]
    means: tuple[float, float]
    difference: float
    low: float | None
    high: float | None
    confidence: float
    sd: float | None
    p: float | None
    method: Method | None
    verdict: Verdict
    no_worse: bool | None
    # Whether there is a verdict and the betting interval backs it. None if the scores state no range.
    robust: bool | None
    robust_low: float | None
    robust_high: float | None
    score_range: ScoreRange | None
    out_of_range: bool
    unscored: int
    survives_worst_case: bool | None
    gap: float
    worlds_needed: int | None
    worlds_needed_anytime: int | None
    worlds_needed_robust: int | None
    dollars_per_world: float | None
    dollars_needed: float | None
    seats: tuple[list[str], list[str]]
    a: PlayerSummary
    b: PlayerSummary
    exploratory: list[AxisDifference]


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    """`gap`, `margin` and `gain_over` are as the user gave them. There is at least one finding."""

    label_a: str
    label_b: str
    gap: float | None
    margin: float | None
    gain_over: str | None
    findings: list[Finding]
    left_out: list[LeftOut]


def compare_players(
    rows_a: Sequence[Row],
    rows_b: Sequence[Row],
    *,
    gap: float | None = None,
    margin: float | None = None,
    strict: bool = False,
    gain_over: str | None = None,
) -> Comparison:
    """Compares one player's rows with another's, under their own names."""
    sides = sides_across(Source("A", rows_a), Source("B", rows_b), None, None)
    return compare_sides(*sides, gap=gap, margin=margin, strict=strict, gain_over=gain_over)


def compare_sides(
    a: Side,
    b: Side,
    *,
    gap: float | None = None,
    margin: float | None = None,
    strict: bool = False,
    gain_over: str | None = None,
) -> Comparison:
    """Raises `UsageError` if nothing can be paired, or if `strict` has no range to rest on."""
    if gain_over is not None:
        a, b = with_control(a, gain_over), with_control(b, gain_over)
    a, b = with_arms_named(a, b)
    contests, alpha, left_out = match_sides(a, b, strict)
    if not contests:
        headline = f"A ({a.label}) and B ({b.label}) have finished no world under the same conditions."
        reasons = [f"  {entry}" for entry in left_out[:_MOST_REASONS]]
        raise NothingToPair("\n".join(map(printable, [headline, *reasons])))
    findings = [_judge(contest, contest.rule(alpha, strict), gap, margin) for contest in contests]
    return Comparison(
        label_a=a.label,
        label_b=b.label,
        gap=gap,
        margin=margin,
        gain_over=gain_over,
        findings=findings,
        left_out=left_out,
    )


def _judge(contest: Contest, rule: Rule, gap: float | None, margin: float | None) -> Finding:
    bounds = bounds_of(contest.rows)
    if rule.strict:
        bounds.require()
    scored = contest.scored()
    sample = score_sample(scored)
    if sample is None:
        raise NothingToPair("The two share one world, and no repeat of it that both finished.")
    estimate = sample.estimate(rule)
    bet = estimate if rule.strict else rule.bet(sample.a, sample.b)
    verdict = decide(estimate, rule.alpha, margin)
    needed = _worlds_needed(estimate, gap, rule.alpha, anytime=False)
    price = _price_per_observation(scored, sample)
    return Finding(
        conditions=contest.conditions,
        stopping=contest.stopping,
        worlds=len({row.world_number for row in scored.a}),
        observations=(len(sample.a), len(sample.b)),
        means=(fmean(sample.a), fmean(sample.b)),
        difference=estimate.mean,
        low=estimate.low,
        high=estimate.high,
        confidence=1 - rule.alpha,
        sd=estimate.sd,
        p=estimate.p,
        method=estimate.method,
        verdict=verdict,
        no_worse=None if margin is None else is_no_worse(estimate, margin),
        robust=supports(bet, verdict, rule.alpha, margin) if bounds.stated else None,
        robust_low=bet.low,
        robust_high=bet.high,
        score_range=bounds.stated,
        out_of_range=bounds.broken,
        unscored=unscored_in(contest),
        survives_worst_case=survives_worst_case(contest, rule, verdict, margin),
        gap=abs(estimate.mean) if gap is None else gap,
        worlds_needed=needed,
        worlds_needed_anytime=_worlds_needed(estimate, gap, rule.alpha, anytime=True),
        worlds_needed_robust=_worlds_for_robust(sample, rule) if estimate.method else None,
        dollars_per_world=price,
        dollars_needed=None if price is None or needed is None else price * needed,
        seats=(sorted({row.seat for row in scored.a}), sorted({row.seat for row in scored.b})),
        a=summarize_player(scored.a),
        b=summarize_player(scored.b),
        exploratory=axis_differences(scored, rule.alpha),
    )


def _worlds_needed(estimate: Estimate, gap: float | None, alpha: float, anytime: bool) -> int | None:
    if estimate.sd:
        return observations_needed(estimate.mean if gap is None else gap, estimate.sd, alpha, anytime)
    # With no spread to plan by, all that can be said is how long the same lead has to last.
    return agreeing_signs_needed(alpha) if estimate.method and estimate.mean and gap is None else None


def _worlds_for_robust(sample: Sample, rule: Rule) -> int | None:
    differences = [a - b for a, b in zip(sample.a, sample.b, strict=False)]
    return None if rule.reach is None else differences_to_win(differences, rule.reach, rule.alpha)


def _price_per_observation(scored: Contest, sample: Sample) -> float | None:
    """What both sides paid for a world with all its repeats and controls, or for one repeat of a single world."""
    dollars_a, dollars_b = (
        total_dollars([row for group in scored.groups[side::2] for row in group]) for side in (0, 1)
    )
    if dollars_a is None or dollars_b is None:
        return None
    return dollars_a / len(sample.a) + dollars_b / len(sample.b)
