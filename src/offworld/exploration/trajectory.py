"""One player's way through one lab: rounds of exploring, with an exam at each milestone."""

import hashlib
from collections.abc import Sequence
from typing import Any

import msgspec

from offworld.core.episode import MAIN, Branch, Effect, Outcome, Reply
from offworld.core.picture import Picture
from offworld.core.play import check_page, rules_page
from offworld.core.tools import Tool, quote
from offworld.exploration import picture, texts
from offworld.exploration.bots import Move, View
from offworld.exploration.exam import REPORT, Exam, Paper
from offworld.exploration.lab import Lab, Question, Subject, Task
from offworld.exploration.measures import measure
from offworld.exploration.protocol import Terms
from offworld.exploration.rounds import Rounds

SEAT = "p1"

_MAIN_LINE = Branch(SEAT)


class Trajectory:
    """Implements `core.episode.Episode` and `core.picture.Pictured`.

    While copies sit an exam the main line waits, and no call on it can reach a task.
    """

    seats = (SEAT,)
    observations_stand_alone = False

    def __init__(
        self, subject: Subject, lab: Lab, terms: Terms, tasks: Sequence[Task], replayed: Sequence[Sequence[str]]
    ) -> None:
        self.lab = lab
        self.rounds = Rounds(lab, terms, replayed)
        self.exams: list[Exam] = []
        self._subject = subject
        self._terms = terms
        self._tasks = tasks
        self._exam: Exam | None = None
        self._copies: dict[Branch, Paper] = {}
        self._moves = 0
        self._over = False
        self._pass_milestone()

    def briefing(self, seat: str) -> str:
        return texts.briefing(self._subject, self._terms)

    def rulebook(self, seat: str) -> Sequence[str]:
        told = [texts.true_rules_page(self.lab.true_rules)] if self._terms.arm == "open-before" else []
        return [*self.lab.manual, texts.examples_page(self.lab.examples), *told]

    def tools(self, seat: str) -> Sequence[Tool]:
        return texts.TOOLS

    def waiting(self) -> Sequence[Branch]:
        return () if self._over else tuple(self._copies) or (_MAIN_LINE,)

    def is_done(self, branch: Branch) -> bool:
        return self._over or (branch.name != MAIN and branch not in self._copies)

    def observe(self, branch: Branch) -> str:
        if self.is_done(branch):
            return texts.OVER if branch.name == MAIN else texts.RECORDED
        if papers := self._open_papers(branch):
            return self._task_page(branch, papers[0].task, 1)
        return "Waiting for the next round." if self._copies else self.rounds.observe()

    def view(self, branch: Branch) -> View:
        papers = self._open_papers(branch)
        notebook = self.rounds.notebook(exploring=self._exam is None and not self._over)
        if not (papers and self._exam):
            return View(notebook, may_probe=bool(notebook.probes_left and self.rounds.probes_left))
        task = papers[0].task
        report = Question("\n\n".join(self.lab.report_pages), self.lab.report_subject) if task == REPORT else None
        return View(notebook, False, task, report or self._exam.tasks[task].question)

    def call(self, branch: Branch, tool: str, arguments: dict[str, Any]) -> Reply:
        page = arguments.get("page") or 1
        match tool:
            case "rules":
                return rules_page(self.rulebook(branch.seat), page)
            case "notebook":
                told = [texts.true_rules_page(self.lab.true_rules)] if self.rounds.is_reveal else []
                pages = [*self.rounds.notebook_pages(), *told]
                check_page(page, len(pages))
                return Reply(Effect.READ, f"Notebook, page {page} of {len(pages)}\n\n{pages[page - 1]}")
            case "observe":
                return self._observe(branch, arguments.get("task"), page)
            case "answer":
                return self._answer(branch, arguments["task"].strip(), arguments["text"])
            case "probe":
                return self._probe(branch, arguments["number"], arguments["text"])
            case _:
                return self._end_round(branch, arguments["round"])

    def skip(self, branch: Branch) -> None:
        self.submit(branch, Move())

    def submit(self, branch: Branch, move: Move) -> None:
        if papers := self._open_papers(branch):
            self._hand_in(branch, papers[0], move.answer)
        elif self.rounds.has_more_to_show or (move.probe is not None and self.rounds.probes_left):
            self._moves += 1
            self.rounds.probe_next(move.probe or "")
        else:
            self._finish_round()

    def read_move(self, encoded: Any) -> Move:
        return msgspec.convert(encoded, Move)

    def probes_by_round(self) -> list[list[str]]:
        return self.rounds.probes_by_round

    @property
    def moment(self) -> int:
        return self.rounds.number

    def picture(self, seat: str) -> Picture:
        return picture.picture(self.rounds)

    def controls(self, seat: str) -> Picture:
        if self._exam:
            return picture.exam_controls(self._exam, self._open_papers(_MAIN_LINE))
        return picture.round_controls(self.rounds)

    def whole_picture(self) -> Picture:
        return picture.whole_picture(self.lab, self.rounds, self.exams)

    def digest(self) -> str:
        answers = [
            [(paper, exam.answers.get(paper), exam.grades.get(paper)) for paper in exam.papers] for exam in self.exams
        ]
        covered = self.lab.true_rules, self.rounds.probes_by_round, self.rounds.evidence, answers
        return hashlib.sha256(msgspec.json.encode(covered)).hexdigest()

    def outcome(self) -> Outcome:
        return Outcome({SEAT: measure(self.lab, self.exams, self.rounds, self._moves)}, None, "exam")

    def _open_papers(self, branch: Branch) -> list[Paper]:
        """The only way from a branch to a task."""
        if self._terms.exam == "final":
            return self._exam.owed if self._exam else []
        return [self._copies[branch]] if branch in self._copies else []

    def _task_page(self, branch: Branch, task: str, page: int) -> str:
        assert self._exam
        pages = self._exam.pages(task)
        check_page(page, len(pages))
        heading = (
            f"Exam, closed book: probing is closed. {'The rule report, task' if task == REPORT else 'Task'} {task}."
        )
        if branch.name == MAIN:
            heading += f" Still to hand in, in any order: {' '.join(paper.task for paper in self._exam.owed)}."
        return texts.task_page(task, heading, pages, page)

    def _observe(self, branch: Branch, task: str | None, page: int) -> Reply:
        papers = self._open_papers(branch)
        if self.is_done(branch) or not (task or papers):
            return Reply(Effect.READ)
        task = task.strip() if task else papers[0].task
        if all(paper.task != task for paper in papers):
            return _not_open(task, papers)
        return Reply(Effect.READ, self._task_page(branch, task, page))

    def _answer(self, branch: Branch, task: str, text: str) -> Reply:
        papers = self._open_papers(branch)
        if paper := next((each for each in papers if each.task == task), None):
            self._hand_in(branch, paper, text)
            return Reply(Effect.MOVE)
        if self._terms.exam == "final" and self.exams and self.exams[-1].answers.get(Paper(task)) == text:
            return Reply(Effect.REPEAT)
        return Reply(Effect.REFUSED) if self.is_done(branch) else _not_open(task, papers)

    def _probe(self, branch: Branch, number: int, text: str) -> Reply:
        if self._exam or self.is_done(branch):
            return self._closed(branch)
        reply = self.rounds.repeat_of(number, text) or self.rounds.probe(number, text)
        self._moves += reply.effect is Effect.MOVE
        return reply

    def _end_round(self, branch: Branch, number: int) -> Reply:
        current = self.rounds.number
        exploring = not (self._exam or self.is_done(branch))
        if branch.name == MAIN and 1 <= number <= current - exploring:
            return Reply(Effect.REPEAT)
        if not exploring:
            return self._closed(branch)
        if number != current:
            return Reply(Effect.REFUSED, f"Refused: the current round is {current}.")
        if self.rounds.has_more_to_show:
            return Reply(Effect.REFUSED, "Refused: this round has more probes to show. Call observe to see how.")
        self._finish_round()
        return Reply(Effect.MOVE)

    def _closed(self, branch: Branch) -> Reply:
        if self.is_done(branch):
            return Reply(Effect.REFUSED)
        return Reply(Effect.REFUSED, "Refused: probing is closed in an exam. Call observe, then answer.")

    def _finish_round(self) -> None:
        self._moves += 1
        self._pass_milestone()

    def _pass_milestone(self) -> None:
        """Opens the exam that is due after this round, or else the next round."""
        terms, done = self._terms, self.rounds.number
        milestone = min(done, terms.rounds)
        if milestone not in terms.milestones or (milestone == terms.rounds and done < self.rounds.last):
            self.rounds.begin_next()
            return
        self._exam = Exam(self.lab, milestone, self._tasks, terms.answers)
        self.exams.append(self._exam)
        if terms.exam == "copies":
            self._copies = {
                Branch(SEAT, f"m{milestone}/{paper.task}/{paper.attempt}", MAIN, self._moves): paper
                for paper in self._exam.papers
            }

    def _hand_in(self, branch: Branch, paper: Paper, text: str | None) -> None:
        assert self._exam
        self._exam.hand_in(paper, text)
        self._copies.pop(branch, None)
        if len(self._exam.answers) == len(self._exam.papers):
            self._exam = None
            self._over = self.rounds.number == self.rounds.last
            if not self._over:
                self.rounds.begin_next()


def _not_open(task: str, papers: Sequence[Paper]) -> Reply:
    """It reads the same whether or not such a task exists."""
    if not papers:
        return Reply(Effect.REFUSED, "Refused: no exam is open. Call observe with no task.")
    return Reply(
        Effect.REFUSED, f"Refused: task {quote(task)} is not open. Open: {', '.join(each.task for each in papers)}."
    )
