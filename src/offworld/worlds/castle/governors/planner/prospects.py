"""What the planner expects of the land and of its rivals, from its view."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from offworld.worlds.castle.basics.goods import Goods, Resource
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.engine.view import View

# Goods that come or go, so many turns from now.
Flows = Sequence[tuple[int, Goods, int]]

# A large deposit feeds an extractor for each so many turns of digging.
_TURNS_PER_EXTRACTOR = 28
_SMALLEST_SHARE = 20
# What rivals leave of a deposit that is in nobody's home land, in percent.
_LEFT_BY_RIVALS = 70
_TURNS_PER_OUTPOST = 4
_TURNS_TO_FIND = 12


class Site(NamedTuple):
    """Where one more extractor could work: from which turn, and on how much."""

    ready_on: int
    amount: int


def digging_rate(view: View, good: Resource) -> int:
    """Of a usual extractor."""
    return view.rules.amount(view.rules.extractors[good], False, view.knack, 0, int(bool(view.rules.neighbours)))


def sites_for(view: View, good: Resource) -> list[Site]:
    """In the order in which they would be used. Unseen land counts for half of what such land holds."""
    rules, grid, chart = view.rules, view.grid, view.chart
    rate = digging_rate(view, good)
    free = grid.everywhere & ~(chart.taken | view.estate.cells)
    home = grid.discs[rules.reach][view.home]
    sites = []
    for cell in cells_in(chart.deposits[good]):
        beside = grid.discs[rules.extractor_range][cell] & free
        digging = sum(job.deposit == cell for job in view.crew.jobs) + sum(
            site.kind == rules.extractors[good] and grid.distance(site.cell, cell) <= rules.extractor_range
            for site in view.estate.sites
        )
        amount = chart.amounts[cell] * (100 if home >> cell & 1 else _LEFT_BY_RIVALS) // 100
        room = min(digging + beside.bit_count(), max(1, amount // (rate * _TURNS_PER_EXTRACTOR)))
        if room > digging and amount >= _SMALLEST_SHARE:
            steps = grid.distance(cell, grid.nearest(view.estate.reach, cell)) * (not beside & view.estate.reach)
            ready_on = view.turn + _TURNS_PER_OUTPOST * -(-steps // rules.reach)
            sites += [Site(ready_on, amount // room)] * (room - digging)
    terrain = rules.terrain
    wilds = (grid.everywhere ^ chart.known).bit_count() // 4 * view.scenario.density // 100
    unseen = wilds * terrain.deposit_odds.get(good, 0) // max(1, sum(terrain.deposit_odds.values()))
    sites += [Site(view.turn + _TURNS_TO_FIND, sum(terrain.deposit_size) * _LEFT_BY_RIVALS // 200)] * unseen
    return sorted(sites, key=lambda site: (site.ready_on, -site.amount))


def turns_left_in(view: View, good: Resource, cell: int) -> int:
    """How long an extractor on that cell will go on digging."""
    grid, chart, rules = view.grid, view.chart, view.rules
    rate = digging_rate(view, good)
    turns = 0
    for deposit in cells_in(grid.discs[rules.extractor_range][cell] & chart.deposits[good]):
        beside = grid.discs[rules.extractor_range][deposit]
        own = sum(
            each.kind == rules.extractors[good] and beside >> each.cell & 1 for each in view.estate.structures.values()
        )
        others = sum(seen.kind == rules.extractors[good] and beside >> at & 1 for at, seen in chart.structures.items())
        turns += chart.amounts[deposit] // (rate * max(1, own) + rules.yields[rules.extractors[good]].amount * others)
    return turns


def pact_flows(view: View, trusted: Set[str]) -> Flows:
    """What it owes, and what it is owed by those that it trusts."""
    flows = []
    for promise in view.affairs.promises():
        own = promise.maker == view.id
        if promise.goods and (own or promise.maker in trusted):
            first = view.turn if promise.duty == "supply" else promise.turn
            goods = promise.goods if own else view.rules.delivered(promise.goods, allied=False)
            flows += [(day - view.turn, goods, -1 if own else 1) for day in range(first, promise.turn + 1)]
    return flows
