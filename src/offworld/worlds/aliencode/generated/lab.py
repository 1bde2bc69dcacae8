"""One seed of a generated level, as the exploration protocol sees it."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import count, cycle, islice
from typing import Any

from offworld.core.streams import Stream
from offworld.exploration.forms import Form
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
from offworld.worlds.aliencode.generated import report, texts
from offworld.worlds.aliencode.generated.operations import OPERATIONS, RUN, Call, draw_call, draw_run
from offworld.worlds.aliencode.generated.paper import NoPaper, draw_paper, is_changed
from offworld.worlds.aliencode.generated.rules import Level, Rules, draw_rules
from offworld.worlds.aliencode.generated.running import Run, priced_probe
from offworld.worlds.aliencode.generated.tasks import Predict, grade_by_key
from offworld.worlds.aliencode.lab import CodeLab
from offworld.worlds.aliencode.language.limits import PROBE_LINES
from offworld.worlds.aliencode.language.machine import execute
from offworld.worlds.aliencode.mutations.catalogue import Catalogue

EXAMPLES = 10
MOST_PERCENT_BY_MANUAL = 5
FEWEST_CALLS_ON_EACH_SIDE = 3


def program_of(calls: list[Call]) -> str:
    return "\n".join(f"EMIT({call.text})" for call in calls)


class GeneratedLab:
    read_report = staticmethod(CodeLab.read_report)
    report_subject = None

    def __init__(self, level: Level, rules: Rules, seed: int, stream: Stream) -> None:
        """Raises `NoPaper`."""
        self.rules = rules
        self._level, self._seed = level, seed
        self.manual = texts.manual_pages(level)
        self.true_rules = texts.true_rules(rules, level)
        self.report_pages = (report.request(bool(level.remembering)),)
        programs = (program_of([draw_call(stream, name)]) for name in islice(cycle(OPERATIONS), EXAMPLES))
        self.examples = tuple(Evidence(program, self.probe(program).text) for program in programs)
        self.targets = tuple(
            Target(name, True, rules[name].text, rules[name].reserved)
            if name in rules
            else Target(name, False, f"{name} is as the manual says.", False)
            for name in OPERATIONS
        )
        self._items = {f"t{number:02}": item for number, item in enumerate(draw_paper(stream, rules, level), 1)}
        self.tasks = tuple(
            Task(
                id=task,
                band=("sound", "one rule", "two rules")[len(needs)],
                kind=item.kind,
                reserved=any(rules[name].reserved for name in needs),
                needs=needs,
                question=Question(item.puzzle.statement, item.puzzle),
                reference=item.puzzle.answer(rules),
            )
            for task, item in self._items.items()
            for needs in [tuple(name for name in item.operations if name in rules)]
        )

    @cached_property
    def fixed_probes(self) -> list[str]:
        """Those of the default terms."""
        return [probe for own in self.fixed_rounds(shares(self._level.budget, ROUNDS), PROBES) for probe in own]

    def fixed_rounds(self, allowances: Sequence[int], probes: int) -> list[list[str]]:
        """Random calls, one on each line. A run stays in one probe, and the last of a round may be short."""
        stream, length = Stream(0, "fixed probes"), self._level.run
        names = cycle(OPERATIONS)

        def round_of(allowance: int) -> list[str]:
            calls = min(allowance, probes * (PROBE_LINES // length) * length)
            runs = [draw_run(stream, next(names), min(length, calls - start)) for start in range(0, calls, length)]
            left = iter(runs)
            sizes = filter(None, shares(len(runs), probes))
            return [program_of([call for run in islice(left, size) for call in run]) for size in sizes]

        return list(map(round_of, allowances))

    def probe(self, text: str, allowance: int | None = None) -> ProbeResult:
        return priced_probe(text, self.rules, allowance)

    @staticmethod
    def read(question: Question, answer: str) -> bool:
        return bool(question.subject.read(answer))

    def form(self, question: Question) -> Form:
        form: Form = question.subject.form
        return form

    def report_form(self) -> Form:
        return report.FORM

    def grade(self, task: Task, answer: str) -> Grade:
        return grade_by_key(self.answer_key(task), answer)

    def grade_report(self, text: str) -> ReportGrade:
        return report.grade_report(text, self.rules, self._seed)

    def floor_answer(self, task: Task) -> str:
        return self._items[task.id].puzzle.answer({})

    def details(self, task: Task) -> dict[str, Any]:
        return {"operations": self._items[task.id].operations}

    def answer_key(self, task: Task) -> dict[str, Any]:
        return self._items[task.id].key

    def certify(self) -> Certificate:
        problems = [
            f"{task.id}'s reference is wrong." for task in self.tasks if not self.grade(task, task.reference).right
        ]
        predictions = {task: each.puzzle for task, each in self._items.items() if isinstance(each.puzzle, Predict)}
        for task, puzzle in predictions.items():
            printed = execute(puzzle.program, Run(self.rules).behaviours).output
            if not grade_by_key(self._items[task].key, printed).right:
                problems.append(f"{task}'s program prints {printed}.")
        by_manual = sum(self.grade(task, self.floor_answer(task)).right for task in self.tasks)
        if 100 * by_manual > MOST_PERCENT_BY_MANUAL * len(self.tasks):
            problems.append(f"Trusting the manual solves {by_manual} tasks.")
        calls = [call for puzzle in predictions.values() for call in puzzle.calls]
        sides = Counter((call.operation, is_changed(self.rules, call)) for call in calls)
        problems += [
            f"The rule of {name} decides too few calls in which it {'applies' if side else 'does not apply'}."
            for name in self.rules
            for side in (True, False)
            if sides[name, side] < FEWEST_CALLS_ON_EACH_SIDE
        ]
        uses = [sides[name, True] + sides[name, False] for name in OPERATIONS]
        if max(uses) - min(uses) > RUN:
            problems.append("Some operations come up more often than others.")
        if set(self.grade_report(report.write_report(self.rules)).found) != set(self.rules):
            problems.append("The true report does not find every rule.")
        facts = {"altered": len(self.rules), "tasks": len(self.tasks), "solved_by_the_manual": by_manual}
        return Certificate(facts, problems)


def generate(level: Level, catalogue: Catalogue, seed: int, scenario: str, split: Split) -> GeneratedLab:
    """Draws again until the seed is certified."""
    for attempt in count():
        rules = draw_rules(Stream(seed, "rules", *level.conditions, attempt), level, catalogue, split == "all")
        try:
            lab = GeneratedLab(level, rules, seed, Stream(seed, "paper", *level.conditions, attempt))
        except NoPaper:
            continue
        if not lab.certify().problems:
            break
    return lab
