"""Changes of kind: the places where the engine asks whether a mechanic works otherwise. Castle itself has none."""

from collections.abc import Hashable, Mapping
from typing import ClassVar, NamedTuple, Protocol

from msgspec import Struct

from offworld.worlds.castle.basics.goods import NO_GOODS, Goods
from offworld.worlds.castle.basics.grid import Grid
from offworld.worlds.castle.basics.kinds import Kind, Yield

# No gathering gives more, nor any job unless a quirk's `most_output` does, so that scores have a bound.
MOST_OUTPUT = 8


class FolkView(Protocol):
    """What a quirk may read of a colony's people."""

    @property
    def population(self) -> int: ...
    @property
    def able(self) -> int: ...


class EstateView(Protocol):
    """What a quirk may read of a colony's structures. `working` counts those that have their effect."""

    @property
    def working(self) -> Mapping[Kind, int]: ...
    @property
    def housing(self) -> int: ...
    @property
    def store(self) -> int: ...
    def works_in(self, kind: Kind, cells: int) -> bool: ...
    def working_cells(self, kind: Kind) -> int: ...


class Place(NamedTuple):
    """A cell as its colony sees it. The engine and a bot that plans for a quirk both make one."""

    cell: int
    grid: Grid
    river: int
    home: int
    estate: EstateView
    turn: int

    @property
    def from_home(self) -> int:
        return self.grid.distance(self.cell, self.home)

    def by_river(self, steps: int) -> bool:
        return bool(self.grid.discs[steps][self.cell] & self.river)

    def near(self, kind: Kind, steps: int) -> bool:
        """Whether the colony has another working structure of the kind within that many steps."""
        return self.estate.works_in(kind, self.grid.discs[steps][self.cell] ^ self.grid.bits[self.cell])


class Day(NamedTuple):
    """A colony's turn, as it stands when production begins. `jobs` counts the staffed ones."""

    turn: int
    weather: str | None
    people: int
    jobs: int


class Toll(NamedTuple):
    """What a turn takes beside the usual needs, and just before them."""

    goods: Goods = NO_GOODS
    sickens: int = 0


class Quirk(Struct, frozen=True):
    """Each method is handed what would hold without this quirk, and returns what holds with it."""

    most_output: ClassVar[int] = MOST_OUTPUT

    def output(self, kind: Kind, place: Place, usual: Yield) -> Yield:
        """What a staffed structure makes this turn. It makes nothing if its inputs are lacking."""
        return usual

    def changes_output(self, kind: Kind) -> bool:
        return type(self).output is not Quirk.output

    def output_rests_on(self, kind: Kind, place: Place) -> Hashable:
        """All that `output` reads of a place but its cell and grid. Outputs are kept for as long as it is equal."""
        return object()

    def hands(self, kind: Kind, usual: int) -> int:
        """The people that one job takes, at least one."""
        return usual

    def gathered(self, resource: str, place: Place, usual: int) -> int:
        return usual

    def reach(self, kind: Kind, usual: int) -> int:
        return usual

    def needs(self, folk: FolkView, estate: EstateView, stock: Goods, usual: Goods) -> Goods:
        """What a colony uses up this turn. Only a lack of food or water harms it."""
        return usual

    def toll(self, day: Day, usual: Toll) -> Toll:
        return usual

    def may_grow(self, folk: FolkView, estate: EstateView) -> bool:
        return True

    def fire_range(self, usual: int) -> int:
        return usual

    def catches(self, kind: Kind, place: Place, source: int) -> bool:
        """Whether fire passes from the cell `source` to a structure within its range."""
        return True

    def goes_out(self, place: Place) -> bool:
        """Whether a fire dies once it has done this turn's damage."""
        return False

    def delivered(self, sent: Goods, estate: EstateView, usual: Goods) -> Goods:
        """What arrives of goods from a colony that is no ally. It is never more than was sent."""
        return usual
