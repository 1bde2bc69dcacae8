"""Finds the rules that a task needs, by putting each one back in turn."""

from offworld.worlds.aliencode.language.errors import AlienError
from offworld.worlds.aliencode.language.expressions import Code
from offworld.worlds.aliencode.language.limits import STEPS
from offworld.worlds.aliencode.language.machine import Machine
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.language.vocabulary import SIGNATURES
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import Rules
from offworld.worlds.aliencode.tasks.family import FUNCTION
from offworld.worlds.aliencode.tasks.grading import Case, fresh, matches
from offworld.worlds.aliencode.tasks.predicting import Predicting
from offworld.worlds.aliencode.tasks.writing import Writing

# A solution that is off by one rule often loops for ever. It is given up once it takes several times the reference's
# steps, long before the real limit.
_FIRST_STEPS = 2000
_PATIENCE = 4


class Ablation:
    """A rule is needed if the textbook answer fails when adapted to all rules but that one. Other answers may not."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.prelude = Prelude(rules)
        self._trusting = Prelude(Rules())
        self._unaware = {target: Prelude(rules.put_back(target)) for target in rules.altered}
        self._machine = Machine(rules.behaviours)
        self._compiled: dict[str, list[Code]] = {}
        self._steps: dict[tuple[tuple[str, ...], str], int] = {}

    def needs(self, item: Writing | Predicting) -> tuple[str, ...]:
        return tuple(target for target in self._unaware if self.is_needed(item, target))

    def is_needed(self, item: Writing | Predicting, target: str) -> bool:
        solver = self._unaware[target]
        if isinstance(item, Writing) and target in SIGNATURES:
            # A solution that calls neither this operation nor a lost one rests on true beliefs alone.
            text = item.answer(solver)
            if not any(operation in text for operation in (target, *solver.lost)):
                return False
        return not self._solves(item, solver)

    def defeats_the_manual(self, item: Writing | Predicting) -> bool:
        return not self._solves(item, self._trusting)

    def _solves(self, item: Writing | Predicting, solver: Prelude) -> bool:
        if isinstance(item, Predicting):
            return item.answer(solver) == item.answer(self.prelude)
        attempt, reference = solver.functions(item.textbook), self.prelude.functions(item.textbook)
        return attempt == reference or all(self._passes(attempt, reference, case) for case in item.cases)

    def _passes(self, attempt: tuple[str, ...], reference: tuple[str, ...], case: Case) -> bool:
        passed = self._run(attempt, case, _FIRST_STEPS)
        if not passed and self._machine.meter.steps < 0:
            allowed = min(_PATIENCE * self._steps_of(reference, case), STEPS)
            return allowed > _FIRST_STEPS and self._run(attempt, case, allowed)
        return passed

    def _steps_of(self, reference: tuple[str, ...], case: Case) -> int:
        """Kept, since every rule of a task asks about the same runs."""
        key = reference, repr(case.arguments)
        if key not in self._steps:
            self._run(reference, case, STEPS)
            self._steps[key] = STEPS - self._machine.meter.steps
        return self._steps[key]

    def _run(self, functions: tuple[str, ...], case: Case, steps: int) -> bool:
        code = []
        for function in functions:
            if function not in self._compiled:
                self._compiled[function] = self._machine.compile(parse(function))
            code += self._compiled[function]
        try:
            return matches(case.expected, self._machine.call(code, FUNCTION, fresh(list(case.arguments)), steps))
        except AlienError:
            return False
