"""Classical search: a ground tableau whose closed branches are derivations of BOT.

A branch holds true formulas, each with its derivation, and false ones, each with a function that turns a derivation of
it into BOT. A case that its refutation does not use is dropped, and the other case is then never searched.
"""

from functools import partial
from typing import NamedTuple

from offworld.worlds.alienlogic.calculus.formulas import BOT, Formula, Sequent, instantiate, negation
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.branch import Branch, Refuter, denied, through
from offworld.worlds.alienlogic.prover.effort import Effort, Exhausted
from offworld.worlds.alienlogic.prover.facts import consequent, use
from offworld.worlds.alienlogic.prover.terms import (
    Term,
    after,
    by_cases,
    conjoin,
    deny,
    explode,
    given,
    imply,
    reductio,
    unpack,
)

_DEEPEST = 120


class _Closed(NamedTuple):
    """A step that settles its branch, with a derivation of BOT or with None if there is none."""

    absurdity: Term | None


def search_by_refutation(sequent: Sequent, rules: Rules, effort: Effort) -> Term | None:
    branch = Branch(rules, effort, sequent.constants)
    for premise in sequent.premises:
        branch.affirm(given(premise))
    return _establish(branch, sequent.goal)


def _establish(branch: Branch, goal: Formula) -> Term | None:
    """Uses up the branch."""
    if goal in branch.true:
        return branch.true[goal]
    if not branch.rules.cuts:
        if goal.op == "AND":
            left = _establish(branch.fork(), goal.left)
            right = left and _establish(branch, goal.right)
            return conjoin(left, right) if left and right else None
        if goal.op in ("IMPL", "NOT"):
            branch.affirm(given(goal.left))
            body = _establish(branch, consequent(goal))
            return body and (imply if goal.op == "IMPL" else deny)(goal.left, body)
        if goal.op == "FORALL":
            body = _establish(branch, instantiate(goal, branch.new_constant()))
            return body and Term("FORALL_I", goal, body)
    branch.reject(goal, denied(goal))
    absurdity = _refute(branch)
    return absurdity and _conclude(goal, absurdity)


def _conclude(goal: Formula, absurdity: Term) -> Term:
    """The shortest way to the goal from a contradiction that was found with the goal rejected."""
    denial = negation(goal)
    if denial not in absurdity.uses:
        return explode(absurdity, goal)
    if absurdity.rule == "NOT_E" and absurdity.inputs[0].formula == denial and denial not in absurdity.inputs[1].uses:
        return absurdity.inputs[1]
    return reductio(goal, absurdity)


def _refute(branch: Branch) -> Term | None:
    if branch.forks > _DEEPEST:
        raise Exhausted
    # Steps that leave one branch open wait here to close their boxes, which keeps the recursion shallow.
    closers: list[Refuter] = []
    while True:
        if absurdity := branch.saturate():
            break
        step = _step(branch)
        if isinstance(step, _Closed):
            absurdity = step.absurdity
            break
        if step:
            closers.append(step)
    for close in reversed(closers):
        absurdity = absurdity and close(absurdity)
    return absurdity


def _step(branch: Branch) -> _Closed | Refuter | None:
    """Boxes first, then the cases that are nearly decided, then the others. New constants come last, to be fair."""
    if branch.suppositions:
        return _suppose(branch, branch.suppositions.pop(0))
    if (demand := branch.take_demand(original_only=True)) is not None:
        return _name_witness(branch, *demand)
    if (choice := branch.take_choice()) is not None:
        return _choose(branch, *choice)
    if (demand := branch.take_demand(original_only=False)) is not None:
        return _name_witness(branch, *demand)
    if not branch.constants and branch.generalities:
        branch.new_constant()
        return None
    return _Closed(None)


def _suppose(branch: Branch, formula: Formula) -> Refuter:
    """A false implication or negation: its antecedent is true and its consequent is false."""
    refuter, outcome = branch.false[formula], consequent(formula)
    assumed = formula.left not in branch.true
    branch.affirm(given(formula.left))
    doubted = outcome not in branch.false
    branch.reject(outcome, denied(outcome))

    def close(absurdity: Term) -> Term:
        if not ((assumed and formula.left in absurdity.uses) or (doubted and negation(outcome) in absurdity.uses)):
            return absurdity
        body = absurdity if outcome == BOT else _conclude(outcome, absurdity)
        return refuter((imply if formula.op == "IMPL" else deny)(formula.left, body))

    return close


def _name_witness(branch: Branch, formula: Formula, is_true: bool) -> Refuter:
    instance = instantiate(formula, branch.new_constant())
    if is_true:
        branch.affirm(given(instance))
        return partial(unpack, branch.true[formula], instance)
    refuter = branch.false[formula]
    branch.reject(instance, denied(instance))

    def close(absurdity: Term) -> Term:
        if negation(instance) not in absurdity.uses:
            return absurdity
        return refuter(Term("FORALL_I", formula, _conclude(instance, absurdity)))

    return close


def _choose(branch: Branch, formula: Formula, right_first: bool) -> _Closed | Refuter | None:
    """A true disjunction or implication, or a false conjunction. One case is searched now, and the other goes on."""
    first, second = (formula.right, formula.left) if right_first else (formula.left, formula.right)
    case = branch.fork()
    if formula.op == "OR" or (formula.op == "IMPL" and right_first):
        supposed = first
        case.affirm(given(first))
    else:
        supposed = negation(first)
        case.reject(first, denied(first))
    absurdity = _refute(case)
    if absurdity is None or supposed not in absurdity.uses:
        return _Closed(absurdity)
    if formula.op == "OR":
        branch.affirm(given(second))
        return partial(_join_cases, branch.true[formula], absurdity, right_first)
    if formula.op == "IMPL" and right_first:
        branch.reject(second, through(partial(use, branch.true[formula]), partial(after, body=absurdity)))
        return None
    proved = _conclude(first, absurdity)
    branch.affirm(proved)
    if formula.op == "IMPL":
        branch.affirm(use(branch.true[formula], proved))
    else:
        both = (lambda other: conjoin(other, proved)) if right_first else partial(conjoin, proved)
        branch.reject(second, through(both, branch.false[formula]))
    return None


def _join_cases(disjunction: Term, searched: Term, right_first: bool, rest: Term) -> Term:
    either = disjunction.formula
    if (either.left if right_first else either.right) not in rest.uses:
        return rest
    return by_cases(disjunction, rest, searched) if right_first else by_cases(disjunction, searched, rest)
