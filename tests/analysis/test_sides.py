import pytest

from offworld.analysis.compare.sides import Source, sides_across, sides_within
from offworld.core.errors import UsageError
from tests.analysis.made_rows import row


def source(name, players):
    return Source(name, [row(player, 1, 1) for player in players])


def described(sides):
    return [(side.label, *{each.player for each in side.rows}) for side in sides]


@pytest.mark.parametrize(
    ("players", "labels", "picked"),
    [("pq", (None, None), "pq"), ("pq", ("q", None), "qp"), ("pq", (None, "p"), "qp"), ("pqr", ("r", "p"), "rp")],
)
def test_labels_pick_players_of_one_path(players, labels, picked):
    assert described(sides_within(source("dir", players), *labels)) == [(name, name) for name in picked]


@pytest.mark.parametrize(
    ("players", "labels", "message"),
    [
        ("", (None, None), "dir holds no episodes"),
        ("p", (None, None), "holds only p.*second path"),
        ("pqr", ("p", None), "holds p, q, r. Pick two"),
        ("pq", ("p", "p"), "both pick 'p'"),
        (["steward", "trader"], ("tradr", None), "Did you mean 'trader'"),
    ],
)
def test_an_unclear_choice_is_refused(players, labels, message):
    with pytest.raises(UsageError, match=message):
        sides_within(source("dir", players), *labels)


def test_a_label_names_a_lone_player_and_picks_among_several():
    assert described(sides_across(source("x", "p"), source("y", "qr"), "new", "r")) == [("new", "p"), ("r", "r")]
    with pytest.raises(UsageError, match=r"y holds q, r\. Pick one with --label-b"):
        sides_across(source("x", "p"), source("y", "qr"), None, None)


def test_one_name_in_two_paths_is_told_apart():
    assert described(sides_across(source("x", "p"), source("y", "p"), None, None)) == [("p (x)", "p"), ("p (y)", "p")]
