"""Geometry. A cell is the number `y * size + x`, and a set of cells is an integer with those bits set."""

from bisect import bisect_left
from functools import cache, lru_cache


@lru_cache(maxsize=1024)  # The same few sets of deposits are listed turn after turn.
def cells_in(mask: int) -> tuple[int, ...]:
    """In ascending order."""
    cells = []
    while mask:
        cell = mask.bit_length() - 1
        cells.append(cell)
        mask ^= 1 << cell
    return tuple(reversed(cells))


class Grid:
    """`discs[radius][cell]` is the set of cells within that many steps. `bits[cell]` is quicker than `1 << cell`."""

    __slots__ = ("_discs_by_cell", "_not_east_edge", "_not_west_edge", "bits", "discs", "everywhere", "size")

    def __init__(self, size: int) -> None:
        self.size = size
        self.everywhere = (1 << size * size) - 1
        west_edge = sum(1 << y * size for y in range(size))
        self._not_west_edge = self.everywhere ^ west_edge
        self._not_east_edge = self.everywhere ^ west_edge << size - 1
        self.bits = tuple(1 << cell for cell in range(size * size))
        self.discs = [self.bits]
        for _ in range(2 * size):
            self.discs.append(tuple(map(self.around, self.discs[-1])))
        self._discs_by_cell: tuple[tuple[int, ...], ...] = tuple(zip(*self.discs, strict=True))

    def __deepcopy__(self, memo: object) -> "Grid":
        """A grid never changes, so the copies of a state share it."""
        return self

    def xy(self, cell: int) -> tuple[int, int]:
        return cell % self.size, cell // self.size

    def name(self, cell: int) -> str:
        return f"{cell % self.size},{cell // self.size}"

    def distance(self, one: int, other: int) -> int:
        size = self.size
        return abs(one % size - other % size) + abs(one // size - other // size)

    def around(self, mask: int, steps: int = 1) -> int:
        """The cells within `steps` of any in `mask`."""
        size = self.size
        grown = mask | (mask & self._not_west_edge) >> 1 | (mask & self._not_east_edge) << 1 | mask >> size
        grown |= mask << size & self.everywhere
        if steps == 1:
            return grown
        return self.around(grown, steps - 1) if steps else mask

    def nearest(self, mask: int, origin: int) -> int:
        """The cell of `mask`, which must not be empty, that is closest to `origin`."""
        discs = self._discs_by_cell[origin]
        radius = bisect_left(discs, 1, key=mask.__and__)
        if radius == len(discs):
            raise ValueError("The set holds no cell of this grid.")
        return (mask & discs[radius]).bit_length() - 1

    def path(self, start: int, end: int) -> list[int]:
        """A shortest walk, both ends included, that always steps along the axis with more left to go."""
        (x, y), (end_x, end_y) = self.xy(start), self.xy(end)
        across, step_across = abs(end_x - x), 1 if end_x > x else -1
        down, step_down = abs(end_y - y), self.size if end_y > y else -self.size
        cells = [start]
        while start != end:
            if across >= down:
                start, across = start + step_across, across - 1
            else:
                start, down = start + step_down, down - 1
            cells.append(start)
        return cells


@cache
def grid_of(size: int) -> Grid:
    return Grid(size)
