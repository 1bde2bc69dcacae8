"""Checks a proof against the manual, line by line.

Every line that passes follows from the premises and from the assumptions of the boxes that are open at it.
"""

from collections.abc import Iterable
from typing import NamedTuple

from offworld.worlds.alienlogic.calculus.formulas import Formula, Sequent, witness
from offworld.worlds.alienlogic.calculus.inferences import RULES
from offworld.worlds.alienlogic.calculus.lines import Box, Line
from offworld.worlds.alienlogic.calculus.mistakes import MAX_DEPTH, MAX_LINES, Mistake, quoted
from offworld.worlds.alienlogic.calculus.names import SIDELESS, parse_justification
from offworld.worlds.alienlogic.calculus.notation import parse_formula, parse_premises
from offworld.worlds.alienlogic.calculus.reader import Row, Script


class Refusal(NamedTuple):
    """`line` is None for a fault in the header or in the text as a whole."""

    line: int | None
    code: str
    reason: str

    def __str__(self) -> str:
        return f"{f'line {self.line}: ' if self.line else ''}{self.code}. {self.reason}"


class Reading(NamedTuple):
    """`lines` are those that passed before the first mistake."""

    sequent: Sequent | None
    lines: list[Line]
    mistake: Refusal | None


def read(script: Script, most_lines: int = MAX_LINES) -> Reading:
    try:
        if script.body.count("\n") >= most_lines and (count := sum(1 for _ in script.rows())) > most_lines:
            raise Mistake("TOO_LARGE", f"The limit is {most_lines:,} lines, and this has {count:,}.")
        sequent = Sequent(parse_premises(script.premises), parse_formula(script.goal.strip()))
    except Mistake as mistake:
        return Reading(None, [], Refusal(None, mistake.code, mistake.reason))
    lines, refusal = read_rows(sequent.premises, script.rows())
    if refusal:
        return Reading(sequent, lines, refusal)
    if not lines or lines[-1].depth or lines[-1].formula != sequent.goal:
        return Reading(sequent, lines, Refusal(len(lines), "GOAL", "The last line must be the goal, outside any box."))
    return Reading(sequent, lines, None)


def read_rows(premises: tuple[Formula, ...], rows: Iterable[Row]) -> tuple[list[Line], Refusal | None]:
    """The lines that pass, and the first mistake. They may end anywhere."""
    sheet = _Sheet(premises)
    try:
        for row in rows:
            sheet.add(row)
    except Mistake as mistake:
        return sheet.lines, Refusal(len(sheet.lines) + 1, mistake.code, mistake.reason)
    return sheet.lines, None


class _Sheet:
    __slots__ = ("constants", "lines", "open", "unstated")

    def __init__(self, premises: tuple[Formula, ...]) -> None:
        self.lines: list[Line] = []
        # The assumption of the open box at each depth.
        self.open: list[Line | None] = [None]
        self.unstated = set(premises)
        self.constants: set[str] = set()
        for premise in premises:
            self.constants |= premise.constants

    def add(self, row: Row) -> None:
        number, bars, text, justification, stray = row
        lines, opened = self.lines, self.open
        if stray:
            raise Mistake("SYNTAX", f"Expected `NUMBER. FORMULA [RULE CITATIONS]` but found {quoted(stray)}.")
        if int(number) != len(lines) + 1:
            raise Mistake("NUMBERING", f"Lines count up from 1, so this is {len(lines) + 1} and not {number}.")
        formula = parse_formula(text.rstrip())
        rule, numbers, ranges = parse_justification(justification)
        depth = bars.count("|")
        around = depth - 1 if rule == "assume" else depth
        if not 0 <= around < len(opened):
            raise Mistake("BOX", "Each assumption opens one box, with one more bar, and nothing else opens a box.")
        while len(opened) > around + 1:
            opened.pop()
        cited = tuple(map(self.visible, numbers)) if numbers else ()
        boxes = [self.box(first, last) for first, last in ranges] if ranges else ()
        line = Line(lines[-1] if lines else None, opened[-1], formula, rule, cited, boxes)
        if rule == "assume":
            if depth > MAX_DEPTH:
                raise Mistake("TOO_LARGE", f"Boxes nest at most {MAX_DEPTH} deep.")
            opened.append(line)
        elif rule == "premise":
            if depth or formula not in self.unstated:
                raise Mistake("PREMISE", "A premise is one of those in the header, stated once and outside any box.")
            self.unstated.remove(formula)
        else:
            self.infer(line)
        lines.append(line)

    def visible(self, number: int) -> Line:
        if not 0 < number <= len(self.lines):
            raise Mistake("SCOPE", f"Line {number} is not an earlier line.")
        line = self.lines[number - 1]
        if line.depth >= len(self.open) or self.open[line.depth] is not line.opener:
            raise Mistake("SCOPE", f"Line {number} is in a box that is closed.")
        return line

    def box(self, start: int, end: int) -> Box:
        if not 0 < start <= end <= len(self.lines):
            raise Mistake("RANGE", f"{start}-{end} is not a range of earlier lines.")
        first, last = self.lines[start - 1], self.lines[end - 1]
        after = self.lines[end] if end < len(self.lines) else None
        if last.opener is not first or (after and (after.opener is first or after.depth > first.depth)):
            raise Mistake("RANGE", f"{start}-{end} is not one whole box that ends on a line of its own.")
        here = self.open[-1]
        if first.depth != len(self.open) or (here and here.number > start):
            raise Mistake("RANGE", f"The box {start}-{end} does not stand directly in this line's box.")
        return Box(first, last)

    def infer(self, line: Line) -> None:
        if line.rule in SIDELESS:
            line.rule += "1" if RULES[line.rule + "1"][0](line) else "2"
        follows, pattern = RULES[line.rule]
        if not follows(line):
            raise Mistake("MISMATCH", f"The formulas do not fit {line.rule}, which, {pattern}.")
        if line.rule == "FORALL_I":
            self.require_new(witness(line.formula, line.cited[0].formula), line.formula)
        elif line.rule == "EXISTS_E":
            existential = line.cited[0].formula
            self.require_new(witness(existential, line.boxes[0].first.formula), line.formula, existential)

    def require_new(self, constant: str | None, *others: Formula) -> None:
        assumed = [line.formula for line in self.open if line]
        if constant in self.constants or any(constant in formula.constants for formula in (*assumed, *others)):
            places = "a premise, an open assumption, the conclusion or the quantified formula"
            raise Mistake("NOT_NEW", f"The constant {quoted(str(constant))} is not new: it is in {places}.")
