"""The orders that the rules in a view would not refuse, given those that the colony has already chosen this turn."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from offworld.worlds.castle.arrays import orders as numbers
from offworld.worlds.castle.arrays.bits import padded, unpack
from offworld.worlds.castle.arrays.commitments import Commitments
from offworld.worlds.castle.goods import RESOURCES, SUPPLIES, covers
from offworld.worlds.castle.records import Rival
from offworld.worlds.castle.relations import TRADING, TRANSITIONS
from offworld.worlds.castle.rules import BUILDABLE
from offworld.worlds.castle.view import View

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
        if view.policies[policy] != value and view.turn >= view.policies_free_on[policy] and policy not in taken.names:
            flags |= 1 << place
    offers = sum(each for resource, each in _OFFERS_OF.items() if taken.spare[resource] >= numbers.LOT)
    for index, rival in enumerate(rivals):
        if not rival.fallen and rival.id not in taken.names:
            flags |= _towards(view, rival, taken, offers) << orders.first_rival + index * orders.per_rival
    size = view.scenario.size
    legal[: orders.first_cell] = unpack([flags], orders.first_cell)
    legal[orders.first_cell :] = padded(unpack(_on_cells(view, taken), size * size), size, orders.side).ravel()
    return legal.view(np.int8)


def _on_cells(view: View, taken: Commitments) -> list[int]:
    """The cells for each of `ON_A_CELL`."""
    rules, estate, chart, spare = view.rules, view.estate, view.chart, taken.spare
    sources = 0
    for resource, cells in (*chart.deposits.items(), ("water", chart.river)):
        if resource not in SUPPLIES or taken.most[resource] < taken.store:
            sources |= cells
    scouting = taken.able > 1 and covers(spare, rules.scout_cost)
    burning = broken = 0
    for each in estate.damaged:
        if each.burning:
            burning |= covers(spare, taken.dousing_cost) << each.cell
        elif each.condition < rules.damage.full_condition and not each.repair_left:
            broken |= covers(spare, rules.repair_cost(each.kind)) << each.cell
    home, untouched = 1 << view.home, ~taken.cells
    sites, costs = view.sites & taken.workable & untouched, rules.costs
    return [
        sources & taken.workable,
        view.grid.everywhere ^ home if scouting else 0,
        burning & untouched,
        broken & untouched,
        estate.cells & ~home & untouched,
        *[sites if covers(spare, costs[kind]) else 0 for kind in BUILDABLE],
    ]


def _towards(view: View, rival: Rival, taken: Commitments, affordable_offers: int) -> int:
    """The flags of one rival's block."""
    relation, flags = rival.relation, 0
    proposing = any(each.recipient == rival.id for each in view.proposals_out)
    for place, transition in enumerate(TRANSITIONS.values()):
        if relation in transition.before and not (transition.needs_acceptance and proposing):
            flags |= (relation != "allied" or covers(taken.spare, view.rules.betrayal_cost())) << place
    flags |= _may_raid(view, rival, taken) << numbers.RAID
    if view.proposals and (proposal := numbers.proposal_from(view, rival)):
        acceptable = relation in TRANSITIONS[view.proposals[proposal].operation].before
        flags |= (2 | acceptable) << numbers.PROPOSAL_ANSWER
    trading = relation in TRADING and not taken.walled_in
    if trading and sum(each.recipient == rival.id for each in view.offers_out) < view.rules.dealings.offers_per_rival:
        flags |= affordable_offers
    for index, name in enumerate(numbers.offers_from(view, rival) if view.offers else ()):
        acceptable = trading and covers(taken.spare, view.offers[name].receive)
        flags |= (2 | acceptable) << numbers.OFFER_ANSWERS + 2 * index
    return flags


def _may_raid(view: View, rival: Rival, taken: Commitments) -> bool:
    return (
        rival.home is not None
        and not taken.raiding
        and taken.posture != "peaceful"
        and rival.relation != "allied"
        and view.turn > view.rules.raids.truce_turns
        and taken.able > 1
        and covers(taken.spare, view.rules.raid_cost(rival.relation == "war"))
    )
