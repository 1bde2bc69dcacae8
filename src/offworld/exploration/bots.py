"""Seats a world's `Explorer` as a bot."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import msgspec

from offworld.exploration.exam import REPORT
from offworld.exploration.lab import Explorer, Notebook, Question
from offworld.exploration.sheets import joined


class View(NamedTuple):
    """In an exam it names the `sheet` that is due, with its `questions` by task. The rule report is a sheet of one."""

    level: int | None
    notebook: Notebook
    may_probe: bool = False
    sheet: str | None = None
    questions: Mapping[str, Question] = {}


class Move(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """With neither field it is a pass, which in a round goes on to what comes next."""

    probe: str | None = None
    answer: str | None = None


class ExplorerBot:
    def __init__(self, explorer_for: Callable[[int | None], Explorer]) -> None:
        self._explorer_for = cache(explorer_for)

    def decide(self, view: Any) -> Move:
        level, notebook, may_probe, sheet, questions = view
        explorer = self._explorer_for(level)
        if sheet is None:
            return Move(probe=explorer.probe(notebook) if may_probe else None)
        if sheet == REPORT:
            return Move(answer=explorer.report(notebook, questions[REPORT].subject))
        answers = {task: explorer.answer(notebook, question) for task, question in questions.items()}
        return Move(answer=answers[sheet] if sheet in answers else joined(answers))
