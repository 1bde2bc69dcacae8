"""Stops an action that `legality` objects to, that names nothing real, or that the colony cannot pay for.

A refusal rests only on what the colony knows, so it gives nothing away. Where the world turns out to differ from that
knowledge, the action is a miss, and the colony sees why.
"""

from offworld.core.tools import quote
from offworld.worlds.castle.basics.goods import Goods, covers, spell
from offworld.worlds.castle.engine import legality
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.records import MISSED, Rival, Source
from offworld.worlds.castle.engine.state import State


class Refusal(Exception):
    """An action breaks a rule. It is raised before anything changes."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class Miss(Refusal):
    """A legal action comes too late."""

    def __init__(self, reason: str) -> None:
        super().__init__(MISSED, reason)


def cell_on_map(state: State, x: int, y: int) -> int:
    size = state.grid.size
    if not (0 <= x < size and 0 <= y < size):
        raise Refusal("off_map", f"x and y run from 0 to {size - 1}")
    return y * size + x


def cell_among(state: State, colony: Colony, x: int, y: int, cells: int) -> int:
    """`cells` are the workable ones, or the sites among them."""
    size = state.grid.size
    if 0 <= x < size and 0 <= y < size and state.grid.bits[cell := y * size + x] & cells:
        return cell
    bit = 1 << cell_on_map(state, x, y)
    if not bit & colony.estate.reach:
        raise Refusal("out_of_reach", "it is too far from your working structures")
    if not bit & colony.chart.known:
        raise Refusal("unexplored", "you have never seen that cell")
    if bit & colony.barred:
        raise Refusal("not_free", "that cell is a rival's home land")
    raise Refusal("not_free", "that cell holds river, a deposit or a structure")


def own_structure(colony: Colony, structure_id: str) -> Structure:
    if structure_id not in colony.estate.structures:
        raise Refusal("no_such_structure", f"you have no structure {quote(structure_id)}")
    return colony.estate.structures[structure_id]


def living_rival(colony: Colony, colony_id: str) -> Rival:
    if colony_id not in colony.rivals:
        raise Refusal("no_such_colony", f"your rivals are: {', '.join(colony.rivals) or 'none'}")
    rival = colony.rivals[colony_id]
    require(legality.against_rival(rival))
    return rival


def require(objection: legality.Objection | None) -> None:
    if objection:
        raise Refusal(*objection)


def require_towards(state: State, rival: Rival, objection: legality.Objection | None) -> None:
    """A relation that the rival changed earlier in this turn is no fault of the colony's."""
    if objection:
        if objection[0] == legality.WRONG_RELATION and rival.changed_by_them_on == state.turn:
            raise Miss(f"{rival.id} acted first, and your relation is now {rival.relation}")
        raise Refusal(*objection)


def pay(colony: Colony, cost: Goods, source: Source = "actions") -> None:
    stock = colony.stock
    for resource in cost:
        if stock[resource] < cost[resource]:
            raise _cannot_afford(stock, cost)
    for resource in cost:
        stock[resource] -= cost[resource]
    colony.ledger.append((source, cost, -1))


def require_goods(colony: Colony, cost: Goods) -> None:
    if not covers(colony.stock, cost):
        raise _cannot_afford(colony.stock, cost)


def _cannot_afford(stock: Goods, cost: Goods) -> Refusal:
    lacking = {resource: max(0, amount - stock[resource]) for resource, amount in cost.items()}
    return Refusal("cannot_afford", f"you lack {spell(lacking)}")
