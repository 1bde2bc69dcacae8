"""Verdicts on results. Each value has the keys of the command's `--json` as its attributes."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from offworld.analysis.compare.gate import gated
from offworld.analysis.compare.sides import Pick, Source, choose_sides, in_arm, meant
from offworld.analysis.compare.verdict import Comparison, compare_sides
from offworld.analysis.noise.repeats import Noise, noise_of
from offworld.analysis.rank.boards import Leaderboard, rank_players
from offworld.api.reading.kept import kept
from offworld.api.reading.loading import PathLike, Results, each_once, loaded
from offworld.core.episode import ScoreRange
from offworld.core.errors import UsageError
from offworld.reports.documents import worded_comparison, worded_leaderboard, worded_noise


@kept
def compare(
    a: Results | PathLike,
    b: Results | PathLike | None = None,
    *,
    label_a: str | None = None,
    label_b: str | None = None,
    arm_a: str | None = None,
    arm_b: str | None = None,
    gain_over: str | None = None,
    gap: float | None = None,
    margin: float | None = None,
    strict: bool = False,
    score_range: ScoreRange | None = None,
    fail_if: str | None = None,
) -> Comparison:
    """Is A better than B, on the seeds that both played? Without `b`, `a` holds both.

    With `fail_if`, which is `worse` or `not-better`, the result's `gate` says whether A passed.
    """
    check_points(gap=gap, margin=margin)
    given = each_once([a] if b is None else [a, b])
    first, *rest = _sources(given, score_range)
    picks = Pick(label_a, arm_a), Pick(label_b, arm_b)
    sides = choose_sides(first, rest[0] if rest else None, *picks, given[0].order, gain_over)
    comparison = compare_sides(*sides, gap=gap, margin=margin, strict=strict, gain_over=gain_over)
    return gated(worded_comparison(comparison, _unstarted(given)), fail_if)


@kept
def rank(*results: Results | PathLike, strict: bool = False, score_range: ScoreRange | None = None) -> Leaderboard:
    """A leaderboard for each set of conditions. Players that cannot be told apart share a rank."""
    given = each_once(results)
    sources = {source.name: source for source in _sources(given, score_range)}
    return worded_leaderboard(rank_players(list(sources.values()), strict), _unstarted(given))


def noise(
    results: Results | PathLike, *, player: str | None = None, arm: str | None = None, gap: float | None = None
) -> list[Noise]:
    """How much each player differs from itself, under each set of conditions."""
    check_points(gap=gap)
    rows = in_arm(loaded(results).source, arm).rows
    chosen = player and meant(player, dict.fromkeys(row.player for row in rows))
    return list(map(worded_noise, noise_of([row for row in rows if chosen in (None, row.player)], gap)))


def check_points(**given: float | None) -> None:
    for name, points in given.items():
        if points is not None and not 0 < points < math.inf:
            raise UsageError(f"The {name} must be a number of points above 0, not {points:g}.")


def _unstarted(given: Sequence[Results]) -> int:
    return sum({id(each): each.unstarted for each in given}.values())


def _sources(given: Sequence[Results], stated: ScoreRange | None) -> list[Source]:
    """The `stated` range holds for the rows that state none."""
    if stated is None:
        return [each.source for each in given]
    low, high = stated
    if not (low < high and math.isfinite(high - low)):
        raise UsageError(f"A range is the lowest and the highest possible score, such as 0,100. Got {low:g},{high:g}.")
    if all(row.score_range for each in given for row in each.episodes):
        raise UsageError("A range is for scores that state no range, and these all do. Leave it out.")
    return [
        Source(str(each.path), [replace(row, score_range=row.score_range or stated) for row in each.episodes])
        for each in given
    ]
