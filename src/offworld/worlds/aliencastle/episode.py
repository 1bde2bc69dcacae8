"""A match under hidden rules, with an exam at each milestone."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from offworld.core.dealings import Dealing, Message
from offworld.core.episode import MAIN, Branch, Effect, Failures, Outcome, Reply, SeatOutcome
from offworld.core.picture import Picture
from offworld.core.play import check_page, rules_page
from offworld.core.tools import Tool
from offworld.exploration.exam import Exam, ExamForm
from offworld.exploration.lab import Examiner, Task
from offworld.exploration.measures import measure
from offworld.exploration.picture import exam_controls, marked_exams, marks
from offworld.exploration.reading import GRADER
from offworld.exploration.regrading import as_graded_earlier
from offworld.exploration.room import ExamRoom
from offworld.exploration.texts import RECORDED
from offworld.worlds.aliencastle import texts, wording
from offworld.worlds.aliencastle.excused_refusals import excused_refusals
from offworld.worlds.aliencastle.match import AlienMatch
from offworld.worlds.aliencastle.options import END, MIDDLE, START, ExamPlan, Terms
from offworld.worlds.aliencastle.view import AlienView, Answer, Quiz
from offworld.worlds.castle.engine.moves import Move

_EXAM_AXES = ("accuracy", "floor", "progress", "rules", "know_versus_use", "answers")
_NO_EXAM = Reply(Effect.REFUSED, "Refused: this seat sits no exam.")


class ExaminedMatch:
    """A seat with an exam to sit plays no turn."""

    # What a player has learnt is in the observations that came before.
    observations_stand_alone = False
    grader = GRADER
    for_people = wording.FOR_PEOPLE

    def __init__(
        self,
        match: AlienMatch,
        examiner: Examiner,
        plan: ExamPlan,
        terms: Terms,
        tasks: Sequence[Task],
        examined: Collection[str],
    ) -> None:
        self.match = match
        self.seats = match.seats
        self.examiner = examiner
        self._terms = terms
        self._plan = plan
        by_copies = terms.exam == "copies"
        form = ExamForm(by_copies, plan.sheet, plan.report_last and not by_copies)
        self._rooms = {seat: ExamRoom(examiner, tasks, seat, form, texts.EXAM_CLOSED) for seat in examined}
        self._to_come = {seat: list(terms.milestones) for seat in examined}
        self._open_exams()

    def briefing(self, seat: str) -> str:
        match, terms = self.match, self._terms
        on_rules = match.wording.rules if match.told(seat) is None else texts.TOLD
        # A version that examines early by default says so whatever the milestones are.
        at_times = terms.exam == "copies" and len({*terms.milestones, *self._plan.milestones}) > 1
        return texts.briefing(
            match.briefing(seat), on_rules, match.wording.exam if seat in self._rooms else None, at_times
        )

    def rulebook(self, seat: str) -> Sequence[str]:
        return self.match.rulebook(seat)

    def tools(self, seat: str) -> Sequence[Tool]:
        return texts.tools(self.match.tools(seat), self.match.wording)

    def waiting(self) -> Sequence[Branch]:
        playing = self.match.waiting()
        if not any(room.exam for room in self._rooms.values()):
            return playing
        owing: list[Branch] = []
        for seat in self.seats:
            if room := self._sitting(seat):
                owing += room.copies or [Branch(seat)]
            elif Branch(seat) in playing:
                owing.append(Branch(seat))
        return owing

    def is_done(self, branch: Branch) -> bool:
        room = self._sitting(branch.seat)
        if branch.name != MAIN:
            return not (room and branch in room.copies)
        return not room and self.match.is_done(branch)

    def observe(self, branch: Branch) -> str:
        room = self._sitting(branch.seat)
        if room and room.papers(branch):
            return room.page(branch)
        if branch.name != MAIN:
            return RECORDED
        return texts.WAITING if room else self.match.observe(branch) + self._exam_score(branch)

    def view(self, branch: Branch) -> AlienView | Quiz:
        if (room := self._sitting(branch.seat)) and (due := room.due(branch)):
            task, questions = due
            return Quiz(task, questions, self.match.told(branch.seat))
        return self.match.view(branch)

    def call(self, branch: Branch, tool: str, arguments: dict[str, Any]) -> Reply:
        page, seat = arguments.get("page") or 1, branch.seat
        away = self._sitting(seat) or branch.name != MAIN
        if tool == "rules":
            return rules_page(self.rulebook(seat), page)
        if tool == "notebook":
            pages = self.match.notebook(seat)
            check_page(page, len(pages))
            return Reply(Effect.READ, f"Notebook, page {page} of {len(pages)}\n\n{pages[page - 1]}")
        if tool == "answer":
            return self.answer(branch, arguments["task"], arguments["text"])
        if tool == "observe" and (away or arguments.get("task")):
            room = self._rooms.get(seat)
            return room.observe(branch, arguments.get("task"), page) if room else _NO_EXAM
        if away:
            retried = tool == "act" and branch.name == MAIN and self.match.is_last_move(seat, arguments)
            return Reply(Effect.REPEAT) if retried else Reply(Effect.REFUSED, texts.IN_EXAM)
        reply = self.match.call(branch, tool, arguments)
        self._open_exams()
        return reply

    def answer(self, branch: Branch, task: str, text: str, sent_back: bool | None = None) -> Reply:
        room = self._rooms.get(branch.seat)
        return room.answer(branch, task, text, self.is_done(branch), sent_back) if room else _NO_EXAM

    def is_scored(self, branch: Branch, task: str | None = None) -> bool:
        return not self._sitting(branch.seat)

    def skip(self, branch: Branch) -> None:
        self.submit(branch, ())

    def submit(self, branch: Branch, move: Move | Answer) -> None:
        if room := self._sitting(branch.seat):
            room.submit(branch, move.answer if isinstance(move, Answer) else None)
        else:
            self.match.submit(branch, () if isinstance(move, Answer) else move)
            self._open_exams()

    def read_move(self, encoded: Any) -> Move | Answer:
        return msgspec.convert(encoded, Answer) if isinstance(encoded, dict) else self.match.read_move(encoded)

    def as_call(self, branch: Branch, move: Move | Answer) -> tuple[str, dict[str, Any]] | None:
        if room := self._sitting(branch.seat):
            return room.as_call(branch, move.answer if isinstance(move, Answer) else None)
        return None if isinstance(move, Answer) else self.match.as_call(branch, move)

    def tasks_due(self, branch: Branch) -> int:
        room = self._sitting(branch.seat)
        return len(due[1]) if room and (due := room.due(branch)) else 1

    def parts_due(self, branch: Branch) -> int:
        room = self._sitting(branch.seat)
        return room.parts_due(branch) if room else 1

    def score_of_copy(self, branch: Branch) -> float:
        return self._rooms[branch.seat].score_of_copy(branch)

    @property
    def moment(self) -> int:
        return self.match.moment

    def before_each_moment(self, look: Callable[[], None]) -> None:
        self.match.before_each_moment(look)

    def picture(self, seat: str) -> Picture:
        return self.match.picture(seat)

    def controls(self, seat: str) -> Picture:
        notebook = {"notebook": self.match.notebook(seat)}
        if (room := self._sitting(seat)) and room.exam:
            return exam_controls(room.exam, room.papers(Branch(seat))) | notebook | {"desk": "exploration"}
        return self.match.controls(seat) | notebook

    def marks(self, seat: str, in_full: bool) -> Picture | None:
        room = self._rooms.get(seat)
        return marks(self.examiner, room.exams[-1], in_full) if room else None

    def whole_picture(self) -> Picture:
        """The exams come only at the end, or every frame of a replay would carry them."""
        rooms = {} if self.waiting() or not self.match.state.ending else self._rooms
        marked = {seat: marked_exams(self.examiner, room.exams) for seat, room in rooms.items()}
        return self.match.whole_picture() | {"examined": marked}

    def dealings(self) -> list[Dealing]:
        return self.match.dealings()

    def messages(self) -> list[Message]:
        return self.match.messages()

    def digest(self) -> str:
        changes = [change.description for change in self.match.laws.changes.values()]
        covered = changes, self.match.digest(), {seat: room.record() for seat, room in self._rooms.items()}
        return hashlib.sha256(msgspec.json.encode(covered)).hexdigest()

    def outcome(self) -> Outcome:
        outcome = self._played()
        graded = {seat: self._with_exams(outcome.seats[seat], room.exams) for seat, room in self._rooms.items()}
        return replace(outcome, seats=outcome.seats | graded)

    def as_graded_earlier(self, recorded: Outcome, same_marks: bool) -> Outcome | None:
        played, earlier = self._played(), {}
        for seat, room in self._rooms.items():
            measured = partial(self._with_exams, played.seats[seat])
            if found := as_graded_earlier(recorded.seats.get(seat), room.exams, measured, same_marks):
                earlier[seat] = found
        return replace(played, seats=self.outcome().seats | earlier) if earlier else None

    def last_exam(self, seat: str) -> Exam | None:
        room = self._rooms.get(seat)
        return room.exams[-1] if room and room.exams else None

    def _played(self) -> Outcome:
        outcome, excused = self.match.outcome(), excused_refusals(self.match)
        seats = {
            seat: replace(each, failures=Failures(each.attempted, each.refused - excused[seat]))
            for seat, each in outcome.seats.items()
        }
        return replace(outcome, seats=seats)

    def _exam_score(self, branch: Branch) -> str:
        room = self._rooms.get(branch.seat)
        if not (room and self._plan.tells_score and self.is_done(branch)):
            return ""
        last = room.exams[-1]
        return f"\n{texts.exam_score(measure(self.examiner, {last.milestone: last}, {}, moves=0).score)}"

    def _sitting(self, seat: str) -> ExamRoom | None:
        room = self._rooms.get(seat)
        return room if room and room.exam else None

    def _open_exams(self) -> None:
        match = self.match
        reached = START if match.moment < max(1, match.state.scenario.turns // 2) else MIDDLE
        for seat, to_come in self._to_come.items():
            last = END if match.is_done(Branch(seat)) else reached
            if to_come and to_come[0] <= last:
                # A match that ends early has one exam for all the milestones that are left.
                self._rooms[seat].open(last, attempts=1, moves_made=len(match.turns_played(seat)))
                to_come[:] = [milestone for milestone in to_come if milestone > last]

    def _with_exams(self, played: SeatOutcome, exams: Sequence[Exam]) -> SeatOutcome:
        sat = {due: next(each for each in exams if each.milestone >= due) for due in self._terms.milestones}
        examined = measure(self.examiner, sat, {}, moves=0)
        assert examined.learning
        return replace(
            played,
            axes=played.axes | {axis: examined.axes[axis] for axis in _EXAM_AXES},
            # The answers are no part of the score, so their sets say nothing of its noise.
            learning=replace(examined.learning, answer_sets=[]),
        )
