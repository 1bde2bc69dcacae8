"""Formulas as values.

A bound variable is the number of quantifiers between it and its own (a de Bruijn index), so substitution cannot
capture, and formulas that differ only in the names of bound variables are equal.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

BINARY = ("AND", "OR", "IMPL")
QUANTIFIERS = ("FORALL", "EXISTS")

Argument = str | int
_NO_CONSTANTS: frozenset[str] = frozenset()


class Formula(str):
    """The string is a canonical spelling, which makes hashing and equality cheap. `notation.show` is for readers.

    An ATOM has `name` and `args`. NOT and the quantifiers have `left` alone. `loose` is how many enclosing
    quantifiers the formula needs, so it is 0 for every formula that can stand on a line.
    """

    __slots__ = ("args", "constants", "left", "loose", "name", "op", "right")

    op: str
    left: "Formula"
    right: "Formula"
    name: str
    args: tuple[Argument, ...]
    loose: int
    constants: frozenset[str]


class Sequent(NamedTuple):
    premises: tuple[Formula, ...]
    goal: Formula

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return (*self.premises, self.goal)

    @property
    def constants(self) -> list[str]:
        return sorted(_NO_CONSTANTS.union(*(formula.constants for formula in self.formulas)))

    @property
    def quantified(self) -> bool:
        return any(map(has_quantifier, self.formulas))


def atom(name: str, args: tuple[Argument, ...] = ()) -> Formula:
    if args:
        made = Formula(f"{name}({', '.join([arg if isinstance(arg, str) else f'#{arg}' for arg in args])})")
        made.loose = max([arg + 1 for arg in args if isinstance(arg, int)], default=0)
        made.constants = frozenset([arg for arg in args if isinstance(arg, str)])
    else:
        made = Formula(name)
        made.loose = 0
        made.constants = _NO_CONSTANTS
    made.op = "ATOM"
    made.name = name
    made.args = args
    return made


BOT = atom("BOT")
BOT.op = "BOT"


def unary(op: str, body: Formula) -> Formula:
    made = Formula("".join((op, "(", body, ")")))
    made.op = op
    made.left = body
    made.loose = body.loose if op == "NOT" else max(body.loose - 1, 0)
    made.constants = body.constants
    return made


def binary(op: str, left: Formula, right: Formula) -> Formula:
    made = Formula("".join((op, "(", left, ", ", right, ")")))
    made.op = op
    made.left = left
    made.right = right
    made.loose = left.loose if left.loose > right.loose else right.loose
    made.constants = left.constants | right.constants if right.constants else left.constants
    return made


def negation(body: Formula) -> Formula:
    return unary("NOT", body)


def parts(formula: Formula) -> tuple[Formula, ...]:
    if formula.op in BINARY:
        return formula.left, formula.right
    return () if formula.op in ("ATOM", "BOT") else (formula.left,)


def subformulas(formula: Formula) -> Iterator[Formula]:
    """The formula and all that is inside it, once for each occurrence."""
    waiting = [formula]
    while waiting:
        yield (found := waiting.pop())
        waiting += reversed(parts(found))


def has_quantifier(formula: Formula) -> bool:
    return any(part.op in QUANTIFIERS for part in subformulas(formula))


def is_excluded_middle(formula: Formula) -> bool:
    return formula.op == "OR" and formula.right.op == "NOT" and formula.right.left == formula.left


def with_atoms(formula: Formula, replace: Callable[[Formula], Formula]) -> Formula:
    if formula.op in BINARY:
        return binary(formula.op, with_atoms(formula.left, replace), with_atoms(formula.right, replace))
    if formula.op == "ATOM":
        return replace(formula)
    return formula if formula.op == "BOT" else unary(formula.op, with_atoms(formula.left, replace))


@lru_cache(maxsize=2048)
def skeleton(formula: Formula) -> Formula:
    """The formula with all its constants made alike."""
    if not formula.constants:
        return formula
    return with_atoms(formula, lambda old: atom(old.name, tuple("_" if isinstance(a, str) else a for a in old.args)))


@lru_cache(maxsize=2048)
def instantiate(quantified: Formula, constant: str) -> Formula:
    """The body of a closed FORALL or EXISTS, with the constant in place of the variable."""
    return _substitute(quantified.left, 0, constant)


def _substitute(body: Formula, index: int, constant: str) -> Formula:
    if body.loose <= index:
        return body
    if body.op == "ATOM":
        return atom(body.name, tuple([constant if arg == index else arg for arg in body.args]))
    if body.op in BINARY:
        return binary(body.op, _substitute(body.left, index, constant), _substitute(body.right, index, constant))
    return unary(body.op, _substitute(body.left, index + (body.op != "NOT"), constant))


def witness(quantified: Formula, instance: Formula) -> str | None:
    """The constant that turns `quantified` into `instance`: "" if the variable is unused, and None if none does."""
    body, other, index = quantified.left, instance, 0
    if not body.loose:
        return "" if body == instance else None
    while body.op == other.op != "ATOM":
        index += body.op in QUANTIFIERS
        body, other = (body.left, other.left) if body.left.loose > index else (body.right, other.right)
    if body.op != other.op or len(body.args) != len(other.args):
        return None
    constant = other.args[body.args.index(index)]
    return constant if isinstance(constant, str) and instantiate(quantified, constant) == instance else None
