"""The known map as planes, indexed by plane, y and x."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from offworld.core.arrays import Layout
from offworld.worlds.castle.arrays.bits import padded, unpack
from offworld.worlds.castle.arrays.commitments import Commitments
from offworld.worlds.castle.basics.goods import DEPOSITS
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import KINDS
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.view import View

_SETS = ("on map", "known", "visible", "reach", "river", *DEPOSITS, "own")
_MARKS = (
    "amount",
    *KINDS,
    "standing",
    "unfinished",
    "damaged",
    "burning",
    "condition",
    "turns to finish",
    "own party",
    "scout",
    "raid",
    "ordered",
)
_MOST = 255


class Planes:
    def __init__(self, side: int, rivals: int, outputs: bool) -> None:
        self._side = side
        self._owners = [f"rival {n + 1}" for n in range(rivals)]
        names = (*_SETS, *_MARKS, *self._owners, *["output"] * outputs)
        self.layout = Layout(names, (side, side), "uint8", 0, _MOST)
        self._ordered = names.index("ordered")
        # Where each plane starts, for every size of map.
        self._starts = [{name: n * size * size for n, name in enumerate(names)} for size in range(side + 1)]

    def draw(self, view: View, rivals: Sequence[Rival]) -> NDArray[np.uint8]:
        size, chart, estate = view.scenario.size, view.chart, view.estate
        start = self._starts[size]
        cells = bytearray(len(start) * size * size)
        amounts, conditions = start["amount"], start["condition"]
        for cell, amount in chart.amounts.items():
            cells[amounts + cell] = amount if amount < _MOST else _MOST
        standing, unfinished = start["standing"], start["unfinished"]
        for each in estate.structures.values():
            cell = each.cell
            cells[start[each.kind] + cell] = 1
            cells[conditions + cell] = each.condition if each.condition < _MOST else _MOST
            if each.working:
                cells[standing + cell] = 1
            elif each.is_sound(view.rules):
                cells[unfinished + cell] = 1
            else:
                cells[start["burning" if each.burning else "damaged"] + cell] = 1
        for each in (*estate.sites, *estate.damaged):
            cells[start["turns to finish"] + each.cell] = min(each.build_left + each.repair_left, _MOST)
        # Under hidden rules, what a job makes is for the player to find out.
        for job in view.crew.jobs if "output" in start and view.knows_rules else ():
            cells[start["output"] + job.cell] = min(job.amount, _MOST)
        owners = {rival.id: start[name] for rival, name in zip(rivals, self._owners, strict=True)}
        for cell, seen in chart.structures.items():
            cells[start[seen.kind] + cell] = cells[start[seen.state] + cell] = cells[owners[seen.owner] + cell] = 1
        for party in view.parties:
            cells[start["own party"] + party.cell] = 1
        for stranger in chart.parties:
            cells[start[stranger.errand] + stranger.cell] = 1

        rows = np.frombuffer(cells, np.uint8).reshape(len(start), -1)
        deposits = [chart.deposits[resource] for resource in DEPOSITS]
        sets = [view.grid.everywhere, chart.known, chart.visible, estate.reach, chart.river, *deposits, estate.cells]
        rows[: len(sets)] = unpack(sets, size * size)
        return padded(rows, size, self._side)

    def with_orders(self, drawn: NDArray[np.uint8], view: View, taken: Commitments) -> NDArray[np.uint8]:
        planes = drawn.copy()
        for cell in cells_in(taken.cells):
            planes[self._ordered, *divmod(cell, view.scenario.size)] = 1
        return planes
