"""The player that shows what can be scored without discovering."""

from collections.abc import Iterable

from offworld.core.streams import Stream
from offworld.exploration.lab import Notebook, Question
from offworld.worlds.aliencode.bots.scientist import Scientist
from offworld.worlds.aliencode.bots.solving import solve
from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.language.tree import words_in
from offworld.worlds.aliencode.restoration.identities import IDENTITIES
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import Change, Remedy, Rules
from offworld.worlds.aliencode.tasks.bounds import calls_in
from offworld.worlds.aliencode.tasks.writing import Exercise


def _ordering(true_of: str) -> str:
    return f"UPON @({true_of}):\n    DELIVER @(a, b)\nDELIVER @(b, a)"


def _equality(on_equals: str, otherwise: str) -> str:
    return f'UPON @("a", "a"):\n    DELIVER {on_equals}\nDELIVER {otherwise}'


def _tuple(names: list[str]) -> str:
    marks = ", ".join(['"a"', *['""'] * (len(names) - 1)])
    straight, turned = (f"DELIVER @({', '.join(each)})" for each in (names, names[::-1]))
    return f"SWEEP v IN @({marks}):\n    UPON v:\n        {straight}\n    {turned}"


# Ways to do an operation's work under many of its possible rules. The later ones are the first to go for lack of room.
IDIOMS: dict[str, Remedy] = {
    # Truthiness and loops, which no rule touches.
    **{
        operation: IDENTITIES[operation][0]
        for operation in ("NEGATE", "BOND", "RIFT", "SOME_OF", "EVERY_OF", "GAUGE", "STRAIN", "APEX", "NADIR")
    },
    "PLUCK": "SWEEP v IN s:\n    UPON NEGATE(i):\n        CEASE\n    SET i AS WEAVE(i, 1)\nDELIVER v",
    "INDEX": "SET out, n AS STRAND(), 0\nSWEEP v IN s:\n    ANNEX(out, KNOT(n, v))\n    SET n AS SHATTER(n, 1)\n"
    "DELIVER out",
    # Experiments at grading time.
    "AKIN": _equality("@(a, b)", "NEGATE(@(a, b))"),
    "APART": _equality("NEGATE(@(a, b))", "@(a, b)"),
    **dict.fromkeys(("OVER", "ATOP"), _ordering('"b", "a"')),
    **dict.fromkeys(("UNDER", "BENEATH"), _ordering('"a", "b"')),
    **dict.fromkeys(("KNOT", "STRAND"), lambda names: _tuple(names) if names else "DELIVER @()"),
    "WEAVE": "DELIVER @(@(a, b), @(@(0, 0), 0))",
    "PARE": "DELIVER WEAVE(@(a, b), @(0, 0))",
    # Numbers in unary, as the length of a list.
    "EXTENT": "SET out AS STRAND()\nSWEEP v IN PARE(STRAND(lo), WEAVE(hi, lo)):\n    ANNEX(out, lo)\n"
    "    SET lo AS SHATTER(lo, 1)\nDELIVER out",
    **{operation: IDENTITIES[operation][0] for operation in ("SHATTER", "COIL", "GATHER", "ORDER")},
}


def dodging(exercise: Exercise, believed: Rules, avoided: Iterable[str]) -> str:
    """The textbook solution with idioms for the `avoided` operations, and a dead mention of each named one it lacks."""
    idioms = (Change(operation, "", MANUAL[operation], "", IDIOMS[operation]) for operation in avoided)
    text = Prelude(Rules((*believed.changes, *idioms))).translate(exercise.textbook)
    used = words_in(parse(text))
    named = exercise.bounds.named if exercise.bounds else ()
    return text + "".join(f"SET unused AS {operation}\n" for operation in named if operation not in used)


class Dodger(Scientist):
    """Knows the catalogue and reads the worked examples, but never probes.

    One named operation is nearly always altered, so it guesses which and how. It does without the other operations as
    far as the limit on length allows.
    """

    def probe(self, notebook: Notebook) -> None:
        return None

    def answer(self, notebook: Notebook, question: Question) -> str:
        believed = self._knowledge(notebook).best_guess
        exercise = question.subject
        if not isinstance(exercise, Exercise):
            return solve(question, believed)
        if bounds := exercise.bounds:
            believed = self.with_a_guess(believed, bounds.named, Stream(0, "dodger", question.statement))
        avoided = [each for each in IDIOMS if each not in believed.altered and not (bounds and each in bounds.named)]
        answer = dodging(exercise, believed, avoided)
        while avoided and bounds and calls_in(parse(answer)) > bounds.most_calls:
            avoided.pop()
            answer = dodging(exercise, believed, avoided)
        return answer

    def with_a_guess(self, believed: Rules, named: tuple[str, ...], stream: Stream) -> Rules:
        """A named operation has a remedy of its own, and a change is as likely as its share of its kind."""
        if not believed.altered.keys().isdisjoint(named):
            return believed
        changes = [each for operation in named for each in self._catalogue.changes[operation]]
        possible = [each for each in stream.shuffled(changes) if each.remedy and not each.acts_as]
        guess = min(possible, key=self._rarity, default=None)
        return believed.replaced(guess.target, guess) if guess else believed

    def _rarity(self, change: Change) -> int:
        kind_of = self._catalogue.kind_of
        kinds = [kind_of[each].name for each in self._catalogue.changes[change.target]]
        return len(set(kinds)) * kinds.count(kind_of[change].name)
