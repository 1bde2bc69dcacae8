"""Where to build, given what the hidden rules are expected to add."""

from collections.abc import Mapping, Sequence

from offworld.worlds.aliencastle.generated.players.prospects import UNIT, Prospects
from offworld.worlds.aliencastle.generated.rules import reach_of
from offworld.worlds.aliencastle.generated.topics import CRAFTS, TOPIC_OF
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.moves import Build
from offworld.worlds.castle.engine.siting import usual_site
from offworld.worlds.castle.engine.view import View

_WORTH_AN_EXTRACTOR = 70
_AS_GOOD = 30
_CURIOSITY_PERCENT = 50


class Sites:
    """For one decision. It allows for the orders that it has sited so far. `helper` is the neighbour that helps."""

    def __init__(self, view: View, prospects: Prospects) -> None:
        self._view, self._prospects = view, prospects
        self.helper: Kind | None
        self.helper, steps = reach_of(prospects.neighbours.condition) if prospects.neighbours else (None, 0)
        self.help = UNIT * prospects.neighbours.then if prospects.neighbours else 0
        self._discs = view.grid.discs[steps]
        self._free = view.sites
        self._helped = self._producers = 0
        for each in view.estate.structures.values():
            if not view.is_dry(each):
                self._note(each.kind, each.cell)
        self._ample = {kind: self._by_ample_deposits(kind) for kind in TOPIC_OF}

    def gain(self, kind: Kind, cell: int) -> int:
        """By the site alone."""
        return self._prospects.sites[TOPIC_OF[kind].id][cell]

    def gain_with_help(self, kind: Kind, cell: int) -> int:
        return self.gain(kind, cell) + self.help * (self._prospects.is_sure and self._helped >> cell & 1)

    def doubt(self, kind: Kind, cell: int) -> int:
        return self._prospects.doubts[TOPIC_OF[kind].id][cell]

    def open_to(self, kind: Kind) -> Sequence[int]:
        return cells_in(self._free & self._ample[kind])

    def best_gain(self, kind: Kind) -> int | None:
        gains = self._prospects.sites[TOPIC_OF[kind].id]
        return max(map(gains.__getitem__, self.open_to(kind)), default=None)

    def sited(self, build: Build) -> Build:
        """An order that names a cell is meant to extend reach, so it stays near that."""
        grid, kind = self._view.grid, build.structure
        wished = None if build.x is None else build.cell(grid.size)
        if kind in TOPIC_OF:
            cells = [cell for cell in self.open_to(kind) if wished is None or grid.distance(cell, wished) <= 2]
            return self.among_best(kind, {cell: self._appeal(kind, cell) for cell in cells}) or build
        if wished is None:
            wished = self.most_helpful()[1] if kind == self.helper else self._usual(kind, self._off_rich_land())
        return build if wished is None else self._claim(kind, wished)

    def among_best(self, kind: Kind, appeals: Mapping[int, int]) -> Build | None:
        least = max(appeals.values(), default=0) - _AS_GOOD
        cell = self._usual(kind, sum(1 << cell for cell, appeal in appeals.items() if appeal >= least))
        return None if cell is None else self._claim(kind, cell)

    def most_helpful(self) -> tuple[int, int | None]:
        """The most producers that one more helper could help, and from where."""
        unhelped = self._producers & ~self._helped
        counts = {cell: (self._discs[cell] & unhelped).bit_count() for cell in cells_in(self._off_rich_land())}
        cell = max(counts, key=counts.__getitem__, default=None)
        return (0, None) if cell is None else (counts[cell], cell)

    def as_helper(self, kind: Kind) -> Build | None:
        """Where a structure of that kind would help most, if it were the one that helps."""
        if (cell := self.most_helpful()[1]) is None:
            return None
        self._helped |= self._discs[cell]
        return self._claim(kind, cell)

    def _off_rich_land(self) -> int:
        """Cells that suit workshops and markets run out first."""
        gains = self._prospects.sites[CRAFTS.id]
        return sum(1 << cell for cell in cells_in(self._free) if gains[cell] < UNIT) or self._free

    def _appeal(self, kind: Kind, cell: int) -> int:
        """A helper can be added later, so it counts for less than the site. Doubt counts, since a build ends it."""
        gain = (self.gain_with_help(kind, cell) + self.gain(kind, cell)) // 2
        return gain + self.doubt(kind, cell) * _CURIOSITY_PERCENT // 100

    def _usual(self, kind: Kind, among: int) -> int | None:
        return usual_site(self._view.rules, self._view.grid, self._view, kind, among)

    def _by_ample_deposits(self, kind: Kind) -> int:
        view, rules, grid = self._view, self._view.rules, self._view.grid
        good, discs = rules.yields[kind].resource, grid.discs[rules.extractor_range]
        if good not in rules.extractors:
            return grid.everywhere
        cells = 0
        for deposit in cells_in(view.chart.deposits[good]):
            if view.chart.amounts[deposit] >= _WORTH_AN_EXTRACTOR * (
                1 + (discs[deposit] & self._producers).bit_count()
            ):
                cells |= discs[deposit]
        return cells

    def _claim(self, kind: Kind, cell: int) -> Build:
        self._free &= ~(1 << cell)
        self._note(kind, cell)
        return Build(kind, *self._view.grid.xy(cell))

    def _note(self, kind: Kind, cell: int) -> None:
        if kind == self.helper:
            self._helped |= self._discs[cell]
        elif kind in TOPIC_OF:
            self._producers |= 1 << cell
