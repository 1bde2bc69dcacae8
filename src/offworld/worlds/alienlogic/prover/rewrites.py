"""Other derivations of the same formula, for a step that no arrangement of lines makes acceptable.

Each takes the step's inputs as given, since they are already written.
"""

from collections.abc import Iterator, Sequence

from offworld.worlds.alienlogic.calculus.formulas import BOT, Formula, atom, binary, negation
from offworld.worlds.alienlogic.prover.terms import (
    Case,
    Term,
    by_cases,
    clash,
    conjoin,
    deny,
    detach,
    excluded_middle,
    explode,
    given,
    imply,
    reductio,
)

_ANY = atom("p")
TRUTH = imply(_ANY, given(_ANY))


def sunk(term: Term, truths: Sequence[Term]) -> Iterator[Term]:
    """The step inside a box that assumes something true, or the negation of the step's own result."""
    for truth in truths:
        yield detach(imply(truth.formula, term), truth)
    yield reductio(term.formula, clash(given(negation(term.formula)), term))
    for truth in truths:
        yield by_cases(Term("OR_I1", binary("OR", truth.formula, truth.formula), truth), term, term)


def lemma(term: Term) -> tuple[Term, Term]:
    """A theorem for the top of the proof, and the step as a use of it."""
    if not term.inputs:
        return term, given(term.formula)
    source = given(term.inputs[0].formula)
    theorem = imply(source.formula, Term(term.rule, term.formula, source))
    return theorem, detach(given(theorem.formula), source)


def wrapped(term: Term, truths: Sequence[Term]) -> Iterator[Term]:
    """The step with a conjunction, implication or double negation for its conclusion."""
    goal = term.formula

    def concluding(wrapper: Formula, *bodies: Term) -> Term:
        if term.rule == "DNE":
            refuted = deny(goal, clash(given(negation(wrapper)), bodies[0]))
            return reductio(wrapper, clash(term.inputs[0], refuted))
        cases = tuple(Case(case.assumption, body) for case, body in zip(term.cases, bodies, strict=False))
        return Term(term.rule, wrapper, *term.inputs, cases=cases)

    bodies = [case.body for case in term.cases] or [given(goal)]
    for rule in ("AND_E1", "AND_E2"):
        yield Term(rule, goal, concluding(binary("AND", goal, goal), *(conjoin(body, body) for body in bodies)))
    for truth in truths:
        wrapper = binary("IMPL", truth.formula, goal)
        yield detach(concluding(wrapper, *(imply(truth.formula, body) for body in bodies)), truth)
    if term.rule != "DNE":
        denial = negation(goal)
        doubled = (deny(denial, clash(given(denial), body)) for body in bodies)
        yield Term("DNE", goal, concluding(negation(denial), *doubled))


def replaced(term: Term) -> Iterator[Term]:
    """The step by other rules. Only reit, BOT_E, DNE, LEM and NOT_I can be done without."""
    goal = term.formula
    denial = given(negation(goal))
    if term.rule == "reit":
        fact = given(goal)
        yield Term("AND_E1", goal, conjoin(fact, fact))
        yield Term("AND_E2", goal, conjoin(fact, fact))
        yield detach(imply(goal, fact), fact)
    elif term.rule == "BOT_E":
        yield reductio(goal, given(BOT))
    elif term.rule == "DNE":
        yield by_cases(excluded_middle(goal), given(goal), explode(clash(term.inputs[0], denial), goal))
    elif term.rule == "LEM":
        unless = deny(goal.left, clash(denial, Term("OR_I1", goal, given(goal.left))))
        yield reductio(goal, clash(denial, Term("OR_I2", goal, unless)))
    elif term.rule == "NOT_I":
        yield by_cases(excluded_middle(goal.left), explode(term.cases[0].body, goal), given(goal))
