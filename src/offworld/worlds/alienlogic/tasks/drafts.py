"""Candidate tasks: a schema filled in, then varied, with the proof that the manual would accept."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.calculus.formulas import (
    Formula,
    Sequent,
    atom,
    binary,
    negation,
    subformulas,
    unary,
    with_atoms,
)
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.calculus.notation import parse_sequent
from offworld.worlds.alienlogic.patches.rules import STANDARD
from offworld.worlds.alienlogic.prover.search import BRIEF, derivations
from offworld.worlds.alienlogic.prover.terms import Term
from offworld.worlds.alienlogic.prover.writer import lay_out
from offworld.worlds.alienlogic.tasks.families import Family
from offworld.worlds.alienlogic.vocabulary import Property, Vocabulary

_FEWEST_INFERENCES = 3
_MOST_LINES = 24
_LETTER = re.compile(r"\b[A-Za-z]\b'*")

_schema = cache(parse_sequent)


class Draft(NamedTuple):
    family: Family
    sequent: Sequent
    term: Term
    textbook: list[Line]


def drafts(stream: Stream, families: Sequence[Family]) -> Iterator[Draft]:
    """An endless supply, family by family. No two are the same but for their letters."""
    seen: set[str] = set()
    for turn in count():
        family = families[turn % len(families)]
        sequent = _vary(_schema(stream.choice(family.schemas)), Vocabulary(stream, 30))
        if (form := form_of(sequent)) in seen:
            continue
        seen.add(form)
        term = next(derivations(sequent, STANDARD, BRIEF), None)
        lines = term and lay_out(sequent.premises, term, STANDARD)
        inferences = sum(line.rule not in ("premise", "assume", "reit") for line in lines or ())
        if term and lines and len(lines) <= _MOST_LINES and inferences >= _FEWEST_INFERENCES:
            yield Draft(family, sequent, term, lines)


def form_of(sequent: Sequent) -> str:
    """The sequent without its letters and the order of its premises."""
    return "; ".join([*sorted(_LETTER.sub("_", each) for each in sequent.premises), _LETTER.sub("_", sequent.goal)])


def size_of(sequent: Sequent) -> int:
    return sum(1 for formula in sequent.formulas for _ in subformulas(formula))


def _vary(schema: Sequent, words: Vocabulary) -> Sequent:
    formulas: dict[str, Formula] = {}
    properties: dict[str, Property] = {}

    def fill(slot: Formula) -> Formula:
        if len(slot.args) == 2:
            return slot
        if slot.args:
            if slot.name not in properties:
                properties[slot.name] = words.property()
            return properties[slot.name](slot.args[0])
        if slot.name not in formulas:
            formulas[slot.name] = words.formula()
        return formulas[slot.name]

    # The schemas' own relation is the vocabulary's first.
    if any("R(" in formula.replace("OR(", "") for formula in schema.formulas):
        words.relation()
    premises = [with_atoms(premise, fill) for premise in schema.premises]
    goal = with_atoms(schema.goal, fill)
    for _ in range(words.stream.choice((0, 0, 1, 1, 2))):
        premises = words.stream.shuffled(premises)
        goal = words.stream.choice(_VARIATIONS)(premises, goal, words) if premises else goal
    return Sequent(tuple(words.stream.shuffled(premises)), goal)


def _either_way(op: str, first: Formula, second: Formula, words: Vocabulary) -> Formula:
    return binary(op, first, second) if words.stream.chance(50) else binary(op, second, first)


def _bury_premise(premises: list[Formula], goal: Formula, words: Vocabulary) -> Formula:
    premises[0] = _either_way("AND", premises[0], words.formula(), words)
    return goal


def _join_premises(premises: list[Formula], goal: Formula, words: Vocabulary) -> Formula:
    if len(premises) > 1:
        premises[:2] = [binary("AND", premises[0], premises[1])]
    return goal


def _guard_premise(premises: list[Formula], goal: Formula, words: Vocabulary) -> Formula:
    key = words.formula()
    premises[:1] = [binary("IMPL", key, premises[0]), key]
    return goal


def _suppose_premise(premises: list[Formula], goal: Formula, words: Vocabulary) -> Formula:
    return binary("IMPL", premises.pop(), goal)


def _add_distraction(premises: list[Formula], goal: Formula, words: Vocabulary) -> Formula:
    premises.append(binary("IMPL", words.formula(), goal) if len(goal) < 25 else words.formula())
    return goal


def _weaken_goal(premises: list[Formula], goal: Formula, words: Vocabulary) -> Formula:
    return _either_way("OR", goal, words.formula(), words)


def _double_goal(premises: list[Formula], goal: Formula, words: Vocabulary) -> Formula:
    premises.append(extra := words.formula())
    return _either_way("AND", goal, extra, words)


def _go_further(premises: list[Formula], goal: Formula, words: Vocabulary) -> Formula:
    premises.append(binary("IMPL", goal, further := words.formula()))
    return further


_VARIATIONS: tuple[Callable[[list[Formula], Formula, Vocabulary], Formula], ...] = (
    _bury_premise,
    _join_premises,
    _guard_premise,
    _suppose_premise,
    _add_distraction,
    _weaken_goal,
    _double_goal,
    _go_further,
)

_CONFUSED = {"AND": "OR", "OR": "AND", "FORALL": "EXISTS", "EXISTS": "FORALL"}


def spoiled(sequent: Sequent, stream: Stream) -> Sequent:
    """The sequent with one slip in it, which often makes it a fallacy."""
    formulas = list(sequent.formulas)
    position = stream.below(len(formulas))
    formulas[position] = _slip(formulas[position], stream)
    return Sequent(tuple(dict.fromkeys(formulas[:-1])), formulas[-1])


def _slip(formula: Formula, stream: Stream) -> Formula:
    op = formula.op
    if op in ("ATOM", "BOT"):
        return atom(formula.name, formula.args[::-1]) if op == "ATOM" and len(formula.args) > 1 else negation(formula)
    here = stream.chance(50)
    if op == "NOT":
        return formula.left if here else negation(_slip(formula.left, stream))
    if op in ("FORALL", "EXISTS"):
        return unary(_CONFUSED[op], formula.left) if here else unary(op, _slip(formula.left, stream))
    left, right = formula.left, formula.right
    if here:
        return binary(op, right, left) if op == "IMPL" else binary(_CONFUSED[op], left, right)
    return binary(op, _slip(left, stream), right) if stream.chance(50) else binary(op, left, _slip(right, stream))
