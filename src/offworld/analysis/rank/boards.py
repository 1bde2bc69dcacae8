"""Who leads? A board for each set of conditions, in which all claims hold together with 95% confidence.

Winning more often is not transitive, so a rank is defined by pairs alone: one more than the number who beat the player.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from math import comb
from statistics import fmean
from typing import NamedTuple

import msgspec

from offworld.analysis.compare.repeats import evened, seat_shares
from offworld.analysis.compare.sides import Source
from offworld.analysis.compare.worst_case import filled
from offworld.analysis.rank.fields import FEWEST_WORLDS, UNSCORED, Field, Omitted, fields_of
from offworld.analysis.results.averages import score_of, unit_means
from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.cost import Cost
from offworld.analysis.results.learning import extremes_of, scores_by_world
from offworld.analysis.results.ranges import bounds_of
from offworld.analysis.results.summary import summarize_player
from offworld.core.errors import UsageError
from offworld.stats.estimate import ALPHA, differences_of
from offworld.stats.ranks import shared_ranks, spearman
from offworld.stats.signs import record_of
from offworld.stats.verdict import Claim, Evidence, Rule, Verdict, Withheld, decide, mean_bounds

_FEWEST_TO_CORRELATE = 3


class Gap(msgspec.Struct, frozen=True, kw_only=True):
    """A - B, where A has the higher mean. The fields are those of a comparison's `Finding`."""

    a: str
    b: str
    difference: float
    low: float | None
    high: float | None
    verdict: Verdict
    claim: Claim | None
    withheld: Withheld | None
    wins: int
    losses: int
    ties: int
    robust: bool | None


class Standing(msgspec.Struct, frozen=True, kw_only=True):
    """The player's true rank lies from `best_rank` to `worst_rank`. All three ranks are None if no order is claimed."""

    player: str
    rank: int | None
    best_rank: int | None
    worst_rank: int | None
    score: float
    low: float | None
    high: float | None
    floor: float | None
    best_at_k: float
    mean_at_k: float
    worst_at_k: float
    cost: Cost


class Board(msgspec.Struct, frozen=True, kw_only=True):
    """Unless it is `ordered`, the players are listed by name and there are no `pairs`.

    `unscored` counts the listed players' faults and unfinished episodes.
    """

    sentence: str = ""
    conditions: Conditions
    worlds: int
    ordered: bool
    anytime: bool
    confidence: float
    k: int
    unequal_seats: bool
    unscored: int
    players: list[Standing]
    pairs: list[Gap]
    left_out: list[Omitted]


class Correlation(msgspec.Struct, frozen=True):
    """Between the mean scores on two boards, which `boards` gives by their index."""

    boards: tuple[int, int]
    worlds: tuple[str, str]
    players: int
    spearman: float | None


class Leaderboard(msgspec.Struct, frozen=True):
    strict: bool
    boards: list[Board]
    correlations: list[Correlation]
    unstarted: int = 0

    def __str__(self) -> str:
        return "\n".join(board.sentence for board in self.boards)


class _Scores(NamedTuple):
    """One player's, by seed. `means` are of all its repeats, and the others of as many as everyone has.

    `lowest` and `highest` cover all seeds begun, with the missing scores filled in.
    """

    player: str
    means: list[float]
    seen: list[float]
    lowest: list[float]
    highest: list[float]
    seats: dict[str, float]


def rank_players(sources: Sequence[Source], strict: bool = False) -> Leaderboard:
    """Each of the m pairs on all ordered boards is judged at 5% / m (Bonferroni).

    Raises `UsageError` if no two players have a seed in common.
    """
    fields = fields_of(sources)
    if all(len(field.players) < 2 for field in fields):
        players = dict.fromkeys(row.player for source in sources for row in source.rows)
        raise UsageError(
            f"No two players have finished a seed under the same conditions. Found: {', '.join(players)}.\n"
            "`offworld compare` names what differs between two."
        )
    pairs = sum(comb(len(field.players), 2) for field in fields if _can_be_ordered(field))
    boards = [_board(field, ALPHA / max(1, pairs), strict) for field in fields]
    return Leaderboard(strict, boards, list(_correlations(boards)))


def _can_be_ordered(field: Field) -> bool:
    return len(field.worlds) >= FEWEST_WORLDS and len(field.players) > 1


def _board(field: Field, alpha: float, strict: bool) -> Board:
    bounds = bounds_of([row for rows in field.begun.values() for row in rows])
    scores = {each.player: each for each in _scores(field, ranged=bounds.width is not None)}
    ordered = _can_be_ordered(field)
    order = sorted(scores, key=lambda player: -fmean(scores[player].means)) if ordered else list(scores)
    if strict and ordered:
        bounds.require()
    rule = Rule(alpha, field.anytime, strict, bounds.width)
    pairs = [_gap(scores[a], scores[b], rule, bool(bounds.stated)) for a, b in combinations(order, 2) if ordered]
    wins = {(order.index(gap.a), order.index(gap.b)) for gap in pairs if gap.verdict == "a"}
    ranks = shared_ranks(len(order), wins)
    trajectories = {player: scores_by_world(rows) for player, rows in field.players.items()}
    k = min((len(own) for worlds in trajectories.values() for own in worlds), default=0)

    def standing(index: int, player: str) -> Standing:
        # The axes are not shown, and averaging them would take most of the time.
        summary = summarize_player([msgspec.structs.replace(row, axes={}) for row in field.players[player]])
        best, mean, worst = extremes_of(trajectories[player], k)
        return Standing(
            player=player,
            rank=ranks[index] if ordered else None,
            best_rank=1 + sum(loser == index for _, loser in wins) if ordered else None,
            worst_rank=len(order) - sum(winner == index for winner, _ in wins) if ordered else None,
            score=fmean(scores[player].means),
            low=summary.low,
            high=summary.high,
            floor=summary.floor,
            best_at_k=best,
            mean_at_k=mean,
            worst_at_k=worst,
            cost=summary.cost,
        )

    return Board(
        conditions=field.conditions,
        worlds=len(field.worlds),
        ordered=ordered,
        anytime=field.anytime,
        confidence=1 - alpha,
        k=k,
        unequal_seats=any(a.seats != b.seats for a, b in pairwise(scores.values())),
        unscored=sum(each.episodes for each in field.left_out if each.detail in UNSCORED and each.player in scores),
        players=[standing(index, player) for index, player in enumerate(order)],
        pairs=pairs,
        left_out=field.left_out,
    )


def _scores(field: Field, ranged: bool) -> Iterator[_Scores]:
    scored, begun = list(field.players.values()), list(field.begun.values())
    extremes = (evened([filled(rows, high, ranged) for rows in begun]) for high in (False, True))
    for player, *versions in zip(field.players, scored, evened(scored), *extremes, strict=True):
        means, seen, lowest, highest = (
            [mean for _, mean in sorted(unit_means(rows, score_of).items())] for rows in versions
        )
        yield _Scores(player, means, seen, lowest, highest, seat_shares(field.begun[player]))


def _gap(a: _Scores, b: _Scores, rule: Rule, has_range: bool) -> Gap:
    estimate = rule.describe(a.means, b.means)
    seen = lowest = highest = differences_of(a.seen, b.seen)
    if not (a.lowest == a.seen == a.highest and b.lowest == b.seen == b.highest):
        lowest, highest = differences_of(a.lowest, b.highest), differences_of(a.highest, b.lowest)
    evidence = Evidence(estimate.mean, seen, lowest, highest, a.seats == b.seats)
    verdict, claim, withheld = decide(evidence, rule)
    low, high = (mean_bounds(evidence, rule) or (None, None)) if rule.strict else (estimate.low, estimate.high)
    wins, losses, ties = record_of(seen)
    return Gap(
        a=a.player,
        b=b.player,
        difference=estimate.mean,
        low=low,
        high=high,
        verdict=verdict,
        claim=claim,
        withheld=withheld,
        wins=wins,
        losses=losses,
        ties=ties,
        robust=claim == "mean" if has_range else None,
    )


def _correlations(boards: Sequence[Board]) -> Iterator[Correlation]:
    scores = [{each.player: each.score for each in board.players} for board in boards]
    for one, other in combinations(range(len(boards)), 2):
        both = [player for player in scores[one] if player in scores[other]]
        if len(both) >= _FEWEST_TO_CORRELATE:
            rho = spearman([scores[one][player] for player in both], [scores[other][player] for player in both])
            titles = boards[one].conditions.title, boards[other].conditions.title
            yield Correlation((one, other), titles, len(both), rho)
