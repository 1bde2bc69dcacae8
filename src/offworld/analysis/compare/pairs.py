"""The pairs of several worlds, on a scale that they share."""

from collections.abc import Hashable, Sequence
from itertools import count
from statistics import fmean
from typing import Literal, NamedTuple

from offworld.analysis.compare.contests import Contest
from offworld.analysis.compare.difference import design, score_differences, score_sample
from offworld.analysis.compare.sides import in_different_arms
from offworld.analysis.compare.worst_case import extreme_differences
from offworld.analysis.results.averages import finished, grouped
from offworld.analysis.results.ranges import bounds_of
from offworld.analysis.results.rows import Row
from offworld.planning.references import skill_of
from offworld.stats.estimate import differences_of
from offworld.stats.pooled import Difference

Unit = Literal["skill", "points"]

# The most that one pair counts for in a claim about mean skill. Skill has no useful bound of its own, and this one
# holds a collapse to the floor of a player who is twice as far above it as the reference.
SKILL_REACH = 200.0


class Pair(NamedTuple):
    """One observation of a contest. `scores` are A's and B's, and `references` those at skill 0 and 100.

    `seen` is A - B, and `lowest` and `highest` allow for missing scores. All are in the world's points.
    """

    world: str
    level: int | None
    seed: Hashable
    scores: tuple[float, float] | None
    references: tuple[float, float] | None
    seen: float | None
    lowest: float
    highest: float

    def difference(self, points: float, unit: Unit | None) -> Difference:
        least = most = points
        if unit == "skill":
            least, most = -SKILL_REACH, SKILL_REACH
            if self.references and (skill := skill_of(self.references[0] + points, *self.references)) is not None:
                least = most = max(least, min(most, skill))
        return Difference(self.world, self.seed, (points > 0) - (points < 0), least, most)


def pairs_of(contest: Contest) -> list[Pair]:
    """One for each observation that both sides began, in the order planned."""
    scored, begun = contest.scored(), contest.begun()
    seen = lowest = highest = score_differences(scored)
    if any(row.score is None for row in begun.rows):
        ranged = bounds_of(contest.rows).width is not None
        lowest, highest = (extreme_differences(begun, favour_a, ranged) for favour_a in (False, True))
    sample = score_sample(scored)
    scores = dict(zip(sample.units or count(), zip(sample.a, sample.b, strict=False), strict=False)) if sample else {}
    unit, paired = design(begun)
    rows = grouped(begun.rows, unit)
    if not paired:
        # Every repeat of a seed has the same references.
        rows = dict.fromkeys(lowest, rows[unit((scored.a or begun.a)[0])])
    # A gain has no skill, and each arm has a scale of its own.
    scaled = not (contest.controls or in_different_arms(contest.a, contest.b))
    first = begun.a[0]
    order = sorted(lowest, key=lambda key: min((row.place.index if row.place else row.seed) for row in rows[key]))
    return [
        Pair(
            first.world,
            first.level,
            (first.world_id, key if contest.by_seed else index),
            scores.get(key),
            references_of(rows[key]) if scaled else None,
            seen.get(key),
            lowest[key],
            highest[key],
        )
        for index, key in enumerate(order)
    ]


def references_of(rows: Sequence[Row]) -> tuple[float, float] | None:
    """Of episodes on one seed. Both players have the same, so either's will do."""
    known = [
        (row.score_at_0, row.score_at_100)
        for row in finished(rows)
        if row.score_at_0 is not None and row.score_at_100 is not None
    ]
    return (fmean(low for low, _ in known), fmean(high for _, high in known)) if known else None


def scores_by_world(pairs: Sequence[Pair], unit: Unit) -> list[tuple[list[float], list[float]]] | None:
    """A's and B's on each pair that has scores. None if the unit is skill, and some world has none."""
    worlds = []
    for own in grouped((pair for pair in pairs if pair.scores), lambda pair: pair.world).values():
        a, b = ([pair.scores[side] for pair in own if pair.scores] for side in (0, 1))
        if unit == "skill":
            references = [pair.references for pair in own if pair.references]
            if len(references) < len(own):
                return None
            a, b = _as_skills(a, references), _as_skills(b, references)
            if not a:
                return None
        worlds.append((a, b))
    return worlds


def _as_skills(scores: Sequence[float], references: Sequence[tuple[float, float]]) -> list[float]:
    """Their mean is the ratio of means that a report shows, and they spread as it does (the delta method).

    Empty if the references lie too close together.
    """
    at_0, at_100 = map(fmean, zip(*references, strict=True))
    if (mean := skill_of(fmean(scores), at_0, at_100)) is None:
        return []
    return [
        mean + (100 * (score - low) - mean * (high - low)) / (at_100 - at_0)
        for score, (low, high) in zip(scores, references, strict=True)
    ]


def lead_of(pairs: Sequence[Pair], unit: Unit | None) -> float:
    """The worlds' mean of A - B. With no unit, a world's lead is a share of its mean distance between the two."""
    leads = []
    for a, b in scores_by_world(pairs, unit or "points") or ():
        differences = differences_of(a, b)
        leads.append(fmean(differences) / (1 if unit else fmean(map(abs, differences)) or 1))
    gains, losses = (sum(max(0.0, sign * lead) for lead in leads) for sign in (1, -1))
    return differences_of([gains], [losses])[0] / max(1, len(leads))


def skill_if_known(pairs: Sequence[Pair]) -> Unit | None:
    return "skill" if scores_by_world(pairs, "skill") else None
