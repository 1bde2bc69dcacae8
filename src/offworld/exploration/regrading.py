"""How far an earlier grader's outcome may lie from today's. No earlier grader is kept, so this rests on the answers."""

from collections.abc import Callable, Sequence
from copy import copy

from msgspec.structs import replace

from offworld.core.episode import Learning, SeatOutcome
from offworld.exploration.exam import REPORT, Exam, Paper
from offworld.exploration.lab import Grade

# These follow from the grades in ways that two extremes do not bound.
_UNBOUNDED_AXES = ("progress", "noise", "rules", "know_versus_use", "keystones", "answers")


def as_graded_earlier(
    recorded: SeatOutcome | None,
    exams: Sequence[Exam],
    measure: Callable[[Sequence[Exam]], SeatOutcome],
    same_marks: bool,
) -> SeatOutcome | None:
    """`Examined.as_graded_earlier` for one seat.

    A percent right must lie between what it is with every answer that is not plain marked wrong, and marked right.
    """
    doubtful = [[paper for paper in exam.papers if not exam.is_plain(paper)] for exam in exams]
    gave_up = any(
        text is not None and exam.is_given_up(paper) for exam in exams for paper, text in exam.answers.items()
    )
    tasks = [[paper for paper in papers if paper.task != REPORT and not same_marks] for papers in doubtful]
    # The digest covers the grades of tasks alone, so nothing else explains a change in it.
    if not (recorded and recorded.learning and (any(tasks) or (same_marks and (any(doubtful) or gave_up)))):
        return None
    today = measure(exams)
    low, high = (measure([_marked(*each, right) for each in zip(exams, tasks, strict=True)]) for right in (False, True))
    assert today.learning and low.learning and high.learning
    was, now, least, most = recorded.learning, today.learning, low.learning, high.learning
    answers = len(exams[-1].grades)
    milestones = {
        name: _if_possible(was.milestones.get(name), percent, least.milestones[name], most.milestones[name], answers)
        for name, percent in now.milestones.items()
    }
    sets = zip(was.answer_sets, now.answer_sets, least.answer_sets, most.answer_sets, strict=False)
    answer_sets = [_if_possible(*each) for each in sets] if len(was.answer_sets) == len(now.answer_sets) else []
    final = list(milestones.values())[-1]
    accuracy = {
        group: _if_possible(recorded.axes.get("accuracy", {}).get(group), percent, least_right, most_right or 0)
        if percent is not None and least_right is not None
        else None
        for group, percent in today.axes["accuracy"].items()
        for least_right, most_right in [(low.axes["accuracy"][group], high.axes["accuracy"][group])]
    }
    free = {axis: recorded.axes[axis] for axis in _UNBOUNDED_AXES if axis in recorded.axes and axis in today.axes}
    # Where the match gives the score, as in Alien Castle, there are no sets of answers, and grades move neither count.
    is_scored = bool(now.answer_sets)
    if is_scored and abs(sum(answer_sets) - final * len(answer_sets)) > 1e-6:
        answer_sets = now.answer_sets
    return replace(
        today,
        score=final if is_scored else today.score,
        refused=recorded.refused if is_scored else today.refused,
        failures=recorded.failures if is_scored else today.failures,
        axes=today.axes | free | {"accuracy": accuracy | {"all": final}},
        learning=Learning(milestones, answer_sets or now.answer_sets, was.rules),
    )


def _marked(exam: Exam, papers: Sequence[Paper], right: bool) -> Exam:
    marked = copy(exam)
    marked.grades = exam.grades | dict.fromkeys(papers, Grade(right, True, ""))
    return marked


def _if_possible(recorded: float | None, today: float, low: float, high: float, answers: int = 0) -> float:
    """The recorded percent if it is within bounds, and a whole number of `answers`. Otherwise today's."""
    if recorded is None or not low <= recorded <= high:
        return today
    right = recorded * answers / 100
    return recorded if abs(right - round(right)) < 1e-6 else today
