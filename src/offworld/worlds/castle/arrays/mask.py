"""The orders that the rules in a view would not refuse, given those that the colony has already chosen this turn."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from offworld.worlds.castle.arrays import orders as numbers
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
    if taken.slots <= 0:
        legal[numbers.WAIT] = 1
        return legal.view(np.int8)
    flags = 1 << numbers.WAIT
    for place, (policy, value) in enumerate(numbers.POLICIES, 1):
        if policy not in taken.names and not legality.against_policy(view.turn, taken, policy, value):
            flags |= 1 << place
    offers = sum(each for resource, each in _OFFERS_OF.items() if taken.spare[resource] >= numbers.LOT)
    for index, rival in enumerate(rivals):
        if rival.id not in taken.names and not legality.against_rival(rival):
            flags |= _towards(view, rival, taken, offers) << orders.first_rival + index * orders.per_rival
    size = view.scenario.size
    legal[: orders.first_cell] = unpack([flags], orders.first_cell)
    legal[orders.first_cell :] = padded(unpack(_on_cells(view, taken), size * size), size, orders.side).ravel()
    return legal.view(np.int8)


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
    return [
        sources,
        legality.destinations(view.grid, taken) if scouting else 0,
        burning & untouched,
        broken & untouched,
        legality.demolishable(taken) & untouched,
        *[sites if covers(spare, costs[kind]) else 0 for kind in BUILDABLE],
    ]


def _towards(view: View, rival: Rival, taken: Commitments, affordable_offers: int) -> int:
    """The flags of one rival's block."""
    rules, spare, flags = view.rules, taken.spare, 0
    if covers(spare, legality.diplomacy_cost(rules, rival)):
        for place, operation in enumerate(numbers.OPERATIONS):
            if not legality.against_diplomacy(taken, rival, operation):
                flags |= 1 << place
    if not legality.against_raid(rules, view.turn, taken, rival):
        flags |= covers(spare, legality.raid_cost(rules, rival)) << numbers.RAID
    if view.proposals and (proposal := numbers.proposal_from(view, rival)):
        acceptable = not legality.against_accepting(view.proposals[proposal], rival)
        flags |= (2 | acceptable) << numbers.PROPOSAL_ANSWER
    trading = not legality.against_trade(taken, rival)
    if trading and not legality.against_another_offer(rules, taken, rival):
        flags |= affordable_offers
    for index, name in enumerate(numbers.offers_from(view, rival) if view.offers else ()):
        acceptable = trading and covers(spare, view.offers[name].receive)
        flags |= (2 | acceptable) << numbers.OFFER_ANSWERS + 2 * index
    return flags
