"""The papers of one milestone, and their grades."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from offworld.core.streams import Stream
from offworld.exploration import sheets, texts
from offworld.exploration.forms import FREE_TEXT, Form, HasForms
from offworld.exploration.lab import Examiner, Grade, Question, Reader, ReportGrade, Task
from offworld.exploration.reading import SEVERAL, Unreadable, gives_up

REPORT = "rules"
RESENDS = 2
# Leaves room on a page for the heading and the closing words.
_SHEET_MARGIN = 8

UNANSWERED = Grade(False, True, "no answer")
_NO_REPORT = ReportGrade((), (), True)


class ExamForm(NamedTuple):
    """`by_copies` gives each sheet of up to `sheet` tasks a branch of its own, and the main line none."""

    by_copies: bool
    sheet: int = 1
    report_last: bool = False


class Paper(NamedTuple):
    """One answer that is owed: to a task, a sheet of tasks or the rule report. `attempt` counts answers from 1."""

    task: str
    attempt: int = 1


class Exam:
    """A player hands in `sheets`, and each task on one is graded as one of the `papers`."""

    def __init__(
        self, examiner: Examiner, milestone: int, tasks: Sequence[Task], attempts: int, form: ExamForm
    ) -> None:
        self.milestone = milestone
        self.tasks = {task.id: task for task in tasks}
        self.attempts = range(1, attempts + 1)
        self._tasks_on = sheets.sheets_of(tasks, form.sheet)
        self.papers, self.sheets = (
            [Paper(REPORT), *(Paper(name, attempt) for attempt in self.attempts for name in names)]
            for names in (self.tasks, self._tasks_on)
        )
        # None is a sheet or a paper that was passed.
        self.handed_in: dict[Paper, str | None] = {}
        self.answers: dict[Paper, str | None] = {}
        self.grades: dict[Paper, Grade] = {}
        self.report = _NO_REPORT
        self.sent_back: Counter[Paper] = Counter()
        # A built-in player writes these, in just the form that is asked for.
        self.typed: set[Paper] = set()
        self._examiner = examiner
        self._report_last = form.report_last

    @property
    def owed(self) -> list[Paper]:
        """The sheets that are open. The report's request can give rules away, so it may have to wait for the tasks."""
        owed = [sheet for sheet in self.sheets if sheet not in self.handed_in]
        return [sheet for sheet in owed if not (self._report_last and sheet.task == REPORT)] or owed

    def papers_on(self, sheet: Paper) -> list[Paper]:
        return [Paper(task.id, sheet.attempt) for task in self._tasks_on.get(sheet.task, ())] or [sheet]

    def is_sheet(self, name: str) -> bool:
        """Whether the name is that of several tasks, and not of one or of the report."""
        return name != REPORT and name not in self.tasks

    def pages(self, name: str) -> Sequence[str]:
        if self.is_sheet(name):
            return ["\n\n".join(page) for page in texts.paged(sheets.entries(self._tasks_on[name]), _SHEET_MARGIN)]
        return self._examiner.report_pages if name == REPORT else [self.tasks[name].question.statement]

    def questions(self, sheet: Paper) -> dict[str, Question]:
        if sheet.task == REPORT:
            return {REPORT: Question("\n\n".join(self._examiner.report_pages), self._examiner.report_subject)}
        return {task.id: task.question for task in self._tasks_on[sheet.task]}

    def form(self, task: str) -> Form:
        if not isinstance(self._examiner, HasForms):
            return FREE_TEXT
        return self._examiner.report_form() if task == REPORT else self._examiner.form(self.tasks[task].question)

    def is_given_up(self, paper: Paper) -> bool:
        """True of a paper that was passed, too."""
        text = self.answers[paper]
        return text is None or gives_up(text)

    def is_unreadable(self, paper: Paper) -> bool:
        return not ((self.report if paper.task == REPORT else self.grades[paper]).readable or self.is_given_up(paper))

    def problem_with(self, sheet: Paper, text: str) -> str | None:
        """Why the text cannot be read, in words for the player."""
        problems = []
        for paper, given in self._answers_in(sheet, text).items():
            try:
                if len(given) != 1:
                    raise Unreadable(SEVERAL if given else "No line begins with this id.")
                self._read(paper, given[0])
            except Unreadable as problem:
                problems.append(str(problem) if paper == sheet else f"\n{paper.task}: {problem}")
        return "".join(problems) or None

    def is_plain(self, paper: Paper) -> bool:
        """Whether every grader reads the paper's answer alike."""
        try:
            return paper in self.typed or self._read(paper, self.answers[paper] or "")
        except Unreadable:
            return False

    def hand_in(self, sheet: Paper, text: str | None) -> None:
        self.handed_in[sheet] = text
        for paper, given in self._answers_in(sheet, text or "").items():
            self._grade(paper, given[0] if text is not None and len(given) == 1 else None)

    def _answers_in(self, sheet: Paper, text: str) -> dict[Paper, list[str]]:
        papers = self.papers_on(sheet)
        if not self.is_sheet(sheet.task) or gives_up(text):
            return {paper: [text] for paper in papers}
        given = sheets.split(text, (paper.task for paper in papers))
        return {paper: given[paper.task] for paper in papers}

    def _read(self, paper: Paper, text: str) -> bool:
        if gives_up(text) or not isinstance(self._examiner, Reader):
            return True
        if paper.task == REPORT:
            self._examiner.read_report(self._examiner.report_subject, text)
            return False
        return self._examiner.read(self.tasks[paper.task].question, text)

    def _grade(self, paper: Paper, text: str | None) -> None:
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
