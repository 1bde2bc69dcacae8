"""Every kind of change, and the changes that each target can undergo."""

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

KINDS = tuple(
    declared
    for module in (literals, arithmetic, comparison, logic, reordering, positions, ends, aggregates, iteration)
    for declared in vars(module).values()
    if isinstance(declared, Kind)
)
KIND_OF = {change: kind for kind in KINDS for change in kind.changes}
CHANGES: dict[str, tuple[Change, ...]] = {
    target: tuple(change for change in KIND_OF if change.target == target) for target in TARGETS
}
