"""How dealings end: offers and proposals lapse, alliances go unpaid, and a colony dies out."""

from offworld.worlds.castle.engine.actions.diplomacy import close_proposal
from offworld.worlds.castle.engine.actions.trade import return_offer
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.promises import close
from offworld.worlds.castle.engine.records import News, Past
from offworld.worlds.castle.engine.relations import TRADING, TRANSITIONS, relate
from offworld.worlds.castle.engine.state import State


def expire(state: State) -> None:
    dealings = state.rules.dealings
    too_old = state.turn - dealings.answer_turns
    for colony in state.living:
        if colony.offers:
            for offer_id, offer in list(colony.offers.items()):
                if offer.made_on <= too_old or colony.rivals[offer.sender].relation not in TRADING:
                    return_offer(state, colony, offer_id, "lapsed")
        if colony.proposals:
            for proposal_id, proposal in list(colony.proposals.items()):
                relation = colony.rivals[proposal.sender].relation
                if proposal.made_on <= too_old or relation not in TRANSITIONS[proposal.operation].before:
                    close_proposal(state, colony, proposal_id, "lapsed")
        if colony.inbox:
            # A letter waits until its reader is next asked.
            unread_from = state.turn - len(colony.agenda.unread)
            stale = min(state.turn - dealings.inbox_turns, unread_from - 1)
            colony.inbox = [letter for letter in colony.inbox if letter.sent_on > stale]


def pay_upkeep(state: State) -> None:
    """Both sides pay for each alliance, or it lapses and neither pays."""
    upkeep = state.rules.dealings.alliance_upkeep
    for colony in state.living:
        if not colony.allies:
            continue
        for ally_id in colony.allies.copy():
            if ally_id < colony.id:
                continue  # Each alliance is settled once, from the side with the lower id.
            ally = state.colonies[ally_id]
            paid = colony.stock["influence"] >= upkeep and ally.stock["influence"] >= upkeep
            for side, partner in ((colony, ally), (ally, colony)):
                if paid:
                    side.stock["influence"] -= upkeep
                    side.ledger.append(("alliances", {"influence": upkeep}, -1))
                else:
                    side.news.append(News("diplomacy", f"your alliance with {partner.id} lapsed unpaid"))
            if not paid:
                relate(colony, ally, "contacted", state.turn)


def fall(state: State, fallen: Colony) -> None:
    """A colony with nobody left leaves the match, and everyone hears of it."""
    for colony in state.living:
        for offer_id, offer in list(colony.offers.items()):
            if fallen.id in (offer.sender, offer.recipient):
                return_offer(state, colony, offer_id, "lapsed")
        for proposal_id, proposal in list(colony.proposals.items()):
            if fallen.id in (proposal.sender, proposal.recipient):
                close_proposal(state, colony, proposal_id, "lapsed")
    for pact in list(fallen.affairs.pacts.values()):
        close(state, pact, f"ended with {fallen.id}", "death")
    fallen.agenda.unread.append(Past(state.turn, fallen.results, fallen.ledger, fallen.news))
    state.living = [colony for colony in state.living if colony is not fallen]
    for colony in state.living:
        if fallen.id in colony.allies:
            relate(fallen, colony, "contacted", state.turn)
        for party in colony.parties:
            party.recalled |= party.target == fallen.id
        colony.rivals[fallen.id].fallen = True
        colony.news.append(News("diplomacy", f"{fallen.id} has died out"))
    for watchers in state.watchers.values():
        if fallen.chart in watchers:
            watchers.remove(fallen.chart)
    for structure in list(fallen.estate.structures.values()):
        state.remove(structure)
