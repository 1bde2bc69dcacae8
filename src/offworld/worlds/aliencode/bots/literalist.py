"""The floor for recall."""

from collections.abc import Sequence

from offworld.exploration.lab import Notebook, Question
from offworld.worlds.aliencode.bots.solving import solve
from offworld.worlds.aliencode.rules import Rules


class Literalist:
    """Trusts the manual, whatever it is shown or told."""

    def probe(self, notebook: Notebook) -> None:
        return None

    def answer(self, notebook: Notebook, question: Question) -> str:
        return solve(question, Rules())

    def report(self, notebook: Notebook, subject: Sequence[str]) -> str:
        return "\n".join(f"{target}: MANUAL" for target in subject)
