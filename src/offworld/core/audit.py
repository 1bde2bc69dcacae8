"""What a world provides if its rules can be searched for flaws."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar, runtime_checkable

from offworld.core.episode import OptionValues

T = TypeVar("T")
R = TypeVar("R")


class Spread(Protocol):
    """Does each task, maybe in other processes, and returns the results in order. All three can be pickled."""

    def __call__(self, work: Callable[[T], R], tasks: Sequence[T], /) -> list[R]: ...


class Finding(NamedTuple):
    kind: str
    text: str


class Inquiry(NamedTuple):
    """One part of an audit. `facts` are JSON values, and the first row of `table` is its header."""

    title: str
    summary: str
    facts: dict[str, Any]
    findings: list[Finding]
    table: Sequence[Sequence[str]] = ()


@runtime_checkable
class Audited(Protocol):
    def audit(self, options: OptionValues, depth: int, spread: Spread) -> list[Inquiry]:
        """Work is counted and grows with `depth`, so the result does not depend on `spread` or on the clock."""
