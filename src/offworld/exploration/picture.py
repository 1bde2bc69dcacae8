"""Drawing data for a trajectory."""

from collections.abc import Sequence

from offworld.core.picture import Picture
from offworld.exploration.exam import REPORT, Exam, Paper
from offworld.exploration.lab import Examiner, Lab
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
        "round": rounds.number,
        "number": rounds.next_number,
        "probes_left": rounds.probes_left,
        "budget": rounds.budget_text,
        "more_to_show": rounds.has_more_to_show,
        "told": rounds.observe() if rounds.is_reveal else None,
    }


def exam_controls(exam: Exam, papers: Sequence[Paper]) -> Picture:
    statements = [{"id": paper.task, "statement": "\n\n".join(exam.pages(paper.task))} for paper in papers]
    return {"tasks": statements, "total": len(exam.sheets)}


def whole_picture(lab: Lab, rounds: Rounds, exams: Sequence[Exam]) -> Picture:
    return picture(rounds) | {"examples": [each._asdict() for each in lab.examples]} | marked_exams(lab, exams)


def marked_exams(examiner: Examiner, exams: Sequence[Exam]) -> Picture:
    return {"targets": [each._asdict() for each in examiner.targets], "exams": [_marked(exam) for exam in exams]}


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
