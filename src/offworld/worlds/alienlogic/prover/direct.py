"""Searches from the goal backwards, as a person would, and never argues by contradiction.

It gives the natural proof of a small sequent, and it is all that works in a world without DNE and LEM.
"""

from functools import lru_cache

from offworld.worlds.alienlogic.calculus.formulas import (
    BOT,
    Formula,
    Sequent,
    instantiate,
    is_excluded_middle,
    subformulas,
)
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.effort import Effort
from offworld.worlds.alienlogic.prover.facts import Facts, consequent, use
from offworld.worlds.alienlogic.prover.terms import (
    Term,
    by_cases,
    conjoin,
    deny,
    excluded_middle,
    explode,
    given,
    imply,
    unpack,
)

_DEEPEST = 70
_NEW_CONSTANTS = 5


def search_directly(sequent: Sequent, rules: Rules, effort: Effort) -> Term | None:
    """If nothing else works, it allows itself LEM on what the sequent negates."""
    facts = Facts(rules, effort).extended(*map(given, sequent.premises), constants=tuple(sequent.constants))
    search = _Search(rules, len(facts.constants) + _NEW_CONSTANTS)
    if found := search.prove(facts, sequent.goal, True):
        return found
    negated = [part.left for part in subformulas(sequent.goal) if part.op == "NOT" and not part.loose]
    for premise in sequent.premises:
        if premise.op == "IMPL" and premise.left.op == "NOT":
            negated.append(premise.left.left)
    middles = [term for term in map(excluded_middle, negated) if rules.allows("LEM", term.formula)]
    return search.prove(facts.extended(*middles), sequent.goal, True) if middles else None


@lru_cache(maxsize=4096)
def _yields(formula: Formula) -> frozenset[str]:
    """The formulas that eliminations can get out of this one, and the main connective of each."""
    found = frozenset((formula, formula.op))
    if formula.op == "AND":
        return found | _yields(formula.left) | _yields(formula.right)
    return found | _yields(consequent(formula)) if formula.op in ("IMPL", "NOT") else found


class _Search:
    def __init__(self, rules: Rules, most_constants: int) -> None:
        self.allows = rules.allows
        self.has_cuts = bool(rules.cuts)
        self.explodes = not (rules.lacks("BOT_E") and rules.lacks("DNE"))
        self.most_constants = most_constants
        self.trail: set[tuple[Formula, int, int]] = set()

    def prove(self, facts: Facts, goal: Formula, may_branch: bool) -> Term | None:
        """`may_branch` is false if an earlier goal has the same facts, and will itself try their cases."""
        if goal in facts.known:
            return facts.known[goal]
        if BOT in facts.known and self.explodes:
            return explode(facts.known[BOT], goal)
        visit = (goal, len(facts.known), len(facts.constants))
        if visit in self.trail or len(self.trail) > _DEEPEST:
            return None
        facts.effort.spend(4 + len(facts.conditionals))
        self.trail.add(visit)
        found = self.introduce(facts, goal, may_branch)
        # With every rule in force, an introduction of these four fails only if the goal has no proof.
        if not found and (self.has_cuts or goal.op not in ("AND", "IMPL", "NOT", "FORALL")):
            found = self.eliminate(facts, goal, may_branch)
        self.trail.remove(visit)
        return found

    def introduce(self, facts: Facts, goal: Formula, may_branch: bool) -> Term | None:
        op = goal.op
        if op == "OR":
            return self.pick_side(facts, goal)
        if op in ("ATOM", "BOT") or not self.allows(f"{op}_I", goal):
            return None
        if op == "AND":
            left = self.prove(facts, goal.left, may_branch)
            right = left and self.prove(facts, goal.right, may_branch)
            return conjoin(left, right) if left and right else None
        if op == "EXISTS":
            for constant in facts.constants:
                if body := self.prove(facts, instantiate(goal, constant), False):
                    return Term("EXISTS_I", goal, body)
            return None
        if op == "FORALL":
            if len(facts.constants) >= self.most_constants:
                return None
            constant = facts.effort.new_constant()
            body = self.prove(facts.extended(constants=(constant,)), instantiate(goal, constant), True)
            return body and Term("FORALL_I", goal, body)
        body = self.prove(facts.extended(given(goal.left)), consequent(goal), True)
        return body and (imply if op == "IMPL" else deny)(goal.left, body)

    def pick_side(self, facts: Facts, goal: Formula) -> Term | None:
        if is_excluded_middle(goal) and self.allows("LEM", goal):
            return excluded_middle(goal.left)
        sides = [("OR_I1", goal.left), ("OR_I2", goal.right)]
        for rule, side in reversed(sides) if goal.right in facts.known else sides:
            if self.allows(rule, goal) and (body := self.prove(facts, side, False)):
                return Term(rule, goal, body)
        return None

    def eliminate(self, facts: Facts, goal: Formula, may_branch: bool) -> Term | None:
        if more := self.chain_back(facts, (goal, "FORALL")):
            return self.prove(more, goal, may_branch)
        if not may_branch:
            return None
        if facts.existentials and len(facts.constants) < self.most_constants:
            existential, constant = facts.existentials[0], facts.effort.new_constant()
            instance = instantiate(existential.formula, constant)
            inside = facts.extended(given(instance), constants=(constant,))
            inside.existentials = inside.existentials[1:]
            body = self.prove(inside, goal, True)
            return body and unpack(existential, instance, body)
        if more := self.chain_back(facts, ("BOT", "OR", "EXISTS")):
            return self.prove(more, goal, True)
        for disjunction in facts.disjunctions:
            if disjunction.formula.left not in facts.known and disjunction.formula.right not in facts.known:
                return self.split(facts, goal, disjunction)
        if not facts.constants and (facts.universals or "EXISTS" in goal):
            return self.prove(facts.extended(constants=(facts.effort.new_constant(),)), goal, True)
        return None

    def chain_back(self, facts: Facts, wanted: tuple[str, ...]) -> Facts | None:
        """The facts after using one more conditional that can yield something wanted."""
        for conditional in facts.conditionals:
            outcome = consequent(conditional.formula)
            if outcome in facts.known or _yields(outcome).isdisjoint(wanted):
                continue
            if antecedent := self.prove(facts, conditional.formula.left, False):
                return facts.extended(use(conditional, antecedent))
        return None

    def split(self, facts: Facts, goal: Formula, disjunction: Term) -> Term | None:
        bodies = []
        for side in (disjunction.formula.left, disjunction.formula.right):
            body = self.prove(facts.extended(given(side)), goal, True)
            if not body or side not in body.uses:
                return body
            bodies.append(body)
        return by_cases(disjunction, *bodies)
