import pytest
from scipy import stats

from offworld.analysis.results.summary import summarize
from tests.analysis.made_rows import on_repeats, on_worlds, paid, row, shared_match


def only_player(rows):
    (summary,) = summarize(rows)
    (player,) = summary.players
    return player


def test_repeats_and_seats_are_averaged_inside_a_world_first():
    rows = [*on_repeats("p", [0, 10, 20]), row("p", 2, 30), row("p", 2, 50, seat="c2"), row("p", 3, 100)]
    player = only_player(rows)
    assert (player.worlds, player.finished, player.score) == (3, 6, 50)
    assert (player.low, player.high) == pytest.approx(stats.ttest_1samp([10, 40, 100], 0).confidence_interval())


def test_many_repeats_of_one_world_give_no_interval():
    player = only_player(on_repeats("p", [165, 127, 93]))
    assert (player.worlds, player.low, player.high) == (1, None, None)


def test_faulted_and_unfinished_episodes_are_counted_and_paid_for_but_not_scored():
    rows = [
        row("p", 1, 80, won=True, **paid(1000, 1.0)),
        row("p", 2, None, **paid(500, 0.5)),
        row("p", 3, None, fault="429", **paid(500, 0.25)),
        row("p", 4, None, fault="429"),
    ]
    player = only_player(rows)
    assert (player.score, player.wins, player.finished, player.unfinished, player.faulted) == (80, 1, 1, 1, 2)
    assert [(fault.message, fault.seeds) for fault in player.faults] == [("429", [3, 4])]
    assert (player.cost.input_tokens, player.cost.output_tokens, player.cost.dollars) == (1800, 200, 1.75)
    assert player.cost.score_per_1000_tokens == 80


def test_a_player_with_nothing_finished_has_no_score():
    player = only_player(on_worlds("p", [None, None]))
    assert (player.worlds, player.score, player.floor, player.wins, player.axes) == (0, None, None, None, {})


@pytest.mark.parametrize(
    "change",
    [
        {"world_id": "castle-v2"},
        {"scenario": "harsh"},
        {"arm": "control"},
        {"key": "5ec2e7"},
        {"options": {"scenario": "basic", "turns": 40}},
        {"opponents": ()},
        {"token_budget": 1000},
        {"thinking_budget": 60.0},
    ],
)
def test_different_conditions_are_never_pooled(change):
    summaries = summarize([row("p", 1, 10), row("p", 2, 90, **change)])
    assert [summary.players[0].score for summary in summaries] == [10, 90]


def test_players_who_shared_a_match_share_a_table_whatever_the_seating():
    rows = [*shared_match(1, {"p": 1, "q": 2}), *shared_match(2, {"q": 4, "p": 3}), *shared_match(1, {"p": 9, "r": 9})]
    with_q, with_r = summarize(rows)
    assert [(player.player, player.score) for player in with_q.players] == [("p", 2), ("q", 3)]
    assert with_r.conditions.lineup == ("p", "r")


def test_rates_divide_mean_score_by_mean_spending():
    cost = only_player([row("p", 1, 100, **paid(1000, 1.0)), row("p", 2, 200, **paid(9000, 1.0))]).cost
    assert cost.score_per_1000_tokens == 30
    assert cost.score_per_thinking_minute == 75
    assert cost.score_per_100_tool_calls == 187.5


def test_a_total_with_an_unknown_part_is_unknown():
    cost = only_player([row("p", 1, 100, **paid(1000, 1.0)), row("p", 2, 100, **paid(0, None))]).cost
    assert (cost.dollars, cost.input_tokens, cost.score_per_1000_tokens) == (None, None, None)


def test_a_bot_spends_nothing_and_has_no_rates():
    cost = only_player(on_worlds("p", [1, 2])).cost
    assert (cost.dollars, cost.input_tokens) == (0, 0)
    assert cost.score_per_1000_tokens is cost.score_per_thinking_minute is cost.score_per_100_tool_calls is None


def test_a_measure_is_averaged_over_the_worlds_that_have_it():
    rows = [
        *on_repeats("p", [1, 1, 1], axes={"growth": {"people": 2}}),
        row("p", 2, 1, axes={"growth": {"people": 10, "outposts": 3}}),
    ]
    assert only_player(rows).axes == {"growth": {"people": 6, "outposts": 3}}
