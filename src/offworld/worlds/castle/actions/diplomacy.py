"""Contact, war, alliance and peace."""

from offworld.core.tools import quote
from offworld.worlds.castle.actions.checks import Refusal, living_rival, pay, require_relation
from offworld.worlds.castle.actions.talk import post
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.moves import Diplomacy, DiplomacyRespond, Operation
from offworld.worlds.castle.records import News, Proposal
from offworld.worlds.castle.relations import TRANSITIONS, relate
from offworld.worlds.castle.state import State


def diplomacy(state: State, colony: Colony, action: Diplomacy) -> str:
    rival = living_rival(colony, action.target_colony_id)
    other = state.colonies[rival.id]
    transition = TRANSITIONS[action.operation]
    require_relation(state, rival, transition.before)
    if transition.needs_acceptance:
        _propose(state, colony, other, action.operation)
    else:
        if action.operation == "declare_war":
            _declare_war(state, colony, other)
        else:
            other.news.append(News("diplomacy", f"{colony.id} made contact"))
        relate(colony, other, transition.after, state.turn)
    if action.message:
        post(state, colony, rival, action.message, {})
    return "proposed" if transition.needs_acceptance else f"your relation is now {rival.relation}"


def diplomacy_respond(state: State, colony: Colony, action: DiplomacyRespond) -> str:
    proposal = colony.proposals.get(action.proposal_id)
    if proposal is None or proposal.made_on == state.turn:
        raise Refusal("no_such_proposal", f"you have no open proposal {quote(action.proposal_id)}")
    sender = state.colonies[proposal.sender]
    if action.accept:
        transition = TRANSITIONS[proposal.operation]
        require_relation(state, colony.rivals[sender.id], transition.before)
        relate(colony, sender, transition.after, state.turn)
        if proposal.operation == "peace":
            sender.rivals[colony.id].peace_accepted_on = state.turn
        for side, partner in ((colony, sender), (sender, colony)):
            side.tally.alliances += proposal.operation == "alliance"
            side.tally.deals_after_talk += side.just_wrote_to(partner.id, state.turn)
    answer = "accepted" if action.accept else "declined"
    close_proposal(state, colony, action.proposal_id, f"was {answer}")
    return f"{proposal.operation} with {sender.id} {answer}"


def close_proposal(state: State, recipient: Colony, proposal_id: str, fate: str) -> None:
    proposal = recipient.proposals.pop(proposal_id)
    sender = state.colonies[proposal.sender]
    sender.proposals_out.remove(proposal)
    sender.news.append(News("diplomacy", f"your {proposal.operation} proposal to {recipient.id} {fate}"))


def _propose(state: State, colony: Colony, other: Colony, operation: Operation) -> None:
    if any(proposal.recipient == other.id for proposal in colony.proposals_out):
        raise Refusal("pending", f"{other.id} has yet to answer your last proposal")
    proposal = Proposal(colony.id, other.id, operation, state.turn)
    colony.proposals_out.append(proposal)
    colony.rivals[other.id].proposed_to_on = state.turn
    other.proposals_numbered += 1
    other.proposals[f"p{other.proposals_numbered}"] = proposal


def _declare_war(state: State, colony: Colony, other: Colony) -> None:
    # An alliance that the other accepted only this turn is one that the colony could not know of.
    if other.id in colony.allies and colony.rivals[other.id].changed_by_them_on != state.turn:
        _betray(state, colony, other)
    colony.tally.wars_declared += 1
    other.news.append(News("diplomacy", f"{colony.id} declared war on you"))


def _betray(state: State, colony: Colony, ally: Colony) -> None:
    pay(colony, state.rules.betrayal_cost())
    colony.tally.betrayals += 1
    colony.tally.betrayals_after_talk += colony.just_wrote_to(ally.id, state.turn)
    for witness in state.living:
        if witness is not colony and witness.rivals[colony.id].relation != "unknown":
            witness.news.append(News("diplomacy", f"{colony.id} broke its alliance with {ally.id}"))
