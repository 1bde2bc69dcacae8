"""A generated rule: when a condition holds of a call, its result is changed."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple

from offworld.core.streams import Stream
from offworld.exploration.grammar import Condition, Grammar, Term
from offworld.worlds.aliencode import rules as catalogued
from offworld.worlds.aliencode.generated.formulas import compiled, in_aliencode
from offworld.worlds.aliencode.generated.operations import (
    NUMBERS,
    OPERATIONS,
    RUN,
    Call,
    Operation,
    change_forms,
    draw_run,
)
from offworld.worlds.aliencode.language.errors import FAILURES
from offworld.worlds.aliencode.language.limits import Meter
from offworld.worlds.aliencode.language.vocabulary import EXTREMES
from offworld.worlds.aliencode.mutations.catalogue import Catalogue

_SAMPLED_RUNS = 150
_TRIED_CALLS = 60
# A change that often gives the manual's result would hide where its condition holds.
_MOST_UNCHANGED = 3
_LARGEST_RESULT = 300


class Level(NamedTuple):
    """`conditions` has the number of terms in the condition of each altered rule, and `change` the most in a change.

    `remembering` of those conditions rest on earlier calls. `budget` counts the operations that probes may run.
    With `needs_conditions`, knowing the changes alone does not settle a `find` task. A rough guess comes near
    a comparison, so `only_remainders` is harder.
    """

    conditions: tuple[int, ...]
    change: int
    remembering: int
    budget: int
    needs_conditions: bool = False
    only_remainders: bool = False

    @property
    def run(self) -> int:
        """How many calls of one operation a probe needs in a row, to show all that a rule may depend on."""
        return RUN if self.remembering else 1


class Change(NamedTuple):
    """`code` gives AlienCode statements that deliver the result, from the operands and the manual's result `r`."""

    text: str
    result: Callable[[Call], Any]
    code: Callable[[], str]
    reserved: bool


class Rule(NamedTuple):
    condition: Condition
    change: Change

    @property
    def reserved(self) -> bool:
        return self.condition.reserved or self.change.reserved

    @property
    def text(self) -> str:
        return f"When {self.condition.text}, {self.change.text}"


Rules = Mapping[str, Rule]


def result_of(rules: Rules, call: Call) -> Any:
    rule = rules.get(call.operation)
    return rule.change.result(call) if rule and rule.condition.holds(call) else call.by_manual


class Forms:
    """Every rule that one operation can have at one level."""

    def __init__(self, operation: Operation, level: Level, catalogue: Catalogue) -> None:
        self._operation, self._level, self._catalogue = operation, level, catalogue
        operands = operation.operands
        self.parameters = (*operands.names, "n", "p")
        self._plain = [self._term(text) for text in operands.terms.split("; ")]
        self.remembered = [self._term(text) for text in operands.remembered.split("; ")] if level.remembering else []
        stream = Stream(0, "sample", operation.name)
        self.sample = [call for _ in range(_SAMPLED_RUNS) for call in draw_run(stream, operation.name, RUN)]

    @cached_property
    def conditions(self) -> Grammar:
        terms, level = [*self._plain, *self.remembered], self._level
        return Grammar(terms, self.sample, Counter(level.conditions), level.only_remainders)

    @cached_property
    def changes(self) -> list[list[Change]]:
        """In groups that are equally likely. The catalogue's changes to this operation make one."""
        # Small amounts keep the arithmetic short.
        small = [term for term in self._plain if max(map(term.value, self.sample)) <= 10]
        reserved = [term.text for term in small if term.reserved]
        groups = [
            [self._formula(text, any(term in text for term in reserved)) for text in group]
            for group in change_forms(self._operation, [term.text for term in small], self._level.change)
        ]
        # FUSE's changes say in which order it takes its operands, which is no result.
        listed = self._catalogue.changes[self._operation.name] if self._operation.gives is not str else ()
        # A hole in a task takes one expression.
        listed = tuple(each for each in listed if self._operation.operands is not NUMBERS or "\n" not in each.meaning)
        return [*groups, *filter(None, [list(filter(self.is_plain, map(self._listed, listed)))])]

    def draw(self, stream: Stream, length: int, remembers: bool, with_reserved: bool) -> Rule:
        while True:
            condition = self.conditions.draw(stream, length, with_reserved)
            if remembers == any(term in self.remembered for _, term in condition.terms):
                break
        applying = [call for call in self.sample if condition.holds(call)]
        while True:
            change = stream.choice(stream.choice(self.changes))
            if (with_reserved or not change.reserved) and self.is_plain(change, applying):
                return Rule(condition, change)

    def is_plain(self, change: Change, calls: list[Call] | None = None) -> bool:
        """Whether it nearly always shows, and always gives a small value of the manual's type."""
        tried = (calls or self.sample)[:_TRIED_CALLS]
        try:
            results = [change.result(call) for call in (calls or self.sample)]
        except FAILURES:
            return False
        gives: Any = self._operation.gives
        return (
            all(type(each) is gives and (abs(each) <= _LARGEST_RESULT if gives is int else each) for each in results)
            and sum(each == call.by_manual for each, call in zip(results, tried, strict=False)) <= _MOST_UNCHANGED
        )

    def _term(self, text: str) -> Term:
        value = compiled(text.removesuffix("*"), self.parameters)
        return Term(text.removesuffix("*"), lambda call: value(*call.values), text.endswith("*"))

    def _formula(self, text: str, reserved: bool) -> Change:
        def result(call: Call) -> Any:
            return compiled(text, ("r", *self.parameters))(call.by_manual, *call.values)

        return Change(f"it gives {text}.", result, lambda: f"DELIVER {in_aliencode(text)}", reserved)

    def _listed(self, change: catalogued.Change) -> Change:
        takes_a_list = change.target in EXTREMES

        def result(call: Call) -> Any:
            operands = [list(each) if isinstance(each, list) else each for each in call.operands]
            return change.behaviour(Meter(), *([operands] if takes_a_list else operands))

        code = change.meaning.replace("values", "STRAND(a, b)") if takes_a_list else change.meaning
        return Change(change.description, result, lambda: code, self._catalogue.kind_of[change].reserved)


@cache
def forms_of(operation: str, level: Level, catalogue: Catalogue) -> Forms:
    return Forms(OPERATIONS[operation], level, catalogue)


def draw_rules(stream: Stream, level: Level, catalogue: Catalogue, with_reserved: bool) -> Rules:
    altered = stream.shuffled(OPERATIONS)[: len(level.conditions)]
    drawn = {
        name: forms_of(name, level, catalogue).draw(stream, length, number < level.remembering, with_reserved)
        for number, (name, length) in enumerate(zip(altered, stream.shuffled(level.conditions), strict=True))
    }
    return {name: drawn[name] for name in OPERATIONS if name in drawn}
