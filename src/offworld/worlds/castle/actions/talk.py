"""Messages."""

from offworld.worlds.castle.actions.checks import Refusal, living_rival, require_relation
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.goods import Goods
from offworld.worlds.castle.moves import Message
from offworld.worlds.castle.records import Letter, Rival
from offworld.worlds.castle.state import State


def message(state: State, colony: Colony, action: Message) -> str:
    rival = living_rival(colony, action.target_colony_id)
    require_relation(state, rival, ("contacted", "allied", "war"))
    if any(amount < 0 for amount in action.claim.values()):
        raise Refusal("bad_amount", "amounts cannot be negative")
    post(state, colony, rival, action.text, action.claim)
    colony.tally.false_claims += not _is_true(colony, action.claim)
    return "sent"


def post(state: State, colony: Colony, rival: Rival, text: str, claim: Goods) -> None:
    state.colonies[rival.id].inbox.append(Letter(colony.id, state.turn, text, claim))
    rival.written_to_on = state.turn
    colony.tally.messages += 1


def _is_true(colony: Colony, claim: Goods) -> bool:
    """A claim is held against the stock that the sender was shown, before anything moved this turn."""
    shown = colony.opening_stock()
    return all(shown[resource] == amount for resource, amount in claim.items())
