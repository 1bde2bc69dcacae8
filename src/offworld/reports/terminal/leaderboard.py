"""A leaderboard as it reads in a terminal, and on the served page."""

from offworld.analysis.rank.boards import Board, Correlation, Leaderboard, Standing
from offworld.analysis.rank.fields import FEWEST_WORLDS, UNSCORED
from offworld.analysis.wording import counted, listed, seed_list
from offworld.reports.numbers import ABSENT, dollars, interval, number
from offworld.reports.prose import Writer
from offworld.reports.sentences import UNEQUAL_SEATS
from offworld.reports.terminal.page import Page
from offworld.reports.terminal.scores import describe
from offworld.stats.verdict import Withheld

_LEGEND = (
    "One player beats another if it wins more seeds than it loses, by more than chance explains (with --strict, if its "
    "mean is proven higher). A new rank begins only where every player above beats every player below, and "
    '"could be" spans the ranks that the pairs leave open. All this holds together with 95% confidence. The intervals '
    "only describe the scores."
)
_WITHHELD: dict[Withheld, str] = {
    "seats": "the players sat in different seats",
    "unscored": "episodes without a score could change the result",
    "mean_disagrees": "the player who wins more often does not have the higher mean",
}


def print_leaderboard(leaderboard: Leaderboard) -> None:
    write_leaderboard(Page(), leaderboard)


def write_leaderboard(page: Writer, leaderboard: Leaderboard) -> None:
    for board in leaderboard.boards:
        page.headline(board.sentence)
        page.blank()
        _write_board(page, board)
        page.blank()
    for each in leaderboard.correlations:
        rho = "undefined, since one has all players level" if each.spearman is None else f"{each.spearman:z.2f}"
        page.say(f"Spearman correlation of {_correlated(leaderboard, each)}, over {each.players} players: {rho}.")
    if any(board.ordered for board in leaderboard.boards):
        if leaderboard.correlations:
            page.blank()
        page.say(_LEGEND, style="dim")


def _correlated(leaderboard: Leaderboard, correlation: Correlation) -> str:
    """Two boards with one title are told apart by their conditions."""
    one, other = (leaderboard.boards[index].conditions for index in correlation.boards)
    if one.title != other.title:
        return f"{one.title} with {other.title}"
    return f"{one.title} with itself under other conditions ({'; '.join(one.differences(other))})"


def board_sentence(board: Board) -> str:
    """It names those who are not ranked, since the best player may be among them."""
    ranked = {each.player for each in board.players}
    absent = list(dict.fromkeys(each.player for each in board.left_out if each.player not in ranked))
    if not (absent and board.ordered):
        return _order_sentence(board, "other player")
    verb = "has" if len(absent) == 1 else "have"
    rest = f"{listed(absent)} {verb} a score on too few of the same seeds to be ranked, and may be better."
    return f"{_order_sentence(board, 'other ranked player')} {rest}"


def _order_sentence(board: Board, rival: str) -> str:
    where, seeds = board.conditions.title, counted(board.worlds, "seed")
    if len(board.players) < 2:
        return f"No order on {where}: no two players have finished the same seed."
    if not board.ordered:
        return f"No order is claimed on {where}: that takes {FEWEST_WORLDS} seeds, and the players share {seeds}."
    where += f" ({len(board.players)} players, {seeds})"
    first, *others = board.players
    if all(each.rank != 1 for each in others):
        if all(gap.claim == "mean" for gap in board.pairs if gap.a == first.player):
            return f"{first.player} is better on average than every {rival} on {where}."
        return f"{first.player} wins more often than it loses against every {rival} on {where}."
    unbeaten = [each.player for each in board.players if each.best_rank == 1]
    if len(unbeaten) == 1:
        return f"Only {first.player} is unbeaten on {where}."
    if len(unbeaten) < len(board.players):
        return f"No leader is proven on {where}: {', '.join(unbeaten[:-1])} and {unbeaten[-1]} are unbeaten."
    reasons = [reason for withheld, reason in _WITHHELD.items() if any(gap.withheld == withheld for gap in board.pairs)]
    return f"No player can be told from another on {where}{f', since {reasons[0]}' if reasons else ''}."


def _write_board(page: Writer, board: Board) -> None:
    page.say(describe(board.conditions))
    if board.players:
        page.blank()
        _write_standings(page, board)
    if board.k > 1:
        page.blank()
        page.table(
            ["player", *(f"{kind}@{board.k}" for kind in ("Best", "Mean", "Worst"))],
            [[each.player, *map(number, (each.best_at_k, each.mean_at_k, each.worst_at_k))] for each in board.players],
        )
    if any(each.cost.dollars or each.cost.score_per_1000_tokens for each in board.players):
        page.blank()
        page.table(["player", "dollars", "score per dollar", "per 1,000 tokens"], list(map(_costs, board.players)))
    if notes := board_notes(board):
        page.blank()
        for note in notes:
            page.say(note)
    if board.left_out:
        page.blank()
        page.say("Left out:", style="bold")
    for each in board.left_out:
        which = f"{counted(each.episodes, 'episode')} ({seed_list(each.seeds)})"
        page.say(f"{each.player}, {which}: {each.detail}", bullet="- ")


def _write_standings(page: Writer, board: Board) -> None:
    """A mean leaves out the episodes that have no score, so their number stands beside it."""
    header = ["player", *(["rank", "could be"] if board.ordered else []), "score", "95% interval", "floor"]
    rows = list(map(_scores, board.players))
    if board.unscored:
        header.append("no score")
        for row, standing in zip(rows, board.players, strict=True):
            own = (each for each in board.left_out if each.player == standing.player and each.detail in UNSCORED)
            row.append(f"{sum(each.episodes for each in own):,}")
    page.table(header, rows)


def _scores(standing: Standing) -> list[str]:
    span = "-".join(map(str, dict.fromkeys((standing.best_rank, standing.worst_rank))))
    bounds = ABSENT if standing.low is None or standing.high is None else interval(standing.low, standing.high)
    ranks = [str(standing.rank), span] if standing.rank else []
    return [standing.player, *ranks, number(standing.score), bounds, number(standing.floor)]


def _costs(standing: Standing) -> list[str]:
    cost = standing.cost
    return [standing.player, dollars(cost.dollars), number(cost.score_per_dollar), number(cost.score_per_1000_tokens)]


def board_notes(board: Board) -> list[str]:
    notes = []
    if claims := [gap.claim for gap in board.pairs if gap.claim]:
        told = f"Told apart: {len(claims)} of {counted(len(board.pairs), 'pair')}."
        notes.append(f"{told} A higher mean is proven in {claims.count('mean') or 'none'} of them.")
    for withheld, reason in _WITHHELD.items():
        if pairs := sum(gap.withheld == withheld for gap in board.pairs):
            notes.append(f"No verdict on {counted(pairs, 'pair')}, since {reason}.")
    if board.unequal_seats:
        notes.append(UNEQUAL_SEATS)
    if board.ordered and board.anytime:
        notes.append("The tests hold whenever play stops, since a run was a duel, was extended or is not finished.")
    return notes
