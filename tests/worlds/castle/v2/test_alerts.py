"""When a player is asked, and what it then reads of the turns that it slept through."""

import pytest

from offworld.worlds.castle.engine.moves import (
    BreakPact,
    Build,
    Demolish,
    Diplomacy,
    Message,
    PactOffer,
    Queued,
    Raid,
    Term,
    TradeOffer,
)
from offworld.worlds.castle.text.results import since_asked
from tests.worlds.castle.v2.sandbox import WINTER, Sandbox, orders

FARM = Build("farm")
LATE = 30


def alert(box):
    return box.shown().splitlines()[0].partition(" Alert: ")[2]


@pytest.mark.parametrize(
    ("move", "asked"),
    [
        ((), 2),
        ((orders(douse=True),), 2),
        ((orders(until=LATE),), LATE),
        *(((orders(until=until),), 2) for until in (-5, 1, 2)),
        ((orders(*[FARM] * 5),), 4),
        ((orders(FARM, until=7),), 7),
        ((orders(*[FARM] * 9, until=3),), 3),
        ((orders(FARM, keep={"wood": 999}),), 11),
        ((orders(Queued(FARM, from_turn=5)),), 6),
    ],
)
def test_a_player_is_asked_on_its_turn_or_when_its_queue_is_done(box, move, asked):
    assert (box.sleep(*move), alert(box)) == (asked, "")


def test_until_holds_for_one_call(box):
    box.sleep(orders(Queued(Demolish("s1"), from_turn=4), Queued(FARM, from_turn=20), until=LATE))
    assert (box.state.turn, alert(box)) == (5, "an order was refused.")
    assert "- t4 demolish s1: REFUSED (headquarters)" in box.shown()
    assert (box.sleep(), alert(box)) == (6, "")


def test_an_order_that_events_overtook_wakes_and_is_no_failure(box):
    farm = box.place("farm", 2, 2)
    box.turn(orders(Queued(Demolish(farm.id), from_turn=4), until=LATE))
    box.state.harm(farm, 100)
    assert (box.sleep(), alert(box), box.c1.tally.refused) == (5, "a queued order came too late.", 0)


def test_a_shortage_wakes_as_it_begins_and_after_a_death(box):
    box.c1.stock["water"] = 7
    assert (box.sleep(orders(until=LATE)), alert(box)) == (5, "food or water ran short.")
    assert (box.sleep(orders(until=LATE)), box.c1.folk.population) == (8, 6)


def test_a_shortage_that_begins_again_before_hunger_is_gone_wakes_too(box):
    box.weather(WINTER, 1, LATE)
    box.c1.stock["wood"] = 0
    box.skip(2)
    box.c1.stock["wood"] = 3
    assert (box.sleep(orders(until=LATE)), alert(box), box.c1.folk.hunger) == (5, "firewood ran short.", 2)


@pytest.mark.parametrize(("douse", "water", "asked"), [(False, 500, 4), (True, 500, LATE), (True, 9, 5)])
def test_a_fire_wakes_unless_it_is_being_doused(box, douse, water, asked):
    box.place("farm", 2, 2)
    box.c1.fires[3], box.c1.stock["water"] = 0, water
    assert (box.sleep(orders(until=LATE, douse=douse)), alert(box)) == (asked, "fire." * (asked < LATE))


def test_a_raid_wakes_once_when_it_is_seen_and_again_when_it_has_won(box):
    box.arm("c2", "c1")
    assert (box.sleep(orders(until=LATE, quiet=True), c2=[Raid("c1")]), alert(box)) == (3, "raiders are coming.")
    assert "RAID COMING: from c2, arrives on turn 4" in box.shown()
    assert (box.sleep(orders(until=LATE)), alert(box), box.c1.raided_on) == (5, "you were raided.", 4)


def test_raiders_who_pass_on_their_way_to_another_wake_nobody(box):
    box.place("watchtower", 8, 8)
    box.arm("c2", "c3")
    box.turn(orders(until=LATE), c2=[Raid("c3")])
    box.skip(2)
    assert box.c1.chart.parties
    assert box.sleep() == LATE


def test_a_broken_pact_wakes_its_victim(met):
    pact = met.agree(Term("them", "no_raid", LATE))
    assert (met.sleep(orders(until=LATE, quiet=True), c2=[BreakPact(pact.id)]), alert(met)) == (5, "c2 broke a pact.")


LACK = "you may lack what a pact calls for."


@pytest.mark.parametrize(("ore", "workshops", "asked"), [(9, 0, 9), (10, 0, LATE), (21, 1, 9), (22, 1, LATE)])
def test_a_colony_is_woken_before_it_would_lack_a_payment(met, ore, workshops, asked):
    met.agree(Term("me", "deliver", 9, {"ore": 10}))
    for _ in range(workshops):
        met.place("workshop", 2, 2)
    met.c1.stock["ore"] = ore
    assert (met.sleep(orders(until=LATE)), alert(met)) == (asked, LACK * (asked < LATE))
    assert met.c1.affairs.record.broken == 0


def test_it_is_woken_if_dousing_would_take_the_payment(met):
    met.agree(Term("me", "deliver", 6, {"water": 20}))
    met.place("farm", 2, 2)
    met.c1.fires[5], met.c1.stock["water"] = 0, 27
    assert (met.sleep(orders(until=LATE, douse=True)), alert(met)) == (6, LACK)


def test_it_is_woken_while_it_can_still_withdraw_an_offer_that_it_could_not_keep(met):
    offer = PactOffer("c2", [Term("me", "deliver", goods={"food": met.c1.stock["food"] - 3})])
    assert (met.sleep(offer, orders(until=LATE)), alert(met)) == (4, LACK)


@pytest.mark.parametrize("quiet", [False, True])
@pytest.mark.parametrize(
    "word",
    [
        Message("c1", "hello"),
        TradeOffer("c1", {"wood": 1}),
        Diplomacy("c1", "alliance"),
        PactOffer("c1", [Term("me", "no_raid", LATE)]),
    ],
)
def test_word_from_a_rival_wakes_once_unless_quiet_is_on(met, word, quiet):
    met.turn(orders(until=LATE, quiet=quiet))
    assert (met.sleep(c2=[word]), alert(met)) == ((LATE, "") if quiet else (4, "word from a rival."))
    assert met.sleep(orders(until=LATE + 1)) == LATE + 1


def test_word_between_others_wakes_nobody(box):
    assert box.sleep(orders(until=LATE), c2=[Diplomacy("c3", "contact", "hello")]) == LATE


def test_a_letter_waits_for_a_sleeper_and_an_offer_does_not(met):
    words = [Message("c1", "read this"), TradeOffer("c1", {"wood": 9})]
    met.sleep(orders(until=LATE, quiet=True), c2=words)
    assert '- c2 on turn 2: "read this"' in met.shown()
    assert (met.c1.offers, met.c2.stock["wood"]) == ({}, 100)
    met.turn()
    assert "read this" not in met.shown()


def test_the_turns_slept_through_are_told_once_and_in_sum():
    box = Sandbox()
    box.sleep(orders(Build("farm", 2, 2), Queued(Build("wall", 4, 4), from_turn=3), until=6))
    assert box.shown().splitlines()[1:3] == ["Turns 1-5:", "Began: farm 2,2; wall 4,4"]
    ledger = "Ledger: actions -6 wood -8 stone; needs -10 food -10 water; production +12 food"
    assert ledger in since_asked(box.c1.agenda.unread)
    box.turn()
    assert box.shown().splitlines()[1] == "Turn 6:" and "Began" not in box.shown()
