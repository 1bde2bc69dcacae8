"""What a player's own evidence had shown, by the inference of the `reference` player."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

from offworld.core.errors import UsageError
from offworld.core.explanation import Findings, IdleProbe, MissedRule
from offworld.exploration.exam import Exam
from offworld.exploration.lab import Examiner
from offworld.exploration.trajectory import Trajectory

ASSUMPTION = (
    "This rests on the inference of the reference player, which knows what rules there can be. The player was not told "
    "that, so it had more to rule out, and had reason to test what the reference would not."
)


def explain(trajectory: Trajectory) -> Findings:
    subject = trajectory.subject
    if subject.infer is None:
        raise UsageError(f"{subject.id} has no inference by which to judge probes, so it cannot be explained.")
    lab, rounds, exam = trajectory.lab, trajectory.rounds, trajectory.exams[-1]
    places = [
        (number, place) for number, own in enumerate(rounds.probes_by_round, 1) for place in range(1, len(own) + 1)
    ]
    examples, *steps = subject.infer(lab, rounds.evidence, rounds.costs)
    idle = [
        IdleProbe(round=number, number=place, units=cost if subject.budget else None, probe=evidence.probe)
        for index, ((number, place), evidence, cost) in enumerate(
            zip(places, rounds.evidence, rounds.costs, strict=True)
        )
        if not steps[index].told_more or evidence in rounds.evidence[:index]
    ]
    notebook = rounds.notebook(exploring=False)
    labels = ["the worked examples", *(f"probe {place} of round {number}" for number, place in places)]
    settled = settled_by(labels, [step.certain for step in (examples, *steps)])
    if notebook.told is not None:
        settled = {target.id: "being told" for target in lab.targets} | settled
    report = subject.players[subject.reference].make().report(notebook, lab.report_subject)
    missed, mistaken = missed_rules(lab, exam, settled, report)
    return Findings(
        idle_probes=idle, probes=len(places), missed_rules=missed, mistaken_rules=mistaken, method=ASSUMPTION
    )


def settled_by(labels: Sequence[str], certain: Sequence[Set[str]]) -> dict[str, str]:
    """For each rule that is certain in the end, the label of the step from which it stayed so."""
    since: dict[str, str] = {}
    for label, rules in zip(labels, certain, strict=True):
        since = {rule: since.get(rule, label) for rule in rules}
    return since


def missed_rules(
    examiner: Examiner, exam: Exam, settled: Mapping[str, str], inferred_report: str
) -> tuple[list[MissedRule], int]:
    """The settled rules that the player got wrong, the costliest first, and how many it got wrong in all.

    A rule counts as settled only if the report that was inferred from the same evidence is graded right on it.
    """
    inferred = examiner.grade_report(inferred_report)
    needed = Counter(rule for paper in exam.grades for rule in exam.tasks[paper.task].needs)
    wrong = Counter(
        rule for paper, grade in exam.grades.items() if not grade.right for rule in exam.tasks[paper.task].needs
    )
    mistaken = [
        target
        for target in examiner.targets
        if (target.id not in exam.report.found if target.altered else target.id in exam.report.accused)
    ]
    missed = [
        MissedRule(
            rule=target.id,
            altered=target.altered,
            truth=target.description,
            settled_by=settled[target.id],
            answers=needed[target.id],
            wrong=wrong[target.id],
        )
        for target in mistaken
        if target.id in settled
        and (target.id in inferred.found if target.altered else target.id not in inferred.accused)
    ]
    return sorted(missed, key=lambda each: -each.wrong), len(mistaken)
