"""The map as it truly is, and as one colony remembers it."""

from dataclasses import dataclass, field
from typing import Literal, Self

from msgspec import Struct

from offworld.worlds.castle.basics.goods import DEPOSITS, Resource
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.map import Map

Errand = Literal["scout", "raid"]
Look = Literal["standing", "unfinished", "damaged", "burning"]


class Sighting(Struct, frozen=True, gc=False):
    """A rival's structure as it looks from outside. It has no id, which would tell how many came before it."""

    owner: str
    kind: Kind
    state: Look


class PartySighting(Struct, frozen=True, gc=False):
    owner: str
    errand: Errand
    cell: int


@dataclass(slots=True, eq=False)
class Land:
    """`deposits` holds each resource's cells, and `deposit_cells` all of them. `looks` is how each structure appears.

    `changed` holds the cells where something came, went or altered its look this turn, and `dug` what is left in the
    deposits that were dug from.
    """

    river: int
    deposits: dict[Resource, int]
    resources: dict[int, Resource] = field(default_factory=dict)
    amounts: dict[int, int] = field(default_factory=dict)
    structures: dict[int, Structure] = field(default_factory=dict)
    looks: dict[int, Sighting] = field(default_factory=dict)
    deposit_cells: int = 0
    changed: int = 0
    dug: dict[int, int] = field(default_factory=dict)

    @classmethod
    def of(cls, drawn: Map) -> Self:
        land = cls(drawn.river, dict.fromkeys(DEPOSITS, 0))
        for cell, (resource, amount) in drawn.deposits.items():
            land.deposits[resource] |= 1 << cell
            land.resources[cell] = resource
            land.amounts[cell] = amount
            land.deposit_cells |= 1 << cell
        land.changed = land.deposit_cells
        return land


@dataclass(slots=True, eq=False)
class Chart:
    """What a colony knows of the map.

    `taken` holds the cells known to have river, a deposit or a rival's structure, or to be a rival's home land.
    `faded` records, turn by turn, the cells that passed out of sight.
    """

    known: int = 0
    visible: int = 0
    river: int = 0
    taken: int = 0
    deposits: dict[Resource, int] = field(default_factory=lambda: dict.fromkeys(DEPOSITS, 0))
    amounts: dict[int, int] = field(default_factory=dict)
    structures: dict[int, Sighting] = field(default_factory=dict)
    parties: list[PartySighting] = field(default_factory=list)
    faded: list[tuple[int, int]] = field(default_factory=list)

    def resource_at(self, cell: int) -> Resource | None:
        bit = 1 << cell
        for resource, cells in self.deposits.items():
            if cells & bit:
                return resource
        return "water" if self.river & bit else None

    def last_seen(self, cell: int) -> int | None:
        """The last turn on which the cell was in sight, or None if it still is or never was."""
        if self.visible >> cell & 1:
            return None
        return next((turn for turn, cells in reversed(self.faded) if cells >> cell & 1), None)
