"""Ways round patches that need no knowledge of them, and the limit of lines that keeps them from being piled up."""

from collections.abc import Sequence
from enum import Flag, auto

from offworld.worlds.alienlogic.calculus.formulas import Formula, binary
from offworld.worlds.alienlogic.calculus.lines import Box, Line
from offworld.worlds.alienlogic.calculus.names import EITHER_ORDER
from offworld.worlds.alienlogic.patches.rules import Rules

FEWEST_SPARE = 5


def line_limit(textbook_lines: int) -> int:
    """It follows from the sequent alone, so it says nothing of the patches or of whether there is a proof."""
    return textbook_lines * 3 // 2 + 7


def leaves_room(reference_lines: int, limit: int) -> bool:
    """A player who knows the rules need not find the shortest proof."""
    return limit - reference_lines >= max(FEWEST_SPARE, limit / 5)


class Habit(Flag):
    """Something that a player does throughout a proof, whatever the patches are."""

    MAJOR_FIRST = auto()  # cite the implication or negation first, as the manual does
    COPY = auto()  # restate every cited line, and cite the copy
    FILL = auto()  # put an idle line above every inference
    END_ON_COPY = auto()  # restate the last line of every box
    BOX = auto()  # write all that follows the premises inside a box


BLANKETS = (
    Habit(0),
    Habit.MAJOR_FIRST,
    Habit.COPY,
    Habit.FILL,
    Habit.BOX,
    Habit.MAJOR_FIRST | Habit.COPY,
    Habit.MAJOR_FIRST | Habit.COPY | Habit.END_ON_COPY,
    Habit.MAJOR_FIRST | Habit.COPY | Habit.END_ON_COPY | Habit.FILL,
    Habit.MAJOR_FIRST | Habit.COPY | Habit.BOX,
)


def yields_to_blanket(textbook: Sequence[Line], rules: Rules, limit: int) -> bool:
    proofs = (with_habits(textbook, habits) for habits in BLANKETS)
    return any(len(lines) <= limit and not rules.breaches(lines) for lines in proofs)


def with_habits(proof: Sequence[Line], habits: Habit) -> list[Line]:
    """The same proof, which must begin with its premises, as a player with these habits would write it."""
    premises = [line for line in proof if line.rule == "premise"]
    sheet = _Sheet(habits)
    for line in premises:
        sheet.copy(line)
    # The box assumes a premise, so that it can be opened again.
    wrapper = sheet.write(premises[0].formula, "assume") if Habit.BOX in habits and premises else None
    for line in proof[len(premises) :]:
        sheet.close_to(line.depth - (line.rule == "assume") + bool(wrapper))
        sheet.copy(line)
    if wrapper:
        sheet.close_to(0)
        goal = proof[-1].formula
        whole = sheet.write(binary("IMPL", wrapper.formula, goal), "IMPL_I", (), [sheet.boxes[wrapper]])
        sheet.write(goal, "IMPL_E", (whole, sheet.lines[0]))
    return sheet.lines


class _Sheet:
    def __init__(self, habits: Habit) -> None:
        self.habits = set(habits)
        self.lines: list[Line] = []
        self.open: list[Line] = []
        self.copies: dict[Line, Line] = {}
        self.boxes: dict[Line, Box] = {}

    def write(self, formula: Formula, rule: str, cited: Sequence[Line] = (), boxes: Sequence[Box] = ()) -> Line:
        line = Line(
            self.lines[-1] if self.lines else None, self.open[-1] if self.open else None, formula, rule, cited, boxes
        )
        self.lines.append(line)
        if rule == "assume":
            self.open.append(line)
        return line

    def restate(self, line: Line) -> Line:
        return self.write(line.formula, "reit", (line,))

    def close_to(self, depth: int) -> None:
        while len(self.open) > depth:
            if Habit.END_ON_COPY in self.habits:
                self.restate(self.lines[-1])
            first = self.open.pop()
            self.boxes[first] = Box(first, self.lines[-1])

    def copy(self, line: Line) -> None:
        cited = [self.copies[each] for each in line.cited]
        if Habit.MAJOR_FIRST in self.habits and line.rule in EITHER_ORDER and line.major is not line.cited[0]:
            cited.reverse()
        if line.rule not in ("premise", "assume", "reit"):
            if Habit.COPY in self.habits:
                cited = list(map(self.restate, cited))
            if Habit.FILL in self.habits and (idle := self.oldest_in_scope()):
                self.restate(idle)
        boxes = [self.boxes[self.copies[box.first]] for box in line.boxes]
        self.copies[line] = self.write(line.formula, line.rule, cited, boxes)

    def oldest_in_scope(self) -> Line | None:
        return next((line for line in self.lines if not line.opener or line.opener in self.open), None)
