"""One player's scores on a suite."""

from collections.abc import Iterable, Sequence
from statistics import fmean

import msgspec

from offworld.analysis.compare.overall import ABILITIES, abilities_of
from offworld.analysis.results.averages import grouped
from offworld.analysis.results.rows import Row
from offworld.analysis.results.summary import summarize_player


class LevelScore(msgspec.Struct, frozen=True):
    """`low` and `high` describe the skill's 95% interval."""

    level: int
    seeds: int
    score: float | None
    skill: float | None
    low: float | None
    high: float | None
    failure_rate: float | None


class WorldScore(msgspec.Struct, frozen=True):
    """Levels are never pooled. `skill` is at the `level` that was played most, or last among equals."""

    level: int
    skill: float | None
    levels: list[LevelScore]


class Scores(msgspec.Struct, frozen=True, kw_only=True):
    """The three skills are means over `by_world`, and so hold for its levels only."""

    sentence: str = ""
    player: str
    skill: float | None
    planning: float | None
    discovery: float | None
    by_world: dict[str, WorldScore]

    def __str__(self) -> str:
        return self.sentence


def scores_of(rows: Sequence[Row]) -> Scores:
    """`rows` are in the order of their rounds."""
    by_world = {name: _world_score(own) for name, own in grouped(rows, lambda row: row.world).items()}
    abilities = {row.world: abilities_of(row.world_id) for row in rows}
    means = {
        ability: _mean(own.skill for name, own in by_world.items() if ability in abilities[name])
        for ability in ABILITIES
    }
    return Scores(
        player=rows[0].player,
        skill=_mean(own.skill for own in by_world.values()),
        planning=means["planning"],
        discovery=means["discovery"],
        by_world=by_world,
    )


def _world_score(rows: Sequence[Row]) -> WorldScore:
    levels = []
    for level, own in grouped(rows[::-1], lambda row: row.level or 0).items():
        summary = summarize_player(own)
        skill = summary.skill, summary.skill_low, summary.skill_high
        levels.append(LevelScore(level, len(own), summary.score, *skill, summary.failure_rate))
    main = max(levels, key=lambda each: each.seeds)
    return WorldScore(main.level, main.skill, sorted(levels, key=lambda each: each.level))


def _mean(skills: Iterable[float | None]) -> float | None:
    given = list(skills)
    known = [skill for skill in given if skill is not None]
    return fmean(known) if given and known == given else None
