"""The orders that a colony could give, for a person to choose from. Whether it can pay is left to the page."""

from collections.abc import Iterator

import msgspec

from offworld.core.picture import Picture
from offworld.worlds.castle import moves
from offworld.worlds.castle.goods import SUPPLIES, Goods
from offworld.worlds.castle.grid import cells_in
from offworld.worlds.castle.records import Rival
from offworld.worlds.castle.relations import TRADING, TRANSITIONS
from offworld.worlds.castle.rules import BUILDABLE
from offworld.worlds.castle.text.rulebook import effect
from offworld.worlds.castle.view import View

_OPERATIONS = {
    "contact": "Make contact",
    "declare_war": "Declare war",
    "alliance": "Propose alliance",
    "peace": "Propose peace",
}


def controls(view: View) -> Picture:
    """An order on the map lists its `cells`. Where it has an `x` and a `y`, they are to be those of the chosen cell."""
    rules = view.rules
    return {
        "slots": view.slots,
        "messages": rules.dealings.messages_per_turn,
        "message_length": rules.dealings.message_length,
        "costs_are_certain": view.knows_rules,
        "reach": cells_in(view.workable),
        "map": [*_on_structures(view), *_on_land(view)],
        "rivals": {rival.id: _towards(view, rival) for rival in view.rivals.values() if not rival.fallen},
        "answers": dict(_answers(view)),
        "policies": [
            _order(f"Set {policy.replace('_', ' ')} to {value}", moves.SetPolicy(policy, value))
            for policy, values in moves.SETTINGS.items()
            for value in values
            if value != view.policies[policy] and view.turn >= view.policies_free_on[policy]
        ],
    }


def _order(label: str, action: moves.Action, cost: Goods | None = None, cells: int = 0, note: str = "") -> Picture:
    order = {"label": label, "action": msgspec.to_builtins(action), "cost": cost or {}, "note": note}
    return order | ({"cells": cells_in(cells)} if cells else {})


def _on_land(view: View) -> Iterator[Picture]:
    rules = view.rules
    for resource, cells in {**view.chart.deposits, "water": view.chart.river}.items():
        full = resource in SUPPLIES and view.stock[resource] >= view.estate.store
        if cells & view.workable and not full:
            yield _order(f"Gather {resource}", moves.Gather(0, 0), cells=cells & view.workable)
    if view.folk.able > 1:
        yield _order("Send a scout", moves.Scout(0, 0), rules.scout_cost, view.grid.everywhere ^ 1 << view.home)
    for kind in BUILDABLE if view.sites else ():
        note = f"{effect(rules, kind)}; {rules.build_turns[kind]} turns"
        yield _order(f"Build {kind.replace('_', ' ')}", moves.Build(kind, 0, 0), rules.costs[kind], view.sites, note)


def _on_structures(view: View) -> Iterator[Picture]:
    rules, damage = view.rules, view.rules.damage
    for name, each in view.estate.structures.items():
        cell = 1 << each.cell
        if each.burning:
            cost = rules.dousing_cost(view.estate.working["well"] > 0)
            yield _order("Put out the fire", moves.Extinguish(name), cost, cell)
        elif each.condition < damage.full_condition and not each.repair_left:
            yield _order("Repair", moves.Repair(name), rules.repair_cost(each.kind), cell)
        if each.kind != "headquarters":
            yield _order("Demolish", moves.Demolish(name), cells=cell, note="no refund")


def _towards(view: View, rival: Rival) -> Picture:
    rules = view.rules
    proposing = any(each.recipient == rival.id for each in view.proposals_out)
    betrayal: Goods = rules.betrayal_cost() if rival.relation == "allied" else {}
    orders = [
        _order(_OPERATIONS[operation], moves.Diplomacy(rival.id, operation), betrayal)
        for operation, transition in TRANSITIONS.items()
        if rival.relation in transition.before and not (transition.needs_acceptance and proposing)
    ]
    armed = view.turn > rules.raids.truce_turns and view.policies["military_posture"] != "peaceful"
    free = view.folk.able > 1 and all(party.errand != "raid" for party in view.parties)
    if armed and free and rival.home is not None and rival.relation != "allied":
        orders.append(_order("Raid", moves.Raid(rival.id), rules.raid_cost(rival.relation == "war")))
    room = sum(each.recipient == rival.id for each in view.offers_out) < rules.dealings.offers_per_rival
    return {
        "orders": orders,
        "may_talk": rival.relation != "unknown",
        "may_trade": rival.relation in TRADING and room and not view.estate.blocks_trade,
    }


def _answers(view: View) -> Iterator[tuple[str, list[Picture]]]:
    for name, offer in view.offers.items():
        acceptable = view.rivals[offer.sender].relation in TRADING and not view.estate.blocks_trade
        accept = [_order("Accept", moves.TradeRespond(name, True), offer.receive)] if acceptable else []
        yield name, [*accept, _order("Decline", moves.TradeRespond(name, False))]
    for name, proposal in view.proposals.items():
        acceptable = view.rivals[proposal.sender].relation in TRANSITIONS[proposal.operation].before
        accept = [_order("Accept", moves.DiplomacyRespond(name, True))] if acceptable else []
        yield name, [*accept, _order("Decline", moves.DiplomacyRespond(name, False))]
