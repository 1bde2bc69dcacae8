"""Checks a countermodel. It searches for nothing, and shares only the formulas and the rules with the search."""

from collections.abc import Iterator

from offworld.worlds.alienlogic.calculus.formulas import BOT, Formula, Sequent, binary, instantiate, negation
from offworld.worlds.alienlogic.calculus.mistakes import Mistake
from offworld.worlds.alienlogic.calculus.notation import parse_formula, show
from offworld.worlds.alienlogic.countermodels.model import Countermodel
from offworld.worlds.alienlogic.patches.rules import Rules

Points = frozenset[int]


def flaw(model: Countermodel, sequent: Sequent, rules: Rules) -> str | None:
    """Why the model fails to show that the sequent has no proof under these rules, or None if it does show it."""
    try:
        listed = {parse_formula(text): frozenset(points) for text, points in model.true_at.items()}
    except Mistake as mistake:
        return mistake.reason
    return next(_Valuation(model, listed).flaws(sequent, rules), None)


class _Valuation:
    def __init__(self, model: Countermodel, listed: dict[Formula, Points]) -> None:
        self.sees = [frozenset(seen) for seen in model.sees]
        self.everywhere = frozenset(range(len(self.sees)))
        self.domain = model.domain
        self.listed = listed

    def value(self, formula: Formula) -> Points:
        return self.listed[formula] if formula in self.listed else self.usual(formula)

    def usual(self, formula: Formula) -> Points:
        """What the formula's parts would make of it."""
        match formula.op:
            case "AND":
                return self.value(formula.left) & self.value(formula.right)
            case "OR":
                return self.value(formula.left) | self.value(formula.right)
            case "IMPL" | "NOT":
                fails = self.value(formula.left) - self.value(formula.right if formula.op == "IMPL" else BOT)
                return frozenset(point for point in self.everywhere if not self.sees[point] & fails)
            case "FORALL":
                return self.everywhere.intersection(*(self.value(instantiate(formula, d)) for d in self.domain))
            case "EXISTS":
                return frozenset().union(*(self.value(instantiate(formula, d)) for d in self.domain))
        return frozenset()

    def persists(self, points: Points) -> bool:
        return points <= self.everywhere and all(self.sees[point] <= points for point in points)

    def instances(self, formula: Formula) -> Iterator[tuple[str, Formula, Points, Points]]:
        """The rule instances that a listed formula can break: rule, principal formula, a set and its due superset."""
        value, usual, op = self.value(formula), self.usual(formula), formula.op
        if op == "AND":
            yield "AND_I", formula, usual, value
            yield "AND_E1", formula, value, self.value(formula.left)
            yield "AND_E2", formula, value, self.value(formula.right)
        elif op == "OR":
            yield "OR_I1", formula, self.value(formula.left), value
            yield "OR_I2", formula, self.value(formula.right), value
            yield "OR_E", formula, value, usual
            if formula.right == negation(formula.left):
                yield "LEM", formula, self.everywhere, value
        elif op not in ("ATOM", "BOT"):
            yield f"{op}_I", formula, usual, value
            yield f"{op}_E", formula, value, usual
        if op == "NOT":
            # LEM and DNE look two levels down, so a negation can also break them for the formulas around it.
            middle, doubled = binary("OR", formula.left, formula), negation(formula)
            yield "LEM", middle, self.everywhere, self.value(middle)
            yield "DNE", doubled, self.value(doubled), self.value(formula.left)
            if formula.left.op == "NOT":
                yield "DNE", formula, value, self.value(formula.left.left)

    def flaws(self, sequent: Sequent, rules: Rules) -> Iterator[str]:
        if not self.sees or not all(point in seen and self.persists(seen) for point, seen in enumerate(self.sees)):
            yield "The points are not ordered: each must see itself, and all that the points it sees can see."
        named = {name for formula in (*sequent.formulas, *self.listed) for name in formula.constants}
        if not self.domain or not named <= set(self.domain):
            yield "The domain is empty or lacks a constant."
        if len(self.sees) > 1 and not (rules.lacks("LEM") and rules.lacks("DNE")):
            yield "A model of several points needs both LEM and DNE to be off."
        if self.value(BOT) and not (rules.lacks("BOT_E") and rules.lacks("DNE")):
            yield "BOT can be true only if both BOT_E and DNE are off."
        for formula, points in self.listed.items():
            if not self.persists(points):
                yield f"{show(formula)} does not stay true at later points."
            for rule, principal, smaller, larger in self.instances(formula):
                if not smaller <= larger and rules.allows(rule, principal):
                    yield f"The model breaks {rule} on {show(principal)}, which this world allows."
        for premise in sequent.premises:
            if 0 not in self.value(premise):
                yield f"The premise {show(premise)} is not true."
        if 0 in self.value(sequent.goal):
            yield "The goal is true."
