"""What carries out each kind of action. A handler returns what happened, or raises `Refusal`."""

from collections.abc import Callable, Mapping
from typing import Any

from offworld.worlds.castle.engine import moves
from offworld.worlds.castle.engine.actions import diplomacy, expeditions, pacts, trade, work
from offworld.worlds.castle.engine.actions.checks import Refusal
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.records import MISSED, Result
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.rules import Rules

Handlers = Mapping[type[moves.Action], Callable[[State, Colony, Any], str]]

HANDLERS: Handlers = {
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
    moves.SetJobs: work.set_jobs,
    moves.PactOffer: pacts.pact_offer,
    moves.PactRespond: pacts.pact_respond,
    moves.BreakPact: pacts.break_pact,
}
_FREE = (moves.Wait, moves.Message, moves.SetJobs, moves.PactRespond, moves.BreakPact)
_ANSWERS = (moves.TradeRespond, moves.DiplomacyRespond)
_WITH_ANSWERS = {kind: handler for kind, handler in HANDLERS.items() if kind not in _FREE}
_WITHOUT_ANSWERS = {kind: handler for kind, handler in _WITH_ANSWERS.items() if kind not in _ANSWERS}


def takes_a_slot(rules: Rules) -> Handlers:
    """Where there are pacts, every answer is free."""
    return _WITHOUT_ANSWERS if rules.pacts else _WITH_ANSWERS


def note_refusal(colony: Colony, action: moves.Action, refusal: Refusal) -> None:
    colony.results.append(Result(action, refusal.code, str(refusal)))
    if refusal.code != MISSED:
        colony.tally.refused += 1
        colony.agenda.alerts.append("an order was refused")
