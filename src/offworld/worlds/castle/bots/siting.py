"""Where bots build."""

from offworld.worlds.castle.basics.goods import Resource
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.engine import legality

MATERIALS: tuple[Resource, ...] = ("stone", "wood")
FEW_DEPOSITS = 2
_WORTH_AN_EXTRACTOR = 24


def erect(plan: Plan, kind: Kind) -> None:
    """Builds if it can, and otherwise saves up."""
    if not plan.can_build(kind):
        plan.set_aside(plan.rules.costs[kind])
    elif (cell := site_for(plan, kind)) is not None:
        plan.build(kind, cell)


def site_for(plan: Plan, kind: Kind) -> int | None:
    """Farms go by the river. All else goes near home, or toward a material that is running short."""
    view, grid = plan.view, plan.grid
    sites = legality.sites(view)
    if plan.claimed:
        sites &= ~plan.claimed
    if not sites:
        return None
    if kind == "farm":
        sites = sites & grid.around(view.chart.river, plan.rules.river_range) or sites
    goal = view.home
    if kind != "monument":
        for resource in MATERIALS:
            if (view.chart.deposits[resource] & view.estate.reach).bit_count() < FEW_DEPOSITS:
                goal = _beyond_reach(plan, resource)
                break
    return grid.nearest(_out_of_fires_way(plan, sites), goal)


def extractor_site(plan: Plan, resource: Resource, share: bool = False) -> int | None:
    """Beside a deposit with enough left in it. Unless it may `share`, the colony must have nothing there yet."""
    view, grid = plan.view, plan.grid
    deposits = view.chart.deposits[resource] & view.estate.reach
    if deposits and not share:
        deposits &= ~grid.around(view.estate.cells | plan.claimed, plan.rules.extractor_range)
    while deposits:
        cell = deposits.bit_length() - 1
        deposits ^= 1 << cell
        if view.chart.amounts[cell] >= _WORTH_AN_EXTRACTOR:
            sites = grid.discs[plan.rules.extractor_range][cell] & view.sites & ~plan.claimed
            if sites:
                return _out_of_fires_way(plan, sites).bit_length() - 1
    return None


def outpost_site(plan: Plan, resource: Resource) -> int | None:
    """The site that brings reach closest to more of a resource."""
    sites, goal = plan.view.sites & ~plan.claimed, _beyond_reach(plan, resource)
    return plan.grid.nearest(sites, goal) if sites and goal != plan.view.home else None


def _beyond_reach(plan: Plan, resource: Resource) -> int:
    """The nearest deposit out of reach, or else the nearest unexplored cell, or else home."""
    view = plan.view
    wanted = view.chart.deposits[resource] & ~view.estate.reach or plan.grid.everywhere ^ view.chart.known
    return plan.grid.nearest(wanted, view.home) if wanted else view.home


def _out_of_fires_way(plan: Plan, sites: int) -> int:
    beside = plan.view.estate.beside
    if plan.claimed:
        beside |= plan.grid.around(plan.claimed)
    return sites ^ sites & beside or sites
