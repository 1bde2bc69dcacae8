"""A leaderboard as it reads in a terminal."""

from offworld.analysis.fields import FEWEST_WORLDS
from offworld.analysis.rank import Board, Leaderboard, Standing
from offworld.analysis.wording import counted, seed_list
from offworld.reports.doubts import claim_of_boards, provisional
from offworld.reports.numbers import ABSENT, dollars, interval, number
from offworld.reports.page import Page
from offworld.reports.scores import describe
from offworld.reports.sentences import SEAT_AS_SKILL

_LEGEND = (
    "A new rank begins only where every player above beats every player below, and `could be` spans the ranks that the "
    "data allow. Ranks rest on paired differences, whose intervals all hold together with 95% confidence; --json has "
    "them. The interval shown is that of one mean score alone."
)


def print_leaderboard(leaderboard: Leaderboard, unstarted: int = 0) -> None:
    """`unstarted` counts the planned episodes that have no rows yet."""
    page = Page()
    for board in leaderboard.boards:
        page.headline(provisional(board_sentence(board), unstarted))
        page.blank()
        _print_board(page, board)
        page.blank()
    for each in leaderboard.correlations:
        rho = "undefined, since one has all players level" if each.spearman is None else f"{each.spearman:z.2f}"
        page.say(f"Spearman correlation of {' with '.join(each.worlds)}, over {each.players} players: {rho}.")
    if any(board.ordered for board in leaderboard.boards):
        if leaderboard.correlations:
            page.blank()
        page.say(_LEGEND, style="dim")


def board_sentence(board: Board) -> str:
    where, worlds = board.conditions.title, counted(board.worlds, "world")
    if len(board.players) < 2:
        return f"No order on {where}: no two players have finished the same world."
    if not board.ordered:
        return f"No order is claimed on {where}: that takes {FEWEST_WORLDS} worlds, and the players share {worlds}."
    leaders = [each.player for each in board.players if each.rank == 1]
    sample = f"{len(board.players)} players, {worlds}"
    if len(leaders) == 1:
        return claim_of_boards(f"{leaders[0]} leads on {where} ({sample})", [board])
    contenders = [each.player for each in board.players if each.best_rank == 1]
    if len(contenders) == len(board.players):
        return f"No player can be told from another on {where} ({sample})."
    if len(contenders) == 1:
        return claim_of_boards(f"Only {contenders[0]} is unbeaten on {where} ({sample})", [board])
    return claim_of_boards(f"The leader on {where} is one of {', '.join(contenders)} ({sample})", [board])


def _print_board(page: Page, board: Board) -> None:
    page.say(describe(board.conditions))
    if board.players:
        page.blank()
        ranks = ["rank", "could be"] if board.ordered else []
        page.table(["player", *ranks, "score", "95% interval", "floor"], [_scores(each) for each in board.players])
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
    if decided := [gap for gap in board.pairs if gap.verdict != "undecided"]:
        robust = f"{sum(bool(gap.robust) for gap in decided)} of them robustly"
        if decided[0].robust is None:
            robust = "and whether robustly is unknown, since the scores state no range"
        notes.append(f"Told apart: {len(decided)} of {counted(len(board.pairs), 'pair')}, {robust}.")
    if board.unequal_seats:
        notes.append(f"The players sat in different seats, so {SEAT_AS_SKILL}")
    if board.ordered and board.anytime:
        notes.append("The intervals stay valid whenever play stops, since a duel or a changed plan chose the worlds.")
    return notes
