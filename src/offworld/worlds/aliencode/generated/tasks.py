"""The three kinds of task. No answer to one runs under the true rules, so none can experiment."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from offworld.exploration.forms import Field, Form
from offworld.exploration.lab import Grade
from offworld.exploration.reading import SEVERAL, Unreadable, explains, hedges, undress, unfenced
from offworld.worlds.aliencode.generated.formulas import in_aliencode
from offworld.worlds.aliencode.generated.operations import LARGEST, OPERATIONS, Call
from offworld.worlds.aliencode.generated.rules import Rules, result_of
from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.parser import parse_lines
from offworld.worlds.aliencode.rules import Rules as CataloguedRules
from offworld.worlds.aliencode.tasks.grading import Case, grade_function
from offworld.worlds.aliencode.tasks.outputs import as_it_stands, read_output

NUMBERS = range(LARGEST + 1)
UNKNOWNS = "xy"

_VALUE = re.compile(r"\[[^\[\]]*+\]|[^\s\[\]]++|\S")
_SHAPES = {int: r"-?[0-9]+", list: r"\[(?: -?[0-9]+)* \]", str: r"[a-z]+"}
_NOUNS = {int: "a number", list: "a list", str: "a string"}
_NAMED_NUMBER = re.compile(rf"\b([{UNKNOWNS}])\b[ \t]*+(?:=|:|is)[ \t]*+(-?[0-9]{{1,9}})\b(?!\.[0-9])", re.IGNORECASE)
_SIGN = r"[-+*/^%<>|&\u00b1\u00d7\u00f7\u00b7]"
_LEADS_IN = re.compile(rf"(?:(?:[0-9)]|\b[{UNKNOWNS}]) ?{_SIGN}|\bnot) ?$", re.IGNORECASE)
_GOES_ON = re.compile(
    rf"[ \t)`]*+(?:=|(?!- [a-z]{{2}}|//|\*+(?:\W|$)|\|[ \t]*+$){_SIGN}|\\(?:times|cdot|div|pm)"
    r"|(?:or|plus|minus|times|divided|over|mod|squared)\b)",
    re.IGNORECASE,
)
_HOLE = re.compile(r"(?:^|;)[ \t`]*+(?:hole )?\[?([12])(?:\] ?[:=]?| ?[:=.)])([^;\n]*+)", re.IGNORECASE | re.MULTILINE)


class Predict(NamedTuple):
    """`runs` are the calls of two operations."""

    runs: tuple[tuple[Call, ...], ...]

    @property
    def calls(self) -> list[Call]:
        return [call for run in self.runs for call in run]

    @property
    def program(self) -> str:
        return f"EMIT({', '.join(call.text for call in self.calls)})"

    @property
    def statement(self) -> str:
        return f"What does this program print?\n{self.program}"

    @property
    def form(self) -> Form:
        return Form([Field("line", "What it prints, with spaces between the values")])

    def answer(self, rules: Rules) -> str:
        return " ".join(str(result_of(rules, call)) for call in self.calls)

    def key(self, rules: Rules) -> dict[str, Any]:
        gives = [OPERATIONS[call.operation].gives.__name__ for call in self.calls]
        return {"types": gives, "prints": self.answer(rules)}

    def read(self, answer: str) -> bool:
        _printed(answer, [OPERATIONS[call.operation].gives for call in self.calls])
        return read_output(answer) == as_it_stands(answer) and "'" not in answer and '"' not in answer


class Slice(NamedTuple):
    """An operation on numbers, with one operand `fixed` and the other, the first or the second, left `open`."""

    operation: str
    open: int
    fixed: int

    def at(self, number: int) -> Call:
        return Call.after(None, self.operation, (self.fixed, number) if self.open else (number, self.fixed))

    def text(self, unknown: str) -> str:
        return f"{self.operation}({f'{self.fixed}, {unknown}' if self.open else f'{unknown}, {self.fixed}'})"

    def giving(self, result: int, rules: Rules) -> list[int]:
        return [number for number in NUMBERS if result_of(rules, self.at(number)) == result]


class Find(NamedTuple):
    slices: tuple[Slice, ...]
    results: tuple[int, ...]

    @property
    def statement(self) -> str:
        return self._worded(" Answer in the form x = 1, y = 2")

    @property
    def form(self) -> Form:
        fields = [Field("number", unknown, f"{unknown} = ") for unknown in UNKNOWNS]
        return Form(fields, self._worded(""), joint=", ", whole=True)

    def _worded(self, how: str) -> str:
        calls = ", ".join(each.text(unknown) for each, unknown in zip(self.slices, UNKNOWNS, strict=True))
        return (
            f"Find x and y from 0 to {LARGEST} for which this program prints {' '.join(map(str, self.results))}."
            f"{how}\nEMIT({calls})"
        )

    def answer(self, rules: Rules) -> str:
        numbers = (found[0] if found else 0 for found in self.key(rules)["solutions"])
        return ", ".join(f"{unknown} = {number}" for unknown, number in zip(UNKNOWNS, numbers, strict=True))

    def key(self, rules: Rules) -> dict[str, Any]:
        return {"solutions": [each.giving(result, rules) for each, result in zip(*self, strict=True)]}

    def read(self, answer: str) -> bool:
        return answer.strip() == "x = {}, y = {}".format(*_found(answer))


class Fill(NamedTuple):
    slice: Slice

    @property
    def statement(self) -> str:
        return self._worded(" Answer in the form [1] NO; [2] 0")

    @property
    def form(self) -> Form:
        fields = [Field("line", f"Hole {hole}", f"{hole} ") for hole in ("[1]", "[2]")]
        return Form(fields, self._worded(""), joint="; ", whole=True)

    def _worded(self, how: str) -> str:
        return (
            "This function runs under THE MANUAL'S rules. Fill each hole with one expression, so that it delivers what "
            f"{self.slice.text(self._unknown)} really gives, for any {self._unknown} from 0 to {LARGEST}. It is run on "
            f"private inputs.{how}\n" + self.program("[1]", "[2]")
        )

    @property
    def _unknown(self) -> str:
        return "ab"[self.slice.open]

    def program(self, when: str, result: str) -> str:
        return (
            f"CRAFT solve({self._unknown}):\n    SET {'ba'[self.slice.open]} AS {self.slice.fixed}\n"
            f"    SET r AS {self.slice.operation}(a, b)\n    UPON {when}:\n        DELIVER {result}\n    DELIVER r"
        )

    def answer(self, rules: Rules) -> str:
        if (rule := rules.get(self.slice.operation)) is None:
            return "[1] NO; [2] 0"
        # The call is the first of its program, so there is nothing to remember.
        when = in_aliencode(re.sub(r"\b[np]\b", "0", rule.condition.text))
        return f"[1] {when}; [2] {rule.change.code().removeprefix('DELIVER ')}"

    def key(self, rules: Rules, inputs: Sequence[int]) -> dict[str, Any]:
        cases = [[number, result_of(rules, self.slice.at(number))] for number in inputs]
        return {"slice": list(self.slice), "cases": cases}

    def read(self, answer: str) -> bool:
        return answer.strip() == "[1] {}; [2] {}".format(*_holes(answer))


Puzzle = Predict | Find | Fill


def grade_by_key(key: dict[str, Any], answer: str) -> Grade:
    try:
        if "prints" in key:
            types = [next(each for each in _SHAPES if each.__name__ == name) for name in key["types"]]
            right = _printed(answer, types) == _printed(key["prints"], types)
            return Grade(right, True, f"It prints {key['prints']}")
        if "solutions" in key:
            right = all(number in found for number, found in zip(_found(answer), key["solutions"], strict=True))
            return Grade(right, True, "x is one of {}, and y one of {}.".format(*key["solutions"]))
        program = Fill(Slice(*key["slice"])).program(*_holes(answer))
    except Unreadable as problem:
        return Grade(False, False, str(problem))
    return grade_function(program, [Case((number,), result) for number, result in key["cases"]], CataloguedRules())


def _printed(answer: str, types: Sequence[type]) -> list[str]:
    """Commas, quotes and line breaks make no difference."""
    words = (word.strip("'") for line in read_output(answer) for word in line if word != ",")
    values = _VALUE.findall(" ".join(words).removesuffix("."))
    if len(values) != len(types):
        raise Unreadable(f"It must give the {len(types)} printed values, and nothing else.")
    for number, (value, kind) in enumerate(zip(values, types, strict=True), 1):
        if not re.fullmatch(_SHAPES[kind], value):
            raise Unreadable(f"Value {number} must be {_NOUNS[kind]}.")
    return values


def _found(answer: str) -> tuple[int, ...]:
    def numbers(text: str) -> tuple[int, ...] | None:
        if bare := re.fullmatch(r"\W*?(-?[0-9]{1,9})[, ]+(-?[0-9]{1,9})\W*", text):
            return int(bare[1]), int(bare[2])
        found = _each_once(UNKNOWNS, _NAMED_NUMBER, text, int)
        if found and not all(map(_gives_plain_numbers, text.split("\n"))):
            raise Unreadable("Give x and y as one number each, with no working, in the form x = 1, y = 2")
        return found

    if (found := undress(answer).only(numbers)) is None:
        raise Unreadable("It must have the form x = 1, y = 2")
    return found


def _gives_plain_numbers(line: str) -> bool:
    """False if a named number is part of a sum, or another follows it other than in a reason."""
    between = _NAMED_NUMBER.split(line)[::3]
    return not (
        any(_LEADS_IN.search(before[-8:]) for before in between[:-1])
        or any(_GOES_ON.match(after) or (re.search("[0-9]", after) and not _is_reason(after)) for after in between[1:])
    )


def _is_reason(words: str) -> bool:
    return explains(words) and not re.search(r"\bor\b", words, re.IGNORECASE)


def _holes(answer: str) -> tuple[str, ...]:
    def expressions(text: str) -> tuple[str, ...] | None:
        return _each_once("12", _HOLE, unfenced(text), lambda each: each.strip(" \t`").removesuffix("."))

    if (holes := undress(answer, keep_literals=True).only(expressions)) is None:
        raise Unreadable("It must have the form [1] NO; [2] 0")
    for number, hole in enumerate(holes, 1):
        try:
            parse_lines([f"SET hole AS {hole}"])
        except AlienError:
            raise Unreadable(f"Hole {number} is not one AlienCode expression.") from None
    return holes


def _each_once(names: str, pattern: re.Pattern[str], text: str, read: Callable[[str], Any]) -> tuple[Any, ...] | None:
    """The one value that the text gives for each name."""
    given = [{read(value) for name, value in pattern.findall(text) if name.lower() == each} for each in names]
    if any(len(values) > 1 for values in given) or (all(given) and hedges(text)):
        raise Unreadable(SEVERAL)
    return tuple(values.pop() for values in given) if all(given) else None
