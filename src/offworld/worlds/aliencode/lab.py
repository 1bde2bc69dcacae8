"""One AlienCode world, as the exploration protocol sees it."""

from functools import cached_property, lru_cache
from typing import Any

from offworld.core.errors import unknown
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
from offworld.exploration.reading import Unreadable
from offworld.worlds.aliencode.answer_keys import write_key
from offworld.worlds.aliencode.certificate import certify
from offworld.worlds.aliencode.generator import Design, designs
from offworld.worlds.aliencode.language.probing import probe, rationed
from offworld.worlds.aliencode.language.stack import HEADROOM
from offworld.worlds.aliencode.manual import manual_pages, true_rules
from offworld.worlds.aliencode.mutations.catalogue import CATALOGUE, Catalogue
from offworld.worlds.aliencode.probes import EXAMPLES, FIXED_PROBES
from offworld.worlds.aliencode.report.grading import grade_report
from offworld.worlds.aliencode.report.reading import read_report
from offworld.worlds.aliencode.report.request import REQUEST
from offworld.worlds.aliencode.restoration.prelude import Prelude
from offworld.worlds.aliencode.rules import TARGETS, Rules
from offworld.worlds.aliencode.safeguards import UNGUARDED, Safeguards
from offworld.worlds.aliencode.tasks.grading import read_function
from offworld.worlds.aliencode.tasks.outputs import is_plain_output
from offworld.worlds.aliencode.tasks.predicting import Predicting, Puzzle

SCENARIOS = {
    "generated": "A new world for each seed, with 23 of 31 rules altered.",
    "classic": "The same for every seed, with the rules that ExplorationBench made public.",
}


class CodeLab:
    fixed_probes = FIXED_PROBES
    report_pages = (REQUEST,)
    report_subject = TARGETS

    def __init__(self, design: Design, catalogue: Catalogue = CATALOGUE, safeguards: Safeguards = UNGUARDED) -> None:
        self.manual = manual_pages(safeguards)
        self._safeguards = safeguards
        self._catalogue = catalogue
        self.rules = rules = design.rules
        self.true_rules = true_rules(rules)
        self.examples = tuple(Evidence(example, self.probe(example).text) for example in EXAMPLES)
        self.targets = tuple(
            Target(target, True, change.description, catalogue.kind_of[change].reserved)
            if (change := rules.altered.get(target))
            else Target(target, False, f"{target} is as the manual says.", False)
            for target in TARGETS
            if target in rules.altered or target in design.red_herrings
        )
        reserved = {target.id for target in self.targets if target.reserved}
        prelude = Prelude(rules)
        self._chosen = {f"t{number:02}": chosen for number, chosen in enumerate(design.tasks, 1)}
        self.tasks = tuple(
            Task(
                id=task_id,
                band=band,
                kind="predict" if isinstance(item, Predicting) else "write",
                reserved=family.reserved or not reserved.isdisjoint(needs),
                needs=needs,
                question=item.question,
                reference=item.answer(prelude),
            )
            for task_id, (band, family, item, needs) in self._chosen.items()
        )

    def probe(self, text: str) -> ProbeResult:
        return probe(text, rationed(self.rules.behaviours, self._safeguards.probe_calls))

    @staticmethod
    def read(question: Question, answer: str) -> bool:
        if isinstance(question.subject, Puzzle):
            return is_plain_output(answer)
        return read_function(answer, question.subject.bounds).plain

    @staticmethod
    def read_report(subject: object, report: str) -> None:
        with HEADROOM:
            read = read_report(report)
        if read.broken:
            raise Unreadable(f"These entries are not valid AlienCode: {', '.join(read.broken)}.")
        if not read.readable:
            raise Unreadable("It holds no entry in any of the three forms.")

    def grade(self, task: Task, answer: str) -> Grade:
        return self._chosen[task.id].item.grade(answer, self.rules)

    def grade_report(self, report: str) -> ReportGrade:
        return grade_report(report, self.rules, self._catalogue)

    def floor_answer(self, task: Task) -> str:
        return self._chosen[task.id].item.answer(Prelude(Rules()))

    def details(self, task: Task) -> dict[str, Any]:
        chosen = self._chosen[task.id]
        return {"family": chosen.family.name, **chosen.item.details()}

    def answer_key(self, task: Task) -> dict[str, Any]:
        return write_key(self.rules, self._chosen[task.id].item)

    def certify(self) -> Certificate:
        return self._certificate

    @cached_property
    def _certificate(self) -> Certificate:
        """A lab never changes, so the check that admitted it need not be run again."""
        tasks = [(task, self._chosen[task.id].item) for task in self.tasks]
        return certify(self.rules, self.targets, tasks, self._safeguards)


def generate(
    seed: int, scenario: str, split: Split, catalogue: Catalogue = CATALOGUE, safeguards: Safeguards = UNGUARDED
) -> CodeLab:
    if scenario not in SCENARIOS:
        raise unknown("scenario", scenario, SCENARIOS)
    return _generated(None if scenario == "classic" else seed, split, catalogue, safeguards)


@lru_cache(maxsize=16)
def _generated(seed: int | None, split: Split, catalogue: Catalogue, safeguards: Safeguards) -> CodeLab:
    labs = (CodeLab(design, catalogue, safeguards) for design in designs(seed, split, catalogue, safeguards))
    return next(lab for lab in labs if not (safeguards.certified and lab.certify().problems))
