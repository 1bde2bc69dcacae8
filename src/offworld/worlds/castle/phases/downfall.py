"""A colony with nobody left leaves the match, and everyone hears of it."""

from offworld.worlds.castle.actions.diplomacy import close_proposal
from offworld.worlds.castle.actions.trade import return_offer
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.records import News
from offworld.worlds.castle.relations import relate
from offworld.worlds.castle.state import State


def fall(state: State, fallen: Colony) -> None:
    for colony in state.living:
        for offer_id, offer in list(colony.offers.items()):
            if fallen.id in (offer.sender, offer.recipient):
                return_offer(state, colony, offer_id, "lapsed")
        for proposal_id, proposal in list(colony.proposals.items()):
            if fallen.id in (proposal.sender, proposal.recipient):
                close_proposal(state, colony, proposal_id, "lapsed")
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
