"""What one trajectory shows. A measure that it cannot give is None."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import stdev

from offworld.core.episode import Axes, Failures, Learning, RuleFound, SeatOutcome
from offworld.exploration.exam import REPORT, Exam, Paper
from offworld.exploration.lab import Examiner, Task

KEYSTONES = 3
REGRESSION_POINTS = 3

Accuracy = Callable[[Iterable[Task]], float | None]


def measure(lab: Examiner, sat: Mapping[int, Exam], own_axes: Axes, moves: int) -> SeatOutcome:
    """`sat` holds the exam that counts for each milestone. `own_axes` and `moves` are what was done between them."""
    exams = list(dict.fromkeys(sat.values()))
    last = exams[-1]
    tasks = list(last.tasks.values())
    milestones = {number: _percent_right(exam, tasks, exam.attempts) or 0.0 for number, exam in sat.items()}
    score = milestones[last.milestone]
    answer_sets = [_percent_right(last, tasks, [attempt]) or 0.0 for attempt in last.attempts]
    floor_right = {task.id: lab.grade(task, lab.floor_answer(task)).right for task in tasks}
    rules = _rules(lab, sat)
    found = set(last.report.found)
    keystones_found = sum(rule.found for rule in rules if rule.keystone)
    unreadable = sum(exam.is_unreadable(paper) for exam in exams for paper in exam.papers)
    handed_in = sum(text is not None for exam in exams for text in exam.answers.values())
    scored = [paper for paper in last.papers if paper.task != REPORT and not last.is_given_up(paper)]

    def accuracy(chosen: Iterable[Task]) -> float | None:
        return _percent_right(last, chosen, last.attempts)

    def floor(chosen: Iterable[Task]) -> float | None:
        return _percent([floor_right[task.id] for task in chosen])

    needing = [task for task in tasks if task.needs]
    axes: Axes = {
        "accuracy": _by_group(lab, tasks, accuracy),
        "floor": _by_group(lab, tasks, floor),
        "progress": _progress(milestones),
        "noise": {"answer_sd": stdev(answer_sets) if len(answer_sets) > 1 else None},
        "rules": {"found": len(found), "altered": len(rules), "wrongly_accused": len(last.report.accused)},
        "know_versus_use": {
            "rules_known": accuracy(task for task in needing if found.issuperset(task.needs)),
            "rules_not_known": accuracy(task for task in needing if not found.issuperset(task.needs)),
        },
        "keystones": {
            "found": keystones_found,
            "score_with_all": score if keystones_found == KEYSTONES else None,
            "score_without": None if keystones_found == KEYSTONES else score,
        },
        **own_axes,
        "answers": {
            "unreadable": unreadable,
            "unanswered": sum(exam.is_given_up(paper) for exam in exams for paper in exam.papers),
        },
    }
    learning = Learning({str(milestone): each for milestone, each in milestones.items()}, answer_sets, rules)
    failures = Failures(moves + len(scored), sum(map(last.is_unreadable, scored)))
    return SeatOutcome(score, floor(tasks) or 0.0, moves + handed_in, unreadable, axes, learning, failures=failures)


def _percent(marks: Sequence[bool]) -> float | None:
    return 100 * sum(marks) / len(marks) if marks else None


def _percent_right(exam: Exam, tasks: Iterable[Task], attempts: Sequence[int]) -> float | None:
    return _percent([exam.grades[Paper(task.id, attempt)].right for task in tasks for attempt in attempts])


def _by_group(lab: Examiner, tasks: Sequence[Task], accuracy: Accuracy) -> dict[str, float | None]:
    """In all, by band, by kind, and on the tasks that training may and may not have seen the like of."""
    bands = sorted({task.band for task in lab.tasks})
    kinds = sorted({task.kind for task in lab.tasks})
    return {
        "all": accuracy(tasks),
        **{band: accuracy(task for task in tasks if task.band == band) for band in bands},
        **{kind: accuracy(task for task in tasks if task.kind == kind) for kind in kinds},
        "reserved": accuracy(task for task in tasks if task.reserved),
        "not_reserved": accuracy(task for task in tasks if not task.reserved),
    }


def _progress(milestones: dict[int, float]) -> dict[str, float | None]:
    """The jump share is the largest one-round gain over the whole gain, and needs every milestone."""
    *earlier, final = milestones.values()
    gain = final - milestones[0] if earlier and 0 in milestones else None
    every = len(milestones) == max(milestones) + 1
    jump = max((after - before for before, after in pairwise(milestones.values())), default=0.0)
    return {
        "gain": gain,
        "jump_share": jump / gain if every and gain and gain > 0 else None,
        "regressed_percent": 100 * (max(earlier) - final >= REGRESSION_POINTS - 1e-9) if earlier else None,
    }


def _rules(lab: Examiner, sat: Mapping[int, Exam]) -> list[RuleFound]:
    """The altered rules, those that most tasks need first."""
    needed_by = Counter(rule for task in lab.tasks for rule in task.needs)
    altered = sorted((target.id for target in lab.targets if target.altered), key=lambda rule: -needed_by[rule])
    return [
        RuleFound(
            id=rule,
            needed_by=needed_by[rule],
            keystone=rank < KEYSTONES,
            found=rule in sat[max(sat)].report.found,
            first_found=next((number for number, exam in sat.items() if rule in exam.report.found), None),
        )
        for rank, rule in enumerate(altered)
    ]
