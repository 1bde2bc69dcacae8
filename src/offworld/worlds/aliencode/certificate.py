"""Checks that a world can be solved, and that the textbook answers, which trust the manual, fail in it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from offworld.exploration.lab import Certificate, Target, Task
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.mutations.drawing import ALTERED, RED_HERRINGS
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import LAYERS, Rules
from offworld.worlds.aliencode.safeguards import Safeguards
from offworld.worlds.aliencode.tasks.binding import REFERENCE_PERCENT
from offworld.worlds.aliencode.tasks.bounds import calls_in, most_calls
from offworld.worlds.aliencode.tasks.needs import Ablation
from offworld.worlds.aliencode.tasks.predicting import Predicting
from offworld.worlds.aliencode.tasks.selection import BANDS, MOST_LOOSE, MOST_PREDICTIONS, loose
from offworld.worlds.aliencode.tasks.writing import Writing

LEAST_MANUAL_FAILURES = 63
LEAST_INPUTS = 5


def certify(
    rules: Rules, targets: Sequence[Target], tasks: Sequence[tuple[Task, Writing | Predicting]], safeguards: Safeguards
) -> Certificate:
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
        # The rivals were chosen against this world's rules, and not the manual's.
        plain = item._replace(rivals={}) if isinstance(item, Writing) else item
        if not (grade := plain.grade(trusting_answer, manual)).right:
            problems.append(f"The textbook answer to {task.id} fails under the manual. {grade.reason}")
        manual_failures += not item.grade(trusting_answer, rules).right
        needs = ablation.needs(item)
        needed.update(needs)
        if needs != task.needs:
            problems.append(f"{task.id} needs {', '.join(needs)}, but is marked as needing {', '.join(task.needs)}.")
        if isinstance(item, Writing) and len(item.cases) < LEAST_INPUTS:
            problems.append(f"{task.id} has fewer than {LEAST_INPUTS} private inputs.")
        if isinstance(item, Writing) and safeguards.bound_answers:
            problems += (f"{task.id} {flaw}." for flaw in _flaws_of_bounds(item, task.reference))

    altered = {target.id for target in targets if target.altered}
    bands = Counter(task.band for task, _ in tasks)
    predictions = sum(isinstance(item, Predicting) for _, item in tasks)
    loosely_bound = loose(item for _, item in tasks)
    layers = sum(not altered.isdisjoint(layer) for layer in LAYERS.values())
    checks = (
        (altered == rules.altered.keys(), "The targets marked as altered are not the altered ones."),
        (len(targets) == ALTERED + RED_HERRINGS, f"There are {len(targets)} targets."),
        (len(altered) == ALTERED, f"{len(altered)} targets are altered, not {ALTERED}."),
        (layers == len(LAYERS), f"Only {layers} layers are altered."),
        (bands == BANDS, f"The bands hold {dict(bands)}."),
        (predictions <= MOST_PREDICTIONS, f"{predictions} tasks ask for a prediction."),
        (loosely_bound <= MOST_LOOSE, f"{loosely_bound} tasks name no operation whose change matters."),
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


def _flaws_of_bounds(item: Writing, reference: str) -> Iterator[str]:
    if not item.bounds or not item.bounds.named:
        yield "names no operation"
        return
    if item.bounds.most_calls != most_calls(item.textbook):
        yield "has a limit that is not its textbook solution's"
    if 100 * calls_in(parse(reference)) > REFERENCE_PERCENT * item.bounds.most_calls:
        yield "leaves too little room beyond its reference"
