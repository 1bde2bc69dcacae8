"""Messages, contact, war, alliance and peace."""

from offworld.core.dealings import Change
from offworld.core.tools import quote
from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.actions.checks import (
    Refusal,
    living_rival,
    pay,
    require_towards,
)
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.moves import Claim, Diplomacy, DiplomacyRespond, Message, Operation
from offworld.worlds.castle.engine.pacts import Statement, Treaty
from offworld.worlds.castle.engine.promises import start_war
from offworld.worlds.castle.engine.records import Letter, News, Proposal, Rival
from offworld.worlds.castle.engine.relations import TRANSITIONS, relate
from offworld.worlds.castle.engine.state import State


def message(state: State, colony: Colony, action: Message) -> str:
    rival = living_rival(colony, action.target_colony_id)
    require_towards(state, rival, legality.against_message(rival))
    if any(amount < 0 for amount in action.claim.values()):
        raise Refusal("bad_amount", "amounts cannot be negative")
    post(state, colony, rival, action.text, action.claim)
    if action.claim:
        truth = {fact: colony.shown[fact] for fact in action.claim}
        colony.tally.false_claims += truth != action.claim
        state.dealings.append(Statement(state.turn, colony.id, rival.id, action.claim, truth, action.text))
    return "sent"


def post(state: State, colony: Colony, rival: Rival, text: str, claim: Claim) -> None:
    state.colonies[rival.id].inbox.append(Letter(colony.id, state.turn, text, claim))
    rival.written_to_on = state.turn
    colony.tally.messages += 1


def diplomacy(state: State, colony: Colony, action: Diplomacy) -> str:
    rival = living_rival(colony, action.target_colony_id)
    other = state.colonies[rival.id]
    transition = TRANSITIONS[action.operation]
    require_towards(state, rival, legality.against_diplomacy(colony, rival, action.operation))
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
        rival = colony.rivals[sender.id]
        require_towards(state, rival, legality.against_accepting(proposal, rival))
        relate(colony, sender, TRANSITIONS[proposal.operation].after, state.turn)
        change: Change = "peace" if proposal.operation == "peace" else "alliance"
        state.dealings.append(Treaty(state.turn, sender.id, colony.id, change, proposal.made_on))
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
    proposal = Proposal(colony.id, other.id, operation, state.turn)
    colony.proposals_out.append(proposal)
    colony.rivals[other.id].proposed_to_on = state.turn
    other.proposals_numbered += 1
    other.proposals[f"p{other.proposals_numbered}"] = proposal


def _declare_war(state: State, colony: Colony, other: Colony) -> None:
    # An alliance that the other accepted only this turn is one that the colony could not know of.
    betrays = other.id in colony.allies and colony.rivals[other.id].changed_by_them_on != state.turn
    if betrays:
        _betray(state, colony, other)
    state.dealings.append(Treaty(state.turn, colony.id, other.id, "betrayal" if betrays else "war", state.turn))
    start_war(state, colony, other)
    colony.tally.wars_declared += 1
    other.news.append(News("diplomacy", f"{colony.id} declared war on you"))


def _betray(state: State, colony: Colony, ally: Colony) -> None:
    pay(colony, legality.diplomacy_cost(state.rules, colony.rivals[ally.id]))
    colony.tally.betrayals += 1
    colony.tally.betrayals_after_talk += colony.just_wrote_to(ally.id, state.turn)
    for witness in state.living:
        if witness is not colony and witness.rivals[colony.id].relation != "unknown":
            witness.news.append(News("diplomacy", f"{colony.id} broke its alliance with {ally.id}"))
