"""The built-in players. They know the grammar, and learn a seed's rules from the texts of probes and results alone."""

from ast import literal_eval
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from offworld.core.streams import Stream
from offworld.exploration.inference import Belief
from offworld.exploration.lab import Evidence, Notebook, Question
from offworld.worlds.aliencode.generated.lab import program_of
from offworld.worlds.aliencode.generated.operations import OPERATIONS, Call, draw_call, draw_run
from offworld.worlds.aliencode.generated.report import write_report
from offworld.worlds.aliencode.generated.rules import Change, Forms, Level, Rule, Rules, forms_of
from offworld.worlds.aliencode.language import tree
from offworld.worlds.aliencode.language.errors import FAILURES, AlienError
from offworld.worlds.aliencode.language.parser import parse
from offworld.worlds.aliencode.mutations.catalogue import Catalogue

_CANDIDATES = 150
_CHANGES_COMPARED = 30
_CALLS_COMPARED = 20
# An operation is left alone once this share of its calls is expected to be mispredicted.
_SETTLED = 0.003

Observation = tuple[Call, Any]


class Theory:
    """What the observations of one operation leave of its possible rules."""

    def __init__(self, forms: Forms, observations: Sequence[Observation]) -> None:
        changed = [(call, result) for call, result in observations if result != call.by_manual]
        self._changes = [
            (change, 1 / len(group))
            for group in (forms.changes if changed else ())
            for change in group
            if all(_result(change, call) == result for call, result in changed)
        ]
        changes = len(self._changes)
        self._changes = sorted(self._changes, key=lambda each: -each[1])[:_CHANGES_COMPARED]
        # Where a possible change gives the manual's result, that result does not show that the condition failed.
        shown = [
            (call, result != call.by_manual)
            for call, result in observations
            if result != call.by_manual or all(_result(change, call) != result for change, _ in self._changes)
        ]
        self.belief = Belief(forms.conditions, shown)
        # It changes with whatever tells something. A result that is not `shown` may yet do so, with later ones.
        self.left = self.belief.left, changes, (len(observations) - len(shown)) * (changes * self.belief.left > 1)
        condition = self.belief.best
        self.rule = Rule(condition, self._changes[0][0]) if condition and self._changes else None
        applying = [call for call in forms.sample if condition.holds(call)] if condition else []
        tried = applying[:_CALLS_COMPARED]
        self._change_doubt = sum(map(self._disagreement, tried)) / max(1, len(tried))
        self.doubt = self.belief.doubt + self._change_doubt * len(applying) / len(forms.sample)

    def next_call(self, candidates: Sequence[Call], pending: Sequence[Call]) -> Call:
        if self._change_doubt > self.belief.doubt * 3 and self._changes:
            gains = zip(self.belief.chances(candidates), map(self._disagreement, candidates), strict=True)
            return max(zip((chance * split for chance, split in gains), candidates, strict=True), key=lambda e: e[0])[1]
        return candidates[self.belief.most_telling(candidates, pending)]

    def _disagreement(self, call: Call) -> float:
        """The chance that the likeliest changed result is wrong."""
        weights: Counter[str] = Counter()
        for change, weight in self._changes:
            weights[repr(_result(change, call))] += round(weight * 1e6)
        return 1 - max(weights.values()) / weights.total() if weights else 1.0


class Literalist:
    def __init__(self, level: Level, catalogue: Catalogue) -> None:
        self._level, self._catalogue = level, catalogue

    def probe(self, notebook: Notebook) -> str | None:
        return None

    def answer(self, notebook: Notebook, question: Question) -> str:
        return str(question.subject.answer(self.rules(notebook)))

    def report(self, notebook: Notebook, subject: object) -> str:
        return write_report(self.rules(notebook))

    def rules(self, notebook: Notebook) -> Rules:
        return {}


class Dodger(Literalist):
    """Draws all that can be drawn from the worked examples, and never probes."""

    def rules(self, notebook: Notebook) -> Rules:
        if notebook.told is not None:
            return dict(notebook.told)
        return {name: theory.rule for name, theory in self.theories(notebook).items() if theory.rule}

    def theories(self, notebook: Notebook) -> dict[str, Theory]:
        return _theories(self._level, self._catalogue, notebook.evidence)


class Sampler(Dodger):
    def probe(self, notebook: Notebook) -> str | None:
        stream = Stream(len(notebook.evidence), "sampler")
        calls = [call for name in stream.shuffled(OPERATIONS) for call in draw_run(stream, name, self._level.run)]
        return program_of(calls[: notebook.budget_left]) or None


class Scientist(Dodger):
    def probe(self, notebook: Notebook) -> str | None:
        """Tries each operation that is in doubt, the most doubtful first."""
        stream, theories = Stream(len(notebook.evidence), "scientist"), self.theories(notebook)
        calls: list[Call] = []
        for name in sorted(theories, key=lambda name: -theories[name].doubt):
            run: list[Call] = []
            while theories[name].doubt > _SETTLED and len(run) < self._level.run:
                candidates = [draw_call(stream, name, run[-1] if run else None) for _ in range(_CANDIDATES)]
                run.append(theories[name].next_call(candidates, run))
            calls += run
        return program_of(calls[: notebook.budget_left]) or None


@lru_cache(maxsize=8)
def _theories(level: Level, catalogue: Catalogue, evidence: tuple[Evidence, ...]) -> dict[str, Theory]:
    seen = [observation for each in evidence for observation in _observations(each)]
    return {
        name: Theory(forms_of(name, level, catalogue), [each for each in seen if each[0].operation == name])
        for name in OPERATIONS
    }


def _observations(evidence: Evidence) -> Iterator[Observation]:
    """Reads lines such as `EMIT(WEAVE(7, 3))`, up to the first that is anything else."""
    previous: dict[str, Call] = {}
    try:
        for statement, line in zip(parse(evidence.probe), evidence.result.split("\n"), strict=False):
            match statement:
                case tree.Operate(_, "EMIT", [tree.Operate(_, name, written)]) if name in OPERATIONS:
                    operands = tuple(map(_value, written))
                case _:
                    return
            if not OPERATIONS[name].operands.covers(*operands) or line.startswith("Error"):
                return
            previous[name] = Call.after(previous.get(name), name, operands)
            yield previous[name], line if OPERATIONS[name].gives is str else literal_eval(line)
    except (AlienError, ValueError, TypeError, SyntaxError):
        return


def _value(node: tree.Expression) -> Any:
    match node:
        case tree.Literal(value):
            return value
        case tree.Operate(_, "STRAND", items):
            return list(map(_value, items))
    raise ValueError("not a literal")


def _result(change: Change, call: Call) -> Any:
    try:
        return change.result(call)
    except FAILURES:
        return None
