"""The operations that generated rules alter: their operands, and the terms and changes that a rule is made of."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.aliencode.generated.formulas import LETTERS

LARGEST = 99
# The calls of one operation in a task. A rule with a memory shows all that it can within as many.
RUN = 4


class Operands(NamedTuple):
    """What the rules cover. A term that ends in `*` is reserved. `remembered` are the terms about earlier calls.

    `p` is the first operand of the operation's previous call, or `before_any`, and `n` counts its earlier calls.
    """

    names: tuple[str, ...]
    meaning: str
    draw: Callable[[Stream], tuple[Any, ...]]
    covers: Callable[..., bool]
    terms: str
    remembered: str
    before_any: Any


def _is_number(value: object, largest: int = LARGEST) -> bool:
    return type(value) is int and 0 <= value <= largest


def _is_digits(value: object) -> bool:
    return type(value) is list and 3 <= len(value) <= 6 and all(_is_number(item, 9) for item in value)


def _is_word(value: object, shortest: int, longest: int) -> bool:
    return type(value) is str and shortest <= len(value) <= longest and set(value) <= set(LETTERS)


def _digits(stream: Stream) -> list[int]:
    return [stream.below(10) for _ in range(stream.between(3, 6))]


def _word(stream: Stream, shortest: int, longest: int) -> str:
    return "".join(stream.choice(LETTERS) for _ in range(stream.between(shortest, longest)))


def _digits_and_position(stream: Stream) -> tuple[list[int], int]:
    digits = _digits(stream)
    return digits, stream.below(len(digits))


_LIST_TERMS = "len(s); s[0]; s[1]; s[-1]; s[-2]; max(s); min(s); sum(s); odds(s)*"

NUMBERS = Operands(
    ("a", "b"),
    f"two whole numbers from 0 to {LARGEST}",
    lambda stream: (stream.between(0, LARGEST), stream.between(0, LARGEST)),
    lambda a, b: _is_number(a) and _is_number(b),
    "a; b; a // 10; a % 10; b // 10; b % 10; a // 2; b // 2; max(a, b); min(a, b)*",
    "n; p; p % 10",
    0,
)
LIST = Operands(
    ("s",),
    "a list of 3 to 6 digits",
    lambda stream: (_digits(stream),),
    _is_digits,
    _LIST_TERMS,
    "n; sum(p); len(p)",
    [],
)
LIST_AND_POSITION = Operands(
    ("s", "i"),
    "a list of 3 to 6 digits, and a position in it from 0 up",
    _digits_and_position,
    lambda s, i: _is_digits(s) and _is_number(i, len(s) - 1),
    f"i; s[i]; {_LIST_TERMS}",
    LIST.remembered,
    [],
)
WORD = Operands(
    ("s",),
    f"a string of 3 to 7 letters from a to {LETTERS[-1]}",
    lambda stream: (_word(stream, 3, 7),),
    lambda s: _is_word(s, 3, 7),
    "len(s); place(s[0]); place(s[1]); place(s[-1]); place(s[-2])*; place(max(s)); vowels(s); distinct(s)",
    "n; len(p); vowels(p)",
    "",
)
WORDS = Operands(
    ("a", "b"),
    f"two strings of 2 to 5 letters from a to {LETTERS[-1]}",
    lambda stream: (_word(stream, 2, 5), _word(stream, 2, 5)),
    lambda a, b: _is_word(a, 2, 5) and _is_word(b, 2, 5),
    "len(a); len(b); place(a[0]); place(a[-1]); place(b[0]); place(b[-1])*; vowels(a); vowels(b)",
    WORD.remembered,
    "",
)


class Operation(NamedTuple):
    """A change calls the result of `manual` `r`."""

    name: str
    operands: Operands
    manual: Callable[..., Any]
    gives: type


OPERATIONS = {
    each.name: each
    for each in (
        Operation("SHATTER", NUMBERS, lambda a, b: a + b, int),
        Operation("WEAVE", NUMBERS, lambda a, b: a - b, int),
        Operation("APEX", NUMBERS, max, int),
        Operation("NADIR", NUMBERS, min, int),
        Operation("ORDER", LIST, sorted, list),
        Operation("GATHER", LIST, list, list),
        Operation("PLUCK", LIST_AND_POSITION, lambda s, i: s[i], int),
        Operation("GAUGE", WORD, len, int),
        Operation("FUSE", WORDS, lambda a, b: a + b, str),
    )
}


class Call(NamedTuple):
    """One call that the rules cover, with what a rule may remember of the earlier ones."""

    operation: str
    operands: tuple[Any, ...]
    n: int
    p: Any

    @classmethod
    def after(cls, previous: "Call | None", operation: str, operands: tuple[Any, ...]) -> "Call":
        if previous is None:
            return cls(operation, operands, 0, OPERATIONS[operation].operands.before_any)
        return cls(operation, operands, previous.n + 1, previous.operands[0])

    @property
    def values(self) -> tuple[Any, ...]:
        return *self.operands, self.n, self.p

    @property
    def by_manual(self) -> Any:
        return OPERATIONS[self.operation].manual(*self.operands)

    @property
    def text(self) -> str:
        return f"{self.operation}({', '.join(map(literal, self.operands))})"


def literal(value: object) -> str:
    if isinstance(value, list):
        return f"STRAND({', '.join(map(literal, value))})"
    return f'"{value}"' if isinstance(value, str) else str(value)


def draw_call(stream: Stream, operation: str, previous: Call | None = None) -> Call:
    return Call.after(previous, operation, OPERATIONS[operation].operands.draw(stream))


def draw_run(stream: Stream, operation: str, length: int = RUN) -> list[Call]:
    """Calls that follow each other in one program."""
    calls = [draw_call(stream, operation)]
    while len(calls) < length:
        calls.append(draw_call(stream, operation, calls[-1]))
    return calls


def change_forms(operation: Operation, terms: list[str], longest: int) -> list[list[str]]:
    """The formulas for a changed result, in groups that are equally likely. `longest` is the most terms in one."""
    amounts = [[f"{term} + {k}" for term in terms for k in range(1, 6)]]
    if longest > 1:
        amounts.append([f"{first} + {second} + {k}" for first, second in combinations(terms, 2) for k in (1, 2, 3)])
    if operation.gives is int:
        constant = [f"r {sign} {k}" for sign in "+-" for k in range(1, 13)]
        return [
            constant,
            *([*(f"r + {each}" for each in group), *(f"r - ({each})" for each in group)] for group in amounts),
        ]
    edits = [list(_edits())]
    if operation.gives is list:
        places = ("r + [{}]", "[{}] + r", "r[:-1] + [{}]", "[{}] + r[1:]")
        edits += [[place.format(each) for place in places for each in group] for group in amounts]
    if longest > 1:
        edits.append([form.format(f"({term}) % 3") for term in terms for form in _EDITS_AT])
    return edits


_EDITS_AT = ("r[:{0}] + r[{0} + 1:]", "r[:{0} + 1] + r[{0}:]")


def _edits() -> Iterator[str]:
    """Of a list or a string of three or more."""
    yield from ("r[1:]", "r[:-1]", "r[1:-1]", "r[:1] + r[2:]", "r[:-2] + r[-1:]")
    yield from ("r[:1] + r", "r + r[-1:]", "r + r[:1]", "r[-1:] + r", "r[:2] + r[1:]", "r + r[:2]")
    yield from ("r[1:] + r[:1]", "r[-1:] + r[:-1]", "r[2:] + r[:2]", "r[-1:] + r[1:-1] + r[:1]")
