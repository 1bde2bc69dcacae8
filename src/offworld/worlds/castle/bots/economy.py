"""Turning land into stock, and stock into staffed structures."""

from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect, frontier, site_for
from offworld.worlds.castle.goods import Resource
from offworld.worlds.castle.moves import Scout
from offworld.worlds.castle.rules import Kind

# Extractors are added while the stock is below the first number, up to the second number of them at work.
_EXTRACTION: tuple[tuple[Resource, int, int], ...] = (("wood", 60, 4), ("stone", 40, 3), ("ore", 12, 1))
_LAST_TURNS = 8
_WORTH_A_SCOUT = 30


def idle_hands(plan: Plan) -> int:
    """The people who will have no job once all that is being built is finished."""
    view, staffing = plan.view, plan.rules.staffing
    idle = view.folk.population - view.crew.workers - view.crew.vacancies - plan.new_jobs
    for structure in view.estate.in_progress:
        idle -= structure.kind in staffing
    return idle


def at_work(plan: Plan, kind: Kind) -> int:
    """The structures of a kind that work or soon will, leaving out dry extractors."""
    return plan.view.estate.count[kind] - plan.view.crew.spent.get(kind, 0)


def add_extractor(plan: Plan, resource: Resource) -> None:
    """Where no deposit is in reach, builds the cheapest outpost toward one instead."""
    kind = plan.rules.extractors[resource]
    if plan.sources(resource):
        erect(plan, kind)
        return
    view = plan.view
    sites = view.sites & ~plan.claimed
    if sites and not view.estate.in_progress and not plan.claimed and plan.can_build("farm"):
        known = view.chart.deposits[resource]
        goal = plan.grid.nearest(known, view.home) if known else frontier(plan)
        if goal != view.home:
            plan.build("farm", plan.grid.nearest(sites, goal))


def extract(plan: Plan) -> None:
    if plan.turns_left <= _LAST_TURNS:
        return
    view, rules = plan.view, plan.rules
    for resource, plenty, most in _EXTRACTION:
        kind = rules.extractors[resource]
        if view.stock[resource] >= plenty or not view.chart.deposits[resource] or at_work(plan, kind) >= most:
            continue
        if plan.can_build(kind) and (not view.estate.count[kind] or idle_hands(plan) > 0):
            add_extractor(plan, resource)


def invest(plan: Plan) -> None:
    """Gives every idle hand the most valuable job that the colony can pay for."""
    spare, rules = plan.spare, plan.rules
    if plan.turns_left < rules.build_turns["market"]:
        return
    # Extractors run dry and people keep coming, so a few jobs more than hands are soon filled.
    openings = idle_hands(plan) + min(2, plan.turns_left // rules.people.growth_period)
    while openings > 0 and plan.slots:
        kind: Kind
        if plan.can_build("workshop") and (plan.turns_left <= 3 * _LAST_TURNS or not at_work(plan, "workshop")):
            kind = "workshop"
        elif plan.can_build("market"):
            kind = "market"
        elif plan.can_build("well") and spare["stone"] > 3 * spare["wood"] and openings > 2:
            kind = "well"
        elif plan.can_build("farm") and plan.turns_left <= _LAST_TURNS and openings > plan.turns_left:
            kind = "farm"
        else:
            return
        cell = site_for(plan, kind)
        if cell is None or not plan.build(kind, cell):
            return
        openings -= 1


def explore(plan: Plan) -> None:
    """Sends a scout, when food allows, toward the corner with most left to see."""
    view, grid, cost = plan.view, plan.grid, plan.rules.scout_cost
    if view.parties or view.folk.able < 2 or view.turn < 4:
        return
    if plan.spare["food"] - cost.get("food", 0) < plan.rules.people.growth_reserve * view.folk.population + 6:
        return
    unknown = grid.everywhere ^ view.chart.known
    if unknown.bit_count() < _WORTH_A_SCOUT or plan.turns_left < 3:
        return
    size = grid.size
    quarters = grid.discs[size - 2]
    corners = (0, size - 1, size * (size - 1), size * size - 1)
    corner = max(corners, key=lambda cell: (unknown & quarters[cell]).bit_count())
    inland = unknown & ~grid.around(view.chart.known) or unknown
    plan.order(Scout(*grid.xy(grid.nearest(inland, corner))), cost)


def gather(plan: Plan) -> None:
    """Spends the slots that are left on whichever material is scarcest."""
    spare = plan.spare
    scarcest: tuple[Resource, ...]
    while plan.slots:
        scarcest = ("wood", "stone", "ore") if 2 * spare["wood"] <= 3 * spare["stone"] else ("stone", "wood", "ore")
        for resource in scarcest:
            if plan.gather(resource):
                break
        else:
            top_up(plan)
            return


def top_up(plan: Plan) -> None:
    view = plan.view
    for resource in ("food", "water"):
        if view.stock[resource] + 2 * plan.rules.gather < view.estate.store:
            plan.gather(resource)
