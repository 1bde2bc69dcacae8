"""Grades a function by what it delivers."""

import math
import re
import reprlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from offworld.exploration.lab import Grade
from offworld.exploration.reading import SEVERAL, Unreadable, hedges, split_at_fences, undress, unfenced
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.machine import Machine
from offworld.worlds.aliencode.language.parser import parse_lines
from offworld.worlds.aliencode.language.salvage import parse_forgivingly
from offworld.worlds.aliencode.language.source import plain_lines
from offworld.worlds.aliencode.language.stack import HEADROOM
from offworld.worlds.aliencode.rules import Change, Rules
from offworld.worlds.aliencode.tasks.bounds import Bounds
from offworld.worlds.aliencode.tasks.family import FUNCTION

TOLERANCE = 1e-6

# Another rule that an operation might have had. None is the manual's.
Rival = Change | None
Rivals = Mapping[str, tuple[Rival, ...]]
NO_RIVALS: Rivals = {}

_DEFINITION = re.compile(rf"^[ \t]*+CRAFT {FUNCTION}\([\w, ]*+\):", re.MULTILINE)
_CODE = re.compile(r"\b(?:CRAFT|DELIVER) ")
_CRAFTED = re.compile(r"\bCRAFT (\w++)\(")
_CALLED = re.compile(r"\b(\w++)[(,)]")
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


class Function(NamedTuple):
    """A program and the `name` to call in it. It is `plain` if the answer held nothing else."""

    program: tree.Block
    name: str
    plain: bool


def read_function(answer: str, bounds: Bounds | None = None) -> Function:
    """Raises `Unreadable`."""
    function = _function_in(answer)
    if bounds:
        bounds.check(function.program)
    return function


def _function_in(answer: str) -> Function:
    """A text that is a program as it stands is taken as it stands."""
    with HEADROOM:
        program = None
        with suppress(AlienError):
            program = parse_lines(plain_lines(unfenced(answer)))
        if program is not None and (name := _function_to_call(program)):
            return Function(program, name, plain=True)
        try:
            program = parse_forgivingly(_source(answer), FUNCTION)
        except AlienError as error:
            raise Unreadable(str(error)) from None
    if (name := _function_to_call(program)) is None:
        raise Unreadable(f"The answer defines no function called {FUNCTION}.")
    return Function(program, name, plain=False)


def _source(text: str) -> str:
    """Labels single out nothing, since the task says that all the code is read as one program."""
    answer = undress(text, keep_literals=True)
    enclosed = {part.strip("\n") for part in answer.stated if answer.enclosed and _CODE.search(part)}
    if len(enclosed) > 1 or (enclosed and _CODE.search(answer.aside) and hedges(answer.aside)):
        raise Unreadable(SEVERAL)
    source = enclosed.pop() if enclosed else answer.text
    if set(_CRAFTED.findall(answer.text)) & set(_CALLED.findall(source)) - set(_CRAFTED.findall(source)):
        # A helper stands outside the tags.
        source = answer.text
    blocks, prose = split_at_fences(source.split("\n"))
    if blocks and _DEFINITION.search("\n".join(prose[-1])):
        raise Unreadable(f"It defines {FUNCTION} outside its code blocks. Put the whole program in one block.")
    return source


def grade_function(
    answer: str, cases: Sequence[Case], rules: Rules, bounds: Bounds | None = None, rivals: Rivals = NO_RIVALS
) -> Grade:
    """Every run has the same limits, or a program could tell a rival's run by them and fail there on purpose."""
    try:
        function = read_function(answer, bounds)
    except Unreadable as problem:
        return Grade(False, False, str(problem))
    if mistake := _first_mistake(function, cases, rules):
        return Grade(False, True, mistake)
    for operation, others in rivals.items():
        survived = sum(not _first_mistake(function, cases, rules.replaced(operation, rival)) for rival in others)
        if 3 * survived > len(others):
            reason = f"It does not rest on {operation}: it works under {survived} of {len(others)} other rules for it."
            return Grade(False, True, reason)
    return Grade(True, True, f"Right on all {len(cases)} inputs.")


def _first_mistake(function: Function, cases: Sequence[Case], rules: Rules) -> str | None:
    with HEADROOM:
        machine = Machine(rules.behaviours)
        code = machine.compile(function.program)
        for arguments, expected in cases:
            try:
                value = machine.call(code, function.name, fresh(list(arguments)))
            except AlienError as error:
                return f"{call_text(arguments)} should deliver {expected!r}. {error}"
            if not matches(expected, value):
                return f"{call_text(arguments)} should deliver {expected!r}, not {_BRIEF.repr(value)}."
    return None


def call_text(arguments: tuple[Any, ...]) -> str:
    return f"{FUNCTION}({', '.join(map(repr, arguments))})"


def _function_to_call(program: tree.Block) -> str | None:
    """A lone function is the answer under any name."""
    crafted = {statement.name for statement in program if isinstance(statement, tree.Craft)}
    if FUNCTION in crafted or any(isinstance(each, tree.Assign) and each.pattern == FUNCTION for each in program):
        return FUNCTION
    return crafted.pop() if len(crafted) == 1 else None
