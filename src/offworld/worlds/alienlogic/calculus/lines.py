"""The lines of a proof, linked to what they cite, and their text."""

from collections.abc import Sequence
from typing import NamedTuple

from offworld.worlds.alienlogic.calculus.formulas import Formula, Sequent
from offworld.worlds.alienlogic.calculus.names import EITHER_ORDER, ELIMINATIONS
from offworld.worlds.alienlogic.calculus.notation import header, show

# Shared, and never added to.
_UNCITED: list[int] = []


class Line:
    """`opener` is the assumption of the line's own box, and None at depth 0.

    `cited_by` has the number of each line that cites this one singly, in order, once for each citation.
    """

    __slots__ = ("boxes", "cited", "cited_by", "depth", "formula", "number", "opener", "previous", "rule")

    def __init__(
        self,
        previous: "Line | None",
        opener: "Line | None",
        formula: Formula,
        rule: str,
        cited: "Sequence[Line]" = (),
        boxes: "Sequence[Box]" = (),
    ) -> None:
        """For an assumption, `opener` is that of the box around the new one."""
        self.number: int = previous.number + 1 if previous else 1
        self.depth: int = opener.depth if opener else 0
        self.opener = opener
        if rule == "assume":
            self.depth += 1
            self.opener = self
        self.previous = previous
        self.formula = formula
        self.rule = rule
        self.cited = cited
        self.boxes = boxes
        self.cited_by = _UNCITED
        for line in cited:
            if line.cited_by:
                line.cited_by.append(self.number)
            else:
                line.cited_by = [self.number]

    @property
    def major(self) -> "Line":
        """The cited line that an elimination takes apart. Of two, it is the one that contains the other."""
        first, last = self.cited[0], self.cited[-1]
        return last if self.rule in EITHER_ORDER and len(last.formula) > len(first.formula) else first

    @property
    def principal(self) -> Formula:
        """The formula that the rule takes apart, or else the one that it gives."""
        return self.major.formula if self.rule in _TAKING_APART else self.formula


_TAKING_APART = frozenset(ELIMINATIONS) - {"BOT_E"} | {"DNE"}


class Box(NamedTuple):
    first: Line
    last: Line

    @property
    def length(self) -> int:
        return self.last.number - self.first.number + 1


def rows(lines: Sequence[Line], offset: int = 0) -> str:
    """The numbered lines, as they read when `offset` other lines stand above them."""
    written = []
    for line in lines:
        citations = [str(cited.number + offset) for cited in line.cited]
        citations += [f"{box.first.number + offset}-{box.last.number + offset}" for box in line.boxes]
        reason = f"{line.rule} {', '.join(citations)}".rstrip()
        written.append(f"{line.number + offset}. {'| ' * line.depth}{show(line.formula)} [{reason}]")
    return "\n".join(written)


def render(lines: Sequence[Line]) -> str:
    """The whole proof of the last line from the premise lines."""
    sequent = Sequent(tuple(line.formula for line in lines if line.rule == "premise"), lines[-1].formula)
    return f"PROOF\n{header(sequent)}\n{rows(lines)}\nEND"
