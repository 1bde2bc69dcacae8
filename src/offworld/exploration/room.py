"""Where one seat sits its exams: which branch may see and answer which task."""

from collections.abc import Sequence
from statistics import fmean

from offworld.core.episode import MAIN, Branch, Effect, Reply
from offworld.core.play import check_page
from offworld.core.tools import quote
from offworld.exploration import sheets, texts
from offworld.exploration.exam import REPORT, RESENDS, Exam, ExamForm, Paper
from offworld.exploration.lab import Examiner, Question, Task


class ExamRoom:
    """`exam` is the one being sat, and `closed` tells the player what it cannot do meanwhile."""

    def __init__(self, examiner: Examiner, tasks: Sequence[Task], seat: str, form: ExamForm, closed: str) -> None:
        self.exams: list[Exam] = []
        self.exam: Exam | None = None
        self.copies: dict[Branch, Paper] = {}
        self._sat: dict[Branch, tuple[Exam, Paper]] = {}
        # The readable answers on each sheet that was sent back, by task.
        self._kept: dict[Paper, dict[str, str]] = {}
        self._examiner = examiner
        self._tasks = tasks
        self._seat = seat
        self._form = form
        self._closed = closed

    def open(self, milestone: int, attempts: int, moves_made: int) -> None:
        self.exam = Exam(self._examiner, milestone, self._tasks, attempts, self._form)
        self.exams.append(self.exam)
        if self._form.by_copies:
            self.copies = {
                Branch(self._seat, f"m{milestone}/{paper.task}/{paper.attempt}", MAIN, moves_made): paper
                for paper in self.exam.sheets
            }

    def papers(self, branch: Branch) -> list[Paper]:
        """The only way from a branch to a task."""
        if self._form.by_copies:
            return [self.copies[branch]] if branch in self.copies else []
        return self.exam.owed if self.exam else []

    def due(self, branch: Branch) -> tuple[str, dict[str, Question]] | None:
        """The next sheet of the branch with its questions, for a built-in player."""
        papers = self.papers(branch)
        return (papers[0].task, self.exam.questions(papers[0])) if papers and self.exam else None

    def parts_due(self, branch: Branch) -> int:
        due = self.due(branch)
        return 1 if due is None else len(self._examiner.targets if due[0] == REPORT else due[1])

    def page(self, branch: Branch, task: str | None = None, number: int = 1) -> str:
        """For a branch with papers."""
        assert self.exam
        task = task or self.papers(branch)[0].task
        pages = self.exam.pages(task)
        check_page(number, len(pages))
        noun = "The rule report, task" if task == REPORT else "Sheet" if self.exam.is_sheet(task) else "Task"
        heading = f"Exam, closed book: {self._closed}. {noun} {task}."
        if branch.name == MAIN:
            heading += f" Still to hand in, in any order: {' '.join(paper.task for paper in self.exam.owed)}."
        return texts.task_page(task, heading, pages, number)

    def observe(self, branch: Branch, task: str | None, page: int) -> Reply:
        papers = self.papers(branch)
        if not (task or papers):
            return Reply(Effect.READ)
        task = task.strip() if task else papers[0].task
        if all(paper.task != task for paper in papers):
            return _not_open(task, papers)
        return Reply(Effect.READ, self.page(branch, task, page))

    def paper(self, branch: Branch, task: str | None) -> Paper | None:
        """The open paper of this task, or else the one that is due."""
        papers = self.papers(branch)
        return next((each for each in papers if each.task == task), papers[0] if papers else None)

    def answer(self, branch: Branch, task: str, text: str, is_done: bool, sent_back: bool | None) -> Reply:
        task, papers = task.strip(), self.papers(branch)
        if paper := next((each for each in papers if each.task == task), None):
            if refusal := self._send_back(paper, text, sent_back):
                return Reply(Effect.REFUSED, refusal)
            self._hand_in(branch, paper, text)
            return Reply(Effect.MOVE)
        if not self._form.by_copies and self.exams and self.exams[-1].handed_in.get(Paper(task)) == text:
            return Reply(Effect.REPEAT)
        return Reply(Effect.REFUSED) if is_done else _not_open(task, papers)

    def submit(self, branch: Branch, text: str | None) -> None:
        """A built-in player's answer to the paper that is due, which is never sent back. None is a pass."""
        assert self.exam
        paper = self.papers(branch)[0]
        kept = self._kept.get(paper, {})
        self.exam.typed.update(each for each in self.exam.papers_on(paper) if each.task not in kept)
        self._hand_in(branch, paper, text)

    def _send_back(self, paper: Paper, text: str, sent_back: bool | None) -> str | None:
        assert self.exam
        tries_left = RESENDS - self.exam.sent_back[paper]
        if sent_back is False or not tries_left:
            return None
        text = self._completed(paper, text)
        problem = self.exam.problem_with(paper, text)
        if problem is None and not sent_back:
            return None
        self.exam.sent_back[paper] += 1
        is_sheet = self.exam.is_sheet(paper.task)
        if is_sheet:
            self._kept[paper] = {
                task: given[0]
                for task, given in sheets.split(text, self.exam.questions(paper)).items()
                if len(given) == 1 and self.exam.problem_with(Paper(task, paper.attempt), given[0]) is None
            }
        return texts.sent_back(paper.task, problem or "", tries_left, len(self._kept[paper]) if is_sheet else None)

    def _completed(self, paper: Paper, text: str) -> str:
        assert self.exam
        kept = self._kept.get(paper)
        return sheets.completed(text, self.exam.questions(paper), kept) if kept else text

    def _hand_in(self, branch: Branch, paper: Paper, text: str | None) -> None:
        assert self.exam
        # A pass leaves the open tasks unanswered, and spares the kept answers.
        whole = self._completed(paper, text or "")
        self.exam.hand_in(paper, whole or text)
        # A repeated call is known by the text as it was sent.
        self.exam.handed_in[paper] = text
        self._kept.pop(paper, None)
        if self.copies.pop(branch, None):
            self._sat[branch] = self.exam, paper
        if len(self.exam.answers) == len(self.exam.papers):
            self.exam = None

    def as_call(self, branch: Branch, text: str | None) -> tuple[str, dict[str, str]] | None:
        """The call that hands in the branch's next paper. None is a pass."""
        return None if text is None else ("answer", {"task": self.papers(branch)[0].task, "text": text})

    def score_of_copy(self, branch: Branch) -> float:
        """A rule report earns the share of the altered rules that it found."""
        exam, paper = self._sat[branch]
        if paper.task == REPORT:
            return 100 * len(exam.report.found) / max(1, sum(target.altered for target in self._examiner.targets))
        return 100.0 * fmean(exam.grades[each].right for each in exam.papers_on(paper))

    def record(self) -> object:
        """Every answer and grade in task order, for a digest."""
        return [
            [(paper, exam.answers.get(paper), exam.grades.get(paper)) for paper in exam.papers] for exam in self.exams
        ]


def _not_open(task: str, papers: Sequence[Paper]) -> Reply:
    """It reads the same whether or not such a task exists."""
    if not papers:
        return Reply(Effect.REFUSED, "Refused: no exam is open. Call observe with no task.")
    return Reply(
        Effect.REFUSED, f"Refused: task {quote(task)} is not open. Open: {', '.join(each.task for each in papers)}."
    )
