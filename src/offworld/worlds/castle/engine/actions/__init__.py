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
    used = messages = 0
    for action in move:
        kind = type(action)
        try:
            if kind in taking_a_slot:
                if used == slots:
                    raise Refusal("no_action_left", f"you had {slots} this turn")
                used += 1
            elif kind is moves.Message:
                messages += 1
                if messages > rules.dealings.messages_per_turn:
                    raise Refusal("too_many_messages", f"{rules.dealings.messages_per_turn} a turn is the most")
            elif isinstance(action, moves.Orders):
                orders.take(state, colony, action)
                tally.attempted -= 1
                continue
            colony.results.append(Result(action, DONE, HANDLERS[kind](state, colony, action)))
        except Refusal as refusal:
            note_refusal(colony, action, refusal)
    if rules.queueing:
        used += orders.follow(state, colony, slots - used)
    tally.attempted += len(move)
    tally.turns += 1
    tally.slots += slots
    tally.slots_used += used
