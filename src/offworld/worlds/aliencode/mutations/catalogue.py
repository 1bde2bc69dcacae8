"""Every kind of change, and the changes that each target can undergo."""

from collections.abc import Iterable

from offworld.worlds.aliencode.mutations import (
    aggregates,
    arithmetic,
    comparison,
    ends,
    iteration,
    literals,
    logic,
    positions,
    reordering,
)
from offworld.worlds.aliencode.rules import TARGETS, Change, Kind


class Catalogue:
    def __init__(self, kinds: Iterable[Kind]) -> None:
        self.kinds = tuple(kinds)
        self.kind_of = {change: kind for kind in self.kinds for change in kind.changes}
        self.changes: dict[str, tuple[Change, ...]] = {
            target: tuple(change for change in self.kind_of if change.target == target) for target in TARGETS
        }


CATALOGUE = Catalogue(
    declared
    for module in (literals, arithmetic, comparison, logic, reordering, positions, ends, aggregates, iteration)
    for declared in vars(module).values()
    if isinstance(declared, Kind)
)
