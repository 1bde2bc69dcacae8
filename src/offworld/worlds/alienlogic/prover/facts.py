"""What is known at one place in a search, closed under the eliminations that need no box."""

from offworld.worlds.alienlogic.calculus.formulas import BOT, Formula, instantiate
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.effort import Effort
from offworld.worlds.alienlogic.prover.terms import Term, clash, detach


class Facts:
    """The tuples hold known formulas that a cut does not keep from being taken apart, oldest first.

    `conditionals` are the implications and negations whose antecedent was not known when they were learned.
    """

    __slots__ = ("conditionals", "constants", "disjunctions", "effort", "existentials", "known", "rules", "universals")

    def __init__(self, rules: Rules, effort: Effort) -> None:
        self.rules = rules
        self.effort = effort
        self.known: dict[Formula, Term] = {}
        self.constants: tuple[str, ...] = ()
        self.conditionals: tuple[Term, ...] = ()
        self.disjunctions: tuple[Term, ...] = ()
        self.existentials: tuple[Term, ...] = ()
        self.universals: tuple[Term, ...] = ()

    def extended(self, *terms: Term, constants: tuple[str, ...] = ()) -> "Facts":
        """A copy that also has these terms and constants, and all that follows from them."""
        more = Facts(self.rules, self.effort)
        more.known = self.known.copy()
        more.constants = self.constants + constants
        more.conditionals = self.conditionals
        more.disjunctions = self.disjunctions
        more.existentials = self.existentials
        more.universals = self.universals
        queue = [*terms, *(_instance(universal, name) for name in constants for universal in self.universals)]
        for term in queue:
            if term.formula not in more.known:
                more.known[term.formula] = term
                queue += more._consequences(term)
        self.effort.spend(2 + len(queue) * (3 + len(more.conditionals) // 16))
        return more

    def _consequences(self, term: Term) -> list[Term]:
        formula, allows = term.formula, self.rules.allows
        op = formula.op
        found = [use(waiting, term) for waiting in self.conditionals if waiting.formula.left == formula]
        if op == "AND":
            sides = (("AND_E1", formula.left), ("AND_E2", formula.right))
            found += [Term(rule, side, term) for rule, side in sides if allows(rule, formula)]
        elif op in ("ATOM", "BOT"):
            return found
        elif op == "NOT" and formula.left.op == "NOT" and allows("DNE", formula):
            found.append(Term("DNE", formula.left.left, term))
        if op == "AND" or not allows(f"{op}_E", formula):
            return found
        if op == "OR":
            self.disjunctions += (term,)
        elif op == "EXISTS":
            self.existentials += (term,)
        elif op == "FORALL":
            self.effort.spend(len(self.constants))
            self.universals += (term,)
            found += [_instance(term, name) for name in self.constants]
        elif formula.left in self.known:
            found.append(use(term, self.known[formula.left]))
        else:
            self.conditionals += (term,)
        return found


def consequent(conditional: Formula) -> Formula:
    return conditional.right if conditional.op == "IMPL" else BOT


def use(conditional: Term, antecedent: Term) -> Term:
    return (detach if conditional.formula.op == "IMPL" else clash)(conditional, antecedent)


def _instance(universal: Term, constant: str) -> Term:
    return Term("FORALL_E", instantiate(universal.formula, constant), universal)
