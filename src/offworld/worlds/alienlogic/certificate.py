"""Checks a world from the texts that it shows, with the checker and the countermodels' verifier. It never searches."""

from collections import Counter
from collections.abc import Iterator, Sequence

from offworld.exploration.lab import Certificate
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.notation import parse_formula, show
from offworld.worlds.alienlogic.calculus.reader import numbered_rows
from offworld.worlds.alienlogic.checker import Verdict, check_text
from offworld.worlds.alienlogic.countermodels.verify import flaw
from offworld.worlds.alienlogic.examples import are_telling, unshown
from offworld.worlds.alienlogic.generator import Generated
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.patching import FEWEST_CUTS, MOST_CUTS, PATCHES
from offworld.worlds.alienlogic.report.pairs import PAIRS_PER_PATCH, Pair
from offworld.worlds.alienlogic.tasks.blankets import leaves_room, line_limit, yields_to_blanket
from offworld.worlds.alienlogic.tasks.problem import (
    BANDS,
    FEWEST_QUANTIFIED,
    UNPROVABLE_BAND,
    Problem,
    band_of,
    task_id,
)
from offworld.worlds.alienlogic.tasks.twins import MOST_TWINS, look_of


def certify(world: Generated) -> Certificate:
    rules, tasks = world.rules, world.problems
    textbook = [check_text(task.textbook, rules) if task.textbook else None for task in tasks]
    problems = [
        f"Task {task_id(position)}: {fault}"
        for position, task in enumerate(tasks)
        for fault in _task_faults(task, textbook[position], rules)
    ]
    met = {refusal.code for verdict in textbook if verdict for refusal in verdict.refusals}
    problems += [
        f"{patch.id} refuses no textbook proof." for patch in rules.patches if rules.codes[patch.id] not in met
    ]
    problems += _report_faults(world.pairs, rules)
    if not are_telling(rules):
        problems.append("The worked examples lack an accepted proof, or one that a patch refuses.")

    if world.design.guarded:
        problems += _guard_faults(tasks, rules)

    bands = Counter(task.band for task in tasks)
    counts = {
        "patches": (len(set(rules.codes.values())), PATCHES, PATCHES),
        "cuts": (len(rules.cuts), FEWEST_CUTS, MOST_CUTS),
        "tasks": (len({(frozenset(task.sequent.premises), task.sequent.goal) for task in tasks}), 70, 70),
        "provable": (len(tasks) - bands[UNPROVABLE_BAND], 45, 45),
        **{band: (bands[band], *wanted) for band, wanted in world.design.bands.items()},
        "classically_valid_unprovable": (
            sum(task.band == UNPROVABLE_BAND and task.textbook is not None for task in tasks),
            world.design.fewest_valid_unprovable,
            BANDS[UNPROVABLE_BAND],
        ),
        "quantified": (sum(task.sequent.quantified for task in tasks), FEWEST_QUANTIFIED, len(tasks)),
    }
    for name, (count, fewest, most) in counts.items():
        if not fewest <= count <= most:
            problems.append(f"The count of {name} is {count}, and should be from {fewest} to {most}.")
    facts = {name: count for name, (count, _, _) in counts.items()}
    return Certificate(facts | {"report_pairs": len(world.pairs)}, problems)


def _task_faults(task: Problem, textbook: Verdict | None, rules: Rules) -> Iterator[str]:
    # As a player reads it, so that a fault in the notation cannot hide.
    *premises, goal = (parse_formula(show(formula)) for formula in task.sequent.formulas)
    sequent = Sequent(tuple(premises), goal)
    if textbook and (textbook.mistake or textbook.sequent != sequent):
        yield "the textbook proof is no proof of it."
    if task.band == UNPROVABLE_BAND:
        fault = flaw(task.countermodel, sequent, rules) if task.countermodel else "There is none."
        if fault:
            yield f"the countermodel fails. {fault}"
        return
    reference = check_text(task.reference or "", rules)
    if not reference.accepted or reference.sequent != sequent:
        yield "the reference is not an accepted proof of it."
    refusing = {refusal.code for refusal in textbook.refusals} if textbook else None
    if refusing is None or band_of(len(refusing)) != task.band or refusing != {rules.codes[p.id] for p in task.needs}:
        yield "its band or its needs differ from the patches that refuse its textbook proof."


def _guard_faults(tasks: Sequence[Problem], rules: Rules) -> Iterator[str]:
    hidden = unshown(rules)
    for position, task in enumerate(tasks):
        textbook = check_text(task.textbook or "", rules).lines
        name, limit = f"Task {task_id(position)}", line_limit(len(textbook))
        if task.most_lines != limit:
            yield f"{name}: its limit of lines does not follow from its textbook proof."
        if task.reference and not leaves_room(len(numbered_rows(task.reference)), limit):
            yield f"{name}: the reference leaves too few lines to spare."
        if task.reference and yields_to_blanket(textbook, hidden, limit):
            yield f"{name}: a blanket way round solves it."
    looks = Counter((look_of(task.sequent.goal, rules), task.band == UNPROVABLE_BAND) for task in tasks)
    for look in dict.fromkeys(look for look, _ in looks):
        provable, unprovable = looks[look, False], looks[look, True]
        if not unprovable <= provable <= MOST_TWINS * unprovable:
            yield f"Of the goals like {look.outline}, {provable} are provable and {unprovable} are not."


def _report_faults(pairs: Sequence[Pair], rules: Rules) -> Iterator[str]:
    for number, (patch, exhibits, breach) in enumerate(pairs, 1):
        wanted = [rules.codes[patch.id]] if patch in rules.patches else []
        codes = [exhibit.codes(rules) for exhibit in exhibits]
        if codes[breach] != wanted or codes[1 - breach]:
            yield f"Pair {number} of the rule report does not isolate {patch.id}."
    asked = Counter(pair.patch for pair in pairs)
    for patch in rules.patches:
        if asked[patch] != PAIRS_PER_PATCH:
            yield f"The rule report has {asked[patch]} pairs for {patch.id}."
