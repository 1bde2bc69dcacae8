"""The grammar's formulas are written once, in Python's notation. This runs them, and writes them in AlienCode."""

import ast
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

LETTERS = "abcdefghij"


class _Helper(NamedTuple):
    meaning: str
    function: Callable[[Any], int]
    code: str


def _counting(test: str, amount: str = "1") -> str:
    return f"SET k AS 0\nSWEEP i, x IN INDEX(s):\n    UPON {test}:\n        SET k AS SHATTER(k, {amount})\nDELIVER k"


_HELPERS = {
    "sum": _Helper("the sum of the items", sum, _counting("YES", "x")),
    "odds": _Helper("how many items are odd", lambda s: sum(x % 2 for x in s), _counting("RESIDUE(x, 2)")),
    "vowels": _Helper(
        "how many letters are a, e or i",
        lambda s: sum(x in "aei" for x in s),
        _counting('RIFT(AKIN(x, "a"), RIFT(AKIN(x, "e"), AKIN(x, "i")))'),
    ),
    "distinct": _Helper(
        "how many different items or letters there are",
        lambda s: len(set(s)),
        "SET s, k AS ORDER(s), 1\nSWEEP x, y IN PAIR(s, CARVE(s, 1, 99)):\n    UPON APART(x, y):\n"
        "        SET k AS SHATTER(k, 1)\nDELIVER k",
    ),
    "place": _Helper(
        "a letter's place in the alphabet, from 1 for a",
        lambda letter: LETTERS.index(letter) + 1,
        f'SWEEP i, x IN INDEX("{LETTERS}"):\n    UPON AKIN(x, s):\n        DELIVER SHATTER(i, 1)',
    ),
}
_BUILT_IN: dict[str, tuple[Callable[..., Any], str]] = {
    "len": (len, "GAUGE"),
    "max": (max, "APEX"),
    "min": (min, "NADIR"),
}
_NAMES = {name: each.function for name, each in _HELPERS.items()} | {name: f for name, (f, _) in _BUILT_IN.items()}
_NAMES["abs"] = abs
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "SHATTER",
    ast.Sub: "WEAVE",
    ast.Mult: "PARE",
    ast.FloorDiv: "HALVE",
    ast.Mod: "RESIDUE",
    ast.Eq: "AKIN",
    ast.Gt: "OVER",
    ast.Lt: "UNDER",
}

HELPER_CODE = {name: each.code for name, each in _HELPERS.items()}


@cache
def compiled(formula: str, parameters: tuple[str, ...]) -> Callable[..., Any]:
    """Only for the grammar's own text. Nothing that a player or a file supplies may come here."""
    function: Callable[..., Any] = eval(f"lambda {', '.join(parameters)}: {formula}", {"__builtins__": {}} | _NAMES)
    return function


def legend(formulas: Sequence[str]) -> list[str]:
    """Explains the functions in these formulas that Python does not have."""
    used = [name for name in _HELPERS if name != "sum" and any(f"{name}(" in each for each in formulas)]
    return [f"{name}(x) is {_HELPERS[name].meaning}" for name in used]


def in_aliencode(formula: str) -> str:
    """An expression that gives the same under the manual's rules, given the functions of `HELPER_CODE`."""
    return _written(ast.parse(formula, mode="eval").body)


def _written(node: ast.AST | None) -> str:
    match node:
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return f"{_OPERATORS[type(operator)]}({_written(left)}, {_written(right)})"
        case ast.Call(ast.Name("abs"), [ast.BinOp(left, ast.Sub(), right)]):
            both = f"{_written(left)}, {_written(right)}"
            return f"WEAVE(APEX({both}), NADIR({both}))"
        case ast.Call(ast.Name(name), arguments):
            return f"{_BUILT_IN[name][1] if name in _BUILT_IN else name}({', '.join(map(_written, arguments))})"
        case ast.Subscript(value, ast.Slice(lower, upper)):
            return f"CARVE({_written(value)}, {_written(lower) if lower else 0}, {_written(upper) if upper else 99})"
        case ast.Subscript(value, index):
            return f"PLUCK({_written(value)}, {_written(index)})"
        case ast.List(items):
            return f"STRAND({', '.join(map(_written, items))})"
        case ast.Name() | ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant()):
            return ast.unparse(node)
    raise ValueError(f"AlienCode has no form for {node and ast.unparse(node)}")
