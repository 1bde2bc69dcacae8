"""One player's way through one lab: rounds of exploring, with an exam at each milestone."""

import hashlib
from collections.abc import Sequence
from typing import Any

import msgspec

from offworld.core.episode import MAIN, Axes, Branch, Effect, Outcome, Reply, SeatOutcome
from offworld.core.picture import Picture
from offworld.core.play import check_page, rules_page
from offworld.core.tools import Tool
from offworld.exploration import picture, texts, wording
from offworld.exploration.bots import Move, View
from offworld.exploration.exam import REPORT, Exam, ExamForm
from offworld.exploration.lab import Lab, Subject, Task
from offworld.exploration.measures import measure
from offworld.exploration.protocol import Terms
from offworld.exploration.reading import GRADER
from offworld.exploration.regrading import as_graded_earlier
from offworld.exploration.room import ExamRoom
from offworld.exploration.rounds import Rounds

SEAT = "p1"

_MAIN_LINE = Branch(SEAT)


class Trajectory:
    """Implements `Episode`, `ListsProbes`, `Examined`, `GradesCopies`, `WritesCalls` and `Pictured`.

    While copies sit an exam the main line waits, and no call on it can reach a task.
    """

    seats = (SEAT,)
    grader = GRADER
    observations_stand_alone = False
    for_people = wording.FOR_PEOPLE

    def __init__(
        self, subject: Subject, lab: Lab, terms: Terms, tasks: Sequence[Task], replayed: Sequence[Sequence[str]]
    ) -> None:
        self.lab = lab
        self.rounds = Rounds(lab, terms, replayed, subject.budget)
        form = ExamForm(terms.exam == "copies", terms.sheet or 1, subject.report_last)
        self._room = ExamRoom(lab, tasks, SEAT, form, closed="probing is closed")
        self.exams = self._room.exams
        self.subject = subject
        self._terms = terms
        self._moves = 0
        self._over = False
        self._pass_milestone()

    def briefing(self, seat: str) -> str:
        return texts.briefing(self.subject, self._terms)

    def rulebook(self, seat: str) -> Sequence[str]:
        told = [texts.true_rules_page(self.lab.true_rules)] if self._terms.arm == "open-before" else []
        return [*self.lab.manual, texts.examples_page(self.lab.examples), *told]

    def tools(self, seat: str) -> Sequence[Tool]:
        return texts.TOOLS

    def waiting(self) -> Sequence[Branch]:
        return () if self._over else tuple(self._room.copies) or (_MAIN_LINE,)

    def is_done(self, branch: Branch) -> bool:
        return self._over or (branch.name != MAIN and branch not in self._room.copies)

    def observe(self, branch: Branch) -> str:
        if self.is_done(branch):
            if branch.name != MAIN:
                return texts.RECORDED
            return texts.over(self._measure(self.exams).score) if self.subject.tells_score else texts.OVER
        if self._room.papers(branch):
            return self._room.page(branch)
        return "Waiting for the next round." if self._room.copies else self.rounds.observe()

    def view(self, branch: Branch) -> View:
        notebook = self.rounds.notebook(exploring=self._room.exam is None and not self._over)
        if due := self._room.due(branch):
            return View(self._terms.level, notebook, False, *due)
        return View(self._terms.level, notebook, may_probe=bool(notebook.probes_left and self.rounds.probes_left))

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
                task = arguments.get("task")
                return Reply(Effect.READ) if self.is_done(branch) else self._room.observe(branch, task, page)
            case "answer":
                return self.answer(branch, arguments["task"], arguments["text"])
            case "probe":
                return self._probe(branch, arguments["number"], arguments["text"])
            case _:
                return self._end_round(branch, arguments["round"])

    def answer(self, branch: Branch, task: str, text: str, sent_back: bool | None = None) -> Reply:
        reply = self._room.answer(branch, task, text, self.is_done(branch), sent_back)
        if reply.effect is Effect.MOVE:
            self._after_answer()
        return reply

    def is_scored(self, branch: Branch, task: str | None = None) -> bool:
        paper = self._room.paper(branch, task)
        return paper is None or (paper.task != REPORT and self.rounds.number == self.rounds.last)

    def skip(self, branch: Branch) -> None:
        self.submit(branch, Move())

    def submit(self, branch: Branch, move: Move) -> None:
        if self._room.papers(branch):
            self._room.submit(branch, move.answer)
            self._after_answer()
        elif self._would_probe(move):
            self._moves += 1
            self.rounds.probe_next(move.probe or "")
        else:
            self._finish_round()

    def read_move(self, encoded: Any) -> Move:
        return msgspec.convert(encoded, Move)

    def as_call(self, branch: Branch, move: Move) -> tuple[str, dict[str, Any]] | None:
        if self._room.papers(branch):
            return self._room.as_call(branch, move.answer)
        if self._would_probe(move):
            return "probe", {"number": self.rounds.next_number, "text": "next" if move.probe is None else move.probe}
        return "end_round", {"round": self.rounds.number}

    def tasks_due(self, branch: Branch) -> int:
        due = self._room.due(branch)
        return len(due[1]) if due else 1

    def parts_due(self, branch: Branch) -> int:
        return self._room.parts_due(branch)

    def score_of_copy(self, branch: Branch) -> float:
        return self._room.score_of_copy(branch)

    def probes_by_round(self) -> list[list[str]]:
        return self.rounds.probes_by_round

    @property
    def moment(self) -> int:
        return self.rounds.number

    def picture(self, seat: str) -> Picture:
        return picture.picture(self.rounds)

    def controls(self, seat: str) -> Picture:
        told = {"told": self.lab.true_rules if self.rounds.is_reveal else None}
        if self._room.exam:
            return picture.exam_controls(self._room.exam, self._room.papers(_MAIN_LINE)) | told
        return picture.round_controls(self.rounds) | told | {"example": self.lab.examples[0].probe}

    def marks(self, seat: str, in_full: bool) -> Picture:
        return picture.marks(self.lab, self.exams[-1], in_full) | ({"told": self.lab.true_rules} if in_full else {})

    def whole_picture(self) -> Picture:
        return picture.whole_picture(self.lab, self.rounds, self.exams)

    def digest(self) -> str:
        covered = self.lab.true_rules, self.rounds.probes_by_round, self.rounds.evidence, self._room.record()
        return hashlib.sha256(msgspec.json.encode(covered)).hexdigest()

    def outcome(self) -> Outcome:
        return Outcome({SEAT: self._measure(self.exams)}, None, "exam")

    def as_graded_earlier(self, recorded: Outcome, same_marks: bool) -> Outcome | None:
        seat = as_graded_earlier(recorded.seats.get(SEAT), self.exams, self._measure, same_marks)
        return Outcome({SEAT: seat}, None, "exam") if seat else None

    def _measure(self, exams: Sequence[Exam]) -> SeatOutcome:
        probing: Axes = {"probing": {"probes": len(self.rounds.evidence), "units": self.rounds.units}}
        return measure(self.lab, {exam.milestone: exam for exam in exams}, probing, self._moves)

    def _would_probe(self, move: Move) -> bool:
        return self.rounds.has_more_to_show or (move.probe is not None and self.rounds.probes_left > 0)

    def _probe(self, branch: Branch, number: int, text: str) -> Reply:
        if self._room.exam or self.is_done(branch):
            return self._closed(branch)
        reply = self.rounds.repeat_of(number, text) or self.rounds.probe(number, text)
        self._moves += reply.effect is Effect.MOVE
        return reply

    def _end_round(self, branch: Branch, number: int) -> Reply:
        current = self.rounds.number
        exploring = not (self._room.exam or self.is_done(branch))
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
        self._room.open(milestone, terms.answers, self._moves)

    def _after_answer(self) -> None:
        if self._room.exam is None:
            self._over = self.rounds.number == self.rounds.last
            if not self._over:
                self.rounds.begin_next()
