"""A family of tasks, and what it makes for each setting of its parameters."""

from collections.abc import Callable, Sequence
from textwrap import dedent
from typing import Any, Literal, NamedTuple

from offworld.worlds.aliencode.restoration.template import craft
from offworld.worlds.aliencode.tasks.shapes import Shape

FUNCTION = "solve"
Pool = Literal["small", "nested", "ceiling", "predict"]


class Problem(NamedTuple):
    """A function to write. `delivers` states the result and its type, and `expected` computes it in Python.

    `body` is the textbook solution, which keeps to what `restoration.identities` can restore.
    `edges` are argument tuples that every draw of private inputs includes.
    """

    takes: dict[str, Shape]
    delivers: str
    expected: Callable[..., Any]
    body: str
    edges: Sequence[tuple[Any, ...]] = ()

    @property
    def textbook(self) -> str:
        return craft(FUNCTION, ", ".join(self.takes), dedent(self.body).strip())


class Listing(NamedTuple):
    """A program whose output is to be predicted, and the names that are set before it starts."""

    given: dict[str, Shape]
    program: str


class Family(NamedTuple):
    name: str
    pool: Pool
    reserved: bool
    choices: tuple[Sequence[Any], ...]
    make: Callable[..., Problem | Listing]


def family(pool: Pool, *choices: Sequence[Any], reserved: bool = False) -> Callable[[Callable[..., Any]], Family]:
    """The decorated function takes one setting from each of the `choices`."""
    return lambda make: Family(make.__name__.replace("_", "-"), pool, reserved, choices, make)
