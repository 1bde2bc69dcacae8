"""Is A better than B, and how sure is that?"""

from collections.abc import Sequence

import msgspec

from offworld.analysis.compare.finding import Finding, NothingToPair, judge
from offworld.analysis.compare.gate import Gate
from offworld.analysis.compare.overall import Part, judge_together
from offworld.analysis.compare.pairing import LeftOut, match_sides
from offworld.analysis.compare.pairs import Unit
from offworld.analysis.compare.sides import Side, Source, sides_across, with_arms_named, with_control
from offworld.analysis.results.rows import Row
from offworld.analysis.wording import printable
from offworld.stats.verdict import (
    Claim,
    Verdict,
)

_MOST_REASONS = 4


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    """`gap`, `margin` and `gain_over` are as the user gave them. There is at least one finding.

    With several, and in a bench, the verdict and the difference are those of `overall`, and the counts are sums.
    `unit` is that of the difference and the margin. docs/reference/verdict-json.md has every field.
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
    unit: Unit | None
    overall: Part | None
    planning: Part | None
    discovery: Part | None
    by_world: dict[str, Part]
    findings: list[Finding]
    left_out: list[LeftOut]
    unpaired_worlds: list[str]
    unstarted: int = 0
    gate: Gate | None = None

    @property
    def top(self) -> Part | Finding:
        """What the verdict is that of."""
        return self.overall or self.findings[0]

    @property
    def is_bench(self) -> bool:
        return self.findings[0].stopping == "bench"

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
    contests, alpha, left_out, scoreless = match_sides(a, b, strict)
    if not contests:
        headline = f"A ({a.label}) and B ({b.label}) have finished no seed under the same conditions."
        reasons = [f"  {entry}" for entry in left_out[:_MOST_REASONS]]
        raise NothingToPair("\n".join(map(printable, [headline, *reasons])))
    findings = [judge(contest, contest.rule(alpha, strict), gap, margin) for contest in contests]
    only = findings[0] if len(findings) == 1 and findings[0].stopping != "bench" else None
    together = None if only else judge_together([*contests, *scoreless], strict, margin)
    top = together.overall if together else findings[0]
    return Comparison(
        verdict=top.verdict,
        claim=top.claim,
        robust=None if any(each.robust is None for each in findings) else top.claim == "mean",
        worlds=sum(finding.worlds for finding in findings),
        wins=sum(finding.wins for finding in findings),
        losses=sum(finding.losses for finding in findings),
        ties=sum(finding.ties for finding in findings),
        difference=top.difference,
        low=top.low,
        high=top.high,
        worlds_needed=only.worlds_needed if only else None,
        dollars_needed=only.dollars_needed if only else None,
        label_a=a.label,
        label_b=b.label,
        gap=gap,
        margin=margin,
        gain_over=gain_over,
        unit=together.overall.unit if together else "points",
        overall=together.overall if together else None,
        planning=together.by_ability.get("planning") if together else None,
        discovery=together.by_ability.get("discovery") if together else None,
        by_world=together.by_world if together else {},
        findings=findings,
        left_out=left_out,
        unpaired_worlds=[] if findings[0].stopping == "bench" else _unpaired_worlds(b, findings),
    )


def _unpaired_worlds(side: Side, findings: Sequence[Finding]) -> list[str]:
    return sorted({row.world_id for row in side.rows} - {finding.conditions.world_id for finding in findings})
