"""Where bots build."""

from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.rules import Kind


def erect(plan: Plan, kind: Kind) -> bool:
    """Builds on the best site, or if it cannot pay yet, sets the cost aside."""
    if not plan.can_build(kind):
        plan.set_aside(plan.rules.costs[kind])
        return False
    cell = site_for(plan, kind)
    return cell is not None and plan.build(kind, cell)


def site_for(plan: Plan, kind: Kind) -> int | None:
    """Farms go by the river and extractors by deposits. All else pushes the colony's reach toward new land."""
    view, grid, rules = plan.view, plan.grid, plan.rules
    sites = view.sites & ~plan.claimed
    for resource, extractor in rules.extractors.items():
        if kind == extractor:
            return _beside_richest(plan, view.chart.deposits[resource], sites)
    if kind == "farm":
        sites = sites & grid.around(view.chart.river, rules.river_range) or sites
    if not sites:
        return None
    return grid.nearest(_out_of_fires_way(plan, sites), view.home if kind == "monument" else frontier(plan))


def frontier(plan: Plan) -> int:
    """The nearest place worth reaching: wood or stone out of reach, or else unexplored land."""
    view, deposits = plan.view, plan.view.chart.deposits
    wanted = (deposits["wood"] | deposits["stone"]) & ~view.estate.reach or plan.grid.everywhere ^ view.chart.known
    return plan.grid.nearest(wanted, view.home) if wanted else view.home


def _beside_richest(plan: Plan, deposits: int, sites: int) -> int | None:
    """Of the deposits with a site in range, takes the one with most left for each structure already beside it."""
    view = plan.view
    ranges, built = plan.grid.discs[plan.rules.extractor_range], view.estate.cells | plan.claimed
    best, best_share = 0, 0
    while deposits:
        cell = deposits.bit_length() - 1
        deposits ^= 1 << cell
        if beside := ranges[cell] & sites:
            share = view.chart.amounts[cell] // (1 + (ranges[cell] & built).bit_count())
            if share > best_share:
                best, best_share = beside, share
    return _out_of_fires_way(plan, best).bit_length() - 1 if best else None


def _out_of_fires_way(plan: Plan, sites: int) -> int:
    return sites & ~plan.grid.around(plan.view.estate.cells | plan.claimed) or sites
