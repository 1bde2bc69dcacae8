"""What each textbook rule asks of the formulas on a line and on those that it cites."""

from collections.abc import Callable

from offworld.worlds.alienlogic.calculus.formulas import BOT, Formula, is_excluded_middle, witness
from offworld.worlds.alienlogic.calculus.lines import Box, Line


def _joins(formula: Formula, op: str, left: Formula, right: Formula) -> bool:
    return formula.op == op and formula.left == left and formula.right == right


def _has_left(formula: Formula, op: str, left: Formula) -> bool:
    return formula.op == op and formula.left == left


def _has_right(formula: Formula, op: str, right: Formula) -> bool:
    return formula.op == op and formula.right == right


def _has_instance(formula: Formula, op: str, instance: Formula) -> bool:
    return formula.op == op and witness(formula, instance) is not None


def _or_e(line: Line) -> bool:
    left, right = line.boxes
    cases = _joins(line.cited[0].formula, "OR", left.first.formula, right.first.formula)
    return cases and left.last.formula == right.last.formula == line.formula


def _impl_e(line: Line) -> bool:
    a, b = line.cited[0].formula, line.cited[1].formula
    return _joins(a, "IMPL", b, line.formula) or _joins(b, "IMPL", a, line.formula)


def _not_e(line: Line) -> bool:
    a, b = line.cited[0].formula, line.cited[1].formula
    return line.formula == BOT and (_has_left(a, "NOT", b) or _has_left(b, "NOT", a))


def _ends(box: Box, formula: Formula) -> bool:
    return box.last.formula == formula


# Each rule's test, and the same in words for the manual and for a line that fails it.
RULES: dict[str, tuple[Callable[[Line], bool], str]] = {
    "reit": (lambda s: s.formula == s.cited[0].formula, "from A, gives A"),
    "AND_I": (
        lambda s: _joins(s.formula, "AND", s.cited[0].formula, s.cited[1].formula),
        "from A and B, cited in that order, gives AND(A, B)",
    ),
    "AND_E1": (lambda s: _has_left(s.cited[0].formula, "AND", s.formula), "from AND(A, B), gives A"),
    "AND_E2": (lambda s: _has_right(s.cited[0].formula, "AND", s.formula), "from AND(A, B), gives B"),
    "OR_I1": (lambda s: _has_left(s.formula, "OR", s.cited[0].formula), "from A, gives OR(A, B)"),
    "OR_I2": (lambda s: _has_right(s.formula, "OR", s.cited[0].formula), "from B, gives OR(A, B)"),
    "OR_E": (_or_e, "from OR(A, B), a box from A to C and a box from B to C, cited in that order, gives C"),
    "IMPL_I": (
        lambda s: _joins(s.formula, "IMPL", s.boxes[0].first.formula, s.boxes[0].last.formula),
        "from a box from A to B, gives IMPL(A, B)",
    ),
    "IMPL_E": (_impl_e, "from IMPL(A, B) and A, cited in either order, gives B"),
    "NOT_I": (
        lambda s: _has_left(s.formula, "NOT", s.boxes[0].first.formula) and _ends(s.boxes[0], BOT),
        "from a box from A to BOT, gives NOT(A)",
    ),
    "NOT_E": (_not_e, "from A and NOT(A), cited in either order, gives BOT"),
    "BOT_E": (lambda s: s.cited[0].formula == BOT, "from BOT, gives any formula"),
    "DNE": (
        lambda s: s.cited[0].formula.op == "NOT" and _has_left(s.cited[0].formula.left, "NOT", s.formula),
        "from NOT(NOT(A)), gives A",
    ),
    "LEM": (lambda s: is_excluded_middle(s.formula), "from nothing, gives OR(A, NOT(A))"),
    "FORALL_E": (
        lambda s: _has_instance(s.cited[0].formula, "FORALL", s.formula),
        "from FORALL(x, A), gives A with one constant for every x",
    ),
    "EXISTS_I": (
        lambda s: _has_instance(s.formula, "EXISTS", s.cited[0].formula),
        "from A with one constant for every x, gives EXISTS(x, A)",
    ),
    "FORALL_I": (
        lambda s: _has_instance(s.formula, "FORALL", s.cited[0].formula),
        "from A with a new constant for every x, gives FORALL(x, A)",
    ),
    "EXISTS_E": (
        lambda s: (
            _has_instance(s.cited[0].formula, "EXISTS", s.boxes[0].first.formula) and _ends(s.boxes[0], s.formula)
        ),
        "from EXISTS(x, A) and a box from A with a new constant for every x to C, gives C",
    ),
}
