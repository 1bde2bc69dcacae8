"""The conditions under which a generated patch refuses a line, such as `(atoms(L) + nots(R)) % 2 == 1`.

A condition on the formula alone makes a cut. One that also reads the line's place makes a detour.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from offworld.core.streams import Stream
from offworld.exploration.grammar import SHARES, Condition, Grammar, Term
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.generated.gates import GATED, Counts, Gate, counts, draw_gate
from offworld.worlds.alienlogic.patches.patch import Kind, Move, Patch, Way
from offworld.worlds.alienlogic.patches.rules import Rules

_SAMPLE = 400
# Conditions are tried on the sample in this many parts, to save memory.
_CHUNKS = 16
# Most of an exam's routes are closed. If few were by chance, the choice of tasks would show the conditions.
_LEAST_PERCENT_CUT = 35
_LEAST_PERCENT_DETOURED = 30
_RESERVED = ("depth(L)", "depth(R)")
# Rules on the same connective share their sample, and where they can their grammar, which is slow to build.
_ALIKE = {"AND_E1": "AND_I", "AND_E2": "AND_I", "OR_I1": "OR_E", "OR_I2": "OR_E"}
_PRIOR_OF_A_PATCH = 2**26


class Form(NamedTuple):
    """How many terms a condition reads from the formula, from the line's place, and from the use before it."""

    formula: int
    place: int = 0
    history: int = 0


class Level(NamedTuple):
    """`forms` has one for each patch. `budget` counts the lines of gated rules that probes may have checked.

    The counts grow together, so "large formulas are refused" comes near most comparisons, but near no remainder.
    """

    forms: tuple[Form, ...]
    budget: int
    only_remainders: bool = False

    @property
    def has_detours(self) -> bool:
        return any(form.place for form in self.forms)

    @property
    def has_history(self) -> bool:
        return any(form.history for form in self.forms)


class Use(NamedTuple):
    """All that a patch can see of a line: `gap` reaches up to the first number that it cites."""

    gate: Gate
    line: int = 0
    gap: int = 0
    previous: Gate | None = None


Conditions = Mapping[str, Condition]


def use_of(line: Line) -> Use:
    earlier = line.previous
    while earlier and earlier.rule not in GATED:
        earlier = earlier.previous
    first = line.cited[0] if line.cited else line.boxes[0].first
    previous = Gate(earlier.rule, earlier.principal) if earlier else None
    return Use(Gate(line.rule, line.principal), line.number, line.number - first.number, previous)


def draw_use(stream: Stream, rule: str) -> Use:
    """One that a proof could hold, with room above it for the boxes and for the use before it."""
    gap = stream.between(5, 10)
    previous = draw_gate(stream, stream.choice(GATED)) if stream.chance(50) else None
    return Use(draw_gate(stream, rule), gap + stream.between(1, 6), gap, previous)


def _count(measure: str, place: str) -> Term:
    def value(use: Use) -> int:
        if place == "P":
            formula = use.previous.formula if use.previous else None
        elif place == "F":
            formula = use.gate.formula
        else:
            formula = sides[place == "R"] if (sides := use.gate.sides) else None
        return getattr(counts(formula), measure) if formula else 0

    text = f"{measure}({place})"
    return Term(text, value, text in _RESERVED)


_FORMULA = tuple(_count(measure, place) for place in "FLR" for measure in Counts._fields)
_PLACE = Term("line", lambda use: use.line), Term("gap", lambda use: use.gap)
_HISTORY = _count("atoms", "P"), _count("nots", "P")


@cache
def _listed(catalogue: tuple[Kind, ...]) -> dict[Term, Patch]:
    """The catalogue's cuts of gated rules, each as a term that is 1 where it refuses."""

    def term(patch: Patch) -> Term:
        return Term(patch.id, lambda use: int(bool(patch.bans and patch.bans(use.gate.principal))), patch.reserved)

    return {term(each): each for kind in catalogue for each in kind.patches if each.is_cut and each.rule in GATED}


def terms_by_text(catalogue: tuple[Kind, ...]) -> dict[str, Term]:
    return {term.text: term for term in (*_FORMULA, *_PLACE, *_HISTORY, *_listed(catalogue))}


class Forms(Grammar):
    """Every condition that a rule can have at one level. Each of the `listed` terms is a condition by itself."""

    def __init__(self, level: Level, sample: Sequence[Use], listed: Sequence[Term]) -> None:
        groups = _FORMULA, _PLACE * level.has_detours, _HISTORY * level.has_history, listed
        super().__init__([term for group in groups for term in group], sample, Counter(map(sum, level.forms)))
        used = self._signs[self._sum] != 0
        ends = np.cumsum([len(group) for group in groups])[:-1]
        formula, place, history, whole = (each.sum(axis=1) for each in np.split(used, ends, axis=1))
        self._weights = {}
        for form in dict.fromkeys(level.forms):
            fits = (formula == form.formula) & (place == form.place) & (history == form.history) & (whole == 0)
            if form == Form(1):
                alone = np.flatnonzero((whole == 1) & (used.sum(axis=1) == 1))
                fits[alone] = self.truth(np.ones_like(self.sample[:1]), alone)[0]
            if form.place or level.only_remainders:
                # Enough padding would pass any comparison, whereas a remainder refuses every layout for some formulas.
                fits &= self._test == 0
            least = _LEAST_PERCENT_DETOURED if form.place else _LEAST_PERCENT_CUT
            for chunk in np.array_split(np.flatnonzero(fits), _CHUNKS):
                fits[chunk] = 100 * self.truth(self.sample, chunk).sum(axis=0) >= least * len(sample)
            self._weights[form] = self.prior * fits * _PRIOR_OF_A_PATCH // self.prior[fits].sum()
        self.prior = np.sum([self._weights[form] for form in level.forms], axis=0)

    def draw_form(self, stream: Stream, form: Form, with_reserved: bool) -> Condition:
        ends = np.cumsum(self._weights[form] * (with_reserved | ~self._reserved))
        return self[int(np.searchsorted(ends, stream.below(int(ends[-1])), side="right"))]


@cache
def sample_of(rule: str) -> tuple[Use, ...]:
    if rule in _ALIKE:
        return tuple(use._replace(gate=Gate(rule, use.gate.principal)) for use in sample_of(_ALIKE[rule]))
    stream = Stream(0, "sample", rule)
    return tuple(draw_use(stream, rule) for _ in range(_SAMPLE))


@cache
def forms_of(rule: str, level: Level, catalogue: tuple[Kind, ...]) -> Forms:
    sample = sample_of(rule)
    own = (term for term, patch in _listed(catalogue).items() if patch.rule == rule and Form(1) in level.forms)
    listed = [term for term in own if _LEAST_PERCENT_CUT <= 100 * sum(map(term.value, sample)) / _SAMPLE <= SHARES[1]]
    return forms_of(_ALIKE[rule], level, ()) if rule in _ALIKE and not listed else Forms(level, sample, listed)


def draw_conditions(stream: Stream, level: Level, catalogue: tuple[Kind, ...], with_reserved: bool) -> Conditions:
    forms = dict(zip(stream.shuffled(GATED), level.forms, strict=False))
    return {
        rule: forms_of(rule, level, catalogue).draw_form(stream, forms[rule], with_reserved)
        for rule in GATED
        if rule in forms
    }


def is_cut(condition: Condition) -> bool:
    return not any(term in _PLACE for _, term in condition.terms)


class GeneratedRules(Rules):
    """A patch's id, which is also its code, is the name of its rule."""

    __slots__ = ("conditions",)

    def __init__(self, conditions: Conditions, catalogue: tuple[Kind, ...]) -> None:
        super().__init__(self._patch(rule, condition, catalogue) for rule, condition in conditions.items())
        self.conditions = conditions

    @staticmethod
    def _patch(rule: str, condition: Condition, catalogue: tuple[Kind, ...]) -> Patch:
        listed, cut = _listed(catalogue).get(condition.terms[0][1]), is_cut(condition)
        return Patch(
            id=rule,
            kind=listed.kind if listed else "generated",
            rule=rule,
            description=listed.description if listed else f"{rule} is refused when {condition.text}.",
            reserved=condition.reserved,
            refuses=lambda line: condition.holds(use_of(line)),
            ways=lambda _: (Move(Way.REPLACE if cut else Way.PAD),),
            bans=(lambda principal: condition.holds(Use(Gate(rule, principal)))) if cut else None,
        )
