"""Where the planner digs, builds and scouts."""

from functools import lru_cache
from typing import NamedTuple

from offworld.worlds.castle.basics.goods import Goods, Resource
from offworld.worlds.castle.basics.grid import Grid, cells_in
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.planner.costs import working_stock

# A further extractor needs a share of a deposit that is this many times its cost.
_REPAYMENT = 2.5
# What a scout's food and action count for, in steps of its walk.
_SETTING_OUT = 6


class Outlook(NamedTuple):
    """`goal` is the cell to build toward. It is `pressing` if that cannot wait for the next structure that is due.

    `unfound` says that the known deposits are too few.
    """

    goal: int
    pressing: bool
    unfound: bool


def outlook(plan: Plan, lacking: Goods, cover: int) -> Outlook:
    """Looks toward the material that the land in reach is shortest of."""
    view, grid = plan.view, plan.grid
    reach = view.estate.reach
    for site in view.estate.sites:
        reach |= grid.discs[plan.rules.reach][site.cell]
    goal, least_share, pressing, unfound = view.home, 1.0, False, False
    for resource in plan.rules.extractors:
        if lacking[resource] <= 0:
            continue
        wanted = (lacking[resource] + working_stock(plan.rules, resource)) * cover // 100
        deposits = view.chart.deposits[resource]
        if (held := _amount_in(plan, deposits & reach)) >= wanted:
            continue
        beyond = deposits & ~reach
        unfound |= held + _amount_in(plan, beyond) < wanted
        if held / wanted < least_share and (target := beyond or grid.everywhere ^ view.chart.known):
            goal, least_share = grid.nearest(target, view.home), held / wanted
            pressing = 2 * held < lacking[resource]
    return Outlook(goal, pressing, unfound)


def site_toward(plan: Plan, goal: int) -> int | None:
    sites = plan.view.sites & ~plan.claimed
    return plan.grid.nearest(_apart(plan, sites), goal) if sites else None


def extractor_site(plan: Plan, resource: Resource) -> int | None:
    """Beside the deposit with most left for each structure there."""
    view, rules, grid = plan.view, plan.rules, plan.grid
    near, kind = grid.discs[rules.extractor_range], rules.extractors[resource]
    sites, own = view.sites & ~plan.claimed, view.estate.cells | plan.claimed
    # The first is worth having anywhere, since gathering is poor without it.
    best, best_share = None, _REPAYMENT * sum(rules.costs[kind].values()) if view.estate.count[kind] else 0
    for cell in cells_in(view.chart.deposits[resource] & grid.around(sites, rules.extractor_range)):
        share = view.chart.amounts[cell] // (1 + (near[cell] & own).bit_count())
        if share > best_share:
            best, best_share = cell, share
    return None if best is None else grid.nearest(_apart(plan, near[best] & sites), view.home)


def gathering_cell(plan: Plan, resource: Resource) -> int | None:
    """First what a rival could take, and then what no extractor of its own lives on."""
    cells = plan.sources(resource)
    if plan.actions:
        # The first action of the turn may have taken the last of a deposit.
        cells = sum(1 << cell for cell in cells_in(cells) if plan.view.chart.amounts[cell] > plan.rules.gather) or cells
    cells = cells & plan.far or cells
    return (cells & ~plan.view.estate.beside or cells).bit_length() - 1 if cells else None


def scouting_goal(plan: Plan) -> int | None:
    """The destination that shows the most new cells for the length of the walk, if any shows one a step."""
    view, grid, sight = plan.view, plan.grid, plan.rules.sight.party
    unknown = grid.everywhere ^ view.chart.known
    for party in view.parties:
        for cell in party.route[party.step :]:
            unknown &= ~grid.discs[sight][cell]
    best, best_rate = None, 1.0
    for goal, shown, steps in _walks(grid, view.home, sight):
        if (rate := (shown & unknown).bit_count() / (steps + _SETTING_OUT)) > best_rate:
            best, best_rate = goal, rate
    return best


@lru_cache(maxsize=8)
def _walks(grid: Grid, home: int, sight: int) -> list[tuple[int, int, int]]:
    """Destinations spread over the map, each with the cells seen on the way there and the number of steps."""
    marks = range(sight, grid.size, max(1, 2 * sight))
    paths = [grid.path(home, y * grid.size + x) for y in marks for x in marks]
    return [(path[-1], grid.around(sum(1 << cell for cell in path), sight), len(path)) for path in paths]


def _amount_in(plan: Plan, deposits: int) -> int:
    return sum(map(plan.view.chart.amounts.__getitem__, cells_in(deposits)))


def _apart(plan: Plan, sites: int) -> int:
    """The sites that no fire can spread to, or else all."""
    neighbours = plan.claimed | sum(1 << cell for cell in plan.view.chart.structures)
    return sites & ~(plan.view.estate.beside | plan.grid.around(neighbours)) or sites
