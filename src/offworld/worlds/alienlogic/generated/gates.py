"""A gate is one rule on one formula. Tasks, probes and the rule report are all made of gates."""

from functools import lru_cache
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.calculus.formulas import BINARY, BOT, Formula, atom, binary, negation, parts

# The rules that may be patched. IMPL_E is not one of them, because it joins the gates of a task.
GATED = ("AND_I", "AND_E1", "AND_E2", "OR_I1", "OR_I2", "OR_E", "IMPL_I", "NOT_E")
MOST_ATOMS, MOST_NOTS, MOST_DEPTH = 4, 3, 4

_PERCENT_NEGATED = 28
# The truth tables of a gate's three letters, with a bit for each row.
_COLUMNS = 0b11110000, 0b11001100, 0b10101010


class Counts(NamedTuple):
    atoms: int = 0
    nots: int = 0
    ands: int = 0
    ors: int = 0
    depth: int = 0


@lru_cache(maxsize=16384)
def counts(formula: Formula) -> Counts:
    op = formula.op
    atoms, nots, ands, ors, depths = zip(Counts(depth=-1), *map(counts, parts(formula)), strict=True)
    return Counts(
        sum(atoms) + (op == "ATOM"),
        sum(nots) + (op == "NOT"),
        sum(ands) + (op == "AND"),
        sum(ors) + (op == "OR"),
        max(depths) + 1,
    )


class Gate(NamedTuple):
    """`principal` is the formula that the rule builds or takes apart, as `Line.principal` has it."""

    rule: str
    principal: Formula

    @property
    def formula(self) -> Formula:
        """What the manual calls F. For NOT_E it is the formula that is negated."""
        return self.principal.left if self.rule == "NOT_E" else self.principal

    @property
    def sides(self) -> tuple[Formula, ...]:
        """What the manual calls L and R, if the formula has them."""
        return parts(self.formula) if self.formula.op in BINARY else ()

    @property
    def inputs(self) -> tuple[Formula, ...]:
        """The formulas that must stand on lines before the rule can be used."""
        left, right = self.sides
        own = {"AND_I": (left, right), "OR_I1": (left,), "OR_I2": (right,), "IMPL_I": (right,)}
        return (self.formula, self.principal) if self.rule == "NOT_E" else own.get(self.rule, (self.principal,))

    @property
    def outputs(self) -> tuple[Formula, ...]:
        """What the rule gives, or for OR_E its two cases."""
        left, right = self.sides
        own = {"AND_E1": (left,), "AND_E2": (right,), "OR_E": (left, right), "NOT_E": (BOT,)}
        return own.get(self.rule, (self.principal,))

    def atoms_making(self, left: bool, right: bool) -> list[str]:
        """The true atoms of an assignment that gives the two sides these values."""
        letters = "".join(sorted(set(filter(str.islower, self.principal))))
        row = _rows_making(self.sides, letters)[left, right].bit_length() - 1
        return [letter for letter, column in zip(letters, _COLUMNS, strict=False) if column >> row & 1]


def draw_gate(stream: Stream, rule: str, letters: str = "pqr") -> Gate:
    """Its sides can be true or false in any combination, so logic offers no way to its output but the rule."""
    while True:
        sides = _draw_side(stream, letters), _draw_side(stream, letters)
        if all(_rows_making(sides, letters).values()) and all(map(_is_in_range, sides)):
            break
    if rule == "NOT_E":
        return Gate(rule, negation(binary(stream.choice(("AND", "OR")), *sides)))
    return Gate(rule, binary(rule.partition("_")[0], *sides))


def _is_in_range(side: Formula) -> bool:
    return counts(side).nots <= MOST_NOTS and counts(side).depth <= MOST_DEPTH


def _draw_side(stream: Stream, letters: str) -> Formula:
    def tree(names: list[str]) -> Formula:
        if len(names) == 1:
            made = atom(names[0])
        else:
            middle = stream.between(1, len(names) - 1)
            made = binary(stream.choice(("AND", "OR")), tree(names[:middle]), tree(names[middle:]))
        return negation(made) if stream.chance(_PERCENT_NEGATED) else made

    return tree((stream.shuffled(letters) * MOST_ATOMS)[: stream.between(1, MOST_ATOMS)])


def _rows_making(sides: tuple[Formula, ...], letters: str) -> dict[tuple[bool, bool], int]:
    """For each pair of values, the rows of the truth table in which the two sides have them."""
    left, right = (_truth_table(side, letters) for side in sides)
    return {
        (a, b): (left if a else ~left) & (right if b else ~right) & 0xFF for a in (False, True) for b in (False, True)
    }


def _truth_table(side: Formula, letters: str) -> int:
    if side.op == "AND":
        return _truth_table(side.left, letters) & _truth_table(side.right, letters)
    if side.op == "OR":
        return _truth_table(side.left, letters) | _truth_table(side.right, letters)
    return ~_truth_table(side.left, letters) if side.op == "NOT" else _COLUMNS[letters.index(side)]
