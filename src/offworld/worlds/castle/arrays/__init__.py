"""Castle's array form. `docs/reference/castle-arrays.md` describes it."""

from typing import Any

from numpy.typing import NDArray

from offworld.core.arrays import MASK
from offworld.worlds.castle.arrays.commitments import Commitments
from offworld.worlds.castle.arrays.facts import Facts
from offworld.worlds.castle.arrays.mask import mask
from offworld.worlds.castle.arrays.orders import WAIT, Orders, rivals_in_turn
from offworld.worlds.castle.arrays.planes import Planes
from offworld.worlds.castle.engine.map import largest_side
from offworld.worlds.castle.engine.moves import Action
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.rules import Rules

# Where answers, jobs and claims take no slot, a turn has this many more steps for them.
_FREE_STEPS = 2


class CastleArrays:
    """Implements `core.arrays.Arrays`. Orders come one at a time, so that each mask can allow for the earlier ones."""

    def __init__(self, rules: Rules, scenario: str, colonies: int) -> None:
        side = largest_side(rules, scenario, colonies)
        self.orders = Orders(rules, side, colonies - 1)
        self.planes = Planes(side, colonies - 1, outputs=rules.variety is not None)
        self.facts = Facts(rules, colonies - 1)
        self.steps = rules.actions + _FREE_STEPS * bool(rules.pacts)
        self.actions = self.orders.names
        self.layouts = {"map": self.planes.layout, "facts": self.facts.layout}

    def draft(self, view: View) -> "CastleDraft":
        return CastleDraft(self, view)


class CastleDraft:
    def __init__(self, arrays: CastleArrays, view: View) -> None:
        self.move: list[Action] = []
        self._arrays = arrays
        self._view = view
        self._rivals = rivals_in_turn(view)
        self._commitments = Commitments(view)
        self._step = 0
        self._map = arrays.planes.draw(view, self._rivals)
        self._facts = arrays.facts.read(view, self._rivals)

    def observe(self) -> dict[str, NDArray[Any]]:
        arrays, commitments = self._arrays, self._commitments
        return {
            "map": arrays.planes.with_orders(self._map, self._view, commitments),
            "facts": arrays.facts.with_orders(self._facts, self._step, commitments),
            MASK: mask(arrays.orders, self._view, self._rivals, commitments),
        }

    def add(self, action: int) -> None:
        self._step += 1
        if action != WAIT:
            order = self._arrays.orders.decode(action, self._view, self._rivals, self._commitments.staffing)
            self._commitments.add(order)
            self.move.append(order)
