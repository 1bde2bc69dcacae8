"""An evolutionary search with a counted budget."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from offworld.core.streams import Stream

T = TypeVar("T", bound=Hashable)

PARENTS = 4


def evolve(
    founders: Sequence[T],
    vary: Callable[[T], T],
    costs_of: Callable[[list[T]], Sequence[float]],
    stream: Stream,
    generations: int,
) -> dict[T, float]:
    """Every candidate that was tried with its cost, the lowest first.

    Each later generation is as large as the founders', and is bred from the best few so far.
    """
    tried: dict[T, float] = {}
    brood = list(founders)
    for _ in range(generations):
        untried = [each for each in dict.fromkeys(brood) if each not in tried]
        tried.update(zip(untried, costs_of(untried), strict=True))
        tried = dict(sorted(tried.items(), key=lambda item: item[1]))
        parents = list(tried)[:PARENTS]
        brood = [vary(stream.choice(parents)) for _ in founders]
    return tried
