"""The rules of a world: the manual, and the changes made to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from offworld.worlds.aliencode.language.operations import MANUAL, Behaviour
from offworld.worlds.aliencode.language.vocabulary import ARITHMETIC, COMPARISONS, CONNECTIVES, LITERALS

LAYERS = {
    "literals": tuple(LITERALS.values()),
    "arithmetic": ARITHMETIC,
    "comparison": COMPARISONS,
    "logic": (*CONNECTIVES, "NEGATE"),
    "positions": ("STRAND", "KNOT", "PLUCK", "CARVE", "IMPRINT"),
    "mutation": ("ANNEX", "EXPEL"),
    "aggregates": ("GAUGE", "NADIR", "APEX", "SOME_OF", "EVERY_OF", "ORDER", "GATHER", "FUSE"),
    "iteration and output": ("EXTENT", "INDEX", "PAIR", "STRAIN", "EMIT"),
}
TARGETS = tuple(target for layer in LAYERS.values() for target in layer)

# A function body that does what the manual says of an operation. `@` calls the altered operation as it is, and every
# other operation and literal means what the manual says. One that depends on the number of operands takes their names.
Remedy = str | Callable[[list[str]], str]


@dataclass(frozen=True)
class Change:
    """One altered operation or literal. Its target and description identify it.

    `meaning` is a function body that says under the manual's rules what the target does: a true rule report.
    `remedy` restores `acts_as` if that is set, and otherwise the target. Without one, an identity has to.
    `spell` is for literals, and gives what to write for a wanted value.
    """

    target: str
    description: str
    behaviour: Behaviour = field(compare=False, repr=False)
    meaning: str = field(compare=False, repr=False)
    remedy: Remedy | None = field(default=None, compare=False, repr=False)
    acts_as: str | None = field(default=None, compare=False, repr=False)
    spell: Callable[[Any, bool], Any] | None = field(default=None, compare=False, repr=False)


class Kind(NamedTuple):
    """A kind of change, with one `Change` for each target and parameter that it allows."""

    name: str
    reserved: bool
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Rules:
    changes: tuple[Change, ...] = ()

    @cached_property
    def altered(self) -> Mapping[str, Change]:
        return {change.target: change for change in self.changes}

    @cached_property
    def behaviours(self) -> Mapping[str, Behaviour]:
        return MANUAL | {change.target: change.behaviour for change in self.changes}

    def put_back(self, target: str) -> "Rules":
        return Rules(tuple(change for change in self.changes if change.target != target))

    def replaced(self, target: str, change: Change | None) -> "Rules":
        """With this change to the target, or else the manual's rule, in place of its own."""
        return Rules((*self.put_back(target).changes, *([change] if change else [])))

    def spelling(self, value: Any, inside: bool) -> Any:
        """The literal to write, inside a CRAFT or outside, to get this value."""
        change = self.altered.get(LITERALS[type(value)])
        return change.spell(value, inside) if change and change.spell else value
