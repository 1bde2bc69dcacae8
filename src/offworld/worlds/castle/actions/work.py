"""Gathering, building and looking after structures."""

from offworld.worlds.castle.actions.checks import Miss, Refusal, cell_in_reach, own_structure, pay, require_goods
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.goods import SUPPLIES, Resource
from offworld.worlds.castle.moves import Build, Demolish, Extinguish, Gather, Repair
from offworld.worlds.castle.quirks import MOST_OUTPUT
from offworld.worlds.castle.state import State


def gather(state: State, colony: Colony, action: Gather) -> str:
    rules, folk = state.rules, colony.folk
    cell = cell_in_reach(state, colony, action.x, action.y)
    amount = rules.gather * folk.able // folk.population or 1
    remark = ""
    if cell in colony.chart.amounts:
        resource = state.land.resources[cell]
        if rules.quirks:
            amount = _with_quirks(state, colony, resource, cell, amount)
        if resource in SUPPLIES:
            amount = _cut_to_room(colony, resource, amount)
        elif resource in rules.extractors and not colony.estate.working[rules.extractors[resource]]:
            amount = amount * rules.bare_gather_percent // 100 or 1
            remark = f", less for want of a working {rules.extractors[resource]}" * (rules.bare_gather_percent < 100)
        colony.glimpsed |= state.grid.bits[cell]
        amount = state.dig(cell, amount)
        if not amount:
            raise Miss("the deposit is spent")
    elif colony.chart.river >> cell & 1:
        resource = "water"
        if rules.quirks:
            amount = _with_quirks(state, colony, resource, cell, amount)
        amount = _cut_to_room(colony, resource, amount)
    else:
        raise Refusal("nothing_there", "that cell has no deposit and no river")

    colony.stock[resource] += amount
    colony.ledger.append(("actions", {resource: amount}, 1))
    colony.tally.gathers += 1
    if remark:
        colony.tally.half_gathers += 1
    return f"+{amount} {resource}{remark}"


def _with_quirks(state: State, colony: Colony, resource: Resource, cell: int, amount: int) -> int:
    for quirk in state.rules.quirks:
        amount = quirk.gathered(resource, state.place(colony, cell), amount)
    return max(1, min(amount, MOST_OUTPUT))


def _cut_to_room(colony: Colony, resource: Resource, amount: int) -> int:
    room = colony.estate.store - colony.stock[resource]
    if room <= 0:
        answered = any(news.topic == "trade" for news in colony.news)
        if answered and colony.opening_stock()[resource] < colony.estate.store:
            raise Miss(f"a rival answered your offer first, and you have no room for more {resource}")
        raise Refusal("store_full", f"you have no room for more {resource}")
    return min(amount, room)


def build(state: State, colony: Colony, action: Build) -> str:
    rules, kind = state.rules, action.structure
    if kind == "headquarters":
        raise Refusal("not_buildable", "a colony has only one headquarters")
    cell = cell_in_reach(state, colony, action.x, action.y)
    bit = state.grid.bits[cell]
    if bit & colony.chart.taken or bit & colony.estate.cells:
        raise Refusal("not_free", "that cell holds river, a deposit or a structure")
    if cell in state.land.structures:
        require_goods(colony, rules.costs[kind])
        colony.glimpsed |= bit
        raise Miss("a rival has built there; you paid nothing")

    pay(colony, rules.costs[kind])
    structure = state.found(colony, kind, cell, rules.build_turns[kind])
    if not state.grid.discs[rules.reach][colony.home] & bit:
        colony.tally.outposts += 1
    return f"begun as {structure.id}"


def extinguish(state: State, colony: Colony, action: Extinguish) -> str:
    structure = own_structure(colony, action.structure_id)
    if not structure.burning:
        raise Refusal("not_burning", f"{structure.id} is not on fire")
    pay(colony, state.rules.dousing_cost(colony.estate.working["well"] > 0))
    structure.burning = False
    state.note_change(structure)
    colony.tally.doused += 1
    return f"the fire is out, condition {structure.condition}"


def repair(state: State, colony: Colony, action: Repair) -> str:
    rules = state.rules
    structure = own_structure(colony, action.structure_id)
    if structure.burning:
        raise Refusal("burning", "extinguish it first")
    if structure.repair_left:
        raise Refusal("under_repair", f"{structure.id} is already being repaired")
    if structure.condition == rules.damage.full_condition:
        raise Refusal("not_damaged", f"{structure.id} needs no repair")
    pay(colony, rules.repair_cost(structure.kind))
    structure.repair_left = rules.damage.repair_turns
    colony.tally.repairs += 1
    return "repair begun"


def demolish(state: State, colony: Colony, action: Demolish) -> str:
    structure = own_structure(colony, action.structure_id)
    if structure.kind == "headquarters":
        raise Refusal("headquarters", "the headquarters cannot be demolished")
    state.remove(structure)
    return f"the {structure.kind} is gone"
