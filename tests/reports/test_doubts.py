from msgspec.structs import replace

from offworld.analysis.compare import compare_players
from offworld.analysis.rank import rank_players
from offworld.analysis.sides import Source
from offworld.reports.html.contents import report_of
from offworld.reports.leaderboard import board_sentence
from offworld.reports.sentences import headline
from tests.analysis.made_rows import on_worlds, row, shared_match

RANGE = {"score_range": (0, 100)}
FRAGILE = "but this is not robust to rare collapses."


def pair(lead, worlds=12, **changes):
    a = on_worlds("a", [5 + lead + seed % 3 for seed in range(worlds)], **RANGE, **changes)
    return a, on_worlds("b", [6] * worlds, **RANGE, **changes)


def leader(rows):
    return board_sentence(rank_players([Source("dir", rows)]).boards[0])


def test_a_verdict_that_is_not_robust_says_so_wherever_it_is_quoted():
    a, b = pair(5)
    assert headline(compare_players(a, b)).endswith(f"12 worlds), {FRAGILE}")
    assert headline(compare_players(a, b, margin=10)).endswith(FRAGILE)
    assert leader(a + b) == f"a leads on castle-v1 (basic) (2 players, 12 worlds), {FRAGILE}"
    snow_a, snow_b = pair(90, scenario="snow")
    assert headline(compare_players(a + snow_a, b + snow_b)).endswith("some of this is not robust to rare collapses.")


def test_a_robust_or_undecided_verdict_stands_alone():
    for a, b in (pair(90), pair(0)):
        assert headline(compare_players(a, b)).endswith("12 worlds).")
        assert leader(a + b).endswith("12 worlds).")


def test_no_worse_is_a_claim_too():
    a, b = on_worlds("a", [50, 55, 60], **RANGE), on_worlds("b", [50] * 3, **RANGE)
    assert headline(compare_players(a, b, margin=8)).endswith(f"no worse than b, to within 8 points, {FRAGILE}")


def test_missing_scores_are_in_the_sentence():
    a, b = pair(90)
    for seed in range(13, 23):
        a.append(row("a", seed, None, fault="503", **RANGE))
        b.append(row("b", seed, 99, **RANGE))
    assert headline(compare_players(a, b)).endswith("but 10 episodes without a score could overturn this.")
    assert leader(a + b).endswith("but this leaves out 10 episodes without a score.")


def test_a_leader_who_kept_its_seat_is_quoted_with_that():
    rows = [each for seed in range(12) for each in shared_match(seed, {"a": 90 + seed % 3, "b": 10})]
    assert leader(rows).endswith("but the players sat in different seats.")


def test_the_one_player_that_nobody_beats_is_named_alone():
    a, b = pair(90)
    (board,) = rank_players([Source("dir", a + b)]).boards
    sharing = replace(board, players=[replace(each, rank=1) for each in board.players])
    assert board_sentence(sharing) == "Only a is unbeaten on castle-v1 (basic) (2 players, 12 worlds)."


def test_a_page_of_a_stopped_run_opens_as_provisional():
    a, b = pair(90)
    assert report_of(a + b, [], 4).verdict.opening.sentence.endswith("). Provisional: 4 planned episodes not started.")
