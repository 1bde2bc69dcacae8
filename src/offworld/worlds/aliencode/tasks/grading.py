"""Grades a function by what it delivers."""

import math
import reprlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from offworld.exploration.lab import Grade
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.machine import Machine
from offworld.worlds.aliencode.language.salvage import parse_forgivingly
from offworld.worlds.aliencode.language.stack import HEADROOM
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.tasks.family import FUNCTION

TOLERANCE = 1e-6

_BRIEF = reprlib.Repr()
_BRIEF.maxlist = _BRIEF.maxtuple = 16
_BRIEF.maxlevel = 3
_BRIEF.maxstring = 80


class Case(NamedTuple):
    arguments: tuple[Any, ...]
    expected: Any


def fresh(value: Any) -> Any:
    """A copy that shares no list with the original or within itself."""
    if type(value) is list or type(value) is tuple:
        return type(value)([fresh(item) for item in value])
    return value


def matches(expected: Any, value: Any) -> bool:
    """Types must agree, except that an integer will do for a float. It looks no deeper than `expected` goes."""
    if type(expected) is float:
        if type(value) not in (int, float) or abs(value) > 1e300:
            return False
        return math.isclose(expected, value, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    if type(expected) is not type(value):
        return False
    if type(expected) in (list, tuple):
        return len(expected) == len(value) and all(map(matches, expected, value))
    return bool(expected == value)


def grade_function(answer: str, cases: Sequence[Case], rules: Rules) -> Grade:
    with HEADROOM:
        try:
            program = parse_forgivingly(answer, FUNCTION)
        except AlienError as error:
            return Grade(False, False, str(error))
        name = _function_to_call(program)
        if name is None:
            return Grade(False, False, f"The answer defines no function called {FUNCTION}.")
        machine = Machine(rules.behaviours)
        code = machine.compile(program)
        for arguments, expected in cases:
            try:
                value = machine.call(code, name, fresh(list(arguments)))
            except AlienError as error:
                return Grade(False, True, f"{call_text(arguments)} should deliver {expected!r}. {error}")
            if not matches(expected, value):
                return Grade(
                    False, True, f"{call_text(arguments)} should deliver {expected!r}, not {_BRIEF.repr(value)}."
                )
    return Grade(True, True, f"Right on all {len(cases)} inputs.")


def call_text(arguments: tuple[Any, ...]) -> str:
    return f"{FUNCTION}({', '.join(map(repr, arguments))})"


def _function_to_call(program: tree.Block) -> str | None:
    """A lone function is the answer under any name."""
    crafted = {statement.name for statement in program if isinstance(statement, tree.Craft)}
    if FUNCTION in crafted or any(isinstance(each, tree.Assign) and each.pattern == FUNCTION for each in program):
        return FUNCTION
    return crafted.pop() if len(crafted) == 1 else None
