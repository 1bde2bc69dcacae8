"""Unanswered offers and proposals lapse, and old letters leave the inbox."""

from offworld.worlds.castle.actions.diplomacy import close_proposal
from offworld.worlds.castle.actions.trade import return_offer
from offworld.worlds.castle.relations import TRADING, TRANSITIONS
from offworld.worlds.castle.state import State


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
            colony.inbox = [letter for letter in colony.inbox if letter.sent_on > state.turn - dealings.inbox_turns]
