"""The papers of one milestone, and their grades."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from offworld.core.streams import Stream
from offworld.exploration.lab import Examiner, Grade, Question, Reader, ReportGrade, Task
from offworld.exploration.reading import Unreadable, gives_up

REPORT = "rules"
RESENDS = 2

UNANSWERED = Grade(False, True, "no answer")
_NO_REPORT = ReportGrade((), (), True)


class Paper(NamedTuple):
    """One answer that is owed: to a task, or to the rule report. `attempt` counts a task's answers from 1."""

    task: str
    attempt: int = 1


class Exam:
    def __init__(self, examiner: Examiner, milestone: int, tasks: Sequence[Task], attempts: int) -> None:
        self.milestone = milestone
        self.tasks = {task.id: task for task in tasks}
        self.attempts = range(1, attempts + 1)
        self.papers = [Paper(REPORT), *(Paper(task.id, attempt) for attempt in self.attempts for task in tasks)]
        # None is a paper that was passed.
        self.answers: dict[Paper, str | None] = {}
        self.grades: dict[Paper, Grade] = {}
        self.report = _NO_REPORT
        self.sent_back: Counter[Paper] = Counter()
        # A built-in player writes these, in just the form that is asked for.
        self.typed: set[Paper] = set()
        self._examiner = examiner

    @property
    def owed(self) -> list[Paper]:
        return [paper for paper in self.papers if paper not in self.answers]

    def pages(self, task: str) -> Sequence[str]:
        return self._examiner.report_pages if task == REPORT else [self.tasks[task].question.statement]

    def question(self, task: str) -> Question:
        if task == REPORT:
            return Question("\n\n".join(self._examiner.report_pages), self._examiner.report_subject)
        return self.tasks[task].question

    def is_given_up(self, paper: Paper) -> bool:
        """True of a paper that was passed, too."""
        text = self.answers[paper]
        return text is None or gives_up(text)

    def is_unreadable(self, paper: Paper) -> bool:
        return not ((self.report if paper.task == REPORT else self.grades[paper]).readable or self.is_given_up(paper))

    def problem_with(self, paper: Paper, text: str) -> str | None:
        """Why the text cannot be read, in words for the player."""
        try:
            self._read(paper, text)
        except Unreadable as problem:
            return str(problem)
        return None

    def is_plain(self, paper: Paper) -> bool:
        """Whether every grader reads the paper's answer alike."""
        try:
            return paper in self.typed or self._read(paper, self.answers[paper] or "")
        except Unreadable:
            return False

    def _read(self, paper: Paper, text: str) -> bool:
        if gives_up(text) or not isinstance(self._examiner, Reader):
            return True
        if paper.task == REPORT:
            self._examiner.read_report(self._examiner.report_subject, text)
            return False
        return self._examiner.read(self.tasks[paper.task].question, text)

    def hand_in(self, paper: Paper, text: str | None) -> None:
        self.answers[paper] = text
        if paper.task == REPORT:
            self.report = _NO_REPORT if text is None else self._examiner.grade_report(text)
            return
        twins = (Paper(paper.task, attempt) for attempt in self.attempts)
        known = next((self.grades[twin] for twin in twins if twin in self.grades and self.answers[twin] == text), None)
        task = self.tasks[paper.task]
        self.grades[paper] = UNANSWERED if text is None else known or self._examiner.grade(task, text)


def operators_view(examiner: Examiner) -> dict[str, Any]:
    tasks = [
        {name: value for name, value in task._asdict().items() if name != "question"}
        | {"statement": task.question.statement}
        | examiner.details(task)
        for task in examiner.tasks
    ]
    return {"targets": [target._asdict() for target in examiner.targets], "tasks": tasks}


def sample(tasks: Sequence[Task], count: int, stream: Stream) -> list[Task]:
    """A systematic sample across the bands, so that each has its share and each task the same chance."""
    bands = defaultdict(list)
    for task in stream.shuffled(tasks):
        bands[task.band, task.kind].append(task)
    ordered = [task for band in sorted(bands) for task in bands[band]]
    count = min(count, len(ordered))
    start = stream.below(len(ordered))
    chosen = {ordered[(start + step * len(ordered)) // count].id for step in range(count)}
    return [task for task in tasks if task.id in chosen]
