"""Drawing data for a trajectory."""

from collections.abc import Iterator, Sequence

import msgspec

from offworld.core.picture import Picture
from offworld.exploration.exam import REPORT, Exam, Paper
from offworld.exploration.lab import Examiner, Lab, Target
from offworld.exploration.rounds import Rounds


def picture(rounds: Rounds) -> Picture:
    """It holds the player's own probes, and no task."""
    evidence = iter(rounds.evidence)
    return {
        "kind": "exploration",
        "rounds": [[next(evidence)._asdict() for _ in probes] for probes in rounds.probes_by_round],
    }


def round_controls(rounds: Rounds) -> Picture:
    return {
        "move": f"round {rounds.number}, probe {rounds.next_number}",
        "round": rounds.number,
        "rounds": rounds.count,
        "number": rounds.next_number,
        "probes_left": rounds.probes_left,
        "budget": rounds.budget_text,
        "more_to_show": rounds.has_more_to_show,
    }


def exam_controls(exam: Exam, papers: Sequence[Paper]) -> Picture:
    def tasks(sheet: Paper) -> Iterator[Picture]:
        for name, question in exam.questions(sheet).items():
            form = exam.form(name)
            yield msgspec.to_builtins(form) | {"id": name, "statement": form.statement or question.statement}

    sheets = [{"id": each.task, "tasks": list(tasks(each)), "labelled": exam.is_sheet(each.task)} for each in papers]
    left = len(exam.sheets) - len(exam.handed_in)
    return {"move": papers[0].task if papers else None, "sheets": sheets, "left": left}


def marks(examiner: Examiner, exam: Exam, in_full: bool) -> Picture:
    """Even whether one task was right can tell its answer, so short marks hold only totals."""
    papers = [paper for paper in exam.papers if paper.task != REPORT]
    totals = {
        "tasks": len(papers),
        "right": sum(exam.grades[paper].right for paper in papers),
        "unanswered": sum(map(exam.is_given_up, papers)),
        "altered": sum(target.altered for target in examiner.targets),
        "found": len(exam.report.found),
        "accused": len(exam.report.accused),
    }
    given_up = [paper.task for paper in papers if exam.is_given_up(paper)]
    return {"totals": totals} | (marked_exams(examiner, [exam]) | {"given_up": given_up} if in_full else {})


def whole_picture(lab: Lab, rounds: Rounds, exams: Sequence[Exam]) -> Picture:
    return picture(rounds) | {"examples": [each._asdict() for each in lab.examples]} | marked_exams(lab, exams)


def marked_exams(examiner: Examiner, exams: Sequence[Exam]) -> Picture:
    """A report may also accuse a rule that is no target, such as one of AlienLogic's decoys."""
    targets = {each.id: each for each in examiner.targets}
    for rule in (rule for exam in exams for rule in exam.report.accused):
        targets.setdefault(rule, Target(rule, False, "No such condition holds here.", False))
    return {"targets": [each._asdict() for each in targets.values()], "exams": [_marked(exam) for exam in exams]}


def _marked(exam: Exam) -> Picture:
    def answers(task: str) -> list[Picture]:
        papers = (Paper(task, attempt) for attempt in exam.attempts)
        return [{"text": exam.answers[each], **exam.grades[each]._asdict()} for each in papers if each in exam.grades]

    tasks = [
        {"id": name, "band": task.band, "needs": task.needs, "statement": task.question.statement}
        | {"reference": task.reference, "answers": answers(name)}
        for name, task in exam.tasks.items()
    ]
    report = {"text": exam.answers.get(Paper(REPORT)), **exam.report._asdict()}
    return {"milestone": exam.milestone, "report": report, "tasks": tasks}
