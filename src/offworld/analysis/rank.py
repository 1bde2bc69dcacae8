"""Who leads? A board for each set of conditions, in which all claims hold together with 95% confidence."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from statistics import fmean

import msgspec

from offworld.analysis.averages import score_of, unit_means
from offworld.analysis.conditions import Conditions
from offworld.analysis.cost import Cost
from offworld.analysis.extremes import extremes_of, scores_by_world
from offworld.analysis.fields import FEWEST_WORLDS, UNSCORED, Field, Omitted, fields_of
from offworld.analysis.ranges import bounds_of
from offworld.analysis.sides import Source
from offworld.analysis.summary import summarize_player
from offworld.core.errors import UsageError
from offworld.stats.estimate import ALPHA
from offworld.stats.ranks import shared_ranks, spearman
from offworld.stats.rule import Rule
from offworld.stats.verdict import Verdict, decide, supports

_FEWEST_TO_CORRELATE = 3


class Gap(msgspec.Struct, frozen=True, kw_only=True):
    """A - B, where A has the higher mean. The interval holds together with all the others."""

    a: str
    b: str
    difference: float
    low: float | None
    high: float | None
    verdict: Verdict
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


def rank_players(sources: Sequence[Source], strict: bool = False) -> Leaderboard:
    """Each of the m pairs on all ordered boards is judged at 5% / m (Bonferroni).

    Raises `UsageError` if no two players have a world in common.
    """
    fields = fields_of(sources)
    if all(len(field.players) < 2 for field in fields):
        players = dict.fromkeys(row.player for source in sources for row in source.rows)
        raise UsageError(
            f"No two players have finished a world under the same conditions. Found: {', '.join(players)}.\n"
            "`offworld compare` names what differs between two."
        )
    pairs = sum(comb(len(field.players), 2) for field in fields if _can_be_ordered(field))
    boards = [_board(field, ALPHA / max(1, pairs), strict) for field in fields]
    return Leaderboard(strict, boards, list(_correlations(boards)))


def _can_be_ordered(field: Field) -> bool:
    return len(field.worlds) >= FEWEST_WORLDS and len(field.players) > 1


def _board(field: Field, alpha: float, strict: bool) -> Board:
    means = {player: unit_means(rows, score_of) for player, rows in field.players.items()}
    scores = {player: [own[world] for world in field.worlds] for player, own in means.items()}
    ordered = _can_be_ordered(field)
    order = sorted(scores, key=lambda player: -fmean(scores[player])) if ordered else list(scores)
    bounds = bounds_of([row for rows in field.players.values() for row in rows])
    if strict and ordered:
        bounds.require()
    rule = Rule(alpha, field.anytime, strict, bounds.width)
    pairs = [_gap(a, b, scores, rule, bool(bounds.stated)) for a, b in combinations(order, 2) if ordered]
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
            score=fmean(scores[player]),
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
        unequal_seats=len({frozenset(row.seat for row in rows) for rows in field.players.values()}) > 1,
        unscored=sum(each.episodes for each in field.left_out if each.detail in UNSCORED and each.player in scores),
        players=[standing(index, player) for index, player in enumerate(order)],
        pairs=pairs,
        left_out=field.left_out,
    )


def _gap(a: str, b: str, scores: dict[str, list[float]], rule: Rule, has_range: bool) -> Gap:
    estimate = rule.estimate(scores[a], scores[b])
    verdict = decide(estimate, rule.alpha)
    robust = verdict != "undecided" and (rule.strict or supports(rule.bet(scores[a], scores[b]), verdict, rule.alpha))
    return Gap(
        a=a,
        b=b,
        difference=estimate.mean,
        low=estimate.low,
        high=estimate.high,
        verdict=verdict,
        robust=robust if has_range else None,
    )


def _correlations(boards: Sequence[Board]) -> Iterator[Correlation]:
    scores = [{each.player: each.score for each in board.players} for board in boards]
    for one, other in combinations(range(len(boards)), 2):
        both = [player for player in scores[one] if player in scores[other]]
        if len(both) >= _FEWEST_TO_CORRELATE:
            rho = spearman([scores[one][player] for player in both], [scores[other][player] for player in both])
            titles = boards[one].conditions.title, boards[other].conditions.title
            yield Correlation((one, other), titles, len(both), rho)
