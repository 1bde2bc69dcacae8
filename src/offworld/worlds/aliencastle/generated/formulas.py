"""Runs a formula in Python's notation on a case. It takes only arithmetic, so a player's text can come here."""

import ast
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any

from offworld.exploration.reading import Unreadable

LONGEST = 400

# A case is a named tuple of whole numbers.
Formula = Callable[[Any], int]

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
}
_FUNCTIONS: dict[str, Callable[[list[int]], int]] = {"min": min, "max": max}


def read_formula(text: str, names: Sequence[str]) -> Formula:
    """Raises `Unreadable`. The formula itself may raise `ZeroDivisionError`."""
    if len(text) > LONGEST:
        raise Unreadable(f"It is longer than {LONGEST} characters.")
    try:
        return _compiled(ast.parse(text.strip(), mode="eval").body, names)
    except (SyntaxError, ValueError, RecursionError):
        raise Unreadable("It is no formula in Python's notation.") from None


def _compiled(node: ast.expr, names: Sequence[str]) -> Formula:
    def parts(*nodes: ast.expr) -> list[Formula]:
        return [_compiled(each, names) for each in nodes]

    match node:
        case ast.Constant(int(number)):
            return lambda _: number
        case ast.Name(name) if name in names:
            return operator.attrgetter(name)
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            unary, inner = _OPERATORS[type(sign)], _compiled(operand, names)
            return lambda case: int(unary(inner(case)))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            binary, (first, second) = _OPERATORS[type(sign)], parts(left, right)
            return lambda case: int(binary(first(case), second(case)))
        case ast.Compare(left, [ast.In() | ast.NotIn() as test], [ast.Tuple(items) | ast.List(items) | ast.Set(items)]):
            (item, *members), wanted = parts(left, *items), isinstance(test, ast.In)
            return lambda case: (item(case) in [each(case) for each in members]) == wanted
        case ast.Compare(left, tests, others) if all(type(test) in _OPERATORS for test in tests):
            links = list(zip(tests, pairwise(parts(left, *others)), strict=True))
            return lambda case: all(_OPERATORS[type(test)](one(case), other(case)) for test, (one, other) in links)
        case ast.BoolOp(ast.And(), values):
            return reduce(lambda one, other: lambda case: one(case) and other(case), parts(*values))
        case ast.BoolOp(ast.Or(), values):
            return reduce(lambda one, other: lambda case: one(case) or other(case), parts(*values))
        case ast.IfExp(test, body, orelse):
            holds, then, otherwise = parts(test, body, orelse)
            return lambda case: then(case) if holds(case) else otherwise(case)
        case ast.Call(ast.Name("abs"), [operand], []):
            inner = _compiled(operand, names)
            return lambda case: abs(inner(case))
        case ast.Call(ast.Name(name), [_, _, *_] as operands, []) if name in _FUNCTIONS:
            arguments = parts(*operands)
            return lambda case: _FUNCTIONS[name]([each(case) for each in arguments])
    raise Unreadable(f"It may hold only whole numbers, {', '.join(names)} and the operators listed.")
