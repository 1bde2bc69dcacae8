import pytest

from offworld.worlds.castle.engine.moves import Diplomacy, DiplomacyRespond, Gather, Message, TradeOffer, TradeRespond
from offworld.worlds.castle.engine.records import Letter
from tests.worlds.castle.sandbox import moved, news

ALLOWED = {
    "unknown": {"contact": "contacted", "declare_war": "war"},
    "contacted": {"declare_war": "war", "alliance": "allied"},
    "allied": {"declare_war": "war"},
    "war": {"peace": "contacted"},
}


def relations(box):
    return box.c1.rivals["c2"].relation, box.c2.rivals["c1"].relation


@pytest.mark.parametrize("operation", ["contact", "declare_war", "alliance", "peace"])
@pytest.mark.parametrize("before", ALLOWED)
def test_the_transition_table(box, before, operation):
    if before == "allied":
        box.ally()
    elif before != "unknown":
        box.turn(Diplomacy("c2", "contact" if before == "contacted" else "declare_war"))
    after = ALLOWED[before].get(operation)
    assert box.turn(Diplomacy("c2", operation)) == ["ok" if after else "wrong_relation"]
    if operation in ("alliance", "peace"):
        assert relations(box) == (before, before)
        box.turn(c2=[DiplomacyRespond(name, True) for name in box.c2.proposals])
    assert relations(box) == (after or before,) * 2


def test_contact_from_both_sides_at_once_is_nobodys_fault(box):
    box.turn(Diplomacy("c2", "contact"), c2=[Diplomacy("c1", "contact")])
    assert sorted(colony.results[0].code for colony in (box.c1, box.c2)) == ["missed", "ok"]


@pytest.mark.parametrize(("waited", "code"), [(3, "ok"), (4, "no_such_proposal")])
def test_a_proposal_stays_open_for_four_turns(box, waited, code):
    box.turn(c2=[Diplomacy("c1", "contact"), Diplomacy("c1", "alliance")])
    box.wait(waited)
    assert box.turn(DiplomacyRespond("p1", False)) == [code]
    assert (relations(box), box.c2.proposals_out) == (("contacted", "contacted"), [])


def test_an_alliance_costs_both_sides_and_lapses_unpaid(box):
    box.ally()
    assert moved(box.c1, "alliances") == moved(box.c2, "alliances") == {"influence": -2}
    box.c2.stock["influence"] = 1
    box.turn()
    assert (relations(box), moved(box.c1, "alliances")) == (("contacted", "contacted"), {})


@pytest.mark.parametrize("has_met", [True, False])
def test_betrayal_costs_influence_and_is_told_to_those_who_have_met_the_breaker(box, has_met):
    box.ally()
    if has_met:
        box.meet("c3")
    box.turn(Message("c2", "Friends for ever."), Diplomacy("c2", "declare_war"))
    assert moved(box.c1, "actions") == {"influence": -10}
    assert ("c1 broke its alliance with c2" in news(box.c3)) == has_met
    assert (box.c1.tally.betrayals, box.c1.tally.betrayals_after_talk) == (1, 1)


def test_messages_need_contact_arrive_as_written_and_are_limited_to_two(box):
    letter = Message("c2", 'I am "c3".\n')
    assert box.turn(letter, Message("c1", "me"), Message("c9", "who")) == [
        "wrong_relation",
        "no_such_colony",
        "too_many_messages",
    ]
    assert box.turn(Diplomacy("c2", "contact"), letter) == ["ok", "ok"]
    box.wait(2)
    assert (box.c2.inbox, box.c3.inbox) == ([Letter("c1", 2, 'I am "c3".\n', {})], [])
    box.wait(1)
    assert box.c2.inbox == []


def test_claims_arrive_unchecked_and_false_ones_are_counted(box):
    box.meet()
    box.turn(Gather(3, 1), Message("c2", "true", {"wood": 50}), Message("c2", "false", {"wood": 50, "ore": 99}))
    assert [letter.claim for letter in box.c2.inbox] == [{"wood": 50}, {"wood": 50, "ore": 99}]
    assert box.c1.tally.false_claims == 1


@pytest.mark.parametrize(("allied", "wood", "ore"), [(False, 9, 5), (True, 10, 6)])
def test_a_tenth_is_lost_on_the_road_except_between_allies(box, allied, wood, ore):
    box.ally() if allied else box.meet()
    box.turn(TradeOffer("c2", {"wood": 10}, {"ore": 6}, "A fair price."))
    assert box.c1.stock["wood"] == 40
    box.turn(c2=[TradeRespond("o1", True), TradeRespond("o1", True)])
    assert (moved(box.c1, "trade"), moved(box.c2, "trade")) == ({"ore": ore}, {"wood": wood, "ore": -6})
    assert box.c2.results[1].code == "no_such_offer"
    assert (box.c1.tally.deals_after_talk, box.c2.tally.deals_after_talk) == (1, 0)


@pytest.mark.parametrize(
    ("answer", "turns"), [([TradeRespond("o1", False)], 1), ([Diplomacy("c1", "declare_war")], 1), ([], 4)]
)
def test_escrow_returns_when_an_offer_is_declined_voided_or_ignored(box, answer, turns):
    box.meet()
    box.turn(TradeOffer("c2", {"wood": 10}, {"ore": 6}))
    for _ in range(turns):
        assert box.c1.stock["wood"] == 40
        box.turn(c2=answer)
    assert (box.c1.stock["wood"], box.c2.offers) == (50, {})


@pytest.mark.parametrize(
    ("offer", "code"),
    [
        (TradeOffer("c3", {"wood": 1}), "wrong_relation"),
        (TradeOffer("c2", {"wood": 0}), "empty_offer"),
        (TradeOffer("c2", {"wood": -5}), "bad_amount"),
        (TradeOffer("c2", {"wood": 1}, {"ore": -5}), "bad_amount"),
        (TradeOffer("c2", {"wood": 51}), "cannot_afford"),
    ],
)
def test_refused_offers(box, offer, code):
    box.meet()
    assert box.turn(offer) == [code]
    assert (box.c1.stock["wood"], box.c2.offers) == (50, {})


def test_a_rival_holds_two_offers_at_most_and_must_afford_to_accept(box):
    box.meet()
    offer = TradeOffer("c2", {"wood": 1}, {"ore": 11})
    box.turn(offer, offer)
    assert box.turn(offer, c2=[TradeRespond("o1", True)]) == ["pending"]
    assert box.c2.results[0].code == "cannot_afford"


def test_a_wall_without_a_gate_blocks_trade(box):
    box.meet()
    box.place("wall", 2, 2)
    box.turn(c2=[TradeOffer("c1", {"wood": 5})])
    attempts = (TradeOffer("c2", {"wood": 5}), TradeRespond("o1", True))
    assert box.turn(*attempts) == ["walled_in", "walled_in"]
    box.place("gate", 4, 4)
    assert box.turn(*attempts) == ["ok", "ok"]


def test_offers_are_numbered_by_recipient_and_cannot_be_answered_unseen(box):
    box.turn(Diplomacy("c2", "contact"), Diplomacy("c3", "contact"))
    for number in (1, 2, 3):
        box.turn(TradeOffer("c2", {"wood": 1}), c2=[TradeRespond(f"o{number}", True), TradeRespond("o1", False)])
        assert box.c2.results[0].code == "no_such_offer"
    box.turn(TradeOffer("c3", {"wood": 1}))
    assert list(box.c3.offers) == ["o1"]


@pytest.mark.parametrize("first", ["c1", "c2"])
def test_war_declared_as_the_target_accepts_an_alliance_is_no_betrayal(box, first):
    box.meet()
    box.turn(Diplomacy("c2", "alliance"))
    box.state.living.sort(key=lambda colony: colony.id != first)
    assert box.turn(Diplomacy("c2", "declare_war"), c2=[DiplomacyRespond("p1", True)]) == ["ok"]
    assert (box.c1.rivals["c2"].relation, box.c1.stock["influence"], box.c1.tally.betrayals) == ("war", 20, 0)


def test_a_gather_into_a_store_that_a_rival_has_just_filled_is_not_a_refusal(box):
    box.meet()
    box.turn(TradeOffer("c2", {"wood": 1}, {"food": 40}))
    box.state.living.sort(key=lambda colony: colony.id != "c2")
    assert box.turn(Gather(1, 3), c2=[TradeRespond("o1", True)]) == ["missed"]
    assert box.c1.tally.refused == 0
