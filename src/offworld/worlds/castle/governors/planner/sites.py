"""Sites for the next structures of a plan, found together by annealing."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from offworld.worlds.castle.basics.grid import Grid, cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.layout import NEIGHBOURLY
from offworld.worlds.castle.governors.planner.plans import Integers
from offworld.worlds.castle.governors.planner.prospects import turns_left_in

# A site's merit is in hundredths of a unit a turn.
_UNIT = 100
_FULL_LIFE = 30
_HOTTEST, _WARMED = 140, 80
# A structure that has so many before it in the plan counts half.
_HALF_AT = 8
_BARRED = -(10**6)
# A colony reaches out for a material while its land holds less than this many turns of what it digs.
_TURNS_OF_LAND = 22
_LEAST_DUG = 8


class Surveyor:
    """It remembers where it meant to put the later structures, and goes on from there."""

    def __init__(self) -> None:
        self._meant: dict[Kind, list[int]] = {}

    def choose(self, view: View, kinds: Sequence[Kind], due: int, steps: int) -> list[int | None]:
        """A cell for each of the first `due` kinds, or None for the usual site. The others are only made room for."""
        sites: list[int | None] = [None] * len(kinds)
        goals = _goals(view)
        movable = [place for place in range(due) if kinds[place] not in view.rules.yields or kinds[place] == "workshop"]
        for place, goal in zip(sorted(movable, key=lambda place: kinds[place] in NEIGHBOURLY), goals, strict=False):
            sites[place] = goal
        if not view.rules.neighbours:
            return sites[:due]
        free = [place for place, kind in enumerate(kinds) if sites[place] is None and kind in NEIGHBOURLY]
        plot = _Plot(view, {cell: kind for kind, cell in zip(kinds, sites, strict=True) if cell is not None})
        wanted = [kinds[place] for place in free]
        cells = plot.anneal(wanted, self._meant, steps)
        self._meant = {}
        for place, cell in zip(free, cells, strict=True):
            sites[place] = cell
            if place >= due and cell is not None:
                self._meant.setdefault(kinds[place], []).append(cell)
        _keep_out_of_the_way(view, kinds[:due], sites)
        return sites[:due]


class _Plot:
    """The land in reach and what stands on it. `fixed` holds the structures whose sites are already settled."""

    def __init__(self, view: View, fixed: Mapping[int, Kind]) -> None:
        rules, grid = view.rules, view.grid
        assert rules.neighbours
        self._view, self._around = view, _around(grid, rules.neighbours.steps)
        effects = rules.neighbours.effects
        self._signs = np.array([[effects.get(kind, {}).get(other, 0) for other in NEIGHBOURLY] for kind in NEIGHBOURLY])
        self._life = max(1, min(_FULL_LIFE, view.scenario.turns - view.turn))
        self._dug = {kind: good for good, kind in rules.extractors.items()}
        self._free = _flags(grid, view.sites & ~sum(1 << cell for cell in fixed))
        standing = {each.cell: each.kind for each in view.estate.structures.values()} | dict(fixed)
        standing = {cell: kind for cell, kind in standing.items() if kind in NEIGHBOURLY}
        self._cells, self._kinds = list(standing), [NEIGHBOURLY.index(kind) for kind in standing.values()]
        self._weights = [self._weight(kind) * self._share_of_life(kind, cell) // 100 for cell, kind in standing.items()]

    def anneal(self, wanted: Sequence[Kind], meant: Mapping[Kind, list[int]], steps: int) -> list[int | None]:
        """Each step moves one structure to the site that is best once a shrinking dose of chance is added.

        A structure's `presence` is 100 if it stands, and less the later it comes. Two neighbours matter to each other
        by the lesser of theirs. `near[kind]` holds, for each cell, the greatest presence of that kind around it.
        """
        if not wanted:
            return []
        first, around, signs = len(self._cells), self._around, self._signs
        nowhere = len(around) - 1
        cells = np.array(self._cells + [nowhere] * len(wanted))
        kinds = np.array(self._kinds + [NEIGHBOURLY.index(kind) for kind in wanted])
        presence = np.array([_UNIT] * first + [_UNIT * _HALF_AT // (_HALF_AT + place) for place in range(len(wanted))])
        weights = np.array(self._weights + [self._weight(kind) for kind in wanted])
        members = [np.flatnonzero(kinds == kind) for kind in range(len(NEIGHBOURLY))]
        ground = {kind: self._ground(kind) for kind in set(wanted)}

        def nearness(kind: int) -> Integers:
            return np.array((around[cells[members[kind]]] * presence[members[kind], None]).max(axis=0, initial=0))

        near = np.array([nearness(kind) for kind in range(len(NEIGHBOURLY))])
        lots = np.random.PCG64(self._view.turn).random_raw(8 * nowhere).astype(np.int64) >> 20 & 1023
        # Cubed, so that most sites get little and a few get much.
        chance = lots**3 >> 20
        for step in range(-len(wanted), max(len(wanted), steps)):
            at = first + step % len(wanted)
            kind, own = kinds[at], presence[at]
            if cells[at] != nowhere:
                self._free[cells[at]], cells[at] = True, nowhere
                near[kind] = nearness(kind)
            added = np.maximum(np.minimum(presence, own) - near[kind].take(cells, mode="clip"), 0)
            changes = weights * signs[kinds, kind] * added // _UNIT
            minding = np.flatnonzero(changes)
            plain, left, cost = ground[NEIGHBOURLY[kind]]
            made = np.maximum(plain * own + signs[kind] @ np.minimum(near, own), own)
            if left is not None:
                made = np.minimum(made, left * own // (_UNIT + near[kind]))
            merit = changes[minding] @ around[cells[minding]] + made * weights[at] // _UNIT - cost
            heat = (_WARMED if meant else _HOTTEST) * max(0, steps - 2 * len(wanted) - step) // max(1, steps)
            start = step * 397 % (len(chance) - nowhere)
            merit = np.where(self._free, merit + (chance[start : start + nowhere] * heat * (step >= 0) >> 10), _BARRED)
            earlier = meant.get(NEIGHBOURLY[kind], []) if step < 0 else []
            cell = next((each for each in earlier if merit[each] > _BARRED // 2), merit.argmax())
            if merit[cell] > _BARRED // 2:
                self._free[cell], cells[at] = False, cell
                near[kind] = np.maximum(near[kind], around[cell] * own)
        return [None if cell == nowhere else cell for cell in cells[first:].tolist()]

    def _weight(self, kind: Kind) -> int:
        """A unit matters more where producers make few."""
        rules = self._view.rules
        if not rules.neighbours or kind not in rules.neighbours.effects:
            return 0
        return _UNIT * 8 // (4 + rules.amount(kind, False, self._view.knack, 0))

    def _share_of_life(self, kind: Kind, cell: int) -> int:
        if kind not in self._dug:
            return 100
        return min(100, 100 * turns_left_in(self._view, self._dug[kind], cell) // self._life)

    def _ground(self, kind: Kind) -> tuple[Integers, Integers | None, Integers]:
        """By cell: what one makes with no neighbour, what its deposits can give a turn, and what it would spoil."""
        view, grid, rules = self._view, self._view.grid, self._view.rules
        made = rules.yields.get(kind)
        plain = np.full(grid.size**2, made.amount + view.knack.get(made.resource, 0) if made else 0)
        plain -= view.crew.posts[kind] // rules.falloff if rules.falloff else 0
        cost = np.array([grid.distance(cell, view.home) // 2 for cell in range(grid.size**2)])
        if kind not in self._dug:
            plain += (
                rules.river_bonus * _flags(grid, grid.around(view.chart.river, rules.river_range)) * (kind == "farm")
            )
            deposits = sum(view.chart.deposits[good] for good in rules.extractors)
            return plain, None, cost + _UNIT // 4 * _flags(grid, grid.around(deposits, rules.extractor_range))
        left = np.zeros(grid.size**2, np.int64)
        for cell in cells_in(view.chart.deposits[self._dug[kind]]):
            beside = grid.discs[rules.extractor_range][cell]
            rivals = sum(seen.kind == kind and beside >> at & 1 for at, seen in view.chart.structures.items())
            left += _flags(grid, beside) * (view.chart.amounts[cell] // (1 + rivals))
        return plain, left * _UNIT // self._life, cost - _BARRED * (left == 0)


@cache
def _around(grid: Grid, steps: int) -> Integers:
    """A row of each cell's neighbours, and a last row, for no cell, that has none."""
    rows = [*(disc ^ 1 << cell for cell, disc in enumerate(grid.discs[steps])), 0]
    return np.array([_flags(grid, row) for row in rows], np.int64)


def _flags(grid: Grid, cells: int) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    flags = np.zeros(grid.size**2, np.bool_)
    flags[list(cells_in(cells))] = True
    return flags


def _keep_out_of_the_way(view: View, kinds: Sequence[Kind], sites: list[int | None]) -> None:
    """Sites what has no neighbours to please."""
    grid = view.grid
    taken = sum(1 << cell for cell in sites if cell is not None)
    crowded = grid.around(taken | view.estate.cells | sum(view.chart.deposits.values()))
    for place, kind in enumerate(kinds):
        if sites[place] is None and kind not in NEIGHBOURLY and (free := view.sites & ~taken):
            sites[place] = cell = grid.nearest(free & ~crowded or free, view.home)
            taken |= 1 << cell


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
        short = held < turns * max(_LEAST_DUG, view.crew.output[good])
        if far and free and short and turns > 0:
            cell = grid.nearest(free, grid.nearest(far, view.home))
            goals.append(cell)
            reach |= grid.discs[rules.reach][cell]
            free &= ~grid.discs[2][cell]
    return goals
