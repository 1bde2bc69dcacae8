"""Looks for a countermodel by giving values to a sequent's ground subformulas, parts first.

A value is a set of points, held as bits. What this finds counts for nothing until `verify` has passed it.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import islice
from operator import and_, or_

from offworld.worlds.alienlogic.calculus.formulas import BOT, QUANTIFIERS, Formula, Sequent, instantiate, parts
from offworld.worlds.alienlogic.calculus.notation import show, spare_names
from offworld.worlds.alienlogic.countermodels.model import Countermodel
from offworld.worlds.alienlogic.patches.rules import Rules

_ONE_POINT = (0b1,)
_CHAIN = (0b11, 0b10)
_FORK = (0b111, 0b010, 0b100)
_STEPS = 1200
_MOST_FORMULAS = 150


def find_countermodel(sequent: Sequent, rules: Rules) -> Countermodel | None:
    """Tries the simplest shapes of model first, each for a counted number of steps."""
    constants = sequent.constants
    spare = (name for name in spare_names("abcde") if name not in constants)
    names = (*constants, *islice(spare, 2))
    smallest = max(len(constants), 1)
    frames = (_ONE_POINT, _CHAIN, _FORK) if rules.lacks("LEM") and rules.lacks("DNE") else (_ONE_POINT,)
    for frame in frames:
        for size in (smallest, smallest + 1) if sequent.quantified else (smallest,):
            if model := _Search(sequent, rules, frame, names[:size]).run():
                return model
    return None


class _Search:
    def __init__(self, sequent: Sequent, rules: Rules, frame: tuple[int, ...], domain: tuple[str, ...]) -> None:
        self.rules = rules
        self.frame = frame
        self.domain = domain
        self.everywhere = frame[0]
        self.upsets = [
            bits for bits in range(frame[0] + 1) if all(frame[point] & ~bits == 0 for point in self.points(bits))
        ]
        self.premises = set(sequent.premises)
        self.goal = sequent.goal
        self.parts: dict[Formula, Sequence[Formula]] = {BOT: ()}
        for formula in (sequent.goal, *sequent.premises):
            self.collect(formula)
        self.values: dict[Formula, int] = {}

    def points(self, bits: int) -> tuple[int, ...]:
        return tuple(point for point in range(len(self.frame)) if bits >> point & 1)

    def collect(self, formula: Formula) -> None:
        if formula in self.parts or len(self.parts) > _MOST_FORMULAS:
            return
        quantified = formula.op in QUANTIFIERS
        below = [instantiate(formula, name) for name in self.domain] if quantified else parts(formula)
        for part in below:
            self.collect(part)
        self.parts[formula] = below

    def run(self) -> Countermodel | None:
        order = list(self.parts)
        if len(order) > _MOST_FORMULAS:
            return None
        untried = [self.options(order[0])]
        for _ in range(_STEPS):
            while untried and not untried[-1]:
                untried.pop()
            if not untried:
                return None
            self.values[order[len(untried) - 1]] = untried[-1].pop(0)
            if len(untried) == len(order):
                return self.model()
            untried.append(self.options(order[len(untried)]))
        return None

    def usual(self, formula: Formula) -> int:
        op, below = formula.op, [self.values[part] for part in self.parts[formula]]
        if op in ("IMPL", "NOT"):
            fails = below[0] & ~(below[1] if op == "IMPL" else self.values[BOT])
            return sum([1 << point for point, seen in enumerate(self.frame) if not seen & fails])
        return reduce(and_, below) if op in ("AND", "FORALL") else reduce(or_, below, 0)

    def options(self, formula: Formula) -> list[int]:
        """The values that the rules and the sequent leave open, the usual one first."""
        if formula.op == "ATOM":
            found = self.upsets
        elif formula.op == "BOT":
            found = self.upsets if self.rules.lacks("BOT_E") and self.rules.lacks("DNE") else [0]
        else:
            found = [usual := self.usual(formula)]
            if self.rules.cuts:
                least, most = self.bounds(formula, usual)
                if least != most:
                    found += [bits for bits in self.upsets if bits != usual and not (least & ~bits or bits & ~most)]
        if formula in self.premises:
            found = [bits for bits in found if bits & 1]
        return [bits for bits in found if not bits & 1] if formula == self.goal else list(found)

    def bounds(self, formula: Formula, usual: int) -> tuple[int, int]:
        """Introductions say where the formula must be true, and eliminations where it may be."""
        op, allows, values = formula.op, self.rules.allows, self.values
        if op == "OR":
            least = values[formula.left] if allows("OR_I1", formula) else 0
            least |= values[formula.right] if allows("OR_I2", formula) else 0
        else:
            least = usual if allows(f"{op}_I", formula) else 0
        if op == "AND":
            most = values[formula.left] if allows("AND_E1", formula) else self.everywhere
            most &= values[formula.right] if allows("AND_E2", formula) else self.everywhere
        else:
            most = usual if allows(f"{op}_E", formula) else self.everywhere
        return least, most

    def model(self) -> Countermodel:
        unusual = {show(each): self.points(bits) for each, bits in self.values.items() if bits != self.usual(each)}
        return Countermodel(tuple(map(self.points, self.frame)), self.domain, unusual)
