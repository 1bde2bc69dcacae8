"""The limits. All are counted and none is timed, so a program ends the same way on every machine."""

from math import isfinite
from typing import Any

from offworld.worlds.aliencode.language.errors import LimitReached

SOURCE_CHARACTERS = 50_000
BRACKET_DEPTH = 40
BLOCK_DEPTH = 20
STEPS = 1_000_000
CALL_DEPTH = 250
# About 617 digits, which Python prints whatever its own limit on digits is set to.
INTEGER_BITS = 2048
CELLS = 2_000_000
VALUE_DEPTH = 100
OUTPUT_CHARACTERS = 100_000

PROBE_LINES = 40
PROBE_UNITS = 15
PROBE_CHARACTERS = 600

# Arithmetic on integers below this takes constant time and needs no further check.
WORD = 2**60

OUT_OF_STEPS = f"the program took more than {STEPS:,} steps"
TOO_LARGE = "a number grew too large"


class Meter:
    """What one run has left. A cell is one item of a list or tuple, or one character of a string."""

    __slots__ = ("cells", "depth", "steps")

    def __init__(self) -> None:
        self.refill()

    def refill(self, steps: int = STEPS) -> None:
        self.steps = steps
        self.cells = CELLS
        self.depth = CALL_DEPTH

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise LimitReached(OUT_OF_STEPS)

    def allocate(self, cells: int) -> None:
        self.cells -= cells
        if self.cells < 0:
            raise LimitReached(f"the program made more than {CELLS:,} items and characters")

    def admit(self, value: Any) -> Any:
        """Pays for the result of an operation, and refuses one that the language cannot hold."""
        kind = type(value)
        if kind is int:
            if value.bit_length() > INTEGER_BITS:
                raise LimitReached(TOO_LARGE)
            self.spend(value.bit_length() >> 6)
        elif kind is float:
            if not isfinite(value):
                raise LimitReached(TOO_LARGE)
        else:
            self.allocate(len(value))
        return value

    def weigh(self, value: Any, passes: int = 1) -> None:
        """Pays ahead for walking all of a value, which makes it safe to compare or print natively."""
        level = [value]
        for depth in range(VALUE_DEPTH):
            below: list[Any] = []
            extra = 0
            for item in level:
                kind = type(item)
                if kind is int:
                    extra += item.bit_length() >> 4
                elif kind is str:
                    extra += len(item) >> 3
                elif kind is list or kind is tuple:
                    # Ordering two values walks a deep item again at each level above it.
                    self.spend((len(item) + 2) * (passes + (depth >> 3)))
                    below += item
            self.spend(extra * passes)
            if not below:
                return
            level = below
        raise LimitReached("a value is nested too deeply, or holds itself")
