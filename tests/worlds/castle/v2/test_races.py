"""All choose at once, so no colony is marked a breaker, or refused, for what a rival does in the same turn."""

import pytest

from offworld.worlds.castle.engine.moves import BreakPact, Build, Diplomacy, PactOffer, PactRespond, Queued, Raid, Term
from tests.worlds.castle.v2.sandbox import codes, orders, record, verdicts

ACCEPT, WITHDRAW = PactRespond("k121", True), BreakPact("k121")
PROMISES = [Term("me", "no_raid", 30), Term("me", "deliver", 30, {"wood": 5})]


@pytest.fixture(params=["c1", "c2"])
def race(met, request):
    """Plays the moves of c1 and c2 in one turn, with each in turn going first."""

    def play(own, other):
        met.put_first(request.param)
        met.turn(*own, c2=other)

    met.arm()
    return play


def assert_blameless(box):
    box.skip(9)
    assert [(each.affairs.record.broken, each.tally.refused) for each in (box.c1, box.c2)] == [(0, 0)] * 2


def test_a_withdrawal_comes_before_an_acceptance(met, race):
    pact = met.offer(Term("me", "deliver", goods={"wood": 100}))
    race([WITHDRAW, Build("farm")], [ACCEPT])
    assert (codes(met.c1), codes(met.c2), pact.agreed_on) == (["ok", "ok"], ["missed"], 0)
    assert_blameless(met)


@pytest.mark.parametrize("promise", PROMISES)
def test_declaring_war_while_an_offer_is_accepted(met, race, promise):
    met.offer(promise)
    race([Diplomacy("c2", "declare_war")], [ACCEPT])
    assert (met.c1.rivals["c2"].relation, met.c1.affairs.pacts) == ("war", {})
    assert_blameless(met)


@pytest.mark.parametrize("promise", PROMISES)
@pytest.mark.parametrize("delay", [0, 1, 3])
def test_a_raid_ordered_before_its_sender_knew_of_the_pact_turns_back(met, race, promise, delay):
    pact = met.offer(promise)
    race([Raid("c2")], [ACCEPT] * (delay == 0))
    if delay:
        met.skip(delay - 1)
        race([], [ACCEPT])
    assert_blameless(met)
    assert (met.c2.raided_on, verdicts(pact)) == (0, ["open"])


def test_a_queued_raid_is_dropped_if_the_offer_was_accepted_while_its_sender_slept(met, race):
    met.turn(PactOffer("c2", PROMISES), orders(Queued(Raid("c2"), from_turn=6), until=30))
    race([], [ACCEPT])
    assert_blameless(met)
    assert (met.c1.tally.raids, met.c1.agenda.queue) == (0, [])


def test_a_raid_priced_for_war_is_not_refused_because_the_war_just_ended(met, race):
    met.turn(Diplomacy("c2", "declare_war"), PactOffer("c2", [Term("them", "deliver", 30, {"wood": 5})]))
    met.c1.stock["influence"] = 0
    race([Raid("c2")], [ACCEPT])
    assert_blameless(met)
    assert met.c2.raided_on == 0


def test_proposing_peace_while_a_pact_ends_the_war(met, race):
    met.turn(Diplomacy("c2", "declare_war"), PactOffer("c2", PROMISES))
    race([Diplomacy("c2", "peace")], [ACCEPT])
    assert_blameless(met)


def test_withdrawing_while_the_offer_is_declined(met, race):
    met.offer(*PROMISES)
    race([WITHDRAW], [PactRespond("k121", False)])
    assert_blameless(met)


def test_renouncing_a_pact_that_the_other_just_broke_is_not_refused(met, race):
    met.agree(PROMISES[0], Term("them", "no_raid", 30))
    race([WITHDRAW], [WITHDRAW])
    assert sorted(codes(met.c1) + codes(met.c2)) == ["missed", "ok"]


@pytest.mark.parametrize("war", [Raid("c1"), Diplomacy("c1", "declare_war")])
def test_but_a_colony_that_accepts_and_attacks_in_one_move_knew(met, race, war):
    met.offer(Term("them", "no_raid", 30))
    met.arm("c2", "c1")
    race([], [ACCEPT, war])
    met.skip(4)
    assert (record(met.c1), record(met.c2)) == ((0, 0), (0, 1))


def test_and_so_did_one_that_raids_a_turn_later(met, race):
    met.offer(PROMISES[0])
    race([], [ACCEPT])
    race([Raid("c2")], [])
    met.skip(4)
    assert record(met.c1) == (0, 1)
