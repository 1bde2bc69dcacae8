"""Tasks that ask for a function."""

from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from offworld.core.streams import Stream
from offworld.exploration.lab import Grade, Question
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.tasks.bounds import Bounds
from offworld.worlds.aliencode.tasks.families import FAMILIES
from offworld.worlds.aliencode.tasks.family import FUNCTION, Problem
from offworld.worlds.aliencode.tasks.grading import NO_RIVALS, TOLERANCE, Case, Rivals, call_text, fresh, grade_function
from offworld.worlds.aliencode.tasks.shapes import Mood

INPUTS = 12
_DRAWS = 24
_EDGE_MOODS: tuple[Mood, ...] = ("most", "least", "alike")

_HOW_TO_ANSWER = f"""\
Answer with an AlienCode program that defines {FUNCTION}, and any helper functions it needs. All your code blocks \
are read as one program, and if a function is defined twice the last definition counts, so put no illustration after \
your answer. The program runs under this world's real rules, afresh for each private input. Inputs are passed in as \
values that no rule for literals touches, and you may change them. Only what {FUNCTION} delivers counts, not what it \
prints. Types must be as stated: a list is not a tuple, True is not 1, and 2.0 is not an integer. A "number" or a \
mean may be an integer or a float, right to within {TOLERANCE:f}."""


class Exercise(NamedTuple):
    """The statement as a value."""

    family: str
    settings: tuple[Any, ...]
    bounds: Bounds | None = None

    @property
    def textbook(self) -> str:
        problem = FAMILIES[self.family].make(*self.settings)
        assert isinstance(problem, Problem)
        return problem.textbook


class Writing(NamedTuple):
    question: Question
    textbook: str
    cases: tuple[Case, ...]
    rivals: Rivals = NO_RIVALS

    @property
    def bounds(self) -> Bounds | None:
        exercise: Exercise = self.question.subject
        return exercise.bounds

    def bound(self, bounds: Bounds, rivals: Rivals) -> "Writing":
        statement, exercise = self.question
        statement = statement.replace(_HOW_TO_ANSWER, f"{bounds.text}\n\n{_HOW_TO_ANSWER}")
        return self._replace(question=Question(statement, exercise._replace(bounds=bounds)), rivals=rivals)

    @property
    def described_rivals(self) -> dict[str, list[str | None]]:
        return {
            operation: [each.description if each else None for each in others]
            for operation, others in self.rivals.items()
        }

    def answer(self, prelude: Prelude) -> str:
        return prelude.translate(self.textbook)

    def grade(self, answer: str, rules: Rules) -> Grade:
        return grade_function(answer, self.cases, rules, self.bounds, self.rivals)

    def details(self) -> dict[str, Any]:
        inputs = [{"call": call_text(arguments), "expected": repr(expected)} for arguments, expected in self.cases]
        return {"textbook": self.textbook, "inputs": inputs} | (
            {"rivals": self.described_rivals} if self.bounds else {}
        )


def draw_writing(exercise: Exercise, problem: Problem, stream: Stream) -> Writing:
    edges = _cases(problem, [*(_arguments(problem, stream, mood) for mood in _EDGE_MOODS), *problem.edges])
    drawn = _cases(problem, [_arguments(problem, stream, "any") for _ in range(_DRAWS)])
    others = [case for case in _varied(drawn) if case not in edges]
    # The example is of middling size, and is not one of the private inputs.
    telling = [case for case in others if case.expected and case.expected not in case.arguments]
    by_size = sorted(telling or others, key=lambda case: len(repr(case)))
    example = by_size[len(by_size) // 2]
    others.remove(example)
    cases = (*others[: INPUTS - len(edges)], *edges)
    return Writing(Question(_statement(problem, example), exercise), problem.textbook, cases)


def _arguments(problem: Problem, stream: Stream, mood: Mood) -> tuple[Any, ...]:
    return tuple(shape.draw(stream, mood) for shape in problem.takes.values())


def _cases(problem: Problem, inputs: list[tuple[Any, ...]]) -> list[Case]:
    distinct = {repr(arguments): arguments for arguments in inputs}
    return [Case(arguments, problem.expected(*fresh(arguments))) for arguments in distinct.values()]


def _varied(cases: list[Case]) -> Iterator[Case]:
    """One case for each result before a second for any, so that no constant gets far."""
    by_result: dict[str, list[Case]] = {}
    for case in cases:
        by_result.setdefault(repr(case.expected), []).append(case)
    return filter(None, chain.from_iterable(zip_longest(*by_result.values())))


def _statement(problem: Problem, example: Case) -> str:
    inputs = "".join(f"- {name} is {shape.singular}.\n" for name, shape in problem.takes.items())
    given = " and ".join(f"{name} = {value!r}" for name, value in zip(problem.takes, example.arguments, strict=True))
    return (
        f"Write CRAFT {FUNCTION}({', '.join(problem.takes)}).\n{inputs}It must deliver {problem.delivers}.\n"
        f"For example, with {given} it delivers {example.expected!r}.\n\n{_HOW_TO_ANSWER}"
    )
