"""The orders that a colony could give, for a person to choose from. Whether it can pay is left to the page."""

from collections.abc import Iterator
from typing import get_args

import msgspec
from msgspec import Struct

from offworld.core.picture import Picture
from offworld.worlds.castle.basics.goods import DEPOSITS, RESOURCES, Goods, spell
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import BUILDABLE, Kind
from offworld.worlds.castle.engine import legality, moves
from offworld.worlds.castle.engine.actions.handlers import takes_a_slot
from offworld.worlds.castle.engine.pacts import Pact, due_from
from offworld.worlds.castle.engine.promises import open_promises
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.relations import TRANSITIONS
from offworld.worlds.castle.engine.siting import usual_site
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.text.results import order_text
from offworld.worlds.castle.text.rulebook import effect
from offworld.worlds.castle.text.tools import longest_move

_OPERATIONS = {
    "contact": "Make contact",
    "declare_war": "Declare war",
    "alliance": "Propose alliance",
    "peace": "Propose peace",
}
_NO_SITE = "no_site", "no free cell in reach suits it"
_OUT_OF_REACH = "out_of_reach", "it is out of your reach"


class _Order(Struct):
    """A turn holds only one order on each of its `topics`, since a second would contradict it or be refused.

    One with an `objection` cannot be given now. It is still offered if it can be queued, for things may change.
    `due` is what it makes a pact call for in this turn.
    """

    label: str
    action: moves.Action
    cost: Goods = {}
    note: str = ""
    topics: list[str] = []
    cells: int = 0
    objection: legality.Objection | None = None
    due: Goods = {}


def controls(view: View) -> Picture:
    """An order on the map lists its `cells`. Where it has an `x` and a `y`, they are to be those of the chosen cell."""
    rules = view.rules
    rivals = [rival for rival in view.rivals.values() if not legality.against_rival(rival)]
    own_promises = (each for each in view.affairs.promises() if each.maker == view.id)
    return {
        "move": f"turn {view.turn}",
        "slots": view.slots,
        "slot_takers": sorted(map(moves.kind_of, takes_a_slot(rules))),
        "longest_move": longest_move(rules),
        "messages": rules.dealings.messages_per_turn,
        "message_length": rules.dealings.message_length,
        "claims": [*RESOURCES, *(get_args(moves.Force) if rules.pacts else ())],
        "claims_zero": rules.pacts is not None,
        "costs_are_certain": view.knows_rules,
        "due": due_from(own_promises, view.turn, view.turn),
        "reach": cells_in(view.workable),
        "map": _offered(view, *_on_structures(view), *_on_land(view)),
        "rivals": {rival.id: _towards(view, rival) for rival in rivals},
        "answers": {name: _offered(view, *orders) for name, orders in _answers(view)},
        "policies": _offered(view, *_policies(view)),
        "queueing": rules.queueing
        and {
            "longest_queue": rules.queueing.longest_queue,
            "longest_wait": rules.queueing.longest_wait,
            "gatherable": ["nothing", "water", *DEPOSITS],
            "usual_sites": _offered(view, *_on_usual_sites(view)),
        },
    }


def sent_orders(move: moves.Move) -> Picture:
    """A move that is in and not yet played. Its `queue` is None if it leaves the queue as it is."""
    ahead = next((action for action in move if isinstance(action, moves.Orders)), moves.Orders())
    now = [in_words(action) for action in move if action is not ahead]
    return {"now": now, "queue": msgspec.to_builtins(ahead.queue)}


def in_words(action: moves.Action) -> str:
    kind, _, rest = order_text(action).partition(" ")
    if isinstance(action, moves.TradeRespond | moves.DiplomacyRespond | moves.PactRespond):
        kind = f"{'accept' if action.accept else 'decline'} {'pact' if kind == 'pact_respond' else 'offer'}"
    words = f"{kind} {rest}".removeprefix("diplomacy ").replace("_", " ").strip()
    if isinstance(action, moves.TradeOffer):
        return f"{words}: {spell(action.give)} for {spell(action.receive)}"
    return f"{words}: {action.text}" if isinstance(action, moves.Message) else words


def _offered(view: View, *orders: _Order) -> list[Picture]:
    offered = []
    for order in orders:
        queueable = bool(view.rules.queueing) and isinstance(order.action, moves.Queueable)
        if queueable or not order.objection:
            plain = {"cells": cells_in(order.cells), "objection": order.objection and order.objection[1]}
            offered.append(msgspec.to_builtins(order) | plain | {"queueable": queueable})
    return offered


def _on_land(view: View) -> Iterator[_Order]:
    rules = view.rules
    for resource, cells in legality.gatherable(view, view.stock).items():
        if cells:
            yield _Order(f"Gather {resource}", moves.Gather(0, 0), cells=cells)
    goals, objection = legality.destinations(view.grid, view), legality.against_sending(view)
    yield _Order("Send a scout", moves.Scout(0, 0), rules.scout_cost, cells=goals, objection=objection)
    farther = view.grid.everywhere & ~(view.chart.taken | view.estate.cells | view.sites)
    for cells, objection in ((view.sites, None), (farther, _OUT_OF_REACH)):
        for kind in BUILDABLE if cells else ():
            yield from _building(view, moves.Build(kind, 0, 0), cells, objection)


def _on_usual_sites(view: View) -> Iterator[_Order]:
    for kind in BUILDABLE:
        has_site = usual_site(view.rules, view.grid, view, kind) is not None
        yield from _building(view, moves.Build(kind), 0, None if has_site else _NO_SITE)


def _building(view: View, action: moves.Build, cells: int, objection: legality.Objection | None) -> Iterator[_Order]:
    """Nothing, if it can never be built."""
    rules, kind = view.rules, action.structure
    is_stage = bool(kind == "monument" and rules.stages)
    against_stage = legality.against_stage(rules, view.estate) if is_stage else None
    if not against_stage or against_stage[0] == legality.UNDER_WAY:
        label, note = f"Build {kind.replace('_', ' ')}", f"{_gain(view, kind)}; {rules.build_turns[kind]} turns"
        yield _Order(label, action, rules.costs[kind], note, ["stage"] * is_stage, cells, objection or against_stage)


def _gain(view: View, kind: Kind) -> str:
    """The rulebook's words, and what the colony's knack and its other producers make of them."""
    rules, words = view.rules, effect(view.rules, kind)
    if kind not in rules.yields or not view.knows_rules:
        return words
    amount = rules.amount(kind, False, view.knack, view.crew.posts[kind] + view.estate.rising[kind])
    return words if amount == rules.yields[kind].amount else f"{words}; your next makes {amount}"


def _on_structures(view: View) -> Iterator[_Order]:
    rules = view.rules
    for name, each in view.estate.structures.items():
        cell, dousing = 1 << each.cell, legality.extinguishing_cost(rules, view)
        if not legality.against_extinguishing(each):
            yield _Order("Put out the fire", moves.Extinguish(name), dousing, topics=[name], cells=cell)
        if not legality.against_repair(rules, each):
            yield _Order("Repair", moves.Repair(name), rules.repair_cost(each.kind), topics=[name], cells=cell)
        if cell & legality.demolishable(view):
            yield _Order("Demolish", moves.Demolish(name), note="no refund", topics=[name], cells=cell)


def _policies(view: View) -> Iterator[_Order]:
    for policy, values in moves.SETTINGS.items():
        for value in values:
            label, action = f"Set {policy.replace('_', ' ')} to {value}", moves.SetPolicy(policy, value)
            yield _Order(
                label, action, topics=[policy], objection=legality.against_policy(view.turn, view, policy, value)
            )


def _towards(view: View, rival: Rival) -> Picture:
    rules, cost = view.rules, legality.diplomacy_cost(view.rules, rival)
    orders = [
        _Order(_OPERATIONS[operation], moves.Diplomacy(rival.id, operation), cost, topics=[rival.id])
        for operation in TRANSITIONS
        if not legality.against_diplomacy(view, rival, operation)
    ]
    objection = legality.against_raid(rules, view.turn, view, rival)
    raid = _Order("Raid", moves.Raid(rival.id), legality.raid_cost(rules, rival), topics=["raid"], objection=objection)
    return {
        "orders": _offered(view, *orders, raid),
        "headquarters": None if rival.home is None else view.grid.name(rival.home),
        "may_talk": not legality.against_message(rival),
        "may_trade": not (legality.against_trade(view, rival) or legality.against_another_offer(rules, view, rival)),
        "pact": _pact_form(view, rival),
    }


def _pact_form(view: View, rival: Rival) -> Picture | None:
    """The duties that a new pact may hold, and the colonies that a raid may be promised against."""
    rules, last = view.rules, view.scenario.turns
    if not rules.pacts or legality.against_message(rival):
        return None
    if legality.against_another_pact(rules, view.id, view.affairs, rival):
        return None
    samples = [
        moves.Term("me", "deliver", last, {"wood": 1}),
        moves.Term("me", "supply", last, {"wood": 1}),
        moves.Term("me", "no_raid", last),
        *(moves.Term("me", "join_raid", last, against=other) for other in view.rivals),
    ]
    legal = [each for each in samples if not legality.against_terms(view.turn, last, view.rivals, rival, [each])]
    return {
        "most_terms": rules.pacts.most_terms,
        "duties": list(dict.fromkeys(each.duty for each in legal)),
        "against": [each.against for each in legal if each.against],
    }


def _answers(view: View) -> Iterator[tuple[str, list[_Order]]]:
    for name, offer in view.offers.items():
        objection = legality.against_trade(view, view.rivals[offer.sender])
        accept = _Order("Accept", moves.TradeRespond(name, True), offer.receive, topics=[name], objection=objection)
        yield name, [accept, _Order("Decline", moves.TradeRespond(name, False), topics=[name])]
    for name, proposal in view.proposals.items():
        objection = legality.against_accepting(proposal, view.rivals[proposal.sender])
        topics = [name, proposal.sender]
        accept = _Order("Accept", moves.DiplomacyRespond(name, True), topics=topics, objection=objection)
        yield name, [accept, _Order("Decline", moves.DiplomacyRespond(name, False), topics=[name])]
    for name, pact in view.affairs.pacts.items():
        yield name, list(_on_pact(view, pact))


def _on_pact(view: View, pact: Pact) -> Iterator[_Order]:
    name, due = pact.id, due_from(open_promises(pact, view.id), view.turn, view.turn)
    if legality.awaits_answer(view.id, pact):
        yield _Order("Accept", moves.PactRespond(name, True), topics=[name], due=due)
        yield _Order("Decline", moves.PactRespond(name, False), topics=[name])
    elif not pact.agreed_on:
        yield _Order("Withdraw", moves.BreakPact(name), topics=[name])
    elif not legality.against_breaking(view.id, pact):
        spared = {resource: -amount for resource, amount in due.items()}
        yield _Order("Break", moves.BreakPact(name), note="it goes on your record", topics=[name], due=spared)
