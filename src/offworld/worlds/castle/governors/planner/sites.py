"""Sites for the next structures of a plan, chosen together."""

from collections.abc import Sequence

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.layout import NEIGHBOURLY, UNIT, Layout

# A colony reaches out for a material while its land holds less than this many turns of what it digs.
_TURNS_OF_LAND = 35
_FEWEST_CELLS = 3
_OUTPOSTS: tuple[Kind, ...] = ("house", "warehouse", "workshop", "wall", "gate", "barracks", "monument", "well")


def choose_sites(view: View, kinds: Sequence[Kind], due: int, rounds: int) -> list[int | None]:
    """A cell for each of the first `due` kinds, or None for the usual site. The later ones are only made room for."""
    sites: list[int | None] = [None] * len(kinds)
    goals = _goals(view)
    for place in sorted(
        (each for each in range(due) if kinds[each] in _OUTPOSTS), key=lambda at: kinds[at] in NEIGHBOURLY
    ):
        if goals:
            sites[place] = goals.pop(0)
    if not view.rules.neighbours:
        return sites[:due]
    layout = Layout(view, _weights(view))
    for kind, cell in zip(kinds, sites, strict=True):
        if cell is not None:
            layout.add(kind, cell)
    free = [place for place, kind in enumerate(kinds) if sites[place] is None and kind in NEIGHBOURLY]
    _fill(layout, kinds, sites, free)
    stream = Stream(view.turn, "sites")
    for _ in range(rounds if len(free) > 1 else 0):
        _try_again(layout, kinds, sites, stream.shuffled(free)[: stream.between(2, 4)], stream)
    # What has no neighbours to please keeps out of the way.
    for place in range(due):
        if sites[place] is None and kinds[place] not in NEIGHBOURLY and layout.free:
            apart = layout.free & ~view.grid.around(
                view.sites ^ layout.free | view.estate.cells | sum(view.chart.deposits.values())
            )
            sites[place] = cell = view.grid.nearest(apart or layout.free, view.home)
            layout.add(kinds[place], cell)
    return sites[:due]


def _fill(layout: Layout, kinds: Sequence[Kind], sites: list[int | None], places: Sequence[int]) -> int:
    """Returns the merit added."""
    gained = 0
    for place in places:
        kind = kinds[place]
        sites[place] = cell = layout.best_site(kind, layout.candidates(kind))
        if cell is not None:
            gained += layout.merit(kind, cell)
            layout.add(kind, cell)
    return gained


def _clear(layout: Layout, kinds: Sequence[Kind], sites: Sequence[int | None], places: Sequence[int]) -> int:
    """Returns the merit lost."""
    lost = 0
    for place in places:
        if (cell := sites[place]) is not None:
            layout.remove(kinds[place], cell)
            lost += layout.merit(kinds[place], cell)
    return lost


def _try_again(
    layout: Layout, kinds: Sequence[Kind], sites: list[int | None], places: list[int], stream: Stream
) -> None:
    """Takes a few structures away and sites them anew, which stands unless it is worse."""
    before = sites.copy()
    if _clear(layout, kinds, sites, places) > _fill(layout, kinds, sites, stream.shuffled(places)):
        _clear(layout, kinds, sites, places)
        sites[:] = before
        for place in places:
            if (cell := sites[place]) is not None:
                layout.add(kinds[place], cell)


def _weights(view: View) -> dict[Kind, int]:
    """A unit matters more where producers make few."""
    rules = view.rules
    return {kind: UNIT * 7 // (3 + rules.amount(kind, False, view.knack, 0)) for kind in rules.yields}


def _goals(view: View) -> list[int]:
    """For each material that is running short, the site nearest to more of it."""
    grid, chart, rules = view.grid, view.chart, view.rules
    reach = view.estate.reach
    for site in view.estate.sites:
        reach |= grid.discs[rules.reach][site.cell]
    free = view.sites & ~grid.around(sum(chart.deposits.values()))
    open_land = grid.everywhere & ~(chart.taken | view.estate.cells)
    turns = min(_TURNS_OF_LAND, view.scenario.turns - view.turn - 2 * rules.build_turns["house"])
    goals = []
    for good in rules.extractors:
        near = chart.deposits[good] & reach & grid.around(open_land)
        held = sum(chart.amounts[cell] for cell in cells_in(near))
        far = chart.deposits[good] & ~reach & grid.around(open_land)
        short = held < turns * max(12, view.crew.output[good]) or near.bit_count() < _FEWEST_CELLS
        if far and free and short and turns > 0:
            cell = grid.nearest(free, grid.nearest(far, view.home))
            goals.append(cell)
            reach |= grid.discs[rules.reach][cell]
            free &= ~grid.discs[2][cell]
    return goals
