"""Tasks that ask what a program prints."""

import re
from textwrap import dedent
from typing import Any, NamedTuple

from offworld.core.streams import Stream
from offworld.exploration.lab import Grade, Question
from offworld.exploration.reading import Unreadable
from offworld.worlds.aliencode.language.machine import Outcome, execute
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.tasks.family import Listing
from offworld.worlds.aliencode.tasks.grading import fresh
from offworld.worlds.aliencode.tasks.outputs import as_it_stands, read_output, words_of

# Long arithmetic and invisible output would test something other than knowing the rules.
_UNFAIR = re.compile(r"\d{7}|\.\d{4}|\de[-+]|-0\.0\b|  |^ | $|^$", re.MULTILINE)


class Puzzle(NamedTuple):
    """The statement as a value."""

    program: str
    given: tuple[tuple[str, Any], ...]

    def outcome(self, rules: Rules) -> Outcome:
        return execute(self.program, rules.behaviours, dict(fresh(self.given)))


class Predicting(NamedTuple):
    question: Question
    puzzle: Puzzle

    def answer(self, prelude: Prelude) -> str:
        return self.puzzle.outcome(prelude.rules).output

    def grade(self, answer: str, rules: Rules) -> Grade:
        output = self.puzzle.outcome(rules).output
        printed = words_of(output.split("\n"))
        try:
            # What looks like markup or prose may be what the program prints.
            right = as_it_stands(answer) == printed or read_output(answer) == printed
        except Unreadable:
            return Grade(False, False, f"The program prints:\n{output}")
        return Grade(right, True, "That is what the program prints." if right else f"The program prints:\n{output}")

    def details(self) -> dict[str, Any]:
        return {"program": self.puzzle.program, "given": {name: repr(value) for name, value in self.puzzle.given}}


def draw_predicting(listing: Listing, stream: Stream, rules: Rules) -> Predicting | None:
    """None if the program fails in this world, or prints what could not fairly be asked."""
    given = tuple((name, shape.draw(stream, "any")) for name, shape in listing.given.items())
    puzzle = Puzzle(dedent(listing.program).strip(), given)
    outcome = puzzle.outcome(rules)
    if outcome.error or _UNFAIR.search(outcome.output):
        return None
    values = "".join(f"- {name} = {value!r}\n" for name, value in given)
    statement = (
        f"What does this program print under this world's real rules?\n```\n{puzzle.program}\n```\n"
        f"Before it starts, these names hold exactly these values, which no rule for literals touches:\n{values}\n"
        "It runs without an error. Answer with its output alone, one line for each line that it prints."
    )
    return Predicting(Question(statement, puzzle), puzzle)
