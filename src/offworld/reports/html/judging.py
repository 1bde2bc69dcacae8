"""The verdict that fits a set of results: scores for one player, a comparison for two, a leaderboard for more."""

from collections import Counter
from collections.abc import Sequence

from offworld.analysis.bench.scores import scores_of
from offworld.analysis.compare.rounds import whole_rounds
from offworld.analysis.compare.sides import Source, sides_within
from offworld.analysis.rank.boards import Board, rank_players
from offworld.analysis.rank.fields import UNSCORED, Field, fields_of
from offworld.analysis.results.averages import grouped
from offworld.analysis.results.conditions import Conditions
from offworld.analysis.results.rows import Row, in_bench
from offworld.analysis.results.summary import PlayerSummary, Summary
from offworld.analysis.wording import counted, listed
from offworld.reports.html.comparisons import comparison_verdict, matchups_verdict
from offworld.reports.html.verdict import Paired, Statement, Verdict, summed_up
from offworld.reports.numbers import number
from offworld.reports.terminal.bench import scores_sentence
from offworld.reports.terminal.leaderboard import board_notes, board_sentence
from offworld.stats.estimate import Estimate


def verdict_of(
    rows: Sequence[Row], summaries: Sequence[Summary], order: Sequence[str] = (), suite: str | None = None
) -> Verdict:
    """Of two players, A is the first in `order`. If the folder holds a bench of a `suite`, the verdict is its."""
    if suite and any(map(in_bench, rows)) and (verdict := _bench_verdict(rows, order, suite)):
        return verdict
    source, players = Source("results", rows), len(grouped(rows, lambda row: row.player))
    verdict = None
    if players == 2:
        verdict = comparison_verdict(*sides_within(source, None, None, order))
    elif players > 2:
        verdict = matchups_verdict(rows) or _leaderboard_verdict([source])
    return verdict or _scores_verdict(summaries, players)


def _bench_verdict(rows: Sequence[Row], order: Sequence[str], suite: str) -> Verdict | None:
    """None until a round is whole."""
    if len({row.player for row in rows if in_bench(row)}) == 2:
        return comparison_verdict(*sides_within(Source("results", rows), None, None, order))
    if len(order) != 1 or not (counted_rows := whole_rounds(rows)):
        return None
    scores = scores_of(counted_rows)
    return Verdict(Statement(scores_sentence(scores, suite)), scores=scores)


def _leaderboard_verdict(sources: Sequence[Source]) -> Verdict | None:
    """None if no two players have a seed in common."""
    fields = fields_of(sources)
    if all(len(field.players) < 2 for field in fields):
        return None
    ranked = zip(fields, rank_players(sources).boards, strict=True)
    contested = [(field, board) for field, board in ranked if len(board.players) > 1]
    boards = [board for _, board in contested]
    parts = [Statement(board_sentence(board), board_notes(board), board.conditions, board) for board in boards]
    return summed_up(_boards_sentence(boards), parts)._replace(
        paired=[paired for field, board in contested if (paired := _top_two(field, board))],
        left_out=[each for field in fields for each in field.left_out if each.detail not in UNSCORED],
    )


def _boards_sentence(boards: Sequence[Board]) -> str:
    firsts = [[each.player for each in board.players if each.rank == 1] for board in boards if board.ordered]
    leads = Counter(players[0] for players in firsts if len(players) == 1)
    tally = {f"{player} beating all others": count for player, count in leads.most_common()} | {
        "no clear leader": len(firsts) - leads.total(),
        "too few seeds for an order": len(boards) - len(firsts),
    }
    phrases = [f"{count} {'has' if count == 1 else 'have'} {phrase}" for phrase, count in tally.items() if count]
    return f"Of {len(boards)} leaderboards, {listed(phrases)}."


def _top_two(field: Field, board: Board) -> Paired | None:
    """Where no order is claimed there are no top two, unless there are only two."""
    if board.pairs:
        gap = board.pairs[0]
        return Paired(field.players[gap.a], field.players[gap.b], Estimate(gap.difference, low=gap.low, high=gap.high))
    if len(field.players) > 2:
        return None
    a, b = board.players
    return Paired(field.players[a.player], field.players[b.player], Estimate(a.score - b.score))


def _scores_verdict(summaries: Sequence[Summary], players: int) -> Verdict:
    """With nobody to compare, each score stands beside its floor."""
    scored = [(each, summary.conditions) for summary in summaries for each in summary.players if each.score is not None]
    if not scored:
        return Verdict(Statement("No episode has finished, so there is no score yet."))
    summary = f"{scored[0][0].player} has a score under each of {len(scored)} sets of conditions."
    if players > 1:
        summary = f"No verdict: no two of the {players} players have finished a seed under the same conditions."
    return summed_up(summary, [Statement(_score_sentence(*each), (), each[1]) for each in scored])


def _score_sentence(player: PlayerSummary, conditions: Conditions) -> str:
    return (
        f"{player.player} scored {number(player.score)} on {conditions.title}, against a floor of "
        f"{number(player.floor)} (the mean of {counted(player.worlds, 'seed')})."
    )
