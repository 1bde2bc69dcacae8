"""Turning land into stock, and stock into staffed structures."""

from offworld.worlds.castle.basics.goods import SUPPLIES, Resource
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import FEW_DEPOSITS, MATERIALS, extractor_site, outpost_site, site_for
from offworld.worlds.castle.engine.moves import Scout

# Extractors are added while the stock is below the first number, up to the second number of them at work.
Extraction = tuple[tuple[Resource, int, int], ...]
EXTRACTION: Extraction = (("wood", 60, 4), ("stone", 40, 3), ("ore", 8, 1))
_LAST_TURNS = 8
_FIRST_SCOUT_TURN = 4
_WORTH_A_SCOUT = 40


def at_work(plan: Plan, kind: Kind) -> int:
    """The structures of a kind that have a job or soon will."""
    return plan.view.crew.posts[kind] + plan.view.estate.rising[kind]


def extract(plan: Plan, extraction: Extraction = EXTRACTION) -> None:
    if plan.turns_left <= _LAST_TURNS:
        return
    stock, count, extractors = plan.view.stock, plan.view.estate.count, plan.rules.extractors
    for resource, plenty, most in extraction:
        kind = extractors[resource]
        if (plan.idle_hands <= 0 or stock[resource] >= plenty) and count[kind]:
            continue
        if (working := at_work(plan, kind)) < most and plan.can_build(kind):
            add_extractor(plan, resource, share=not working)


def add_extractor(plan: Plan, resource: Resource, share: bool) -> None:
    """With no deposit in reach and nothing else being built, it puts up the cheapest outpost toward one instead."""
    view = plan.view
    if view.chart.deposits[resource] & view.estate.reach:
        if (cell := extractor_site(plan, resource, share)) is not None:
            plan.build(plan.rules.extractors[resource], cell)
        return
    free_to_build = not (view.estate.sites or plan.claimed) and plan.can_build("farm")
    if free_to_build and "outposts" not in plan.forgone and (cell := outpost_site(plan, resource)) is not None:
        plan.build("farm", cell)


def invest(plan: Plan) -> None:
    """Gives every idle hand the most valuable job that the colony can pay for."""
    rules = plan.rules
    # Extractors run dry and people keep coming, so a few more jobs than hands are soon filled.
    overbuild = 2 if plan.turns_left > _LAST_TURNS else 0
    if plan.idle_hands + overbuild <= 0 or plan.turns_left < rules.build_turns["market"]:
        return
    if overbuild:
        if not plan.can_build("well"):
            return
        _keep_for_houses(plan)
    while plan.slots and plan.idle_hands + overbuild > 0 and (kind := _best_investment(plan)):
        cell = site_for(plan, kind)
        if cell is None:
            return
        plan.build(kind, cell)


def _best_investment(plan: Plan) -> Kind | None:
    if (plan.turns_left <= 3 * _LAST_TURNS or not at_work(plan, "workshop")) and plan.can_build("workshop"):
        return "workshop"
    if plan.can_build("market"):
        return "market"
    if plan.idle_hands > 0 and plan.spare["stone"] > 3 * plan.spare["wood"] and plan.can_build("well"):
        return "well"
    if plan.turns_left <= _LAST_TURNS and plan.idle_hands >= plan.turns_left and plan.can_build("farm"):
        return "farm"
    return None


def _keep_for_houses(plan: Plan) -> None:
    """Once a material is nearly gone from the land, sets aside enough of it for the houses and repairs to come."""
    rules = plan.rules
    for resource in MATERIALS:
        if plan.view.chart.deposits[resource].bit_count() < FEW_DEPOSITS:
            houses = 1 + plan.turns_left // (rules.people.growth_period * rules.housing["house"])
            plan.spare[resource] -= houses * rules.costs["house"][resource] + rules.costs["warehouse"][resource]


def explore(plan: Plan) -> None:
    """Sends a scout, when food allows, toward the corner with most left to see."""
    view, grid, cost = plan.view, plan.grid, plan.rules.scout_cost
    if (
        view.parties
        or plan.spare["food"] - cost.get("food", 0) < plan.rules.people.growth_reserve * view.folk.population + 4
    ):
        return
    unknown = grid.everywhere ^ view.chart.known
    if unknown.bit_count() < _WORTH_A_SCOUT or view.folk.able < 2 or view.turn < _FIRST_SCOUT_TURN:
        return
    if "scouts" in plan.forgone:
        return
    size = grid.size
    halves = grid.discs[size - 2]
    corner = max(
        (0, size - 1, size * (size - 1), size * size - 1), key=lambda cell: (unknown & halves[cell]).bit_count()
    )
    inland = unknown & ~grid.around(view.chart.known) or unknown
    plan.order(Scout(*grid.xy(grid.nearest(inland, corner))), cost)


def gather(plan: Plan) -> None:
    """Spends the slots that are left on the scarcer material, and failing that on anything there is room for."""
    wood_first = 2 * plan.spare["wood"] <= 3 * plan.spare["stone"]
    by_need: tuple[Resource, ...] = ("wood", "stone", "ore") if wood_first else ("stone", "wood", "ore")
    for resource in by_need:
        plan.gather(resource, plan.slots)
        if not plan.slots:
            return
    for resource in SUPPLIES:
        if plan.view.stock[resource] + 2 * plan.rules.gather < plan.view.estate.store:
            plan.gather(resource)
