import msgspec
import pytest

from offworld.worlds.castle.engine.moves import (
    BreakPact,
    Build,
    Diplomacy,
    DiplomacyRespond,
    PactOffer,
    PactRespond,
    Raid,
    Term,
    TradeOffer,
    TradeRespond,
)
from tests.worlds.castle.sandbox import moved, news
from tests.worlds.castle.v2.sandbox import Sandbox, codes, record, verdicts

WOOD, STONE = {"wood": 20}, {"stone": 10}
PEACE = Term("me", "no_raid", 20), Term("them", "no_raid", 20)


def kill(box, colony):
    box.people(1, colony.id)
    colony.stock["food"], colony.folk.hunger = 0, 2
    box.turn()
    assert not colony.folk.population


def test_a_loan_goes_out_at_once_and_comes_back_on_its_turn(met):
    pact = met.agree(Term("them", "deliver", goods=WOOD), Term("me", "deliver", 6, STONE))
    assert (moved(met.c1, "pacts"), moved(met.c2, "pacts")) == ({"wood": 18}, {"wood": -20})
    assert "Pact k121 with c2: you deliver 10 stone on turn 6" in met.shown()
    met.skip(2)
    assert (verdicts(pact), met.c1.stock["stone"]) == (["kept", "open"], 100)
    met.turn()
    assert (moved(met.c1, "pacts"), moved(met.c2, "pacts")) == ({"stone": -10}, {"stone": 9})
    assert (record(met.c1), record(met.c2), news(met.c2)) == ((1, 0), (0, 0), "pact k121 is fulfilled")
    assert not met.c1.affairs.pacts and not met.c2.affairs.pacts


@pytest.mark.parametrize("turn", [-7, 1, 2])
def test_a_delivery_for_a_turn_that_is_past_is_offered_as_due_at_once(met, turn):
    met.offer(Term("me", "deliver", turn, WOOD))
    assert "c1 delivers 20 wood at once" in met.shown("c2")


def test_a_small_supply_loses_no_more_than_its_sum_would(met):
    pact = met.agree(Term("me", "supply", 22, {"wood": 1}))
    met.skip(25)
    assert (met.c1.stock["wood"], met.c2.stock["wood"], verdicts(pact)) == (80, 118, ["kept"])


def test_the_road_takes_more_from_a_sender_not_yet_found_and_nothing_from_an_ally(met):
    met.c2.rivals["c1"].home = None
    met.agree(Term("me", "deliver", goods=WOOD))
    assert moved(met.c2, "pacts") == {"wood": 14}
    met.turn(Diplomacy("c2", "alliance"))
    met.turn(c2=[DiplomacyRespond("p1", True)])
    met.agree(Term("me", "deliver", goods=WOOD))
    assert moved(met.c2, "pacts") == WOOD


def test_lacking_what_is_due_breaks_the_pact_and_nothing_moves(met):
    pact = met.agree(Term("me", "deliver", goods={"wood": 101}), Term("them", "deliver", goods=STONE), PEACE[0])
    assert verdicts(pact) == ["broken", "impossible", "impossible"]
    assert (moved(met.c1, "pacts"), moved(met.c2, "pacts"), record(met.c1), record(met.c2)) == ({}, {}, (0, 1), (0, 0))
    assert "pact k121 was broken by c1" in news(met.c2)


def test_the_terms_of_one_side_are_owed_together(met):
    assert verdicts(met.agree(*[Term("me", "deliver", goods={"wood": 60})] * 2)) == ["broken"] * 2
    assert met.c1.stock["wood"] == 100


def test_both_sides_can_fail_at_once(met):
    met.agree(*(Term(side, "deliver", goods={"ore": 99}) for side in ("me", "them")))
    assert record(met.c1) == record(met.c2) == (0, 1)


@pytest.mark.parametrize(("due", "verdict"), [(7, "impossible"), (12, "impossible"), (13, "broken")])
def test_a_colony_that_was_robbed_lately_is_excused(met, due, verdict):
    pact = met.agree(Term("me", "deliver", due, {"wood": 100}))
    met.arm("c3", "c1")
    met.turn(c3=[Raid("c1")])
    met.skip(10)
    assert (met.c1.raided_on, verdicts(pact)) == (7, [verdict])


def test_peace_is_kept_when_its_last_turn_is_over_and_earns_no_credit(met):
    pact = met.agree(Term("me", "no_raid", 5))
    met.turn()
    assert verdicts(pact) == ["open"]
    met.turn()
    met.turn(Diplomacy("c2", "declare_war"))
    assert (verdicts(pact), record(met.c1)) == (["kept"], (0, 0))


@pytest.mark.parametrize("war", [Diplomacy("c2", "declare_war"), Raid("c2"), BreakPact("k121")])
def test_war_or_renouncing_breaks_every_open_promise_of_its_maker_and_frees_the_other(met, war):
    pact = met.agree(*PEACE, Term("me", "deliver", 30, WOOD))
    met.arm()
    met.turn(war)
    met.skip(3)
    assert (verdicts(pact), record(met.c1), record(met.c2)) == (["broken", "impossible", "broken"], (0, 2), (0, 0))


def test_a_side_that_owes_nothing_breaks_nothing(met):
    pact = met.agree(Term("them", "deliver", 30, WOOD))
    assert met.turn(BreakPact(pact.id), Diplomacy("c2", "declare_war")) == ["nothing_owed", "ok"]
    assert (verdicts(pact), record(met.c1), record(met.c2)) == (["impossible"], (0, 0), (0, 0))


def test_accepting_ends_a_war_and_turns_back_its_raids(met):
    met.arm("c2", "c1")
    met.turn(c2=[Diplomacy("c1", "declare_war"), Raid("c1")])
    met.agree(Term("me", "deliver", goods=WOOD))
    met.skip(5)
    assert (met.c1.rivals["c2"].relation, met.c1.raided_on, met.c2.parties) == ("contacted", 0, [])


@pytest.mark.parametrize(("turn", "barracks", "verdict"), [(7, 0, "kept"), (7, 2, "kept"), (6, 0, "broken")])
def test_a_raid_is_joined_by_arriving_in_time_win_or_lose(met, turn, barracks, verdict):
    pact = met.agree(Term("me", "join_raid", turn, against="c3"))
    for x in range(barracks):
        met.place("barracks", x, 12, "c3")
    met.arm("c1", "c3")
    met.turn(Raid("c3"))
    met.skip(3)
    assert (met.c3.raided_on, met.c1.tally.raids_lost, verdicts(pact)) == (7, bool(barracks), [verdict])


def test_a_raid_on_a_colony_that_dies_out_is_impossible_and_the_rest_stands(met):
    pact = met.agree(Term("them", "join_raid", 5, against="c3"), PEACE[0])
    kill(met, met.c3)
    met.skip(3)
    assert (verdicts(pact), record(met.c2)) == (["impossible", "open"], (0, 0))


def test_a_death_ends_pacts_and_offers_and_marks_nobody(met):
    pact, offer = met.agree(*PEACE), met.offer(*PEACE)
    kill(met, met.c2)
    assert (verdicts(pact), record(met.c1), record(met.c2)) == (["impossible"] * 2, (0, 0), (0, 0))
    assert (met.c1.affairs.pacts, met.turn(BreakPact(offer.id))) == ({}, ["no_such_pact"])


def test_a_record_is_read_by_those_who_have_met_its_colony(met):
    met.turn(BreakPact(met.agree(*PEACE).id))
    assert "promises" not in met.shown("c3")
    met.turn(c3=[Diplomacy("c1", "contact")])
    assert "c1: contacted, not found, promises 0 kept 1 broken" in met.shown("c3")


@pytest.mark.parametrize(
    ("term", "last"), [(PEACE[0], 6), (Term("me", "no_raid", 4), 4), (Term("me", "deliver", 4, WOOD), 6)]
)
def test_an_offer_is_open_through_the_turn_shown(met, term, last):
    pact = met.offer(term)
    assert f"Pact offer k121 from c1, open through turn {last}" in met.shown("c2")
    met.skip(last - 3)
    assert pact.id in met.c2.affairs.pacts
    met.turn()
    assert (news(met.c1), met.c2.affairs.pacts, record(met.c1)) == ("pact k121 lapsed", {}, (0, 0))


def test_only_the_recipient_answers_and_only_once_it_has_been_shown_the_offer(met):
    accept = PactRespond("k121", True)
    met.put_first("c1")
    met.turn(PactOffer("c2", PEACE), c2=[accept])
    assert codes(met.c2) == ["no_such_pact"]
    assert met.turn(accept, c2=[BreakPact("k121")], c3=[accept]) == codes(met.c2) == codes(met.c3) == ["no_such_pact"]
    met.turn(c2=[PactRespond("k121", False)])
    assert (news(met.c1), met.c1.affairs.pacts) == ("pact k121 was declined", {})


def test_answers_take_no_action(met):
    met.turn(c2=[TradeOffer("c1", WOOD), Diplomacy("c1", "alliance")])
    met.turn(c2=[PactOffer("c1", PEACE)])
    answers = TradeRespond("o1", True), DiplomacyRespond("p1", True), PactRespond("k211", True), BreakPact("k211")
    assert met.turn(Build("farm"), Build("farm"), *answers, PactOffer("c2", PEACE)) == ["ok"] * 6 + ["no_action_left"]


def test_offers_need_contact_and_are_limited_for_each_side(met):
    assert met.turn(PactOffer("c3", PEACE)) == ["wrong_relation"]
    met.agree(*PEACE)
    met.turn(*[PactOffer("c2", PEACE)] * 2)
    assert (met.turn(PactOffer("c2", PEACE), c2=[PactOffer("c1", PEACE)]), codes(met.c2)) == (["pending"], ["ok"])


@pytest.mark.parametrize(
    "terms",
    [
        [],
        [Term("me", "deliver", 9)],
        [Term("me", "deliver", 9, {"wood": 5, "ore": -1})],
        [Term("me", "deliver", 201, WOOD)],
        [Term("me", "supply", 2, WOOD)],
        [Term("me", "no_raid")],
        [Term("me", "no_raid", 9, WOOD)],
        [Term("me", "no_raid", 9, against="c3")],
        *([PEACE[0], Term("them", "join_raid", 9, against=name)] for name in ("", "c1", "c2", "c4")),
    ],
)
def test_terms_that_cannot_be_judged_are_refused(met, terms):
    assert (met.turn(PactOffer("c2", terms, "hello")), met.c2.affairs.pacts, met.c2.inbox) == (["bad_terms"], {}, [])


def test_a_payer_learns_nothing_of_how_much_its_partner_had_room_for():
    views = set()
    for water in (100, 1000):
        box = Sandbox()
        box.meet()
        box.c2.stock["water"] = water
        box.agree(Term("me", "supply", 9, {"water": 20}))
        views.add(msgspec.json.encode(box.view()))
    assert len(views) == 1


def test_a_robbery_excuses_only_what_it_took_and_only_after_the_word_was_given(met):
    met.arm("c3", "c1")
    beyond_means = met.agree(Term("me", "deliver", 8, {"tools": 1000}))
    met.turn(c3=[Raid("c1")])
    met.skip(4)
    assert (met.c1.raided_on, verdicts(beyond_means)) == (7, ["broken"])
    made_afterwards = met.agree(Term("me", "deliver", 0, {"wood": 100}))
    assert verdicts(made_afterwards) == ["broken"]


@pytest.mark.parametrize(("amount", "kept"), [(1, 0), (10, 1)])
def test_a_token_promise_earns_no_record(met, amount, kept):
    pact = met.agree(Term("me", "deliver", 5, {"food": amount}))
    met.skip(2)
    assert (verdicts(pact), record(met.c1)) == (["kept"], (kept, 0))


def test_raiders_loot_what_is_in_escrow(met):
    met.arm("c3", "c1")
    met.turn(c3=[Raid("c1")])
    met.turn(TradeOffer("c2", {"wood": 100}, {"tools": 1000}))
    met.skip(2)
    assert (met.c1.stock["wood"], met.c1.offers_out, met.c2.offers) == (90, [], {})
