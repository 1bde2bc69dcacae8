"""Checks that a world can be solved, and that the textbook answers, which trust the manual, fail in it."""

from collections import Counter
from collections.abc import Sequence

from offworld.exploration.lab import Certificate, Target, Task
from offworld.worlds.aliencode.mutations.drawing import ALTERED, RED_HERRINGS
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import LAYERS, Rules
from offworld.worlds.aliencode.tasks.needs import Ablation
from offworld.worlds.aliencode.tasks.predicting import Predicting
from offworld.worlds.aliencode.tasks.selection import BANDS, MOST_PREDICTIONS
from offworld.worlds.aliencode.tasks.writing import Writing

LEAST_MANUAL_FAILURES = 63
LEAST_INPUTS = 5


def certify(rules: Rules, targets: Sequence[Target], tasks: Sequence[tuple[Task, Writing | Predicting]]) -> Certificate:
    """Answers go through the same grader as a player's."""
    manual = Rules()
    ablation, trusting = Ablation(rules), Prelude(manual)
    problems = []
    passing = manual_failures = 0
    needed: set[str] = set()
    for task, item in tasks:
        grade = item.grade(task.reference, rules)
        passing += grade.right
        if not grade.right:
            problems.append(f"The reference answer to {task.id} fails. {grade.reason}")
        trusting_answer = item.answer(trusting)
        if not (grade := item.grade(trusting_answer, manual)).right:
            problems.append(f"The textbook answer to {task.id} fails under the manual. {grade.reason}")
        manual_failures += not item.grade(trusting_answer, rules).right
        needs = ablation.needs(item)
        needed.update(needs)
        if needs != task.needs:
            problems.append(f"{task.id} needs {', '.join(needs)}, but is marked as needing {', '.join(task.needs)}.")
        if isinstance(item, Writing) and len(item.cases) < LEAST_INPUTS:
            problems.append(f"{task.id} has fewer than {LEAST_INPUTS} private inputs.")

    altered = {target.id for target in targets if target.altered}
    bands = Counter(task.band for task, _ in tasks)
    predictions = sum(isinstance(item, Predicting) for _, item in tasks)
    layers = sum(not altered.isdisjoint(layer) for layer in LAYERS.values())
    checks = (
        (altered == rules.altered.keys(), "The targets marked as altered are not the altered ones."),
        (len(targets) == ALTERED + RED_HERRINGS, f"There are {len(targets)} targets."),
        (len(altered) == ALTERED, f"{len(altered)} targets are altered, not {ALTERED}."),
        (layers == len(LAYERS), f"Only {layers} layers are altered."),
        (bands == BANDS, f"The bands hold {dict(bands)}."),
        (predictions <= MOST_PREDICTIONS, f"{predictions} tasks ask for a prediction."),
        (len({task.question.statement for task, _ in tasks}) == len(tasks), "Two tasks are the same."),
        (manual_failures >= LEAST_MANUAL_FAILURES, f"Trusting the manual fails only {manual_failures} tasks."),
        (altered <= needed, f"No task needs {', '.join(sorted(altered - needed))}."),
    )
    facts = {
        "targets": len(targets),
        "altered": len(altered),
        "layers": layers,
        "tasks": dict(bands),
        "predictions": predictions,
        "references_passing": passing,
        "manual_failures": manual_failures,
        "rules_needed": len(needed),
    }
    return Certificate(facts, problems + [problem for holds, problem in checks if not holds])
