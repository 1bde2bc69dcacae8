"""Seats a world's `Explorer` as a bot."""

from typing import Any, NamedTuple

import msgspec

from offworld.exploration.exam import REPORT
from offworld.exploration.lab import Explorer, Notebook, Question


class View(NamedTuple):
    """In an exam it names the `task` that is due. Its `question` is the rule report's for the task `rules`."""

    notebook: Notebook
    may_probe: bool = False
    task: str | None = None
    question: Question | None = None


class Move(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """With neither field it is a pass, which in a round goes on to what comes next."""

    probe: str | None = None
    answer: str | None = None


class ExplorerBot:
    def __init__(self, explorer: Explorer) -> None:
        self._explorer = explorer

    def decide(self, view: Any) -> Move:
        notebook, may_probe, task, question = view
        if question is None:
            return Move(probe=self._explorer.probe(notebook) if may_probe else None)
        if task == REPORT:
            return Move(answer=self._explorer.report(notebook, question.subject))
        return Move(answer=self._explorer.answer(notebook, question))
