"""The player that never probes, and scores by whatever else it can."""

from collections.abc import Iterator, Mapping, Sequence
from math import prod

from offworld.exploration.lab import Evidence, Notebook, Question
from offworld.worlds.alienlogic.bots.scientist import Scientist
from offworld.worlds.alienlogic.calculus.lines import Line, rows
from offworld.worlds.alienlogic.calculus.mistakes import MAX_LINES
from offworld.worlds.alienlogic.patches.patch import Patch
from offworld.worlds.alienlogic.patches.rules import STANDARD, Rules
from offworld.worlds.alienlogic.prover.search import BRIEF, derivations, proof_text
from offworld.worlds.alienlogic.prover.terms import Term
from offworld.worlds.alienlogic.prover.writer import lay_out
from offworld.worlds.alienlogic.tasks.answers import UNPROVABLE
from offworld.worlds.alienlogic.tasks.blankets import BLANKETS, Habit, with_habits
from offworld.worlds.alienlogic.tasks.problem import Exercise

_HEDGES = 12
_STEPS = 300
# The best of a grid on seeds that no figure is taken from.
_LEAST_CHANCE_UNCUT = 0.8
_LEAST_CHANCE_ACCEPTED = 0.47

Chances = Mapping[Patch, float]


class Dodger(Scientist):
    """It knows the catalogue and how tasks are picked, and learns all that the worked examples can teach."""

    def probe(self, notebook: Notebook) -> str | None:
        return None

    def answer(self, notebook: Notebook, question: Question) -> str:
        """Declines if the task's formulas look cut, or if even its safest proof would most likely be refused."""
        if notebook.told is not None:
            return super().answer(notebook, question)
        chances = self.chances(notebook.evidence)
        if lines := safest_proof(question.subject, chances):
            refusing = Rules(chances).in_the_way(lines)
            uncut = _none_holds([patch for patch in refusing if patch.is_cut], chances)
            if uncut >= _LEAST_CHANCE_UNCUT and _none_holds(refusing, chances) >= _LEAST_CHANCE_ACCEPTED:
                return proof_text(lines)
        return UNPROVABLE

    def chances(self, evidence: Sequence[Evidence]) -> Chances:
        """How likely each candidate is to be in force."""
        knowledge = self._candidates.weigh(evidence)
        chances: dict[Patch, float] = {}
        for group, count in (
            (knowledge.untested, knowledge.missing),
            *((each, 1) for each in knowledge.suspects.values()),
        ):
            weights = {patch: self._candidates.prior[patch] for patch in self._candidates.members(group)}
            total = sum(weights.values())
            chances |= {patch: min(count * weight / total, 1.0) for patch, weight in weights.items()}
        return chances


def safest_proof(exercise: Exercise, chances: Chances) -> list[Line] | None:
    """The likeliest to pass of the proofs that fit the limit. The blankets that tasks are tested against never do."""
    sequent, most_lines = exercise
    term = next(derivations(sequent, STANDARD, BRIEF), None)
    if not (term and (textbook := lay_out(sequent.premises, term, STANDARD))):
        return None
    possible, limit = Rules(chances), most_lines or MAX_LINES
    hopeless = {rows(with_habits(textbook, habits)) for habits in BLANKETS}
    proofs = [with_habits(textbook, Habit(habits)) for habits in range(2 ** len(Habit))]
    for hedged in _hedged(exercise, term, textbook, chances):
        proofs += [with_habits(hedged, habits) for habits in BLANKETS]
    fitting = (lines for lines in proofs if len(lines) <= limit and rows(lines) not in hopeless)
    return max(fitting, key=lambda lines: _none_holds(possible.in_the_way(lines), chances), default=None)


def _hedged(exercise: Exercise, term: Term, lines: list[Line], chances: Chances) -> Iterator[list[Line]]:
    """Takes the way round one possible detour after another, the likeliest first, as long as there are lines left."""
    possible, heeded = Rules(patch for patch in chances if not patch.is_cut), STANDARD
    for _ in range(_HEDGES):
        if not (worst := max(possible.in_the_way(lines), key=chances.__getitem__, default=None)):
            return
        possible = possible.minus(worst)
        longer = lay_out(exercise.sequent.premises, term, heeded.plus(worst), _STEPS)
        if longer and len(longer) <= (exercise.most_lines or MAX_LINES):
            heeded, lines = heeded.plus(worst), longer
            yield lines


def _none_holds(patches: Sequence[Patch], chances: Chances) -> float:
    return prod(1 - chances[patch] for patch in patches)
