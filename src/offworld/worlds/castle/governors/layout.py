"""Where governors build, so that producers have the neighbours that they like."""

from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.economy import cells_by_kind, neighbours_bonus
from offworld.worlds.castle.engine.view import View

# A site's merit is in tenths of a unit a turn.
_UNIT = 10
NEIGHBOURLY: tuple[Kind, ...] = (
    "farm", "well", "lumber_camp", "quarry", "mine", "workshop", "market", "house", "warehouse",
)  # fmt: skip
_FULL_LIFE = 30


class Layout:
    """A colony's structures and those that it means to add."""

    def __init__(self, view: View) -> None:
        rules, grid = view.rules, view.grid
        assert rules.neighbours
        self.view, self.free = view, view.sites
        self._effects, self._discs = rules.neighbours.effects, grid.discs[rules.neighbours.steps]
        self._cells = cells_by_kind(view.estate.structures.values())
        self._producers = {job.cell: job.kind for job in view.crew.jobs if job.kind in self._effects}
        self._producers |= {site.cell: site.kind for site in view.estate.sites if site.kind in self._effects}
        self._riverside = grid.around(view.chart.river, rules.river_range)
        self._by_deposits = grid.around(
            sum(view.chart.deposits[good] for good in rules.extractors), rules.extractor_range
        )
        self._dug = {kind: good for good, kind in rules.extractors.items()}
        self._life = min(_FULL_LIFE, view.scenario.turns - view.turn)

    def add(self, kind: Kind, cell: int) -> None:
        self._cells[kind] |= 1 << cell
        self.free ^= 1 << cell
        if kind in self._effects:
            self._producers[cell] = kind

    def candidates(self, kind: Kind) -> int:
        """An extractor goes by a deposit, and all else within two steps of the colony if there is room."""
        view, grid = self.view, self.view.grid
        if kind in self._dug:
            return self.free & grid.around(view.chart.deposits[self._dug[kind]], view.rules.extractor_range)
        return self.free & grid.around(sum(self._cells.values()), 2) or self.free

    def best_site(self, kind: Kind, among: int) -> int | None:
        """Of equal sites, the nearest to home."""
        grid, home, helped = self.view.grid, self.view.home, self._helped(kind)
        return max(
            cells_in(among),
            key=lambda cell: (self._merit(kind, cell, helped), -grid.distance(cell, home)),
            default=None,
        )

    def _helped(self, kind: Kind) -> list[tuple[int, int]]:
        """For each producer that minds the kind and has none near: the cells near it, and what one there changes."""
        effects, discs, cells = self._effects, self._discs, self._cells[kind]
        return [
            (discs[cell], effects[other][kind] * _UNIT)
            for cell, other in self._producers.items()
            if kind in effects[other] and not discs[cell] & cells
        ]

    def _merit(self, kind: Kind, cell: int, helped: list[tuple[int, int]]) -> int:
        bit, merit = 1 << cell, 0
        for near, change in helped:
            if near & bit:
                merit += change
        bonus = neighbours_bonus(self._effects.get(kind, {}), self._discs[cell], self._cells)
        if kind in self._dug:
            return merit + self._digging(kind, cell, bonus)
        bonus += self.view.rules.river_bonus * bool(kind == "farm" and bit & self._riverside)
        # Cells by deposits are few, and extractors need them.
        return merit + bonus * _UNIT - _UNIT // 3 * bool(bit & self._by_deposits)

    def _digging(self, kind: Kind, cell: int, bonus: int) -> int:
        """What an extractor makes a turn, less for a deposit that would soon be spent."""
        view = self.view
        chart, discs = view.chart, view.grid.discs[view.rules.extractor_range]
        amount = view.rules.amount(kind, False, view.knack, 0, bonus)
        sharers = self._cells[kind] | sum(1 << at for at, seen in chart.structures.items() if seen.kind == kind)
        left = sum(
            chart.amounts[each] // (1 + (discs[each] & sharers).bit_count())
            for each in cells_in(discs[cell] & chart.deposits[self._dug[kind]])
        )
        return _UNIT * min(amount * self._life, left) // max(1, self._life)
