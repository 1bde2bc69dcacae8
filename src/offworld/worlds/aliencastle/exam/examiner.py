"""A world's exam, as the exploration protocol takes it."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from offworld.exploration.lab import Grade, ReportGrade, Target, Task
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue, changes_by_topic
from offworld.worlds.aliencastle.exam import report
from offworld.worlds.aliencastle.exam.questions import set_questions
from offworld.worlds.aliencastle.laws import Laws
from offworld.worlds.castle.standard import STANDARD

# A digit within a name, such as s2, is no number.
_NUMBER = re.compile(r"(?<![\w.])-?[0-9]+(?:\.[0-9]+)?")
_LONGEST_NUMBER = 20


class CastleExaminer:
    """Implements `exploration.lab.Examiner`. The questions are set when first asked for."""

    def __init__(self, catalogue: Catalogue, laws: Laws, seed: int) -> None:
        self.laws = laws
        self._seed = seed
        changes = changes_by_topic(catalogue)
        self.report_subject: report.Choices = {law.kind.topic.id: changes[law.kind.topic.id] for law in laws.targets}

    @property
    def targets(self) -> Sequence[Target]:
        return [law.target for law in self.laws.targets]

    @cached_property
    def tasks(self) -> Sequence[Task]:
        return set_questions(self.laws, self.report_subject, self._seed)

    @cached_property
    def report_pages(self) -> Sequence[str]:
        return report.report_pages(self.laws, self.report_subject)

    def grade(self, task: Task, answer: str) -> Grade:
        """The last line with a number must hold only one, so that a list of guesses scores nothing."""
        lines = (set(_NUMBER.findall(line)) for line in reversed(answer.splitlines()))
        numbers = next(filter(None, lines), set())
        if len(numbers) != 1 or len(given := numbers.pop()) > _LONGEST_NUMBER:
            return Grade(False, False, "the answer does not end in one number")
        right = float(given) == int(task.reference)
        return Grade(right, True, "right" if right else f"it is {task.reference}, not {given}")

    def grade_report(self, text: str) -> ReportGrade:
        return report.grade_report(self.laws, self.report_subject, text)

    def floor_answer(self, task: Task) -> str:
        return str(task.question.subject.answer(STANDARD))

    def details(self, task: Task) -> dict[str, Any]:
        return {"by_the_rulebook": self.floor_answer(task)}
