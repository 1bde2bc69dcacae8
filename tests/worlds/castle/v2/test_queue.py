"""The queue and the standing orders."""

import pytest

from offworld.worlds.castle.engine.moves import (
    Build,
    Demolish,
    Gather,
    Orders,
    PactOffer,
    Queued,
    Raid,
    Scout,
    SetJobs,
    SetPolicy,
    Term,
    kind_of,
)
from tests.worlds.castle.sandbox import cell, moved
from tests.worlds.castle.v2.sandbox import Sandbox, orders

FARM, WELL, WALL = Build("farm"), Build("well"), Build("wall")


def played(box, *actions):
    box.turn(*actions)
    return [getattr(result.action, "structure", kind_of(result.action)) for result in box.c1.results]


def damage(box, x, burning=False):
    house = box.place("house", x, 12)
    house.burning = burning
    box.state.harm(house, 10)
    return house


def test_slots_go_to_actions_then_dousing_repairs_the_queue_and_gathering():
    box = Sandbox("actions = 6")
    damage(box, 0)
    damage(box, 9, burning=True)
    turn = played(box, WALL, orders(FARM, douse=True, repair=True, gather="wood"))
    assert turn == ["wall", "extinguish", "repair", "repair", "farm", "gather"]


def test_the_queue_is_played_from_the_top_and_stays_until_another_is_sent(box):
    assert played(box, WALL, orders(FARM, WELL, WALL, FARM, FARM, FARM)) == ["wall", "farm"]
    assert played(box, orders(gather="water")) == ["well", "wall"]
    assert "Queue: build farm; build farm; build farm" in box.shown()
    assert played(box, orders(WELL)) == ["well", "gather"]
    box.turn(orders(FARM, FARM, FARM))
    assert played(box, Orders(queue=[])) == ["gather", "gather"]


def test_an_order_that_cannot_be_paid_for_waits_and_holds_up_all_but_set_jobs(box):
    box.c1.stock["wood"] = 0
    assert played(box, orders(FARM, WALL, SetJobs(["well"]), gather="wood")) == ["set_jobs", "gather", "gather"]
    assert played(box) == ["farm", "wall"]
    assert (box.c1.tally.attempted, box.c1.tally.refused) == (3, 0)


def test_an_order_before_its_turn_holds_up_nothing(box):
    assert played(box, orders(Queued(FARM, from_turn=3), WALL)) == ["wall"]
    assert "Queue: build farm from t3" in box.shown()
    assert [played(box), played(box)] == [[], ["farm"]]


def test_a_site_out_of_reach_waits_only_while_something_is_being_built(box):
    box.turn(orders(Build("house", 8, 3), Build("well", 9, 4), Build("well", 17, 17), WALL))
    assert [box.turn() for _ in range(6)] == [[], [], ["ok"], [], [], ["out_of_reach", "ok"]]


@pytest.mark.parametrize(
    ("queue", "turn"),
    [
        ([Build("monument")] * 2, 3),
        ([SetPolicy("rationing", "tight"), SetPolicy("rationing", "normal")], 4),
        ([Raid("c2")] * 2, 9),
    ],
)
def test_an_order_waits_for_the_one_that_it_must_follow(box, queue, turn):
    box.arm()
    assert box.sleep(orders(*queue)) == turn + 1
    assert (box.c1.tally.attempted, box.c1.tally.refused) == (2, 0)


def test_a_refused_order_leaves_the_queue_and_spends_its_slot(box):
    assert box.turn(orders(Demolish("s9"), FARM, WELL)) == ["no_such_structure", "ok"]
    assert box.turn() == ["ok"]
    assert (box.c1.tally.attempted, box.c1.tally.refused) == (3, 1)


@pytest.mark.parametrize(
    ("order", "good", "cost"), [(FARM, "wood", 6), (Scout(9, 9), "food", 12), (Raid("c2"), "influence", 3)]
)
def test_the_queue_leaves_alone_what_is_kept(box, order, good, cost):
    box.arm()
    assert box.turn(orders(order, keep={good: box.c1.stock[good] - cost + 1})) == []
    assert box.turn(orders(keep={good: box.c1.stock[good] - cost})) == ["ok"]


def test_keeping_a_good_holds_up_no_order_that_costs_none_of_it(box):
    assert box.turn(orders(WALL, Build("monument"), keep={"tools": 99})) == ["ok", "ok"]


def test_repairs_heed_what_is_kept_but_actions_and_dousing_do_not(box):
    damage(box, 0, burning=True)
    keep = {"wood": 999, "water": 999}
    assert played(box, FARM, orders(douse=True, repair=True, keep=keep)) == ["farm", "extinguish"]
    assert [played(box), played(box, orders(keep={}))] == [[], ["repair"]]


@pytest.mark.parametrize(
    ("term", "reserved"),
    [
        (Term("me", "deliver", 7, {"wood": 20}), 20),
        (Term("me", "deliver", 8, {"wood": 20}), 0),
        (Term("me", "supply", 30, {"wood": 5}), 20),
        (Term("me", "supply", 5, {"wood": 5}), 10),
        (Term("them", "supply", 30, {"wood": 5}), 0),
    ],
)
@pytest.mark.parametrize("spare", [5, 6])
def test_the_queue_leaves_what_pacts_call_for_in_the_next_turns(met, term, reserved, spare):
    met.agree(term)
    met.c1.stock["wood"] = 10 + reserved + spare
    assert met.turn(orders(FARM, keep={"wood": 10})) == ["ok"] * (spare == 6)


def test_its_own_open_offer_reserves_goods_and_a_rivals_does_not(met):
    met.turn(c2=[PactOffer("c1", [Term("them", "deliver", goods={"wood": 100})])])
    assert played(met, orders(FARM)) == ["farm"]
    assert played(met, PactOffer("c2", [Term("me", "deliver", goods={"wood": 90})]), orders(FARM)) == ["pact_offer"]


def test_standing_orders_change_one_at_a_time_and_are_no_attempts(box):
    box.turn(orders(douse=True, repair=True, gather="stone", keep={"ore": 3}, quiet=True))
    assert moved(box.c1, "actions") == {"stone": 8}
    box.turn(orders(repair=False))
    assert "Standing: douse; quiet; gather stone; keep 3 ore" in box.shown()
    assert box.turn(orders(gather="nothing")) == []
    assert box.c1.tally.attempted == 0


def test_gathering_takes_the_fullest_deposit_and_stops_when_none_is_left(box):
    box.place("watchtower", 8, 3)
    box.state.dig(cell(3, 1), 46)
    box.turn()
    box.turn(orders(gather="wood"))
    assert [result.action for result in box.c1.results] == [Gather(10, 3)] * 2
    box.skip(2)
    assert (box.c1.results, box.c1.stock["wood"], box.c1.tally.refused) == ([], 110, 0)


def test_gathering_stops_at_a_full_store(box):
    box.c1.stock["water"] = 997
    assert box.turn(orders(gather="water")) == ["ok"]


def test_a_dry_extractor_is_not_repaired(box):
    box.state.harm(box.place("quarry", 2, 2), 40)
    assert box.turn(orders(repair=True)) == []
