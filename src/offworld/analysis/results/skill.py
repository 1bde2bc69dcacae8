"""A player's skill over all its worlds."""

from collections.abc import Sequence
from statistics import fmean

import msgspec

from offworld.analysis.results.averages import score_of, unit_means
from offworld.analysis.results.rows import Row
from offworld.planning.references import skill_of
from offworld.stats.ratio import ratio_interval


class SkillScale(msgspec.Struct, frozen=True):
    """The reference players, and their mean scores in one player's seats.

    The scores are None while any of its finished episodes lacks them, and `missing` counts those.
    """

    player_at_0: str
    player_at_100: str
    score_at_0: float | None
    score_at_100: float | None
    missing: int


class Skill(msgspec.Struct, frozen=True):
    scale: SkillScale | None = None
    mean: float | None = None
    low: float | None = None
    high: float | None = None


def skill_over_worlds(scored: Sequence[Row]) -> Skill:
    """A ratio of means, so that a world where the references lie close together cannot swamp the others.

    It covers the same episodes as the mean score, or none.
    """
    players = next((row.skill_scale for row in scored if row.skill_scale), None)
    if players is None:
        return Skill()
    if missing := sum(row.score_at_0 is None or row.score_at_100 is None for row in scored):
        return Skill(SkillScale(*players, None, None, missing))
    scores = list(unit_means(scored, score_of).values())
    at_0 = list(unit_means(scored, lambda row: row.score_at_0).values())
    at_100 = list(unit_means(scored, lambda row: row.score_at_100).values())
    scale = SkillScale(*players, fmean(at_0), fmean(at_100), missing=0)
    mean = skill_of(fmean(scores), fmean(at_0), fmean(at_100))
    gains, spans = ([each - low for each, low in zip(side, at_0, strict=True)] for side in (scores, at_100))
    if mean is not None and (ends := ratio_interval(gains, spans)):
        return Skill(scale, mean, 100 * ends[0], 100 * ends[1])
    return Skill(scale, mean)
