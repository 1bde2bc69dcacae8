"""How built-in rivals answer a player that tries them with promises."""

import pytest

from offworld.core.streams import Stream
from offworld.worlds.castle.engine.moves import Message, PactRespond, Term
from offworld.worlds.castle.governors.governor import Governor
from offworld.worlds.castle.governors.memory import Memory
from offworld.worlds.castle.governors.strategy import Character, Strategy
from offworld.worlds.castle.governors.values import Values
from offworld.worlds.castle.governors.warfare import choose_victim

RAIDER = Character(raids=True)


def answer(box, *terms, **traits):
    """Whether c2 accepts, and what it says."""
    box.offer(*terms)
    move = Governor(Stream(1), character=Character(**traits)).decide(box.view("c2"))
    (accepted,) = (each.accept for each in move if isinstance(each, PactRespond))
    return accepted, " ".join(each.text for each in move if isinstance(each, Message))


def test_it_lends_a_little_at_interest(met):
    assert answer(met, Term("them", "deliver", goods={"wood": 20}), Term("me", "deliver", 10, {"stone": 60}))[0]


def test_no_promise_however_large_buys_more_than_its_credit(met):
    junk, fortune = Term("me", "deliver", goods={"food": 200}), Term("me", "deliver", 10, {"tools": 10**6})
    accepted, said = answer(met, Term("them", "deliver", goods={"wood": 90}), junk, fortune)
    assert not accepted and "credit" in said


def test_it_does_not_trust_a_breaker(met):
    met.agree(Term("me", "deliver", goods={"tools": 1000}))
    accepted, said = answer(met, Term("them", "deliver", goods={"wood": 5}), Term("me", "deliver", 10, {"stone": 60}))
    assert not accepted and "trust" in said


def test_promised_supplies_do_not_count_as_held(met):
    before = Values(met.view("c2"), Strategy()).held["food"]
    met.agree(Term("me", "deliver", 20, {"food": 10**6}))
    assert Values(met.view("c2"), Strategy()).held["food"] <= before


@pytest.mark.parametrize(("by", "is_spared"), [("me", False), ("them", True)])
def test_only_its_own_word_keeps_a_raider_at_home(met, by, is_spared):
    met.agree(Term(by, "deliver", 20, {"food": 1}))
    assert (choose_victim(met.view("c2"), RAIDER, Memory(Stream(1), RAIDER)) is None) == is_spared


@pytest.mark.parametrize("raids", [False, True])
def test_a_raider_asks_more_than_others_for_a_promise_that_binds_it(met, raids):
    # It would otherwise raid at once, and answer nothing.
    met.c2.rivals["c1"].home = None
    terms = Term("them", "deliver", 20, {"food": 1}), Term("me", "deliver", goods={"wood": 20})
    assert answer(met, *terms, raids=raids)[0] != raids
