import random
from itertools import product

import pytest
from scipy import stats

from offworld.analysis.compare.sides import Source
from offworld.analysis.rank.boards import rank_players
from offworld.core.errors import UsageError
from offworld.planning.seed_history import Place
from offworld.reports.terminal.leaderboard import board_sentence, print_leaderboard
from tests.analysis.made_rows import on_repeats, on_worlds, paid, row

LEVELS = {"weak": 10, "twin": 50, "strong": 90, "double": 50.1}


def scores(name, worlds=12):
    rng = random.Random(name)
    return [LEVELS[name] + seed % 5 + rng.gauss(0, 1) for seed in range(worlds)]


def field(worlds=12, **changes):
    return [each for name in LEVELS for each in on_worlds(name, scores(name, worlds), **changes)]


def board_of(*row_lists, strict=False):
    (board,) = rank_players([Source(f"dir{n}", rows) for n, rows in enumerate(row_lists)], strict).boards
    return board


def test_twins_share_a_rank_and_intervals_are_scipys_corrected_for_six_pairs():
    board = board_of(field())
    ranks = {each.player: (each.rank, each.best_rank, each.worst_rank) for each in board.players}
    assert ranks == {"strong": (1, 1, 1), "twin": (2, 2, 3), "double": (2, 2, 3), "weak": (4, 4, 4)}
    for gap in board.pairs:
        expected = stats.ttest_rel(scores(gap.a), scores(gap.b)).confidence_interval(1 - 0.05 / 6)
        assert (gap.low, gap.high) == pytest.approx(expected)
    assert (
        board_sentence(board)
        == "strong wins more often than it loses against every other player on castle-v1 (basic) (4 players, 12 seeds)."
    )


def test_below_ten_worlds_players_are_listed_by_name():
    board = board_of(field(9))
    assert [(each.player, each.rank) for each in board.players] == [(name, None) for name in sorted(LEVELS)]
    assert (board.ordered, board.pairs) == (False, [])


def test_strict_and_extended_boards_use_their_own_intervals():
    plain = board_of(field(score_range=(0, 100)))
    strict = board_of(field(score_range=(0, 100)), strict=True)
    assert [gap.robust for gap in plain.pairs] == [gap.verdict == "a" for gap in strict.pairs]
    assert sum(gap.verdict == "a" for gap in strict.pairs) == 1
    assert board_of(field(place=Place("extended", 0, 1))).pairs[0].low < plain.pairs[0].low


def test_players_who_beat_each_other_in_a_circle_get_only_true_ranks():
    dice = {"p": [2, 4, 9], "q": [1, 6, 8], "r": [3, 5, 7.5]}
    throws = list(product(range(3), repeat=3)) * 30
    board = board_of(
        [each for n, name in enumerate(dice) for each in on_worlds(name, [dice[name][t[n]] for t in throws])]
    )
    # p beats q, q beats r and r beats p, five times in nine. So each is beaten by one.
    assert all(each.best_rank <= 2 <= each.worst_rank and each.rank == 1 for each in board.players)
    assert {(gap.a, gap.b): gap.claim or gap.withheld for gap in board.pairs} == {
        ("r", "p"): "wins",
        ("r", "q"): "mean_disagrees",
        ("p", "q"): "mean_disagrees",
    }


def test_seeds_that_a_third_player_lacks_cannot_decide_a_pair():
    a, b = on_worlds("a", [9] * 12 + [1] * 12), on_worlds("b", [5] * 24)
    board = board_of([*a, *b, *on_worlds("c", [0] * 12 + [None] * 12)])
    assert [(gap.wins, gap.withheld) for gap in board.pairs] == [(12, "unscored")] * 3


def test_a_latecomer_and_a_fault_are_left_out_and_named():
    rows = [row("weak", 1, None, fault="503"), *field()[1:], *on_worlds("late", [99, 99])]
    board = board_of(rows)
    assert (board.worlds, board.ordered, len(board.players)) == (11, True, 4)
    assert {(each.player, each.detail) for each in board.left_out} >= {
        ("weak", "fault"),
        ("late", "too few seeds in common with the others"),
    }
    assert board_sentence(board).endswith(
        "late has a score on too few of the same seeds to be ranked, and may be better."
    )
    assert "every other player" not in board_sentence(board)


def test_one_name_in_two_paths_is_merged_only_if_its_seeds_differ():
    first, second = ([each for each in field() if (each.seed > 6) == late] for late in (False, True))
    assert board_of(first, second).worlds == 12
    assert {each.player for each in board_of(first, first[:6]).players} >= {"weak (dir0)", "weak (dir1)"}


def test_extremes_take_as_many_repeats_from_everyone_and_cost_is_shown(capsys):
    rows = [*on_repeats("p", [10, 40, 99], **paid(2000, 0.5)), *on_repeats("q", [30, 20])]
    leaderboard = rank_players([Source("dir", rows)])
    p, _ = leaderboard.boards[0].players
    assert (p.best_at_k, p.mean_at_k, p.worst_at_k, p.floor) == (40, 25, 10, 10)
    print_leaderboard(leaderboard)
    text = " ".join(capsys.readouterr().out.split())
    assert "Best@2 Mean@2 Worst@2 p 40.0 25.0 10.0" in text
    assert "p $1.50 99.3 24.8" in text


def test_spearman_of_the_published_scores():
    """Best@3 of ten systems, from ExplorationBench's README."""
    code = [89.0, 88.1, 79.0, 79.0, 69.0, 65.7, 63.3, 59.5, 40.0, 12.9]
    logic = [77.6, 75.2, 58.1, 72.9, 83.8, 76.2, 74.8, 72.4, 67.6, 73.8]
    worlds = {"code": code, "logic": logic}
    rows = [row(str(n), 1, score, world_id=world) for world in worlds for n, score in enumerate(worlds[world])]
    (correlation,) = rank_players([Source("file", rows)]).correlations
    assert (correlation.players, round(correlation.spearman, 2)) == (10, 0.36)


def test_one_player_makes_no_board():
    with pytest.raises(UsageError, match="No two players"):
        board_of(on_worlds("p", [1, 2]))
