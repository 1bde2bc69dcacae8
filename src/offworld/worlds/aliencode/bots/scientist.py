"""The player that shows that a world can be discovered within the budget."""

from collections.abc import Sequence

from offworld.exploration.lab import Notebook, Question
from offworld.worlds.aliencode.bots.experiments import splitting_probe
from offworld.worlds.aliencode.bots.inference import Candidate, Knowledge, infer
from offworld.worlds.aliencode.bots.solving import solve
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE, Catalogue
from offworld.worlds.aliencode.report.request import described


class Scientist:
    """Takes the targets in order, since later probes are written with the literals and lists that earlier ones fix."""

    def __init__(self, catalogue: Catalogue = CATALOGUE, most_calls: int | None = None) -> None:
        self._catalogue = catalogue
        self._most_calls = most_calls

    def probe(self, notebook: Notebook) -> str | None:
        if notebook.told is not None:
            return None
        knowledge = self._knowledge(notebook)
        tried = {evidence.probe for evidence in notebook.evidence}
        probes = (
            splitting_probe(target, candidates, knowledge.best_guess, self._most_calls)
            for target, candidates in knowledge.candidates.items()
            if len(candidates) > 1
        )
        return next((probe for probe in probes if probe and probe not in tried), None)

    def answer(self, notebook: Notebook, question: Question) -> str:
        return solve(question, notebook.told or self._knowledge(notebook).best_guess)

    def report(self, notebook: Notebook, subject: Sequence[str]) -> str:
        if notebook.told is not None:
            return "\n".join(_entry(target, (notebook.told.altered.get(target),)) for target in subject)
        candidates = self._knowledge(notebook).candidates
        return "\n".join(_entry(target, candidates[target]) for target in subject)

    def _knowledge(self, notebook: Notebook) -> Knowledge:
        return infer(notebook.evidence, self._catalogue, self._most_calls)


def _entry(target: str, candidates: tuple[Candidate, ...]) -> str:
    if len(candidates) > 1:
        return f"{target}: UNKNOWN"
    return described(target, candidates[0].meaning) if candidates[0] else f"{target}: MANUAL"
