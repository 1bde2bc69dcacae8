"""A seed's rules and exam, as the exploration protocol takes them."""

from collections.abc import Sequence
from typing import Any

from offworld.exploration.forms import Form
from offworld.exploration.lab import Grade, Question, ReportGrade, Target, Task
from offworld.exploration.reading import Unreadable, unfenced
from offworld.worlds.aliencastle.generated import report
from offworld.worlds.aliencastle.generated.levels import Level
from offworld.worlds.aliencastle.generated.questions import Puzzle, read_numbers
from offworld.worlds.aliencastle.generated.rules import Laws
from offworld.worlds.aliencastle.generated.topics import CASES, NEIGHBOURS, OF_SITES, OF_TURNS, TOPICS

_KINDS = {topic.id: kind for kind, topics in (("sites", OF_SITES), ("turns", OF_TURNS)) for topic in topics}


class FormulaExaminer:
    """Implements `Examiner` and `Reader` of `exploration.lab`."""

    report_pages = (report.REQUEST,)
    report_subject = None

    def __init__(self, level: Level, laws: Laws, puzzles: Sequence[Puzzle]) -> None:
        self.level = level
        self.laws = laws
        self.tasks = [self._task(f"q{number}", puzzle) for number, puzzle in enumerate(puzzles, 1)]

    @property
    def targets(self) -> Sequence[Target]:
        return [
            Target(name, True, rule.description, rule.reserved)
            if (rule := self.laws.changes.get(name))
            else Target(name, False, f"The rulebook is right on {topic.what}.", False)
            for name, topic in TOPICS.items()
        ]

    @staticmethod
    def read(question: Question, answer: str) -> bool:
        return [f"{number:g}" for number in read_numbers(answer)] == unfenced(answer).split()

    @staticmethod
    def read_report(subject: None, text: str) -> None:
        report.check_report(text)

    def form(self, question: Question) -> Form:
        form: Form = question.subject.form
        return form

    def report_form(self) -> Form:
        return report.FORM

    def grade(self, task: Task, answer: str) -> Grade:
        try:
            given = read_numbers(answer)
        except Unreadable:
            return Grade(False, False, f"the answer is no list of {CASES} numbers")
        right = given == tuple(map(int, task.reference.split()))
        spelt = " ".join(f"{number:g}" for number in given)
        return Grade(right, True, "right" if right else f"it is {task.reference}, not {spelt}")

    def grade_report(self, text: str) -> ReportGrade:
        return report.grade_report(self.level, self.laws.changes, text)

    def floor_answer(self, task: Task) -> str:
        return str(task.question.subject.answer({}))

    def details(self, task: Task) -> dict[str, Any]:
        return {"by_the_rulebook": self.floor_answer(task)}

    def _task(self, name: str, puzzle: Puzzle) -> Task:
        rule, answer = self.laws.changes.get(puzzle.topic), puzzle.answer(self.laws.changes)
        needs = (puzzle.topic,) if answer != puzzle.answer({}) else ()
        band, kind = "altered" if needs else "sound", _KINDS.get(puzzle.topic, NEIGHBOURS.id)
        return Task(name, band, kind, bool(rule and rule.reserved), needs, Question(puzzle.statement, puzzle), answer)
