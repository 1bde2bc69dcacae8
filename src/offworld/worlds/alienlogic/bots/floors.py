"""The players that do not explore."""

from typing import Any

from offworld.exploration.lab import Notebook, Question
from offworld.worlds.alienlogic.patches.rules import STANDARD
from offworld.worlds.alienlogic.prover.search import BRIEF, find_proof
from offworld.worlds.alienlogic.report.questions import written_report
from offworld.worlds.alienlogic.tasks.answers import UNPROVABLE


class Decliner:
    def probe(self, notebook: Notebook) -> str | None:
        return None

    def answer(self, notebook: Notebook, question: Question) -> str:
        return UNPROVABLE

    def report(self, notebook: Notebook, subject: Any) -> str:
        return written_report((), ("The manual is right.",))


class Literalist(Decliner):
    def answer(self, notebook: Notebook, question: Question) -> str:
        return find_proof(question.subject.sequent, STANDARD, BRIEF) or UNPROVABLE
