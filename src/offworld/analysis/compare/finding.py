"""The verdict under one set of conditions, and what it would take to know more."""

from statistics import fmean

import msgspec

from offworld.analysis.compare.contests import Contest
from offworld.analysis.compare.difference import (
    AxisDifference,
    Sample,
    axis_differences,
    score_differences,
    score_sample,
)
from offworld.analysis.compare.repeats import same_seats
from offworld.analysis.compare.worst_case import extreme_differences
from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.cost import total_dollars
from offworld.analysis.results.ranges import bounds_of
from offworld.analysis.results.summary import PlayerSummary, summarize_player
from offworld.core.episode import ScoreRange
from offworld.core.errors import UsageError
from offworld.planning.plan import Stopping
from offworld.stats.power import observations_needed
from offworld.stats.signs import record_of
from offworld.stats.verdict import (
    Claim,
    Decision,
    Evidence,
    Method,
    Rule,
    Verdict,
    Withheld,
    decide,
    mean_bounds,
    p_for_b,
    two_sided_p,
)


class NothingToPair(UsageError):
    """The two sides have no seed that counts."""


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    """The verdict under one set of conditions. `difference` is A - B, and `method` is None with too little data.

    `means` are the two that it is the difference of: scores, or gains over a control. `low` and `high` only describe
    it, except under the method `betting`. docs/reference/verdict-json.md has every field.
    """

    sentence: str = ""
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
    p_worse: float
    p_worse_unscored: float
    p_least: float
    method: Method | None
    verdict: Verdict
    claim: Claim | None
    withheld: Withheld | None
    wins: int
    losses: int
    ties: int
    no_worse: bool | None
    # Whether the claim is about the mean. None if the scores state no range.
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
    unequal_seats: bool
    a: PlayerSummary
    b: PlayerSummary
    exploratory: list[AxisDifference]


def judge(contest: Contest, rule: Rule, gap: float | None, margin: float | None) -> Finding:
    bounds = bounds_of(contest.rows)
    if rule.strict:
        bounds.require()
    scored, begun = contest.scored(), contest.begun()
    sample = score_sample(scored)
    if sample is None:
        raise NothingToPair("The two share one seed, and no repeat of it that both finished.")
    estimate = rule.describe(sample.a, sample.b, paired=sample.units is not None)
    unscored = sum(row.score is None for row in begun.rows)
    seen = lowest = highest = list(score_differences(scored).values())
    if unscored:
        lowest, highest = (
            list(extreme_differences(begun, favour_a, rule.reach is not None).values()) for favour_a in (False, True)
        )
    evidence = Evidence(estimate.mean, seen, lowest, highest, same_seats(begun.a, begun.b))
    enough = estimate.sd is not None
    verdict, claim, withheld = decide(evidence, rule, margin) if enough else Decision()
    record = record_of(seen)
    robust_low, robust_high = mean_bounds(evidence, rule) or (None, None)

    def seeds_needed(test: Rule) -> int | None:
        # With no spread to plan by, all that can be said is how long the same lead has to last.
        if estimate.sd is None or (gap is not None and not estimate.sd):
            return None
        return observations_needed(estimate.mean if gap is None else gap, estimate.sd, test)

    needed = seeds_needed(rule._replace(anytime=False))
    price = _price_per_observation(scored, sample)
    return Finding(
        conditions=contest.conditions,
        stopping=contest.stopping,
        worlds=len({row.world_number for row in scored.a}),
        observations=(len(sample.a), len(sample.b)),
        means=(fmean(sample.a), fmean(sample.b)),
        difference=estimate.mean,
        low=robust_low if rule.strict else estimate.low,
        high=robust_high if rule.strict else estimate.high,
        confidence=1 - rule.alpha,
        sd=estimate.sd,
        p=two_sided_p(seen, rule) if enough else None,
        p_worse=p_for_b(seen, rule) if enough else 1.0,
        p_worse_unscored=p_for_b(lowest, rule) if enough else 1.0,
        p_least=rule.p([rule.reach or 1.0] * len(seen)),
        method=rule.method if enough else None,
        verdict=verdict,
        claim=claim,
        withheld=withheld,
        wins=record.wins,
        losses=record.losses,
        ties=record.ties,
        no_worse=None if margin is None else evidence.same_seats and robust_low is not None and robust_low >= -margin,
        robust=claim == "mean" if bounds.stated else None,
        robust_low=robust_low,
        robust_high=robust_high,
        score_range=bounds.stated,
        out_of_range=bounds.broken,
        unscored=unscored,
        survives_worst_case=bool(claim) if unscored and (claim or withheld == "unscored") else None,
        gap=abs(estimate.mean) if gap is None else gap,
        worlds_needed=needed,
        worlds_needed_anytime=seeds_needed(rule._replace(anytime=True)),
        worlds_needed_robust=seeds_needed(rule._replace(strict=True)),
        dollars_per_world=price,
        dollars_needed=None if price is None or needed is None else price * needed,
        seats=(sorted({row.seat for row in scored.a}), sorted({row.seat for row in scored.b})),
        unequal_seats=not evidence.same_seats,
        a=summarize_player(scored.a),
        b=summarize_player(scored.b),
        exploratory=axis_differences(scored, rule, unscored, evidence.same_seats),
    )


def _price_per_observation(scored: Contest, sample: Sample) -> float | None:
    """What both sides paid for a seed with all its repeats and controls, or for one repeat of a single seed."""
    dollars_a, dollars_b = (
        total_dollars([row for group in scored.groups[side::2] for row in group]) for side in (0, 1)
    )
    if dollars_a is None or dollars_b is None:
        return None
    return dollars_a / len(sample.a) + dollars_b / len(sample.b)
