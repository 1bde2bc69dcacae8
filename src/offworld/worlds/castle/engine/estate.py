"""A colony's structures, and what follows from them."""

from dataclasses import dataclass, field

from msgspec import Struct

from offworld.worlds.castle.basics.grid import Grid
from offworld.worlds.castle.basics.kinds import KINDS, Kind
from offworld.worlds.castle.rules import Rules


class Structure(Struct, eq=False, gc=False):
    id: str
    owner: str
    kind: Kind
    cell: int
    condition: int
    build_left: int = 0
    repair_left: int = 0
    burning: bool = False
    working: bool = False

    def is_sound(self, rules: Rules) -> bool:
        """A sound structure works once it is finished, and only a sound site gets nearer to being finished."""
        return not self.burning and self.condition >= rules.damage.working_condition


@dataclass(slots=True, eq=False)
class Estate:
    """Everything after `founded` follows from the structures, and `State` keeps it in step with them.

    `count` covers all structures of a kind, `rising` the unfinished ones, and `working` those that have their effect.
    `anchors` holds the cells from which reach is measured, `beside` those on or next to a structure, and `at_work`
    those of each kind's working structures.
    """

    structures: dict[str, Structure] = field(default_factory=dict)
    founded: int = 0
    cells: int = 0
    beside: int = 0
    reach: int = 0
    sight: int = 0
    housing: int = 0
    store: int = 0
    count: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    rising: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    working: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    sites: list[Structure] = field(default_factory=list)
    damaged: list[Structure] = field(default_factory=list)
    anchors: int = 0
    at_work: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))

    @property
    def blocks_trade(self) -> bool:
        return self.working["wall"] > 0 and not self.working["gate"]

    def works_in(self, kind: Kind, cells: int) -> bool:
        """Whether a working structure of the kind stands on one of the cells."""
        return bool(cells & self.at_work[kind])

    def working_cells(self, kind: Kind) -> int:
        return self.at_work[kind]

    def add(self, structure: Structure, rules: Rules, grid: Grid) -> None:
        kind, cell, discs = structure.kind, structure.cell, grid.discs
        self.structures[structure.id] = structure
        self.founded += 1
        self.cells |= discs[0][cell]
        self.beside |= discs[1][cell]
        self.sight |= discs[rules.sight.structure][cell]
        self.count[kind] += 1
        if structure.build_left:
            self.sites.append(structure)
            self.rising[kind] += 1

    def remove(self, structure: Structure, rules: Rules, grid: Grid) -> None:
        """The structure must have been closed."""
        del self.structures[structure.id]
        self.cells ^= 1 << structure.cell
        self.beside = grid.around(self.cells)
        self.count[structure.kind] -= 1
        if structure.build_left:
            self.end_site(structure)
        if structure in self.damaged:
            self.damaged.remove(structure)
        self._survey_sight(rules, grid)

    def end_site(self, structure: Structure) -> None:
        self.sites.remove(structure)
        self.rising[structure.kind] -= 1

    def open(self, structure: Structure, rules: Rules, grid: Grid) -> None:
        kind, cell = structure.kind, structure.cell
        self._count_working(structure, 1, rules)
        self.anchors |= grid.bits[cell]
        self.reach |= grid.discs[rules.reach_of(kind) if rules.quirks else rules.reach][cell]
        if kind in {"watchtower", "headquarters"}:
            self._survey_sight(rules, grid)

    def close(self, structure: Structure, rules: Rules, grid: Grid) -> None:
        """However battered, a headquarters keeps its reach and sight, or the colony could never recover."""
        self._count_working(structure, -1, rules)
        if structure.kind != "headquarters":
            self.anchors ^= 1 << structure.cell
            self._survey_reach(rules, grid)
        if structure.kind == "watchtower":
            self._survey_sight(rules, grid)

    def _count_working(self, structure: Structure, change: int, rules: Rules) -> None:
        kind = structure.kind
        structure.working = change > 0
        self.working[kind] += change
        self.at_work[kind] += change << structure.cell
        if kind in rules.housing:
            self.housing += change * rules.housing[kind]
        if kind == "warehouse":
            self.store += change * rules.warehouse_store

    def _survey_reach(self, rules: Rules, grid: Grid) -> None:
        if not rules.quirks:
            self.reach = grid.around(self.anchors, rules.reach)
            return
        self.reach = 0
        for structure in self.structures.values():
            if self.anchors >> structure.cell & 1:
                self.reach |= grid.discs[rules.reach_of(structure.kind)][structure.cell]

    def _survey_sight(self, rules: Rules, grid: Grid) -> None:
        self.sight = grid.around(self.cells, rules.sight.structure)
        for structure in self.structures.values():
            if structure.kind == "headquarters":
                self.sight |= grid.discs[rules.sight.headquarters][structure.cell]
                if not self.working["watchtower"]:
                    return  # It is the first structure, and no other sees far.
            elif structure.kind == "watchtower" and structure.working:
                self.sight |= grid.discs[rules.sight.watchtower][structure.cell]
