"""A plan for the rest of a match, as a row of small numbers, and the search for a better one.

All of it is on integers, and its lots come from a generator whose raw output numpy keeps across versions.
"""

from collections.abc import Callable, Sequence
from itertools import cycle, permutations

import numpy as np
from numpy.typing import NDArray

from offworld.worlds.castle.basics.goods import Resource
from offworld.worlds.castle.basics.kinds import Kind

Integers = NDArray[np.int64]

# What a cell of the schedule may hold, after 0 for nothing. The producers are in the order of their goods.
ITEMS: tuple[Kind, ...] = (
    "farm", "well", "lumber_camp", "quarry", "mine", "workshop", "market", "warehouse", "wall", "barracks",
)  # fmt: skip
TRADED: tuple[Resource, ...] = ("wood", "stone", "ore", "tools", "influence")
# What a period may buy, what it pays with and from how many rivals at once, after 0 for no trade.
SWAPS = tuple((bought, paid, sellers) for bought, paid in permutations(TRADED, 2) for sellers in (1, 2))
CELLS_PER_TURN = 2

# Items by their numbers, and the percent of the match after which the monument begins.
_FIRST_PLANS = (
    ((3, 4, 1, 2, 5, 1, 2, 8, 6, 7), 100),
    ((3, 4, 1, 2, 5, 3, 4, 1, 2, 8, 7, 6), 50),
    ((4, 3, 2, 1, 4, 3, 5, 7, 8, 6), 35),
    ((1, 2, 3, 4, 8, 1, 2, 4, 3, 5, 6, 7), 55),
)
_PERIODS_TO_MEET = 3
_PARENTS = 8
_FURTHEST_MOVE = 10
_DRAWS = 7


class Columns:
    """A plan's columns: the schedule's cells, a trade for each period, and the turns of its two turning points.

    From the one at `MONUMENT`, a stage is built whenever it can be. Until the one at `HOUSES`, so is any house needed.
    """

    MONUMENT, HOUSES = -2, -1

    def __init__(self, turns: int, period: int) -> None:
        self.turns, self.period = turns, period
        self.cells = CELLS_PER_TURN * turns
        self.periods = -(-turns // period)

    def first_plans(self, start: int, swap: int) -> list[Integers]:
        """Each builds its round of items over and over, one a turn, until near the end, and makes the one trade."""
        plans = []
        for items, monument_percent in _FIRST_PLANS:
            plan = np.zeros(self.cells + self.periods + 2, np.int64)
            for turn, item in zip(range(start, self.turns * 4 // 5), cycle(items)):
                plan[self.cell(turn)] = item
            plan[self.MONUMENT], plan[self.HOUSES] = self.turns * monument_percent // 100, self.turns * 9 // 10
            plan[self.trade(start) + _PERIODS_TO_MEET : self.cells + self.periods] = swap
            plans.append(plan)
        return plans

    def cell(self, turn: int) -> int:
        return CELLS_PER_TURN * (turn - 1)

    def trade(self, turn: int) -> int:
        return self.cells + (turn - 1) // self.period

    def put_first(self, plan: Integers, items: Sequence[int], turn: int) -> None:
        """Into the first free cells from that turn on."""
        free = self.cell(turn) + np.flatnonzero(plan[self.cell(turn) : self.cells] == 0)[: len(items)]
        plan[free] = items[: len(free)]


def improve(
    columns: Columns,
    starts: Sequence[Integers],
    turn: int,
    judge: Callable[[Integers], Integers],
    rounds: int,
    width: int,
) -> list[Integers]:
    """Improves each of the starts apart. A round judges `width` plans, in an equal share for each start in turn."""
    lots = np.random.PCG64([turn, rounds])
    families = [(start[None], start[None]) for start in starts]
    for _ in range(rounds):
        broods = [_brood(columns, *family, lots, turn, width // len(families)) for family in families]
        merits = np.split(judge(np.vstack(broods)), len(families))
        families = [
            (_best(brood, merit), old[:1]) for brood, merit, (old, _) in zip(broods, merits, families, strict=True)
        ]
    return [np.array(parents[0]) for parents, _ in families]


def _best(plans: Integers, merit: Integers) -> Integers:
    """Among equals the first wins, so a plan drifts along ways that cost nothing."""
    order = np.argsort(-merit, kind="stable")
    return plans[order[np.r_[True, np.diff(merit[order]) != 0]][:_PARENTS]]


def _brood(
    columns: Columns, parents: Integers, base: Integers, lots: np.random.PCG64, turn: int, count: int
) -> Integers:
    """The last is the best parent. A quarter join what two parents have each changed in the `base`."""
    draws = (lots.random_raw((_DRAWS, 3, count)) >> np.uint64(33)).astype(np.int64)
    plans: Integers = parents[draws[0, 0] % len(parents) * (draws[0, 1] % 2)]
    joined = count // 4
    other = parents[draws[0, 2, :joined] % len(parents)]
    plans[:joined] = np.where(other != base, other, plans[:joined])
    for step, percent in enumerate((100, 45, 25)):
        rows = np.flatnonzero(draws[1, step] % 100 < percent)
        _vary(columns, plans, rows[rows >= joined // 2], draws[2:, step], turn)
    plans[-1] = parents[0]
    return plans


def _vary(columns: Columns, plans: Integers, rows: NDArray[np.intp], draws: Integers, turn: int) -> None:
    """Makes one change in each of the rows."""
    way, where, near, what, step = draws[:5, rows]
    first, way = columns.cell(turn), way % 22
    span = columns.cells - first
    # Half of the changes are to the next turns, which are about to be played.
    cell = first + np.where(near % 2, where % span, where % min(span, max(12, span // 4)))
    # The first cell from there on that holds something, if one is near.
    ahead = np.minimum(cell[:, None] + np.arange(6), columns.cells - 1)
    filled = ahead[np.arange(len(rows)), (plans[rows[:, None], ahead] > 0).argmax(axis=1)]
    shift = step % (2 * _FURTHEST_MOVE + 1) - _FURTHEST_MOVE
    target = np.clip(filled + shift, first, columns.cells - 1)

    def change(chosen: NDArray[np.bool_], at: Integers, values: Integers) -> None:
        plans[rows[chosen], at[chosen]] = values[chosen]

    moved, displaced = plans[rows, filled], plans[rows, target]
    change(way < 7, cell, 1 + what % len(ITEMS))
    change((way >= 7) & (way < 9), filled, 0 * what)
    change((way >= 9) & (way < 15), filled, displaced)
    change((way >= 9) & (way < 15), target, moved)
    trade = columns.trade(turn) + (cell - first) // (CELLS_PER_TURN * columns.period)
    trade = np.minimum(trade, columns.cells + columns.periods - 1)
    swap = (1 + what % len(SWAPS)) * (step % 5 > 0)
    change((way >= 15) & (way < 19), trade, swap)
    for later in range(1, 4):
        change(way == 18, np.minimum(trade + later, columns.cells + columns.periods - 1), swap)
    # All that follows comes a turn sooner, or later.
    for chosen, turns in ((way == 20, 1), (way == 21, -1)):
        every = np.arange(columns.cells)
        source = np.where(every >= cell[chosen, None], every + turns * CELLS_PER_TURN, every)
        inside = (source >= np.minimum(cell[chosen, None], every)) & (source < columns.cells)
        plans[rows[chosen], : columns.cells] = plans[rows[chosen, None], source % columns.cells] * inside
    point = np.where(what % 3, Columns.MONUMENT, Columns.HOUSES)
    change(way == 19, point, np.clip(plans[rows, point] + shift * (1 + 3 * (near % 4 == 0)), 1, columns.turns + 1))
