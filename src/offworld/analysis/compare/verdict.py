"""Is A better than B, how sure is that, and what would it take to know?"""

from collections.abc import Sequence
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
from offworld.analysis.compare.pairing import LeftOut, match_sides
from offworld.analysis.compare.repeats import same_seats
from offworld.analysis.compare.sides import Side, Source, sides_across, with_arms_named, with_control
from offworld.analysis.compare.worst_case import extreme_differences
from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.cost import total_dollars
from offworld.analysis.results.ranges import bounds_of
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import PlayerSummary, summarize_player
from offworld.analysis.wording import printable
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
    two_sided_p,
)

_MOST_REASONS = 4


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


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    """`gap`, `margin` and `gain_over` are as the user gave them. There is at least one finding.

    With several, the verdict is the one that all share, the claim is the weakest, and the counts are sums. What
    belongs to one set of conditions is then None.
    """

    sentence: str = ""
    verdict: Verdict
    claim: Claim | None
    robust: bool | None
    worlds: int
    wins: int
    losses: int
    ties: int
    difference: float | None
    low: float | None
    high: float | None
    worlds_needed: int | None
    dollars_needed: float | None
    label_a: str
    label_b: str
    gap: float | None
    margin: float | None
    gain_over: str | None
    findings: list[Finding]
    left_out: list[LeftOut]
    unstarted: int = 0

    def __str__(self) -> str:
        return self.sentence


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
        headline = f"A ({a.label}) and B ({b.label}) have finished no seed under the same conditions."
        reasons = [f"  {entry}" for entry in left_out[:_MOST_REASONS]]
        raise NothingToPair("\n".join(map(printable, [headline, *reasons])))
    findings = [_judge(contest, contest.rule(alpha, strict), gap, margin) for contest in contests]
    verdicts = {finding.verdict for finding in findings}
    verdict = verdicts.pop() if len(verdicts) == 1 else "undecided"
    claim: Claim = "mean" if all(finding.claim == "mean" for finding in findings) else "wins"
    only = findings[0] if len(findings) == 1 else None
    return Comparison(
        verdict=verdict,
        claim=None if verdict == "undecided" else claim,
        robust=None if any(each.robust is None for each in findings) else verdict != "undecided" and claim == "mean",
        worlds=sum(finding.worlds for finding in findings),
        wins=sum(finding.wins for finding in findings),
        losses=sum(finding.losses for finding in findings),
        ties=sum(finding.ties for finding in findings),
        difference=only.difference if only else None,
        low=only.low if only else None,
        high=only.high if only else None,
        worlds_needed=only.worlds_needed if only else None,
        dollars_needed=only.dollars_needed if only else None,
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
    scored, begun = contest.scored(), contest.begun()
    sample = score_sample(scored)
    if sample is None:
        raise NothingToPair("The two share one seed, and no repeat of it that both finished.")
    estimate = rule.describe(*sample)
    unscored = sum(row.score is None for row in begun.rows)
    seen = lowest = highest = score_differences(scored)
    if unscored:
        lowest, highest = (extreme_differences(begun, favour_a, rule.reach is not None) for favour_a in (False, True))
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
