"""Short derivations that each show one rule in a random setting. Probes and the rule report are made of them."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.calculus.formulas import BOT, Formula, binary, instantiate, negation, unary, witness
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.patches.rules import STANDARD, Rules
from offworld.worlds.alienlogic.prover.terms import (
    Case,
    Term,
    after,
    by_cases,
    clash,
    conjoin,
    deny,
    detach,
    excluded_middle,
    explode,
    given,
    imply,
)
from offworld.worlds.alienlogic.prover.writer import lay_out
from offworld.worlds.alienlogic.vocabulary import Vocabulary

_PER_RULE = 90
_LONGEST = 14


class Specimen(NamedTuple):
    """`plain` are its lines as the manual would have them."""

    premises: list[Formula]
    term: Term
    plain: list[Line]

    def lines(self, rules: Rules) -> list[Line] | None:
        return lay_out(self.premises, self.term, rules, 150)


def specimens(rule: str, purpose: str) -> Iterator[Specimen]:
    """An endless supply that depends on no world."""
    stream = Stream(0, "specimens", purpose, rule)
    while True:
        premises, term = _draw(rule, stream)
        plain = lay_out(premises, term, STANDARD)
        if plain and len(plain) <= _LONGEST and any(line.rule == rule for line in plain):
            yield Specimen(premises, term, plain)


@cache
def library(rule: str) -> tuple[Specimen, ...]:
    return tuple(islice(specimens(rule, "library"), _PER_RULE))


def _draw(rule: str, stream: Stream) -> tuple[list[Formula], Term]:
    builder = _Builder(stream)
    term = builder.step(rule)
    if stream.chance(35):
        term = builder.after_asides(term)
    for assumption in stream.shuffled(builder.assumed):
        if stream.chance(20):
            term = imply(builder.words.letter(), term)
        term = imply(assumption, term)
    for _ in range(stream.choice((0, 0, 0, 0, 1, 1, 2))):
        term = imply(builder.words.letter(), term)
    premises = sorted(term.uses)
    # With a premise at the top, a specimen reads the same whatever stands above it in a probe.
    premises += [builder.words.letter() for _ in range(stream.choice((0, 0, 0, 1, 2)) or not premises)]
    return stream.shuffled(premises), term


class _Builder:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.words = Vocabulary(stream, 45)
        self.assumed: list[Formula] = []

    def step(self, rule: str) -> Term:
        if rule.startswith(("FORALL", "EXISTS")):
            return self.quantifier_step(rule)
        a, source = self.words.formula(), self.source
        match rule:
            case "reit":
                return imply(self.words.letter(), source(a))
            case "BOT_E":
                return explode(source(BOT), a)
            case "DNE":
                return Term(rule, a, source(negation(negation(a))))
            case "LEM":
                middle = excluded_middle(a)
                return conjoin(source(self.words.letter()), middle) if self.stream.chance(30) else middle
            case "NOT_I":
                return deny(a, self.inside(a, BOT))
            case "NOT_E":
                return clash(source(negation(a)), source(a))
        b = self.words.formula()
        match rule:
            case "AND_I":
                left = source(a)
                return conjoin(left, left if self.stream.chance(12) else source(b))
            case "AND_E1" | "AND_E2" if self.stream.chance(12):
                pair = binary("AND", a, b)
                whole = binary("AND", pair, self.words.letter()) if rule == "AND_E1" else binary("AND", a, pair)
                return Term(rule, a if rule == "AND_E1" else b, Term(rule, pair, source(whole, 0)))
            case "AND_E1" | "AND_E2":
                return Term(rule, a if rule == "AND_E1" else b, source(binary("AND", a, b)))
            case "OR_I1" | "OR_I2" if self.stream.chance(12):
                inner = self.step(rule)
                sides = (inner.formula, b) if rule == "OR_I1" else (a, inner.formula)
                return Term(rule, binary("OR", *sides), inner)
            case "OR_I1" | "OR_I2":
                return Term(rule, binary("OR", a, b), source(a if rule == "OR_I1" else b))
            case "IMPL_I":
                return imply(a, self.inside(a, b))
            case "IMPL_E":
                return detach(source(binary("IMPL", a, b)), source(a))
        goal = self.conclusion()
        if self.stream.chance(20):
            return by_cases(source(binary("OR", a, b)), given(a), self.inside(b, a))
        return by_cases(source(binary("OR", a, b)), self.inside(a, goal), self.inside(b, goal))

    def after_asides(self, step: Term) -> Term:
        """The step, with other lines between it and its inputs. Some of those cite the inputs too."""
        term = step
        for _ in range(self.stream.between(1, 2)):
            other = self.words.letter()
            if step.inputs and self.stream.chance(55):
                cited = self.stream.choice(step.inputs)
                aside = Term("OR_I1", binary("OR", cited.formula, other), cited)
            else:
                shaped = self.stream.choice((other, negation(other), binary("IMPL", other, other)))
                aside = self.eliminated(shaped, 0)
            term = after(aside, term)
        for needed in reversed(step.inputs):
            term = after(needed, term)
        return term

    def quantifier_step(self, rule: str) -> Term:
        op, constant, body = rule[:-2], self.words.constant(), self.words.property(55)(0)
        if self.stream.chance(20):
            body = unary(op, binary("OR", self.words.property(0)(1), body))
        quantified = unary(op, body)
        instance = instantiate(quantified, constant)
        if rule == "FORALL_E":
            return Term(rule, instance, self.source(quantified))
        if rule == "EXISTS_I":
            return Term(rule, quantified, self.source(instance))
        if rule == "FORALL_I":
            return Term(rule, quantified, self.general(quantified, constant))
        body_term = self.inside(instance, self.conclusion(), quantified)
        return Term(rule, body_term.formula, self.source(quantified), cases=(Case(instance, body_term),))

    def conclusion(self) -> Formula:
        roll = self.stream.below(8)
        if roll < 2:
            return BOT if roll else unary("EXISTS", self.words.property(0)(0))
        return self.words.formula(60)

    def general(self, universal: Formula, constant: str) -> Term:
        """An instance that rests on nothing about its constant."""
        instance, body, letter = instantiate(universal, constant), universal.left, self.words.letter()

        def holds_of_all(formula: Formula) -> Term:
            wider = unary("FORALL", formula)
            return Term("FORALL_E", instantiate(wider, constant), self.source(wider, 1))

        if body.op == "OR":
            return Term("OR_I1", instance, holds_of_all(body.left))
        if body.op == "IMPL":
            return imply(instance.left, holds_of_all(body.right))
        if body.op == "NOT" and self.stream.chance(50):
            wider = unary("EXISTS", body.left)
            return deny(instance.left, clash(given(negation(wider)), Term("EXISTS_I", wider, given(instance.left))))
        if body.op == "FORALL":
            inner, side = instantiate(instance, self.words.constant()), unary("FORALL", body.left.right)
            known = Term("FORALL_E", inner.right, self.source(side, 0))
            return Term("FORALL_I", instance, Term("OR_I2", inner, known))
        if self.stream.chance(30):
            return Term("DNE", instance, holds_of_all(negation(negation(body))))
        return Term("AND_E1", instance, holds_of_all(binary("AND", body, letter)))

    def source(self, formula: Formula, reach: int = 2) -> Term:
        """The formula as a premise, as an assumption, or by up to `reach` steps."""
        roll = self.stream.below(10 if reach else 5)
        if roll < 3:
            return given(formula)
        if roll < 5:
            if len(self.assumed) < 2 and formula not in self.assumed:
                self.assumed.append(formula)
            return given(formula)
        reach = reach - 1 if self.stream.chance(35) else 0
        if roll < 7 and (built := self.introduced(formula, reach)):
            return built
        return self.eliminated(formula, reach)

    def introduced(self, formula: Formula, reach: int) -> Term | None:
        match formula.op:
            case "AND":
                return conjoin(self.source(formula.left, reach), self.source(formula.right, 0))
            case "OR":
                rule, side = self.stream.choice((("OR_I1", formula.left), ("OR_I2", formula.right)))
                return Term(rule, formula, self.source(side, reach))
            case "IMPL":
                return imply(formula.left, self.source(formula.right, 0))
            case "NOT":
                return deny(formula.left, self.source(BOT, 0))
            case "EXISTS":
                return Term("EXISTS_I", formula, self.source(instantiate(formula, "a"), 0))
        return None

    def eliminated(self, formula: Formula, reach: int) -> Term:
        other = self.words.letter()
        match self.stream.below(6):
            case 0:
                return Term("AND_E1", formula, self.source(binary("AND", formula, other), reach))
            case 1:
                return Term("AND_E2", formula, self.source(binary("AND", other, formula), reach))
            case 2:
                return Term("DNE", formula, self.source(negation(negation(formula)), reach))
            case 3:
                return Term("FORALL_E", formula, self.source(unary("FORALL", formula), 0))
        if formula == BOT:
            return clash(self.source(negation(other), 0), self.source(other, 0))
        return detach(self.source(binary("IMPL", other, formula), reach), self.source(other, 0))

    def inside(self, assumption: Formula, goal: Formula, existential: Formula | None = None) -> Term:
        """The body of a box, which cites its assumption never, once or twice."""
        roll = self.stream.below(7)
        if roll == 6:
            other = self.words.letter()
            either = given(binary("OR", goal, other))
            return by_cases(either, given(goal), detach(given(binary("IMPL", other, goal)), given(other)))
        if roll < 3:
            return (self.introduced(goal, 0) if roll == 0 else None) or self.source(goal, 1)
        fact = given(assumption)
        if existential is not None:
            rule = given(unary("FORALL", binary("IMPL", existential.left, goal)))
            step = Term("FORALL_E", instantiate(rule.formula, str(witness(existential, assumption))), rule)
            return detach(step, fact)
        if roll == 5:
            fact = conjoin(fact, fact)
        if goal == BOT:
            return clash(self.source(negation(fact.formula), 0), fact)
        return detach(self.source(binary("IMPL", fact.formula, goal), int(roll == 4)), fact)
