from collections import deque

import pytest

from offworld.core.episode import Branch
from offworld.core.explanation import SeatedBot
from offworld.core.play import call_tool, play_bots
from offworld.core.streams import Stream
from offworld.worlds.castle import VERSIONS, review
from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.review.alternatives import edits
from offworld.worlds.castle.review.futures import Decision, at_the_table
from offworld.worlds.castle.review.stand_ins import stand_ins_for
from offworld.worlds.castle.review.wording import move_text

V1, V2 = VERSIONS


def until(world, turn, turns):
    match = world.start(5, world.resolve({"turns": turns}), 2)
    bots = {seat: world.bot("steward", Stream(5, seat)) for seat in match.seats}
    while match.state.turn < turn:
        next(play_bots(match, bots))
    return match, bots


def razing(match):
    structures = match.state.colonies["c1"].estate.structures.values()
    return [moves.Demolish(each.id) for each in structures if each.kind in ("farm", "well", "house")][:2]


@pytest.fixture(autouse=True)
def quick_planner(monkeypatch):
    monkeypatch.setattr("offworld.worlds.castle.review.stand_ins._PLANNER_EFFORT", 0)


@pytest.mark.parametrize("world", VERSIONS, ids=lambda world: world.id)
def test_a_planted_blunder_comes_first_and_its_better_move_can_be_played(world):
    match, bots = until(world, 10, 24)
    blunder = razing(match)
    if world is V2:
        blunder.append(moves.Orders([moves.Queued(moves.SetJobs(paused=("farm", "well")))], until=22))
    match.submit(Branch("c1"), blunder)
    deque(play_bots(match, bots), maxlen=0)
    digest = match.digest()

    first, *_ = world.explain(match, "c1", {"c2": SeatedBot("steward", Stream(5, "c2"))}).moments

    assert first.turn == 10
    assert 0 < first.low <= first.cost <= first.high
    assert first.played.startswith(f"Now: demolish {blunder[0].structure_id} (")
    assert match.digest() == digest
    again, bots = until(world, 10, 24)
    assert call_tool(again, Branch("c1"), "act", first.call).effect == "move"
    deque(play_bots(again, bots), maxlen=0)
    assert again.outcome().seats["c1"].score >= match.outcome().seats["c1"].score + review.LEAST_COST


def decision_and_players():
    match, _ = until(V2, 10, 30)
    return Decision(match.state, "c1", {"c1": razing(match)}), stand_ins_for(
        V2.rules, "c1", {"c1": None, "c2": None}, {}
    )


def test_a_future_is_the_same_each_time_and_differs_from_the_next():
    decision, players = decision_and_players()
    scores = [at_the_table(decision, (), players, number) for number in (0, 1, 2, 3, 0)]
    assert scores[0] == scores[-1]
    assert len(set(scores)) > 1


@pytest.mark.parametrize(("lead", "spread", "listed"), [(30, 20, True), (30, 200, False), (5, 1, False), (12, 0, True)])
def test_a_cost_is_listed_only_if_it_is_large_and_stands_out_from_noise(monkeypatch, lead, spread, listed):
    decision, players = decision_and_players()
    better = next(edits(decision.view, decision.played))

    def score(_decision, move, _players, number):
        return (lead + spread * (-1) ** number) * (move is better.move)

    monkeypatch.setattr(review, "at_the_table", score)
    moments = list(review._measured([review._Suspect(decision, better, 50)], players))
    assert [each.cost for each in moments] == [lead] * listed


def test_a_move_is_worded_without_its_prose_and_edited_one_kind_at_a_time():
    view = decision_and_players()[0].view
    queue = [
        moves.Queued(moves.Build("wall")),
        moves.Queued(moves.Build("farm", 3, 4), 12),
        moves.Queued(moves.Build("wall")),
    ]
    move = [
        moves.TradeOffer("c2", {"wood": 9}, {"ore": 1}, "secret words"),
        moves.Message("c2", "secret words"),
        moves.Orders(queue, 20, moves.Standing(douse=False)),
    ]
    assert move_text(view, move) == (
        "Now: trade_offer c2 (9 wood for 1 ore); message c2. Queue: build wall; build farm 3,4 from turn 12; "
        "build wall. Standing: no douse. Until turn 20."
    )
    edited = {each.text: each.move for each in edits(view, move)}
    assert len(edited) == 5
    assert edited["The same without: build wall; build wall."] == [
        *move[:2],
        moves.Orders(queue[1:2], 20, move[2].standing),
    ]
    assert edited["The same, but only until turn 13."][-1].until == 13
