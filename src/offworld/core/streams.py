"""World seeds, and the named random streams drawn from them."""

import hashlib
import hmac
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

T = TypeVar("T")

_PUBLIC_SECRET = b"offworld public key"
PUBLIC = "public"


@dataclass(frozen=True)
class Key:
    """Turns world numbers into seeds. The default is public, so that everyone's world 17 is the same."""

    secret: bytes = field(default=_PUBLIC_SECRET, repr=False)

    @property
    def fingerprint(self) -> str:
        if self.secret == _PUBLIC_SECRET:
            return PUBLIC
        return hmac.digest(self.secret, b"fingerprint", "sha256")[:8].hex()

    def seed(self, world_id: str, number: int) -> int:
        """The 128-bit seed of one world."""
        return int.from_bytes(hmac.digest(self.secret, f"{world_id}\0{number}".encode(), "sha256")[:16])


class Stream:
    """Random draws for one named purpose, so that drawing more for one purpose moves no other.

    Everything comes from `Random.random`, the one method whose sequence Python keeps across versions.
    """

    __slots__ = ("_fraction",)

    def __init__(self, seed: int, *name: str | int) -> None:
        label = "\0".join(map(str, (seed, *name)))
        self._fraction = random.Random(int.from_bytes(hashlib.sha256(label.encode()).digest())).random

    def seed(self) -> int:
        """A seed of 128 bits, for something that has streams of its own."""
        return sum(self.below(2**32) << shift for shift in range(0, 128, 32))

    def below(self, bound: int) -> int:
        return int(self._fraction() * bound)

    def between(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + int(self._fraction() * (high - low + 1))

    def chance(self, percent: int) -> bool:
        return self._fraction() * 100 < percent

    def choice(self, items: Sequence[T]) -> T:
        return items[int(self._fraction() * len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order
