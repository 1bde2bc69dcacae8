"""A patch, the kind that it belongs to, and the ways round that it can name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from offworld.worlds.alienlogic.calculus.formulas import Formula
from offworld.worlds.alienlogic.calculus.lines import Line


class Way(Enum):
    """What the prover can do about a refused line."""

    # Just above the line.
    SWAP = auto()  # cite the two lines in the other order
    COPY = auto()  # restate a cited line and cite the copy
    TOUCH = auto()  # restate a cited line and still cite the original
    PAD = auto()  # put in an idle line: 0 a restatement, 1 a disjunction, 2 a conjunction
    # In and around its boxes.
    COPY_EARLY = auto()  # restate the cited line above the boxes
    FLIP = auto()  # write the second box first
    SEPARATE = auto()  # put an idle line between the boxes
    ECHO = auto()  # restate a box's assumption
    RESTATE = auto()  # restate a box's last line
    REBUILD = auto()  # derive a box's last line once more, without reit
    # Another derivation of the same formula.
    SINK = auto()  # take the step inside a box of its own
    LEMMA = auto()  # prove the step as a lemma at the top of the proof
    WRAP = auto()  # conclude a formula of another shape and unpack it
    REPLACE = auto()  # get there by other rules


class Move(NamedTuple):
    """`which` is the position of the cited line or box that the way applies to."""

    way: Way
    which: int = 0


@dataclass(frozen=True)
class Patch:
    """One condition on one rule. `refuses` sees only lines that the manual accepts, and nothing below them.

    A cut has `bans`, which says for which principal formulas the rule is off, and is `total` if that is all of them.
    """

    id: str
    kind: str = field(compare=False)
    rule: str = field(compare=False)
    description: str = field(compare=False)
    reserved: bool = field(compare=False)
    refuses: Callable[[Line], bool] = field(compare=False, repr=False)
    ways: Callable[[Line], Sequence[Move]] = field(compare=False, repr=False)
    bans: Callable[[Formula], bool] | None = field(default=None, compare=False, repr=False)
    total: bool = field(default=False, compare=False)

    @property
    def is_cut(self) -> bool:
        return self.bans is not None


class Kind(NamedTuple):
    """One idea, and the patch for each choice of its parameters. A world has at most one patch of a kind."""

    name: str
    patches: tuple[Patch, ...]

    @property
    def reserved(self) -> bool:
        return self.patches[0].reserved

    @property
    def is_cut(self) -> bool:
        return self.patches[0].is_cut
