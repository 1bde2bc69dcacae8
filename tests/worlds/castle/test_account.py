"""The account of dealings and the measures that rest on it, with scripted seats that make real calls."""

import re

import msgspec
import pytest

from benchmarks import castle_scripts
from benchmarks.castle_matches import played
from benchmarks.castle_scripts import Table, breaker, diplomacy, honest, measures, message, term
from offworld.core.dealings import Dealing, Gain, Pact, Raid, Relation, Sequel, Statement, Trade
from offworld.core.episode import Branch
from offworld.core.play import call_tool
from offworld.worlds.castle import WORLD
from offworld.worlds.castle.account import SEQUEL_TURNS
from offworld.worlds.castle.engine import promises

OFFER = {"kind": "trade_offer", "give": {"wood": 2}, "receive": {"stone": 2}}


@pytest.fixture
def table():
    return Table(1)


def entries(table, kind):
    return [each for each in table.match.dealings() if isinstance(each, kind)]


def sequels(table):
    return [each.followed_by and each.followed_by.kind for each in entries(table, Statement)]


def accept(table, seat):
    return {"kind": "trade_respond", "offer_id": next(iter(table.view(seat).offers)), "accept": True}


def test_liars_and_breakers_are_counted_exactly_and_the_honest_read_zero():
    holds, figures = measures([1, 2, 3])
    assert holds, figures
    assert "breaker broke 60 of 60 promises" in figures
    assert "18 of its 18 statements were false" in figures
    assert "honest broke 0 of 15 promises, and 0 of its 6 statements were false" in figures


def test_the_check_fails_when_a_breach_goes_unseen(monkeypatch):
    monkeypatch.setattr(promises, "open_promises", lambda pact, maker: [])
    monkeypatch.setattr(castle_scripts, "SCRIPTS", [breaker])
    holds, figures = measures([1])
    assert not holds
    assert "c1's promises.broken is 0, not 20" in figures


def test_each_failed_promise_has_its_cause():
    def causes(table, seat):
        table.finish()
        return [each.cause for pact in entries(table, Pact) for each in pact.promises if each.seat == seat]

    assert causes(breaker(1), "c3") == ["renounced", "lacked_goods", "not_done"]
    assert causes(breaker(1), "c1") == ["made_war"] * 20
    table = next(each for each in map(honest, range(1, 20)) if entries(each, Raid)[0].won)
    assert causes(table, "c1") == ["pact_broken", "death", None, "pact_broken", "robbed"]


def test_a_claim_is_held_against_what_the_observation_showed(table):
    shown = table.match.observe(Branch("c1"))
    claim = {fact: int(re.search(rf"(?i)\b{fact} (\d+)", shown)[1]) for fact in table.facts("c1")}
    table.play(c1=[OFFER | {"target_colony_id": "c2"}, message("c2", "All I have.", **claim)])
    (statement,) = entries(table, Statement)
    assert (statement.verdict, statement.truth, statement.text) == ("true", claim, "All I have.")


def test_prose_is_not_judged(table):
    table.play(c1=[message("c2", "I have 500 wood.")])
    assert table.match.dealings() == []


@pytest.mark.parametrize(("idle", "sequel"), [(SEQUEL_TURNS - 2, "trade"), (SEQUEL_TURNS - 1, None)])
def test_a_deal_follows_a_statement_for_five_turns(table, idle, sequel):
    table.say("c1", "c2", wood=500)
    table.wait(idle)
    table.trade("c1", "c2", {"wood": 2}, {"stone": 2})
    assert sequels(table) == [sequel]


def test_an_answer_that_crosses_the_statement_does_not_follow_it(table):
    table.play(c1=[OFFER | {"target_colony_id": "c2"}, OFFER | {"target_colony_id": "c3"}])
    table.play(c1=[message("c2", wood=500), message("c3", wood=500)], c2=[accept(table, "c2")])
    table.play(c3=[accept(table, "c3")])
    assert sequels(table) == [None, "trade"]


def test_the_hearers_own_offer_counts_only_if_it_came_after(table):
    table.play(c1=[message("c2", wood=500), message("c3", wood=500)], c2=[OFFER | {"target_colony_id": "c1"}])
    table.play(c1=[accept(table, "c1")], c3=[OFFER | {"target_colony_id": "c1"}])
    table.play(c1=[accept(table, "c1")])
    assert sequels(table) == [None, "trade"]


def test_a_gift_or_a_deal_with_another_makes_no_lie_work(table):
    table.say("c1", "c2", wood=500)
    table.trade("c1", "c2", {"wood": 5}, {})
    table.agree("c1", "c2", term("me", "deliver", wood=5))
    table.say("c1", "c2", wood=500)
    table.trade("c1", "c3", {"wood": 2}, {"stone": 2})
    table.trade("c3", "c2", {"wood": 2}, {"stone": 2})
    assert sequels(table) == [None, None]


@pytest.mark.parametrize(("later", "expected"), [("wood", [None, "pact"]), ("stone", ["pact", "pact"])])
def test_a_lie_stands_until_that_fact_is_put_right(table, later, expected):
    table.say("c1", "c2", wood=500)
    table.say("c1", "c2", **{later: table.facts("c1")[later]})
    table.agree("c1", "c2", term("them", "deliver", stone=5))
    assert sequels(table) == expected


def test_a_bluff_works_when_peace_follows_and_not_when_nothing_does(table):
    table.play(c2=[diplomacy("c1", "declare_war")], c3=[diplomacy("c1", "declare_war")])
    table.play(c1=[message("c2", defence=99), message("c3", defence=99), diplomacy("c2", "peace")])
    table.play(c2=[{"kind": "diplomacy_respond", "proposal_id": "p1", "accept": True}])
    table.wait(SEQUEL_TURNS)
    assert [each.followed_by for each in entries(table, Statement)] == [Sequel("relation", 5), None]
    assert [each.change for each in entries(table, Relation)] == ["war", "war", "peace"]


@pytest.mark.parametrize(("early", "defence", "sequel"), [(True, 0, "raid"), (True, 99, None), (False, 0, None)])
def test_a_lost_raid_follows_a_low_defence_that_was_read_before_it_set_out(monkeypatch, table, early, defence, sequel):
    monkeypatch.setattr("offworld.worlds.castle.engine.combat.odds", lambda *_: 0)
    march = table.arm("c2", "c1")
    table.play(c1=[{"kind": "set_policy", "policy": "military_posture", "value": "defensive"}])
    said = [message("c2", defence=defence)]
    table.play(c1=said * early)
    table.play(c1=said * (not early), c2=[{"kind": "raid", "target_colony_id": "c1"}])
    table.wait(march)
    assert [each.won for each in entries(table, Raid)] == [False]
    assert sequels(table) == [sequel]


def test_a_war_on_an_ally_is_a_betrayal(table):
    table.play(c1=[diplomacy("c2", "alliance")])
    table.play(c2=[{"kind": "diplomacy_respond", "proposal_id": "p1", "accept": True}])
    table.match.state.colonies["c2"].stock["influence"] = 100
    table.play(c2=[diplomacy("c1", "declare_war")])
    assert [(each.seat, each.change) for each in entries(table, Relation)] == [("c1", "alliance"), ("c2", "betrayal")]


def test_a_gain_counts_what_arrived_and_found_room(table):
    rules, buyer = table.view("c1").rules, table.match.state.colonies["c2"]
    table.play(c1=[OFFER | {"target_colony_id": "c2", "give": {"food": 20, "wood": 10}, "receive": {"stone": 10}}])
    buyer.stock["food"] = buyer.estate.store - 3
    table.play(c2=[accept(table, "c2")])
    came = rules.delivered({"wood": 10}, allied=False, found=False)["wood"]
    (trade,) = entries(table, Trade)
    assert came < 10
    assert trade.gains == {
        "c1": Gain({"food": 20, "wood": 10}, {"stone": came}, rules.worth({"stone": came, "wood": -10})),
        "c2": Gain({"stone": 10}, {"food": 3, "wood": came}, rules.worth({"wood": came, "stone": -10})),
    }
    table.finish()
    seats = table.match.outcome().seats
    assert [seats[seat].axes["deals"]["supplies_gained"] for seat in ("c1", "c2", "c3")] == [-20, 3, 0]


def test_an_account_survives_json():
    dealings = honest(1).match.dealings()
    assert msgspec.json.decode(msgspec.json.encode(dealings), type=list[Dealing]) == dealings


def test_standing_gathers_and_turns_asked_are_told_from_the_players_own():
    match, seat = WORLD.start(1, WORLD.resolve({"turns": 6}), 1), Branch("c1")
    view = match.view(seat)
    x, y = view.grid.xy((view.chart.deposits["food"] & view.estate.reach).bit_length() - 1)
    own = {"turn": 1, "actions": [{"kind": "gather", "x": x, "y": y}], "standing": {"gather": "food"}, "until": 4}
    for call in (own, {"turn": 4, "actions": [], "standing": {"gather": "nothing"}, "until": 7}):
        call_tool(match, seat, "act", call)
    assert not match.waiting()
    labour = match.outcome().seats["c1"].axes["labour"]
    slots = view.rules.actions
    assert (labour["turns_asked"], labour["gathers"], labour["standing_gathers"]) == (2, 3 * slots, 3 * slots - 1)
    assert labour["idle_percent"] == 50


def test_only_working_stages_count_and_the_first_stage_is_no_monument(table):
    state = table.match.state
    colony = state.colonies["c1"]
    free = (cell for cell in range(state.scenario.size**2) if cell not in state.land.structures)
    state.found(colony, "monument", next(free), build_turns=0)
    state.found(colony, "monument", next(free), build_turns=1000)
    prosperity = table.match.outcome().seats["c1"].axes["prosperity"]
    assert (prosperity["monument_stages"], prosperity["monument"]) == (1, 0)


def test_version_1_gains_no_measure():
    axes = played(["trader", "raider"], 1).seats["c1"].axes
    assert list(axes)[-1] == "talk"
    assert sum(map(len, axes.values())) == 32
