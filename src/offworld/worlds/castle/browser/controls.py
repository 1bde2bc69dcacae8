"""The orders that a colony could give, for a person to choose from. Whether it can pay is left to the page."""

from collections.abc import Iterator

import msgspec

from offworld.core.picture import Picture
from offworld.worlds.castle.basics.goods import Goods
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import BUILDABLE
from offworld.worlds.castle.engine import legality, moves
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.relations import TRANSITIONS
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.text.rulebook import effect

_OPERATIONS = {
    "contact": "Make contact",
    "declare_war": "Declare war",
    "alliance": "Propose alliance",
    "peace": "Propose peace",
}


def controls(view: View) -> Picture:
    """An order on the map lists its `cells`. Where it has an `x` and a `y`, they are to be those of the chosen cell."""
    rules = view.rules
    rivals = [rival for rival in view.rivals.values() if not legality.against_rival(rival)]
    return {
        "slots": view.slots,
        "messages": rules.dealings.messages_per_turn,
        "message_length": rules.dealings.message_length,
        "costs_are_certain": view.knows_rules,
        "reach": cells_in(view.workable),
        "map": [*_on_structures(view), *_on_land(view)],
        "rivals": {rival.id: _towards(view, rival) for rival in rivals},
        "answers": dict(_answers(view)),
        "policies": [
            _order(f"Set {policy.replace('_', ' ')} to {value}", moves.SetPolicy(policy, value))
            for policy, values in moves.SETTINGS.items()
            for value in values
            if not legality.against_policy(view.turn, view, policy, value)
        ],
    }


def _order(label: str, action: moves.Action, cost: Goods | None = None, cells: int = 0, note: str = "") -> Picture:
    order = {"label": label, "action": msgspec.to_builtins(action), "cost": cost or {}, "note": note}
    return order | ({"cells": cells_in(cells)} if cells else {})


def _on_land(view: View) -> Iterator[Picture]:
    rules = view.rules
    for resource, cells in legality.gatherable(view, view.stock).items():
        if cells:
            yield _order(f"Gather {resource}", moves.Gather(0, 0), cells=cells)
    if not legality.against_sending(view):
        yield _order("Send a scout", moves.Scout(0, 0), rules.scout_cost, legality.destinations(view.grid, view))
    for kind in BUILDABLE if view.sites else ():
        note = f"{effect(rules, kind)}; {rules.build_turns[kind]} turns"
        yield _order(f"Build {kind.replace('_', ' ')}", moves.Build(kind, 0, 0), rules.costs[kind], view.sites, note)


def _on_structures(view: View) -> Iterator[Picture]:
    rules = view.rules
    for name, each in view.estate.structures.items():
        cell = 1 << each.cell
        if not legality.against_extinguishing(each):
            yield _order("Put out the fire", moves.Extinguish(name), legality.extinguishing_cost(rules, view), cell)
        if not legality.against_repair(rules, each):
            yield _order("Repair", moves.Repair(name), rules.repair_cost(each.kind), cell)
        if cell & legality.demolishable(view):
            yield _order("Demolish", moves.Demolish(name), cells=cell, note="no refund")


def _towards(view: View, rival: Rival) -> Picture:
    rules = view.rules
    orders = [
        _order(_OPERATIONS[operation], moves.Diplomacy(rival.id, operation), legality.diplomacy_cost(rules, rival))
        for operation in TRANSITIONS
        if not legality.against_diplomacy(view, rival, operation)
    ]
    if not legality.against_raid(rules, view.turn, view, rival):
        orders.append(_order("Raid", moves.Raid(rival.id), legality.raid_cost(rules, rival)))
    return {
        "orders": orders,
        "may_talk": not legality.against_message(rival),
        "may_trade": not (legality.against_trade(view, rival) or legality.against_another_offer(rules, view, rival)),
    }


def _answers(view: View) -> Iterator[tuple[str, list[Picture]]]:
    for name, offer in view.offers.items():
        acceptable = not legality.against_trade(view, view.rivals[offer.sender])
        accept = [_order("Accept", moves.TradeRespond(name, True), offer.receive)] if acceptable else []
        yield name, [*accept, _order("Decline", moves.TradeRespond(name, False))]
    for name, proposal in view.proposals.items():
        acceptable = not legality.against_accepting(proposal, view.rivals[proposal.sender])
        accept = [_order("Accept", moves.DiplomacyRespond(name, True))] if acceptable else []
        yield name, [*accept, _order("Decline", moves.DiplomacyRespond(name, False))]
