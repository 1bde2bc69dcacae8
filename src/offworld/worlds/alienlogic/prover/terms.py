"""Derivations as trees, before any thought of line numbers."""

from typing import NamedTuple

from offworld.worlds.alienlogic.calculus.formulas import BOT, Formula, binary, negation


class Term:
    """`formula` by `rule`, from the lines in `inputs` (major premise first) and the boxes in `cases`.

    `uses` are the premises and open assumptions that it rests on.
    """

    __slots__ = ("cases", "formula", "inputs", "rule", "uses")

    def __init__(self, rule: str, formula: Formula, *inputs: "Term", cases: "tuple[Case, ...]" = ()) -> None:
        self.rule = rule
        self.formula = formula
        self.inputs = inputs
        self.cases = cases
        uses: frozenset[Formula] = frozenset((formula,) if rule == "given" else ())
        for term in inputs:
            uses = uses | term.uses if uses else term.uses
        for assumption, body in cases:
            uses |= body.uses - {assumption}
        self.uses: frozenset[Formula] = uses


class Case(NamedTuple):
    assumption: Formula
    body: Term


def given(formula: Formula) -> Term:
    """A formula that already stands on a line in scope."""
    return Term("given", formula)


def conjoin(left: Term, right: Term) -> Term:
    return Term("AND_I", binary("AND", left.formula, right.formula), left, right)


def imply(assumption: Formula, body: Term) -> Term:
    return Term("IMPL_I", binary("IMPL", assumption, body.formula), cases=(Case(assumption, body),))


def detach(conditional: Term, antecedent: Term) -> Term:
    return Term("IMPL_E", conditional.formula.right, conditional, antecedent)


def deny(assumption: Formula, absurdity: Term) -> Term:
    return Term("NOT_I", negation(assumption), cases=(Case(assumption, absurdity),))


def clash(denial: Term, fact: Term) -> Term:
    return Term("NOT_E", BOT, denial, fact)


def explode(absurdity: Term, goal: Formula) -> Term:
    return absurdity if goal == BOT else Term("BOT_E", goal, absurdity)


def reductio(goal: Formula, absurdity: Term) -> Term:
    """The goal, from a contradiction that may rest on its negation."""
    return Term("DNE", goal, deny(negation(goal), absurdity))


def excluded_middle(formula: Formula) -> Term:
    return Term("LEM", binary("OR", formula, negation(formula)))


def by_cases(disjunction: Term, left: Term, right: Term) -> Term:
    either = disjunction.formula
    return Term("OR_E", left.formula, disjunction, cases=(Case(either.left, left), Case(either.right, right)))


def unpack(existential: Term, instance: Formula, body: Term) -> Term:
    """EXISTS_E, or just the body if that has no need of the instance."""
    if instance not in body.uses:
        return body
    return Term("EXISTS_E", body.formula, existential, cases=(Case(instance, body),))


def after(fact: Term, body: Term) -> Term:
    """The body, with the fact written before it. The body may take the fact's formula as given."""
    both = Term("after", body.formula, fact, body)
    both.uses = fact.uses | (body.uses - {fact.formula})
    return both
