"""Carrying out a colony's move. Each handler returns what happened, or raises `Refusal`."""

from collections.abc import Callable
from typing import Any

from offworld.worlds.castle.engine import legality, moves
from offworld.worlds.castle.engine.actions import diplomacy, expeditions, trade, work
from offworld.worlds.castle.engine.actions.checks import Refusal
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.records import DONE, MISSED, Result
from offworld.worlds.castle.engine.state import State

_HANDLERS: dict[type[moves.Action], Callable[[State, Colony, Any], str]] = {
    moves.Wait: lambda _state, _colony, _action: "done",
    moves.Gather: work.gather,
    moves.Build: work.build,
    moves.Extinguish: work.extinguish,
    moves.Repair: work.repair,
    moves.Demolish: work.demolish,
    moves.Scout: expeditions.scout,
    moves.Raid: expeditions.raid,
    moves.Message: diplomacy.message,
    moves.Diplomacy: diplomacy.diplomacy,
    moves.DiplomacyRespond: diplomacy.diplomacy_respond,
    moves.TradeOffer: trade.trade_offer,
    moves.TradeRespond: trade.trade_respond,
    moves.SetPolicy: work.set_policy,
}
_TAKING_A_SLOT = _HANDLERS.keys() - {moves.Wait, moves.Message}


def carry_out(state: State, colony: Colony, move: moves.Move) -> None:
    """Plays the actions in their listed order. A refused one still uses its slot."""
    rules, tally = state.rules, colony.tally
    slots = legality.slots(rules, colony)
    used = messages = 0
    for action in move:
        kind = type(action)
        try:
            if kind in _TAKING_A_SLOT:
                if used == slots:
                    raise Refusal("no_action_left", f"you had {slots} this turn")
                used += 1
            elif kind is moves.Message:
                messages += 1
                if messages > rules.dealings.messages_per_turn:
                    raise Refusal("too_many_messages", f"{rules.dealings.messages_per_turn} a turn is the most")
            colony.results.append(Result(action, DONE, _HANDLERS[kind](state, colony, action)))
        except Refusal as refusal:
            colony.results.append(Result(action, refusal.code, str(refusal)))
            tally.refused += refusal.code != MISSED
    tally.attempted += len(move)
    tally.turns += 1
    tally.slots += slots
    tally.slots_used += used
