"""A colony's structures, and what follows from them."""

from msgspec import Struct, field

from offworld.worlds.castle.grid import Grid
from offworld.worlds.castle.rules import KINDS, Kind, Rules


class Structure(Struct):
    id: str
    owner: str
    kind: Kind
    cell: int
    condition: int
    build_left: int = 0
    repair_left: int = 0
    burning: bool = False

    def is_sound(self, rules: Rules) -> bool:
        """A sound structure works once it is finished, and only a sound site gets nearer to being finished."""
        return not self.burning and self.condition >= rules.damage.working_condition


class Estate(Struct):
    """Everything after `founded` is derived. Call `survey` after a structure is harmed, mended or removed."""

    structures: dict[str, Structure] = {}
    founded: int = 0
    cells: int = 0
    reach: int = 0
    sight: int = 0
    housing: int = 0
    store: int = 0
    count: dict[Kind, int] = field(default_factory=lambda: dict.fromkeys(KINDS, 0))
    working: dict[Kind, list[Structure]] = field(default_factory=lambda: {kind: [] for kind in KINDS})
    in_progress: list[Structure] = []
    damaged: list[Structure] = []

    @property
    def blocks_trade(self) -> bool:
        return bool(self.working["wall"]) and not self.working["gate"]

    def add(self, structure: Structure, rules: Rules, grid: Grid) -> None:
        self.structures[structure.id] = structure
        self.founded += 1
        self._enter(structure, rules, grid)

    def survey(self, rules: Rules, grid: Grid) -> None:
        self.cells = self.reach = self.sight = self.housing = 0
        self.count = dict.fromkeys(KINDS, 0)
        self.working = {kind: [] for kind in KINDS}
        self.in_progress = []
        self.damaged = []
        self.store = rules.store
        for structure in self.structures.values():
            self._enter(structure, rules, grid)

    def open(self, structure: Structure, rules: Rules, grid: Grid) -> None:
        """Counts a structure as working."""
        kind = structure.kind
        self.working[kind].append(structure)
        self.reach |= grid.discs[rules.reach][structure.cell]
        if kind in rules.housing:
            self.housing += rules.housing[kind]
        if kind == "warehouse":
            self.store += rules.warehouse_store
        elif kind == "watchtower":
            self.sight |= grid.discs[rules.sight.watchtower][structure.cell]

    def _enter(self, structure: Structure, rules: Rules, grid: Grid) -> None:
        cell = structure.cell
        self.cells |= 1 << cell
        self.count[structure.kind] += 1
        self.sight |= grid.discs[rules.sight.structure][cell]
        if structure.kind == "headquarters":
            # However battered, it keeps its reach and sight, or the colony could never recover.
            self.reach |= grid.discs[rules.reach][cell]
            self.sight |= grid.discs[rules.sight.headquarters][cell]
        if structure.build_left or structure.repair_left:
            self.in_progress.append(structure)
        if structure.condition < rules.damage.full_condition or structure.burning:
            self.damaged.append(structure)
            if not structure.is_sound(rules):
                return
        if not structure.build_left:
            self.open(structure, rules, grid)
