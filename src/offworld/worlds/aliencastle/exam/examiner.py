"""A world's exam, as the exploration protocol takes it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from offworld.exploration.forms import Form
from offworld.exploration.lab import Grade, Question, ReportGrade, Target, Task
from offworld.exploration.reading import Unreadable, unfenced
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue, changes_by_topic
from offworld.worlds.aliencastle.exam import report
from offworld.worlds.aliencastle.exam.numbers import NO_NUMBER, read_number
from offworld.worlds.aliencastle.exam.questions import set_questions
from offworld.worlds.aliencastle.hidden_rules import Laws


class CastleExaminer:
    """Implements `Examiner` and `Reader` of `exploration.lab`. The questions are set when first asked for."""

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

    @staticmethod
    def read(question: Question, answer: str) -> bool:
        return read_number(answer) == unfenced(answer).strip()

    read_report = staticmethod(report.check_report)

    def form(self, question: Question) -> Form:
        form: Form = question.subject.form
        return form

    def report_form(self) -> Form:
        return report.report_form(self.laws, self.report_subject)

    def grade(self, task: Task, answer: str) -> Grade:
        try:
            given = read_number(answer)
        except Unreadable:
            return Grade(False, False, NO_NUMBER)
        right = float(given) == int(task.reference)
        return Grade(right, True, "right" if right else f"it is {task.reference}, not {given}")

    def grade_report(self, text: str) -> ReportGrade:
        return report.grade_report(self.laws, self.report_subject, text)

    def floor_answer(self, task: Task) -> str:
        return str(task.question.subject.answer(self.laws.rulebook))

    def details(self, task: Task) -> dict[str, Any]:
        return {"by_the_rulebook": self.floor_answer(task)}
