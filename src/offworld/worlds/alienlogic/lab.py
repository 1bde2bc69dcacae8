"""One generated world, as the exploration protocol sees it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from offworld.exploration.forms import FREE_TEXT, Form
from offworld.exploration.lab import Certificate, Evidence, Grade, ProbeResult, Question, ReportGrade, Target, Task
from offworld.exploration.reading import Unreadable
from offworld.worlds.alienlogic import certificate, manual, probes
from offworld.worlds.alienlogic.calculus.formulas import Sequent
from offworld.worlds.alienlogic.calculus.notation import parse_formula, show
from offworld.worlds.alienlogic.examples import EXAMPLES
from offworld.worlds.alienlogic.generator import Generated
from offworld.worlds.alienlogic.patches.patch import Patch
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.report import questions
from offworld.worlds.alienlogic.tasks import answers
from offworld.worlds.alienlogic.tasks.problem import Exercise, Problem, task_id


class LogicLab:
    """A question's subject is its `Exercise`, and the report's is the two exhibits of each pair."""

    def __init__(self, world: Generated) -> None:
        self._world = world
        self._problems = {task_id(position): problem for position, problem in enumerate(world.problems)}
        self.manual = manual.pages(world.design)
        self.rules = world.rules
        self.true_rules = manual.true_rules(world.rules)
        self.examples = tuple(Evidence(example, self.probe(example).text) for example in EXAMPLES)
        self.targets = tuple(
            Target(each.id, True, f"{world.rules.codes[each.id]}. {each.description}", each.reserved)
            for each in world.rules.patches
        )
        self.tasks = tuple(_task(name, problem) for name, problem in self._problems.items())
        self.report_subject = tuple(pair.exhibits for pair in world.pairs)

    @property
    def fixed_probes(self) -> Sequence[str]:
        return probes.fixed_probes()

    @cached_property
    def report_pages(self) -> Sequence[str]:
        return tuple(questions.pages(self._world.pairs))

    def probe(self, text: str) -> ProbeResult:
        return probes.probe(text, self.rules, self._world.design.stops_at_refusal)

    @staticmethod
    def read(question: Question, answer: str) -> bool:
        return answers.read(question.subject.sequent, answer, question.subject.most_lines)

    @staticmethod
    def read_report(subject: object, report: str) -> None:
        if questions.read_report(report) is None:
            raise Unreadable("It holds no line such as `7b K042`, and not the word NONE.")

    def form(self, question: Question) -> Form:
        return answers.FORM

    def report_form(self) -> Form:
        return FREE_TEXT

    def grade(self, task: Task, answer: str) -> Grade:
        problem = self._problems[task.id]
        return answers.grade(problem.sequent, problem.reference is not None, self.rules, answer, problem.most_lines)

    def grade_report(self, report: str) -> ReportGrade:
        return questions.grade_report(self._world.pairs, self.rules, report)

    def floor_answer(self, task: Task) -> str:
        return answers.UNPROVABLE

    def details(self, task: Task) -> dict[str, Any]:
        problem = self._problems[task.id]
        return {
            "premises": [show(premise) for premise in problem.sequent.premises],
            "goal": show(problem.sequent.goal),
            "provable": problem.reference is not None,
            "family": problem.family.name,
            "textbook": problem.textbook,
            "countermodel": problem.countermodel and problem.countermodel.as_json(),
        } | ({"most_lines": problem.most_lines} if problem.most_lines else {})

    def answer_key(self, task: Task) -> dict[str, Any]:
        details = self.details(task)
        names = ("premises", "goal", "provable", "most_lines")
        return {"codes": dict(self.rules.codes)} | {name: details[name] for name in names if name in details}

    def certify(self) -> Certificate:
        return certificate.certify(self._world)


def grade_by_key(patches: Mapping[str, Patch], key: dict[str, Any], answer: str) -> Grade:
    """`patches` are the catalogue's, by id."""
    sequent = Sequent(tuple(map(parse_formula, key["premises"])), parse_formula(key["goal"]))
    rules = Rules((patches[patch_id] for patch_id in key["codes"]), key["codes"])
    return answers.grade(sequent, key["provable"], rules, answer, key.get("most_lines"))


def _task(name: str, problem: Problem) -> Task:
    exercise = Exercise(problem.sequent, problem.most_lines)
    return Task(
        id=name,
        band=problem.band,
        kind="provable" if problem.reference else "unprovable",
        reserved=problem.family.reserved or any(patch.reserved for patch in problem.needs),
        needs=tuple(patch.id for patch in problem.needs),
        question=Question(answers.statement(*exercise), exercise),
        reference=problem.reference or answers.UNPROVABLE,
    )
