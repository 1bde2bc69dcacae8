"""One seed of a generated level, as the exploration protocol sees it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, islice
from typing import Any

from offworld.core.errors import OffworldError
from offworld.core.streams import Stream
from offworld.exploration.forms import Form
from offworld.exploration.grammar import Condition
from offworld.exploration.lab import (
    Certificate,
    Evidence,
    Grade,
    ProbeResult,
    Question,
    ReportGrade,
    Split,
    Target,
    Task,
)
from offworld.exploration.protocol import PROBES, ROUNDS, shares
from offworld.exploration.texts import entry
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.lines import render, rows
from offworld.worlds.alienlogic.calculus.notation import parse_formula
from offworld.worlds.alienlogic.checker import check_text
from offworld.worlds.alienlogic.countermodels.verify import flaw
from offworld.worlds.alienlogic.generated import probing, report, texts
from offworld.worlds.alienlogic.generated.conditions import (
    Conditions,
    GeneratedRules,
    Level,
    Use,
    draw_conditions,
    terms_by_text,
)
from offworld.worlds.alienlogic.generated.gates import GATED, draw_gate
from offworld.worlds.alienlogic.generated.paper import OPEN_ROUTES, Item, draw_paper
from offworld.worlds.alienlogic.generated.routes import GOAL, Trial, sequent_of
from offworld.worlds.alienlogic.patches.patch import Kind
from offworld.worlds.alienlogic.patches.rules import STANDARD
from offworld.worlds.alienlogic.tasks import answers
from offworld.worlds.alienlogic.tasks.problem import task_id

FEWEST_TASKS_ON_EACH_SIDE = 2

_ATTEMPTS = 60
# The gated rules with boxes, whose probes are the hardest to lay out.
_SHOWN = ("IMPL_I", "OR_E")


class GeneratedLab:
    """A question's subject is its routes, and the report's is its uses."""

    def __init__(self, level: Level, catalogue: tuple[Kind, ...], conditions: Conditions, stream: Stream) -> None:
        self.rules = GeneratedRules(conditions, catalogue)
        self._level = level
        self.manual = texts.manual_pages(level)
        self.true_rules = texts.true_rules(self.rules, level)
        shown = [probing.probe_of([[Trial(draw_gate(stream, rule))]]) for rule in _SHOWN]
        self.examples = tuple(Evidence(each, self.probe(each).text) for each in (*shown, *texts.PLAIN_EXAMPLES))
        patched = {each.rule: Target(each.id, True, each.description, each.reserved) for each in self.rules.patches}
        self.targets = tuple(
            patched.get(rule) or Target(rule, False, f"{rule} is as the manual says.", False) for rule in GATED
        )
        self.items = {task_id(position): item for position, item in enumerate(draw_paper(stream, self.rules))}
        self.tasks = tuple(self._task(name, item) for name, item in self.items.items())
        self.report_subject = tuple(report.as_shown(use, level) for use in report.draw_uses(stream, conditions))
        self.report_pages = report.pages(self.report_subject, level)

    @cached_property
    def fixed_probes(self) -> list[str]:
        """Those of the default terms."""
        return [probe for own in self.fixed_rounds(shares(self._level.budget, ROUNDS), PROBES) for probe in own]

    def fixed_rounds(self, allowances: Sequence[int], probes: int) -> list[list[str]]:
        """Random gates."""
        stream = Stream(0, "fixed probes")
        rules = (rule for _ in count() for rule in stream.shuffled(GATED))
        return [
            [self._fixed_probe(stream, rules, cost) for cost in shares(each, probes) if cost] for each in allowances
        ]

    def _fixed_probe(self, stream: Stream, rules: Iterator[str], cost: int) -> str:
        """A refusal leaves the rest of its proof unchecked and unpaid, so further proofs make up the cost."""
        proofs: list[str] = []
        spent = 0
        while spent < cost:
            wanted = list(islice(rules, min(cost - spent, probing.PROBE_PROOFS)))
            for proof in probing.random_probe(stream, wanted, self._level).split("\n\n"):
                text = "\n\n".join([*proofs, proof])
                result = self.probe(text)
                # The probe has passed a limit if it is refused, or too long to be shown whole.
                if result.units <= spent or text not in entry("Probe", Evidence(text, result.text)):
                    return "\n\n".join(proofs)
                proofs.append(proof)
                spent = result.units
        return "\n\n".join(proofs)

    def probe(self, text: str, allowance: int | None = None) -> ProbeResult:
        return probing.probe(text, self.rules, allowance)

    @staticmethod
    def read(question: Question, answer: str) -> bool:
        return answers.read(sequent_of(question.subject), answer)

    @staticmethod
    def read_report(subject: Sequence[Use], text: str) -> None:
        report.read_report(subject, text)

    def form(self, question: Question) -> Form:
        return answers.FORM

    def report_form(self) -> Form:
        return report.form(self.report_subject, self._level)

    def grade(self, task: Task, answer: str) -> Grade:
        item = self.items[task.id]
        return answers.grade(item.sequent, bool(item.open), self.rules, answer)

    def grade_report(self, text: str) -> ReportGrade:
        return report.grade_report(self.report_subject, self.rules.conditions, text)

    def floor_answer(self, task: Task) -> str:
        return answers.UNPROVABLE

    def details(self, task: Task) -> dict[str, Any]:
        item = self.items[task.id]
        return {
            "premises": list(map(str, item.sequent.premises)),
            "goal": str(GOAL),
            "provable": bool(item.open),
            "routes": [
                {"rules": [gate.rule for gate in route.gates], "closed_by": stop.rule if stop else None}
                for route in item.routes
                for stop in [route.closed_at(self.rules)]
            ],
            "countermodel": None if item.open else item.countermodel(self.rules).as_json(),
        }

    def answer_key(self, task: Task) -> dict[str, Any]:
        item = self.items[task.id]
        conditions = {
            rule: [[[sign, term.text] for sign, term in terms], *test]
            for rule, (terms, *test) in self.rules.conditions.items()
        }
        return {
            "conditions": conditions,
            "premises": list(map(str, item.sequent.premises)),
            "provable": bool(item.open),
        }

    def certify(self) -> Certificate:
        problems = [f"{task.id}: {problem}" for task in self.tasks for problem in self._problems_of(task)]
        opened = Counter(len(item.open) for item in self.items.values())
        if opened != OPEN_ROUTES:
            problems.append(f"The tasks, by their number of open routes, are {dict(opened)}.")
        refusing = Counter(rule for task in self.tasks for rule in task.needs)
        passing = Counter(
            gate.rule
            for task in self.tasks
            if len(routes := self.items[task.id].open) == 1
            for gate in routes[0].gates
            if gate.rule not in task.needs
        )
        problems += [
            f"The patch of {rule} decides too few tasks by {side} a line."
            for rule in self.rules.conditions
            for side, tasks in (("refusing", refusing), ("passing", passing))
            if tasks[rule] < FEWEST_TASKS_ON_EACH_SIDE
        ]
        if self.grade_report(report.write_report(())).found:
            problems.append("An empty report finds a patch.")
        return Certificate(
            {"patches": len(self.rules.conditions), "tasks": len(self.tasks), "unprovable": opened[0]}, problems
        )

    def _problems_of(self, task: Task) -> Iterator[str]:
        item = self.items[task.id]
        if not (grade := self.grade(task, task.reference)).right:
            yield f"Its reference is wrong. {grade.reason}"
        if fault := flaw(item.countermodel(self.rules), sequent_of(item.closed), self.rules):
            yield f"Its closed routes have no countermodel. {fault}"
        if not all(check_text(render(next(route.proofs())), STANDARD).accepted for route in item.routes):
            yield "A route fails by the manual, so it can be ruled out with no probe."
        if sorted(gate.rule for route in item.routes for gate in route.gates) != sorted(GATED):
            yield "It does not use every gated rule once."

    def _task(self, name: str, item: Item) -> Task:
        proof, needs = item.proof(self.rules), item.needs(self.rules)
        return Task(
            id=name,
            band="unprovable" if not item.open else "detour" if item.detours(self.rules) else "direct",
            kind="provable" if item.open else "unprovable",
            reserved=any(self.rules.conditions[rule].reserved for rule in needs),
            needs=needs,
            question=Question(texts.statement(item.routes), item.routes),
            reference=rows(proof) if proof else answers.UNPROVABLE,
        )


def generate(level: Level, catalogue: tuple[Kind, ...], seed: int, scenario: str, split: Split) -> GeneratedLab:
    """Draws papers until the seed is certified."""
    conditions = draw_conditions(Stream(seed, "patches"), level, catalogue, split == "all")
    labs = (GeneratedLab(level, catalogue, conditions, Stream(seed, "paper", attempt)) for attempt in range(_ATTEMPTS))
    if lab := next((lab for lab in labs if not lab.certify().problems), None):
        return lab
    raise OffworldError(f"No certified AlienLogic exam came of {_ATTEMPTS} attempts. A kind of patch may be at fault.")


def grade_by_key(catalogue: tuple[Kind, ...], key: dict[str, Any], answer: str) -> Grade:
    known = terms_by_text(catalogue)
    conditions = {
        rule: Condition(tuple((sign, known[text]) for sign, text in terms), *test)
        for rule, (terms, *test) in key["conditions"].items()
    }
    sequent = Sequent(tuple(map(parse_formula, key["premises"])), GOAL)
    return answers.grade(sequent, key["provable"], GeneratedRules(conditions, catalogue), answer)
