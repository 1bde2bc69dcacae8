"""Offering, answering and breaking pacts."""

from offworld.core.tools import quote
from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.actions.checks import Miss, Refusal, living_rival, require, require_towards
from offworld.worlds.castle.engine.actions.diplomacy import post
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.moves import BreakPact, PactOffer, PactRespond
from offworld.worlds.castle.engine.pacts import Pact, Promise
from offworld.worlds.castle.engine.promises import break_off, close, open_promises
from offworld.worlds.castle.engine.records import News
from offworld.worlds.castle.engine.relations import relate
from offworld.worlds.castle.engine.state import State


def pact_offer(state: State, colony: Colony, action: PactOffer) -> str:
    rival = living_rival(colony, action.target_colony_id)
    require_towards(state, rival, legality.against_message(rival))
    require(legality.against_another_pact(state.rules, colony.id, colony.affairs, rival))
    require(legality.against_terms(state.turn, state.scenario.turns, colony.rivals, rival, action.terms))

    number = colony.affairs.offered[rival.id] = colony.affairs.offered.get(rival.id, 0) + 1
    sides = {"me": (colony.id, rival.id), "them": (rival.id, colony.id)}
    promises = [
        Promise(*sides[term.by], term.duty, term.turn if term.turn > state.turn else 0, term.goods, term.against)
        for term in action.terms
    ]
    pact = Pact(f"k{colony.id[1:]}{rival.id[1:]}{number}", colony.id, rival.id, promises, state.turn)
    colony.affairs.pacts[pact.id] = state.colonies[rival.id].affairs.pacts[pact.id] = pact
    if action.message:
        post(state, colony, rival, action.message, {})
    return f"offered as {pact.id}"


def pact_respond(state: State, colony: Colony, action: PactRespond) -> str:
    pact = _pact(colony, action.pact_id)
    if not legality.awaits_answer(colony.id, pact) or pact.made_on == state.turn:
        raise _no_such_pact(action.pact_id)
    if not action.accept:
        close(state, pact, "was declined")
        return "declined"
    sender = state.colonies[pact.sender]
    if colony.rivals[sender.id].relation == "war":
        relate(colony, sender, "contacted", state.turn)
        sender.rivals[colony.id].peace_accepted_on = state.turn
    pact.agreed_on = state.turn
    for promise in pact.promises:
        promise.turn, promise.is_for_later = max(promise.turn, state.turn), promise.turn > state.turn
        # The sender cannot know when its offer is accepted, so no raid that it ordered before may break its word.
        if promise.maker == sender.id:
            sender.rivals[colony.id].peace_accepted_on = state.turn
        if promise.maker == sender.id or promise.duty == "no_raid":
            for party in state.colonies[promise.maker].parties:
                party.recalled |= party.target == promise.to
    state.dealings.append(pact)
    for side, partner in ((colony, sender), (sender, colony)):
        side.tally.deals_after_talk += side.just_wrote_to(partner.id, state.turn)
    sender.news.append(News("pact", f"{colony.id} accepted pact {pact.id}"))
    return "agreed"


def withdraw(state: State, colony: Colony, pact_id: str) -> None:
    """It comes before anyone acts, or a colony that went second would be held to an offer that it had taken back."""
    pact = colony.affairs.pacts.get(pact_id)
    if pact and pact.sender == colony.id and not pact.agreed_on:
        close(state, pact, "was withdrawn")


def break_pact(state: State, colony: Colony, action: BreakPact) -> str:
    """It also withdraws an offer, which breaks nothing."""
    withdraw(state, colony, action.pact_id)
    if News("pact", f"pact {action.pact_id} was withdrawn") in colony.news:
        return "withdrawn"
    pact = _pact(colony, action.pact_id)
    if not pact.agreed_on:
        raise _no_such_pact(action.pact_id)
    require(legality.against_breaking(colony.id, pact))
    break_off(state, pact, open_promises(pact, colony.id), "renounced")
    return "broken"


def _pact(colony: Colony, pact_id: str) -> Pact:
    if pact := colony.affairs.pacts.get(pact_id):
        return pact
    if any(news.topic == "pact" and news.text.startswith(f"pact {pact_id} ") for news in colony.news):
        raise Miss("that pact ended earlier in this turn")
    raise _no_such_pact(pact_id)


def _no_such_pact(pact_id: str) -> Refusal:
    return Refusal("no_such_pact", f"you have no such pact or offer as {quote(pact_id)}")
