"""The syntax tree. It records what was written, and is the same in every world."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from offworld.worlds.aliencode.language.vocabulary import LITERALS


@dataclass(slots=True)
class Literal:
    value: Any


@dataclass(slots=True)
class Name:
    line: int
    name: str


@dataclass(slots=True)
class Operate:
    line: int
    operation: str
    operands: list["Expression"]


@dataclass(slots=True)
class Call:
    line: int
    function: "Expression"
    arguments: list["Expression"]


Expression: TypeAlias = Literal | Name | Operate | Call
Pattern: TypeAlias = str | list["Pattern"]


@dataclass(slots=True)
class Assign:
    """Has one value, or one for each part of the pattern."""

    line: int
    pattern: Pattern
    values: list[Expression]


@dataclass(slots=True)
class Branch:
    arms: list[tuple[Expression, "Block"]]
    default: "Block"


@dataclass(slots=True)
class Sweep:
    line: int
    pattern: Pattern
    sequence: Expression
    body: "Block"


@dataclass(slots=True)
class While:
    line: int
    condition: Expression
    body: "Block"


@dataclass(slots=True)
class Jump:
    leaves_loop: bool


@dataclass(slots=True)
class Craft:
    """`own_names` are the parameters and every name that the body sets."""

    name: str
    parameters: list[str]
    own_names: set[str]
    body: "Block"


@dataclass(slots=True)
class Deliver:
    value: Expression | None


Statement: TypeAlias = Assign | Branch | Sweep | While | Jump | Craft | Deliver | Expression
Block: TypeAlias = list[Statement]


def walk(nodes: Iterable[Statement]) -> Iterator[Statement]:
    """The nodes and all that they hold, in no set order."""
    pending = list(nodes)
    while pending:
        yield (node := pending.pop())
        match node:
            case Operate():
                pending += node.operands
            case Call():
                pending += node.function, *node.arguments
            case Assign():
                pending += node.values
            case Branch():
                pending += [part for condition, body in node.arms for part in (condition, *body)] + node.default
            case Sweep():
                pending += node.sequence, *node.body
            case While():
                pending += node.condition, *node.body
            case Craft():
                pending += node.body
            case Deliver() if node.value:
                pending.append(node.value)


def words_in(nodes: Iterable[Statement]) -> set[str]:
    """The names and operations that the statements use, and the kinds of literal."""
    words = set()
    for node in walk(nodes):
        match node:
            case Literal():
                words.add(LITERALS[type(node.value)])
            case Name():
                words.add(node.name)
            case Operate():
                words.add(node.operation)
    return words
