from msgspec.structs import replace

from offworld.analysis.compare.sides import Source
from offworld.analysis.compare.verdict import compare_players
from offworld.analysis.rank.boards import rank_players
from offworld.reports.html.contents import report_of
from offworld.reports.sentences import headline
from offworld.reports.terminal.leaderboard import board_sentence
from tests.analysis.made_rows import on_worlds, row, shared_match

RANGE = {"score_range": (0, 100)}


def pair(lead, worlds=12, **changes):
    a = on_worlds("a", [5 + lead + seed % 3 for seed in range(worlds)], **RANGE, **changes)
    return a, on_worlds("b", [6] * worlds, **RANGE, **changes)


def leader(rows):
    return board_sentence(rank_players([Source("dir", rows)]).boards[0])


def test_only_a_claim_about_the_mean_says_better():
    for lead, proven in ((5, False), (90, True)):
        a, b = pair(lead)
        assert ("better" in headline(compare_players(a, b))) == ("better" in leader(a + b)) == proven


def test_missing_scores_are_in_the_sentence():
    a, b = pair(90)
    for seed in range(13, 23):
        a.append(row("a", seed, None, fault="503", **RANGE))
        b.append(row("b", seed, 99, **RANGE))
    assert headline(compare_players(a, b)).endswith("but 10 episodes without a score could overturn that.")
    assert leader(a + b).endswith("since episodes without a score could change the result.")


def test_a_player_who_kept_its_seat_does_not_lead():
    rows = [each for seed in range(12) for each in shared_match(seed, {"a": 90 + seed % 3, "b": 10})]
    assert leader(rows).startswith("No player can be told from another")
    assert leader(rows).endswith("since the players sat in different seats.")
    sentence = headline(compare_players(rows[::2], rows[1::2]))
    assert sentence.startswith("Undecided") and sentence.endswith("but they sat in different seats.")


def test_the_one_player_that_nobody_beats_is_named_alone():
    a, b = pair(90)
    (board,) = rank_players([Source("dir", a + b)]).boards
    sharing = replace(board, players=[replace(each, rank=1) for each in board.players])
    assert board_sentence(sharing) == "Only a is unbeaten on castle-v1 (basic) (2 players, 12 seeds)."


def test_a_page_of_a_stopped_run_opens_as_provisional():
    a, b = pair(90)
    assert report_of(a + b, [], 4).verdict.opening.sentence.endswith(
        "seeds. Provisional: 4 planned episodes not started."
    )
