"""Carrying out a colony's move, and then its standing orders and queue."""

from offworld.worlds.castle.engine import legality, moves
from offworld.worlds.castle.engine.actions import orders
from offworld.worlds.castle.engine.actions.checks import Refusal
from offworld.worlds.castle.engine.actions.handlers import HANDLERS, note_refusal, takes_a_slot
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.records import DONE, Result
from offworld.worlds.castle.engine.state import State


def carry_out(state: State, colony: Colony, move: moves.Move) -> None:
    """Plays the actions in their listed order. A refused one still uses its slot."""
    rules, tally = state.rules, colony.tally
    slots, taking_a_slot = legality.slots(rules, colony), takes_a_slot(rules)
    left, messages = slots, 0
    for action in move:
        try:
            if (handler := taking_a_slot.get(type(action))) is not None:
                if left == 0:
                    raise Refusal("no_action_left", f"you had {slots} this turn")
                left -= 1
            elif isinstance(action, moves.Orders):
                orders.take(state, colony, action)
                tally.attempted -= 1
                continue
            else:
                handler = HANDLERS[type(action)]
                messages += type(action) is moves.Message
                if type(action) is moves.Message and messages > rules.dealings.messages_per_turn:
                    raise Refusal("too_many_messages", f"{rules.dealings.messages_per_turn} a turn is the most")
            colony.results.append(Result(action, DONE, handler(state, colony, action)))
        except Refusal as refusal:
            note_refusal(colony, action, refusal)
    if rules.queueing:
        left -= orders.follow(state, colony, left)
    tally.attempted += len(move)
    tally.turns += 1
    tally.slots += slots
    tally.slots_used += slots - left
