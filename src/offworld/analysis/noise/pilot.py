"""The smallest gap that a plan can detect, going by the noise of a pilot run."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Literal

import msgspec

from offworld.analysis.compare.sides import Source
from offworld.analysis.noise.repeats import repeated_scores
from offworld.analysis.results.averages import finished, grouped, score_of, unit_means
from offworld.analysis.results.cost import total_dollars
from offworld.analysis.results.ranges import bounds_of
from offworld.analysis.results.rows import Row
from offworld.core.errors import UsageError
from offworld.planning.plan import Plan, Series
from offworld.stats.estimate import ALPHA, differences_of
from offworld.stats.power import smallest_gap
from offworld.stats.variance import pooled_variance
from offworld.stats.verdict import Rule

Basis = Literal["pairs", "repeats", "seeds"]

# A pilot that differs in one of these has scores on another scale, or with other noise.
_MUST_AGREE = ("scenario", "level", "arm", "turns", "tasks", "rules")


class Detectable(msgspec.Struct, frozen=True):
    """`sd` is that of one seed's difference. `affordable` is set if the cost limit buys fewer than `planned`."""

    title: str
    sd: float
    basis: Basis
    planned: int
    gap: float | None
    affordable: int | None
    affordable_gap: float | None


def detectable_gaps(
    plan: Plan, pilot: Source, forecast_prices: Mapping[str, float | None], max_cost: float | None
) -> list[Detectable]:
    """One for each series. `forecast_prices` give an episode's dollars for players whom the pilot does not price."""
    rule = Rule(ALPHA / len(plan.series), plan.stopping != "fixed", plan.stopping == "strict-duel")
    pilots = [_matching(series, pilot) for series in plan.series]
    costs = [_cost(series, rows, forecast_prices) for series, rows in zip(plan.series, pilots, strict=True)]
    total = None if None in costs else sum(filter(None, costs))
    share = max_cost / total if total and max_cost is not None and max_cost < total else None
    found = []
    for series, rows in zip(plan.series, pilots, strict=True):
        sd, basis = _difference_sd(series, rows, pilot.name)
        planned = len(series.seeds)
        affordable = None if share is None else math.floor(share * planned + 1e-9)
        test = rule._replace(reach=bounds_of(rows).width)
        gap, reduced = (smallest_gap(seeds or 0, sd, test) for seeds in (planned, affordable))
        found.append(Detectable(_title(series), sd, basis, planned, gap, affordable, reduced))
    return found


def _title(series: Series) -> str:
    conditions = series.lineups[0].conditions
    terms = (f"{name} {value}" for name in _MUST_AGREE if (value := conditions.options.get(name)) is not None)
    return f"{conditions.world_id} ({', '.join(terms)})"


def _matching(series: Series, pilot: Source) -> list[Row]:
    """The plan's own players if the pilot has two of them or all of them, and otherwise whoever it has."""
    conditions = series.lineups[0].conditions
    rows = [
        row
        for row in finished(pilot.rows)
        if row.world_id == conditions.world_id
        and all(row.options.get(name) == conditions.options.get(name) for name in _MUST_AGREE)
    ]
    if not rows:
        raise UsageError(f"{pilot.name} holds no finished episode of {_title(series)}. Give a pilot played that way.")
    return rows


def _difference_sd(series: Series, rows: Sequence[Row], name: str) -> tuple[float, Basis]:
    """Of several pairs the noisiest is taken, among the plan's own players if the pilot has two of them."""
    players = grouped(rows, lambda row: row.player)
    planned = {
        assignment.player for lineup in series.lineups for assignment in lineup.assignments if assignment.evaluated
    }
    if len(planned & players.keys()) > 1:
        players = {player: own for player, own in players.items() if player in planned}
    # A pilot with more episodes a seed than the plan would otherwise look quieter than the plan will be.
    means = [unit_means(_first(series.per_world, own), score_of, lambda row: row.seed) for own in players.values()]
    pairs = [_paired_variance(a, b) for a, b in combinations(means, 2)]
    repeats = [2 * (pooled_variance(repeated_scores(own)) or 0) / series.per_world for own in players.values()]
    seeds = [2 * (pooled_variance([list(own.values())]) or 0) for own in means]
    estimates: dict[Basis, list[float]] = {"pairs": pairs, "repeats": repeats, "seeds": seeds}
    for basis, variances in estimates.items():
        if any(variances):
            return math.sqrt(max(variances)), basis
    raise UsageError(
        f"{name} shows no noise to plan by. A pilot needs two or more seeds or repeats whose scores differ."
    )


def _first(count: int, rows: Sequence[Row]) -> list[Row]:
    return [row for own in grouped(rows, lambda row: row.seed).values() for row in own[:count]]


def _paired_variance(a: Mapping[int, float], b: Mapping[int, float]) -> float:
    both = a.keys() & b.keys()
    return pooled_variance([differences_of([a[seed] for seed in both], [b[seed] for seed in both])]) or 0.0


def _cost(series: Series, rows: Sequence[Row], forecast_prices: Mapping[str, float | None]) -> float | None:
    played = grouped(rows, lambda row: row.player)
    prices = []
    for assignment in (
        assignment for lineup in series.lineups for assignment in lineup.assignments if not assignment.kind.is_built_in
    ):
        own = played.get(assignment.player, [])
        observed = fmean(row.dollars or 0 for row in own) if own and total_dollars(own) is not None else None
        prices.append(forecast_prices.get(assignment.player) if observed is None else observed)
    return None if None in prices else sum(filter(None, prices)) * series.per_world * len(series.seeds)
