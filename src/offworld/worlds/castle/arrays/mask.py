"""The orders that the rules in a view would not refuse, given those that the colony has already chosen this turn."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from offworld.worlds.castle.arrays import orders as numbers
from offworld.worlds.castle.arrays import pacts
from offworld.worlds.castle.arrays.bits import padded, unpack
from offworld.worlds.castle.arrays.commitments import Commitments
from offworld.worlds.castle.basics.goods import RESOURCES, covers
from offworld.worlds.castle.basics.kinds import BUILDABLE
from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.view import View

_OFFERS_OF = {
    resource: sum(1 << numbers.FIRST_OFFER + n for n, offer in enumerate(numbers.OFFERS) if offer[0] == resource)
    for resource in RESOURCES
}


def mask(orders: numbers.Orders, view: View, rivals: Sequence[Rival], taken: Commitments) -> NDArray[np.int8]:
    legal = np.zeros(len(orders.names), np.uint8)
    has_slot = taken.slots > 0
    if not (has_slot or (view.rules.pacts and view.folk.population and not view.ending)):
        legal[numbers.WAIT] = 1
        return legal.view(np.int8)
    flags = 1 << numbers.WAIT | _span(orders.first_job, orders.first_rival)
    for place, (policy, value) in enumerate(numbers.POLICIES if has_slot else (), 1):
        if policy not in taken.names and not legality.against_policy(view.turn, taken, policy, value):
            flags |= 1 << place
    offers = sum(each for resource, each in _OFFERS_OF.items() if taken.spare[resource] >= pacts.LOT)
    pact_offers = _pact_offers(orders.pacts, view, rivals[0]) if orders.pacts and rivals and has_slot else 0
    for index, rival in enumerate(rivals):
        if rival.id not in taken.names and not legality.against_rival(rival):
            block = _answers(view, rival, taken) | (_towards(view, rival, taken, offers) if has_slot else 0)
            if orders.pacts:
                block |= _about_pacts(orders.pacts, view, rival, rivals, taken, pact_offers) << orders.first_pact
            flags |= block << orders.first_rival + index * orders.per_rival
    size = view.scenario.size
    legal[: orders.first_cell] = unpack([flags], orders.first_cell)
    if has_slot:
        legal[orders.first_cell :] = padded(unpack(_on_cells(view, taken), size * size), size, orders.side).ravel()
    return legal.view(np.int8)


def _span(first: int, stop: int) -> int:
    return (1 << stop) - (1 << first)


def _on_cells(view: View, taken: Commitments) -> list[int]:
    """The cells for each of `ON_A_CELL`."""
    rules, spare = view.rules, taken.spare
    sources = 0
    for cells in legality.gatherable(taken, taken.most).values():
        sources |= cells
    scouting = not legality.against_sending(taken) and covers(spare, rules.scout_cost)
    burning = broken = 0
    for each in view.estate.damaged:
        if not legality.against_extinguishing(each):
            burning |= covers(spare, legality.extinguishing_cost(rules, taken)) << each.cell
        if not legality.against_repair(rules, each):
            broken |= covers(spare, rules.repair_cost(each.kind)) << each.cell
    untouched = ~taken.cells
    sites, costs = legality.sites(taken) & untouched, rules.costs
    barred = "monument" if legality.against_stage(rules, taken.estate) else None
    return [
        sources,
        legality.destinations(view.grid, taken) if scouting else 0,
        burning & untouched,
        broken & untouched,
        legality.demolishable(taken) & untouched,
        *[sites if kind != barred and covers(spare, costs[kind]) else 0 for kind in BUILDABLE],
    ]


def _towards(view: View, rival: Rival, taken: Commitments, affordable_offers: int) -> int:
    """The flags in one rival's block for diplomacy, a raid and offers."""
    rules, spare, flags = view.rules, taken.spare, 0
    if covers(spare, legality.diplomacy_cost(rules, rival)):
        for place, operation in enumerate(numbers.OPERATIONS):
            if not legality.against_diplomacy(taken, rival, operation):
                flags |= 1 << place
    if not legality.against_raid(rules, view.turn, taken, rival):
        flags |= covers(spare, legality.raid_cost(rules, rival)) << numbers.RAID
    if not (legality.against_trade(taken, rival) or legality.against_another_offer(rules, taken, rival)):
        flags |= affordable_offers
    return flags


def _answers(view: View, rival: Rival, taken: Commitments) -> int:
    flags = 0
    if view.proposals and (proposal := numbers.proposal_from(view, rival)) and proposal not in taken.names:
        acceptable = not legality.against_accepting(view.proposals[proposal], rival)
        flags |= (2 | acceptable) << numbers.PROPOSAL_ANSWER
    for index, name in enumerate(numbers.offers_from(view, rival) if view.offers else ()):
        if name not in taken.names:
            acceptable = not legality.against_trade(taken, rival) and covers(taken.spare, view.offers[name].receive)
            flags |= (2 | acceptable) << numbers.OFFER_ANSWERS + 2 * index
    return flags


def _pact_offers(orders: pacts.PactOrders, view: View, partner: Rival) -> int:
    """Those whose terms are legal now. They name no third colony, so they are the same for every partner."""
    flags, place, last = 0, orders.first_offer, pacts.last_turn(view)
    for form in orders.forms:
        terms = form.terms(form.subjects[0], last)
        if not legality.against_terms(view.turn, view.scenario.turns, view.rivals, partner, terms):
            flags |= _span(place, place + len(form.subjects))
        place += len(form.subjects)
    return flags


def _about_pacts(
    orders: pacts.PactOrders, view: View, rival: Rival, rivals: Sequence[Rival], taken: Commitments, offers: int
) -> int:
    flags = _on_pacts(orders, view, rival, taken) if view.affairs.pacts else 0
    if legality.against_message(rival):
        return flags
    if taken.letters > 0:
        flags |= _span(orders.first_claim, orders.first_offer)
    if taken.slots > 0 and not legality.against_another_pact(view.rules, view.id, taken.affairs, rival):
        flags |= offers
        for place, victim in enumerate(rivals[: orders.victims], orders.first_raid):
            terms = pacts.joint_raid(view, victim)
            flags |= (not legality.against_terms(view.turn, view.scenario.turns, view.rivals, rival, terms)) << place
    return flags


def _on_pacts(orders: pacts.PactOrders, view: View, rival: Rival, taken: Commitments) -> int:
    """Answering, breaking and withdrawing."""
    flags = 0
    for index, pact in enumerate(pacts.pacts_from(view, rival.id, view.id)):
        if pact.id in taken.names:
            continue
        if legality.awaits_answer(view.id, pact):
            flags |= (1 << pacts.ACCEPT | 1 << pacts.DECLINE) << index * len(pacts.REPLIES)
        elif not legality.against_breaking(view.id, pact):
            flags |= 1 << pacts.BREAK + index * len(pacts.REPLIES)
    for place, pact in enumerate(pacts.pacts_from(view, view.id, rival.id), orders.first_own):
        if pact.id not in taken.names and not (pact.agreed_on and legality.against_breaking(view.id, pact)):
            flags |= 1 << place
    return flags
