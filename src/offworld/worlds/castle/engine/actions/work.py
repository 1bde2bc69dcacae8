"""What a colony does at home: gathering, building, looking after structures and setting policies."""

from functools import cache

from offworld.worlds.castle.basics.goods import SUPPLIES, Resource
from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.actions.checks import (
    Miss,
    Refusal,
    cell_among,
    own_structure,
    pay,
    require,
    require_goods,
)
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.moves import Build, Demolish, Extinguish, Gather, Repair, SetJobs, SetPolicy
from offworld.worlds.castle.engine.records import Entry, News
from offworld.worlds.castle.engine.siting import usual_site
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.quirks import MOST_OUTPUT


def gather(state: State, colony: Colony, action: Gather) -> str:
    rules, folk = state.rules, colony.folk
    cell = cell_among(state, colony, action.x, action.y, legality.workable(colony))
    is_deposit = cell in colony.chart.amounts
    if is_deposit:
        resource = state.land.resources[cell]
    elif colony.chart.river >> cell & 1:
        resource = "water"
    else:
        raise Refusal("nothing_there", "that cell has no deposit and no river")

    amount = rules.gather * folk.able // folk.population or 1
    if rules.quirks:
        amount = _with_quirks(state, colony, resource, cell, amount)
    wanting = None
    if (extractor := rules.extractors.get(resource)) is None:
        if resource in SUPPLIES:
            amount = _cut_to_room(colony, resource, amount)
    elif colony.estate.working[extractor] == 0 and rules.bare_gather_percent < 100:
        amount, wanting = amount * rules.bare_gather_percent // 100 or 1, extractor
    if is_deposit:
        colony.glimpsed |= state.grid.bits[cell]
        amount = state.dig(cell, amount)
        if amount == 0:
            raise Miss("the deposit is spent")

    entry, text = _haul(resource, amount)
    colony.stock[resource] += amount
    colony.ledger.append(entry)
    colony.tally.gathers += 1
    if wanting is None:
        return text
    colony.tally.half_gathers += 1
    return f"{text}, less for want of a working {wanting}"


@cache  # A match gathers the same few amounts hundreds of times.
def _haul(resource: Resource, amount: int) -> tuple[Entry, str]:
    return ("actions", {resource: amount}, 1), f"+{amount} {resource}"


def _with_quirks(state: State, colony: Colony, resource: Resource, cell: int, amount: int) -> int:
    place = state.place(colony, cell)
    for quirk in state.rules.quirks:
        amount = quirk.gathered(resource, place, amount)
    return max(1, min(amount, MOST_OUTPUT))


def _cut_to_room(colony: Colony, resource: Resource, amount: int) -> int:
    if not legality.has_room(colony, colony.stock, resource):
        answered = any(news.topic == "trade" for news in colony.news)
        if answered and colony.opening_stock()[resource] < colony.estate.store:
            raise Miss(f"a rival answered your offer first, and you have no room for more {resource}")
        raise Refusal("store_full", f"you have no room for more {resource}")
    return min(amount, colony.estate.store - colony.stock[resource])


def build(state: State, colony: Colony, action: Build) -> str:
    rules, kind = state.rules, action.structure
    if kind == "headquarters":
        raise Refusal("not_buildable", "a colony has only one headquarters")
    if kind == "monument":
        require(legality.against_stage(rules, colony.estate))
    if action.x is not None and action.y is not None:
        cell = cell_among(state, colony, action.x, action.y, legality.sites(colony))
    elif (usual := usual_site(rules, state.grid, colony, kind)) is not None:
        cell = usual
    else:
        raise Refusal("no_site", f"no free cell in reach suits a {kind}")
    bit = state.grid.bits[cell]
    if cell in state.land.structures:
        require_goods(colony, rules.costs[kind])
        colony.glimpsed |= bit
        raise Miss("a rival has built there; you paid nothing")

    pay(colony, rules.costs[kind])
    structure = state.found(colony, kind, cell, rules.build_turns[kind])
    if not state.grid.discs[rules.reach][colony.home] & bit:
        colony.tally.outposts += 1
    if kind == "monument" and rules.stages:
        _announce(state, colony)
    return f"begun as {structure.id} at {state.grid.name(cell)}" if action.x is None else "begun as " + structure.id


def _announce(state: State, builder: Colony) -> None:
    """Everyone learns of a stage, and where its builder lives."""
    stage = builder.estate.count["monument"]
    for hearer in state.living:
        if hearer is not builder:
            hearer.affairs.monuments[builder.id] = stage
            hearer.rivals[builder.id].home = builder.home
            hearer.news.append(News("monument", f"{builder.id} began stage {stage} of its monument"))


def extinguish(state: State, colony: Colony, action: Extinguish) -> str:
    structure = own_structure(colony, action.structure_id)
    require(legality.against_extinguishing(structure))
    pay(colony, legality.extinguishing_cost(state.rules, colony))
    structure.burning = False
    state.note_change(structure)
    colony.tally.doused += 1
    return f"the fire is out, condition {structure.condition}"


def repair(state: State, colony: Colony, action: Repair) -> str:
    rules = state.rules
    structure = own_structure(colony, action.structure_id)
    require(legality.against_repair(rules, structure))
    pay(colony, rules.repair_cost(structure.kind))
    structure.repair_left = rules.damage.repair_turns
    colony.tally.repairs += 1
    return "repair begun"


def demolish(state: State, colony: Colony, action: Demolish) -> str:
    structure = own_structure(colony, action.structure_id)
    if not legality.demolishable(colony) >> structure.cell & 1:
        raise Refusal("headquarters", "the headquarters cannot be demolished")
    state.remove(structure)
    return f"the {structure.kind} is gone"


def set_policy(state: State, colony: Colony, action: SetPolicy) -> str:
    policy, value = action.policy, action.value
    require(legality.against_policy(state.turn, colony, policy, value))
    colony.policies[policy] = value
    colony.policies_free_on[policy] = state.turn + state.rules.policy_turns
    return "set"


def set_jobs(state: State, colony: Colony, action: SetJobs) -> str:
    usual = state.rules.staffing
    if any(kind not in usual for kind in (*action.first, *action.paused)):
        raise Refusal("no_such_job", f"the jobs are: {', '.join(usual)}")
    staffing = tuple(kind for kind in dict.fromkeys((*action.first, *usual)) if kind not in action.paused)
    if staffing != colony.agenda.staffing:
        colony.agenda.staffing = staffing
        colony.crew.reorder(staffing)
    return "set"
