"""One verdict over several worlds or sets of conditions, and beneath it one for each ability and each world."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple, get_args

import msgspec

from offworld.analysis.compare.contests import Contest
from offworld.analysis.compare.pairs import (
    SKILL_REACH,
    Pair,
    Unit,
    lead_of,
    pairs_of,
    scores_by_world,
    skill_if_known,
)
from offworld.analysis.compare.repeats import same_seats
from offworld.analysis.results.averages import grouped
from offworld.analysis.results.conditions import facts_if_installed
from offworld.analysis.results.ranges import bounds_of
from offworld.core.episode import Ability
from offworld.core.errors import UsageError
from offworld.stats.estimate import ALPHA, Estimate, differences_of, estimate_stratified
from offworld.stats.pooled import PooledRule
from offworld.stats.sequential import estimate_anytime
from offworld.stats.signs import record_of
from offworld.stats.verdict import Claim, Evidence, Verdict, Withheld, decide, mean_bounds, p_for_b, two_sided_p

ABILITIES: tuple[Ability, ...] = get_args(Ability)


class Part(msgspec.Struct, frozen=True, kw_only=True):
    """The verdict over some `worlds`, which have equal weight. docs/reference/verdict-json.md has every field.

    `a`, `b` and their `difference` are in the `unit`, and None if the worlds share none.
    """

    sentence: str = ""
    worlds: list[str]
    conditions: int
    levels: dict[int, int]
    verdict: Verdict
    claim: Claim | None
    withheld: Withheld | None
    pairs: int
    wins: int
    losses: int
    ties: int
    unit: Unit | None
    a: float | None
    b: float | None
    difference: float | None
    low: float | None
    high: float | None
    sd: float | None
    confidence: float
    p: float
    p_worse: float
    p_worse_unscored: float
    p_least: float
    anytime: bool
    no_worse: bool | None
    robust_low: float | None
    robust_high: float | None
    unscored: int


class Together(NamedTuple):
    overall: Part
    by_ability: dict[Ability, Part]
    by_world: dict[str, Part]


class _Stratum(NamedTuple):
    contest: Contest
    pairs: list[Pair]

    @property
    def world(self) -> str:
        return self.pairs[0].world


def abilities_of(world_id: str) -> tuple[Ability, ...]:
    facts = facts_if_installed(world_id)
    return facts.abilities if facts else ()


def judge_together(contests: Sequence[Contest], strict: bool, margin: float | None) -> Together:
    """The abilities share one alpha, and so do the worlds. The margin is in the unit of the whole."""
    seeds = Counter(
        world for world, _ in {(row.world, row.world_number) for each in contests for row in each.begun().a}
    )
    by_seed = (each._replace(by_seed=each.by_seed or seeds[each.a[0].world] > 1) for each in contests)
    strata = [_Stratum(contest, pairs) for contest in by_seed if (pairs := pairs_of(contest))]
    unit = _unit(strata)
    if strict and unit is None:
        raise UsageError(
            "--strict over several worlds tests the mean skill, and some of these scores have no skill. "
            "Run the same command again without --no-skill."
        )

    def part(own: Sequence[_Stratum], claims: int) -> Part:
        own_unit = unit or _unit(own)
        return _part(own, own_unit, PooledRule(ALPHA / claims, strict=strict), margin if unit else None)

    worlds = grouped(strata, lambda each: each.world)
    abilities = {
        ability: own
        for ability in ABILITIES
        if (own := [each for each in strata if ability in abilities_of(each.contest.conditions.world_id)])
    }
    return Together(
        part(strata, 1),
        {ability: part(own, len(abilities)) for ability, own in abilities.items()},
        {world: part(own, len(worlds)) for world, own in worlds.items()},
    )


def _unit(strata: Sequence[_Stratum]) -> Unit | None:
    """Points mean the same within one world, and in worlds with one range."""
    skill = skill_if_known([pair for each in _in_rounds(strata) for pair in each.pairs])
    if strata[0].contest.stopping == "bench":
        return skill
    if len({each.world for each in strata}) == 1:
        return "points"
    ranges = {bounds_of(each.contest.rows).stated for each in strata}
    return skill or ("points" if len(ranges) == 1 and None not in ranges else None)


def _in_rounds(strata: Sequence[_Stratum]) -> Sequence[_Stratum]:
    """Where the number of seeds may have depended on the results, so might the weights. Equal numbers rule that out."""
    if {each.contest.stopping for each in strata} in ({"fixed"}, {"bench"}):
        return strata
    fewest = min(len(each.pairs) for each in strata)
    return [each._replace(pairs=each.pairs[:fewest]) for each in strata]


def _part(strata: Sequence[_Stratum], unit: Unit | None, rule: PooledRule, margin: float | None) -> Part:
    contests = [each.contest.begun() for each in strata]
    pairs = [pair for each in _in_rounds(strata) for pair in each.pairs]
    if unit == "skill" and not skill_if_known(pairs):
        unit = None
    anytime = any(each.stopping != "fixed" for each in contests)
    rule = rule._replace(anytime=anytime, reach=_reach(contests, unit), alike=len(contests) == 1)
    evidence = Evidence(
        lead_of(pairs, unit),
        [pair.difference(pair.seen, unit) for pair in pairs if pair.seen is not None],
        [pair.difference(pair.lowest, unit) for pair in pairs],
        [pair.difference(pair.highest, unit) for pair in pairs],
        all(same_seats(each.a, each.b) for each in contests),
    )
    verdict, claim, withheld = decide(evidence, rule, margin)
    record = record_of([each.sign for each in evidence.seen])
    robust_low, robust_high = mean_bounds(evidence, rule) or (None, None)
    scores = scores_by_world(pairs, unit) if unit else None
    estimate = _described(scores, rule) if scores else Estimate(0.0)
    worlds = list(dict.fromkeys(each.world for each in strata))
    levels = Counter(pair.level for pair in pairs if pair.level is not None and pair.scores and len(worlds) == 1)
    return Part(
        worlds=worlds,
        conditions=len(strata),
        levels=dict(sorted(levels.items())),
        verdict=verdict,
        claim=claim,
        withheld=withheld,
        pairs=sum(record),
        wins=record.wins,
        losses=record.losses,
        ties=record.ties,
        unit=unit,
        a=fmean(fmean(a) for a, _ in scores) if scores else None,
        b=fmean(fmean(b) for _, b in scores) if scores else None,
        difference=evidence.lead if scores else None,
        low=robust_low if rule.strict else estimate.low,
        high=robust_high if rule.strict else estimate.high,
        sd=estimate.sd,
        confidence=1 - rule.alpha,
        p=two_sided_p(evidence.seen, rule),
        p_worse=p_for_b(evidence.seen, rule),
        p_worse_unscored=p_for_b(evidence.lowest, rule),
        p_least=rule.p([each._replace(sign=1, least=rule.reach or 0) for each in evidence.seen]),
        anytime=rule.anytime,
        no_worse=None if margin is None else evidence.same_seats and robust_low is not None and robust_low >= -margin,
        robust_low=robust_low,
        robust_high=robust_high,
        unscored=sum(row.score is None for each in contests for row in each.rows),
    )


def _reach(contests: Sequence[Contest], unit: Unit | None) -> float | None:
    if unit != "points":
        return SKILL_REACH if unit else None
    reaches = [each.rule(ALPHA, strict=False).reach or 0 for each in contests]
    return max(reaches) if all(reaches) else None


def _described(scores: Sequence[tuple[list[float], list[float]]], rule: PooledRule) -> Estimate:
    worlds = [differences_of(a, b) for a, b in scores]
    if not rule.anytime or len(set(map(len, worlds))) > 1:
        return estimate_stratified(worlds, rule.alpha)
    return estimate_anytime([each for own in worlds for each in own], rule.alpha)
