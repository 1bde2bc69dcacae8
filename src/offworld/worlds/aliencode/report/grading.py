"""Grades a rule report by what its functions do."""

from collections.abc import Callable, Container, Iterable
from functools import cache
from typing import Any

from offworld.exploration.lab import ReportGrade
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import FAILURES, AlienError
from offworld.worlds.aliencode.language.expressions import Code
from offworld.worlds.aliencode.language.machine import Machine
from offworld.worlds.aliencode.language.operations import MANUAL
from offworld.worlds.aliencode.language.stack import HEADROOM
from offworld.worlds.aliencode.language.vocabulary import SIGNATURES
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE, Catalogue
from offworld.worlds.aliencode.report.reading import read_report
from offworld.worlds.aliencode.rules import TARGETS, Change, Rules
from offworld.worlds.aliencode.samples import REFUSED, SAMPLES, effect, observe
from offworld.worlds.aliencode.tasks.grading import Case, fresh, matches

# Ample for the small inputs, and it keeps forty endless loops short.
STEPS = 50_000
_REORDERING = ("STRAND", "KNOT", "FUSE", "EMIT")


def grade_report(text: str, rules: Rules, catalogue: Catalogue = CATALOGUE) -> ReportGrade:
    def is_true(machine: Machine, code: list[Code], function: tree.Craft, target: str) -> bool:
        cases = private_cases(target, rules.altered.get(target), catalogue)
        return all(_agrees(machine, code, function, target, case) for case in cases)

    return grade_entries(text, TARGETS, rules.altered, is_true)


def grade_entries(
    text: str,
    targets: Iterable[str],
    altered: Container[str],
    is_true: Callable[[Machine, list[Code], tree.Craft, str], bool],
) -> ReportGrade:
    """A true function finds an altered target, and a false one accuses a sound target."""
    found, accused = [], []
    with HEADROOM:
        report = read_report(text)
        machine = Machine(MANUAL)
        helpers = machine.compile(list(report.helpers))
        for target in targets:
            if function := report.functions.get(target):
                # Many entries may call their function the same, so this one is defined last.
                agrees = is_true(machine, [*helpers, *machine.compile([function])], function, target)
                if target in altered and agrees:
                    found.append(target)
                elif target not in altered and not agrees:
                    accused.append(target)
    return ReportGrade(tuple(found), tuple(accused), report.readable)


@cache
def private_cases(target: str, change: Change | None, catalogue: Catalogue = CATALOGUE) -> list[Case]:
    """The usual samples, and an unusual one only where it alone tells the truth from something in the catalogue."""
    truth = change.behaviour if change else MANUAL[target]
    usual, unusual = (
        [Case(sample, seen) for sample in samples if (seen := observe(target, truth, sample)) is not REFUSED]
        for samples in SAMPLES[target]
    )
    others = [each.behaviour for each in catalogue.changes[target] if each != change]
    rivals = others + ([MANUAL[target]] if change else [])
    close = [rival for rival in rivals if all(matches(seen, observe(target, rival, sample)) for sample, seen in usual)]
    return usual + [
        case
        for case in unusual
        if any(not matches(case.expected, observe(target, rival, case.arguments)) for rival in close)
    ]


def _agrees(machine: Machine, code: list[Code], function: tree.Craft, target: str, case: Case) -> bool:
    operands = fresh(case.arguments)
    # A literal's function may leave out `inside`.
    arguments = operands if target in SIGNATURES else operands[: len(function.parameters)]
    try:
        result: Any = machine.call(code, function.name, list(arguments), STEPS)
        if target in _REORDERING and isinstance(result, list | tuple):
            result = MANUAL[target](machine.meter, list(result))
    except (AlienError, *FAILURES):
        return False
    return matches(case.expected, effect(target, result, operands))
