"""Each player's results under each set of conditions."""

from collections.abc import Sequence
from statistics import fmean

import msgspec

from offworld.analysis.results.averages import (
    finished,
    grouped,
    mean_over_worlds,
    score_of,
    unit_means,
    world_of,
)
from offworld.analysis.results.conditions import Conditions, by_conditions
from offworld.analysis.results.cost import Cost, cost_of
from offworld.analysis.results.dealings import dealing_totals
from offworld.analysis.results.frontier import Frontier, frontier_of
from offworld.analysis.results.learning import LearningSummary, learning_of
from offworld.analysis.results.measures import known, measure_means
from offworld.analysis.results.rows import Row
from offworld.analysis.results.skill import SkillScale, skill_over_worlds
from offworld.core.episode import Axes
from offworld.stats.estimate import estimate_mean


class FaultCount(msgspec.Struct, frozen=True):
    message: str
    episodes: int
    seeds: list[int]


class PlayerSummary(msgspec.Struct, frozen=True, kw_only=True):
    """Means are over the worlds with a finished episode. `low` and `high` bound the mean score's 95% interval."""

    player: str
    worlds: int
    score: float | None
    sd: float | None
    low: float | None
    high: float | None
    floor: float | None
    skill: float | None
    skill_low: float | None
    skill_high: float | None
    skill_scale: SkillScale | None
    failure_rate: float | None
    wins: int | None
    finished: int
    unfinished: int
    faulted: int
    faults: list[FaultCount]
    cost: Cost
    axes: dict[str, dict[str, float | None]]
    learning: LearningSummary | None
    dealings: Axes | None = None


class Summary(msgspec.Struct, frozen=True):
    conditions: Conditions
    players: list[PlayerSummary]
    frontier: Frontier | None = None


def summarize(rows: Sequence[Row]) -> list[Summary]:
    """Players are in order of name: an order of score would suggest a ranking that no test has backed."""
    tables = {conditions: grouped(table, lambda row: row.player) for conditions, table in tables_of(rows).items()}
    return [
        Summary(conditions, [summarize_player(own) for own in table.values()], frontier_of(table))
        for conditions, table in tables.items()
    ]


def tables_of(rows: Sequence[Row]) -> dict[Conditions, list[Row]]:
    """The rows of each summary. Players who shared their matches share a table."""
    rows = sorted(rows, key=lambda row: row.player)
    matches = grouped((row for row in rows if row.journal), lambda row: row.journal)
    shared = {path: tuple(sorted(row.player for row in seats)) for path, seats in matches.items() if len(seats) > 1}
    return by_conditions(rows, shared)


def summarize_player(rows: Sequence[Row]) -> PlayerSummary:
    """`rows` are one player's, under one set of conditions."""
    scored = finished(rows)
    scores = list(unit_means(scored, score_of).values())
    score = estimate_mean(scores) if scores else None
    skill = skill_over_worlds(scored)
    contests = [row.won for row in scored if row.won is not None]
    axes: dict[str, dict[str, float | None]] = {}
    if any(row.axes for row in scored):
        measures, _, means = measure_means(scored, world_of)
        for (axis, measure), values in zip(measures, map(known, means), strict=True):
            axes.setdefault(axis, {})[measure] = fmean(values) if values else None
    return PlayerSummary(
        player=rows[0].player,
        worlds=len(scores),
        score=score.mean if score else None,
        sd=score.sd if score else None,
        low=score.low if score else None,
        high=score.high if score else None,
        floor=mean_over_worlds(scored, lambda row: row.floor),
        skill=skill.mean,
        skill_low=skill.low,
        skill_high=skill.high,
        skill_scale=skill.scale,
        failure_rate=mean_over_worlds(scored, lambda row: row.failure_rate),
        wins=sum(contests) if contests else None,
        finished=len(scored),
        unfinished=sum(row.status == "unfinished" for row in rows),
        faulted=sum(row.status == "fault" for row in rows),
        faults=count_faults(rows),
        cost=cost_of(rows),
        axes=axes,
        learning=learning_of(scored),
        dealings=dealing_totals(scored),
    )


def count_faults(rows: Sequence[Row]) -> list[FaultCount]:
    by_message = grouped((row for row in rows if row.status == "fault"), lambda row: row.fault or "no message")
    return [FaultCount(message, len(own), sorted({row.seed for row in own})) for message, own in by_message.items()]
