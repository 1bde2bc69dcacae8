"""One branch of the tableau, and the steps on it that need no box."""

from collections.abc import Callable
from copy import copy
from functools import partial

from offworld.worlds.alienlogic.calculus.formulas import BOT, Formula, instantiate, is_excluded_middle, negation
from offworld.worlds.alienlogic.patches.rules import Rules
from offworld.worlds.alienlogic.prover.effort import Effort
from offworld.worlds.alienlogic.prover.terms import Term, clash, excluded_middle, given

Refuter = Callable[[Term], Term]
Signed = tuple[Formula, bool]


def denied(formula: Formula) -> Refuter:
    """Refutes the formula by an assumption of its negation."""
    return partial(clash, given(negation(formula)))


class _Chain:
    """Steps applied in a loop, since a chain can be longer than the stack is deep."""

    def __init__(self, step: Refuter, rest: Refuter) -> None:
        self.step = step
        self.rest = rest

    def __call__(self, term: Term) -> Term:
        link: Refuter = self
        while isinstance(link, _Chain):
            term, link = link.step(term), link.rest
        return link(term)


def through(step: Refuter, rest: Refuter) -> Refuter:
    return _Chain(step, rest)


class Branch:
    def __init__(self, rules: Rules, effort: Effort, constants: list[str]) -> None:
        self.rules = rules
        self.effort = effort
        self.forks = 0
        self.constants = constants
        self.true: dict[Formula, Term] = {}
        self.false: dict[Formula, Refuter] = {BOT: lambda absurdity: absurdity}
        self.absurdity: Term | None = None
        self.fresh: list[Signed] = []
        # What is still to be taken apart: by a box, by two cases, by a new constant, and by every constant.
        self.suppositions: list[Formula] = []
        self.choices: list[Formula] = []
        self.demands: list[Signed] = []
        self.generalities: list[Signed] = []

    def fork(self) -> "Branch":
        self.effort.spend(10 + (len(self.true) + len(self.false)) // 32)
        other = copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | dict):
                setattr(other, name, value.copy())
        other.forks += 1
        return other

    def affirm(self, term: Term) -> None:
        formula = term.formula
        if formula not in self.true:
            self.true[formula] = term
            self._note(formula, True)

    def reject(self, formula: Formula, refuter: Refuter) -> None:
        if formula not in self.false:
            self.false[formula] = refuter
            self._note(formula, False)

    def _note(self, formula: Formula, is_true: bool) -> None:
        self.effort.spend(4)
        self.fresh.append((formula, is_true))
        if not self.absurdity and formula in self.true and formula in self.false:
            self.absurdity = self.false[formula](self.true[formula])

    def new_constant(self) -> str:
        self.constants.append(constant := self.effort.new_constant())
        for formula, is_true in self.generalities:
            self._instantiate(formula, is_true, constant)
        return constant

    def _instantiate(self, formula: Formula, is_true: bool, constant: str) -> None:
        self.effort.spend(len(formula) // 6)
        instance = instantiate(formula, constant)
        if is_true:
            self.affirm(Term("FORALL_E", instance, self.true[formula]))
        else:
            self.reject(instance, through(partial(Term, "EXISTS_I", formula), self.false[formula]))

    def saturate(self) -> Term | None:
        """Takes apart or files each new formula, and gives BOT if that closes the branch."""
        for formula, is_true in self.fresh:
            if self.absurdity:
                break
            if formula.op not in ("ATOM", "BOT"):
                (self._file_true if is_true else self._file_false)(formula)
        self.fresh = []
        return self.absurdity

    def _file_true(self, formula: Formula) -> None:
        op, term, allows = formula.op, self.true[formula], self.rules.allows
        if op == "AND":
            for rule, side in (("AND_E1", formula.left), ("AND_E2", formula.right)):
                if allows(rule, formula):
                    self.affirm(Term(rule, side, term))
        elif op == "NOT" and formula.left.op == "NOT":
            self.affirm(Term("DNE", formula.left.left, term))
        elif allows(f"{op}_E", formula):
            if op == "NOT":
                self.reject(formula.left, partial(clash, term))
            elif op in ("OR", "IMPL"):
                self.choices.append(formula)
            else:
                self._file_quantified(formula, True)

    def _file_false(self, formula: Formula) -> None:
        op, allows = formula.op, self.rules.allows
        if op == "OR":
            if is_excluded_middle(formula) and allows("LEM", formula):
                self.affirm(excluded_middle(formula.left))
            for rule, side in (("OR_I1", formula.left), ("OR_I2", formula.right)):
                if allows(rule, formula):
                    self.reject(side, through(partial(Term, rule, formula), self.false[formula]))
        elif allows(f"{op}_I", formula):
            if op == "AND":
                self.choices.append(formula)
            elif op in ("IMPL", "NOT"):
                self.suppositions.append(formula)
            else:
                self._file_quantified(formula, False)

    def _file_quantified(self, formula: Formula, is_true: bool) -> None:
        if is_true == (formula.op == "EXISTS"):
            self.demands.append((formula, is_true))
            return
        self.generalities.append((formula, is_true))
        for constant in self.constants:
            self._instantiate(formula, is_true, constant)

    def take_demand(self, original_only: bool) -> Signed | None:
        """The oldest formula that needs a witness and has none. An original one holds no constant of the search's."""
        for demand in list(self.demands):
            formula, is_true = demand
            self.effort.spend()
            if original_only and "@" in formula:
                continue
            self.demands.remove(demand)
            if not any(self._value(instantiate(formula, name), is_true) for name in self.constants):
                return demand
        return None

    def take_choice(self) -> tuple[Formula, bool] | None:
        """An unsettled choice, if possible one with a case that fails at once, and whether that is its right case."""
        unsettled: list[Formula] = []
        for position, formula in enumerate(self.choices):
            left = self._value(formula.left, formula.op == "OR")
            right = left or self._value(formula.right, formula.op != "AND")
            if right:
                continue
            if left is False or right is False:
                self.choices = unsettled + self.choices[position + 1 :]
                return formula, left is None
            unsettled.append(formula)
        self.choices = unsettled[1:]
        return (unsettled[0], False) if unsettled else None

    def _value(self, formula: Formula, wanted: bool) -> bool | None:
        """Whether the branch gives the formula the wanted truth value, or None if it does not say."""
        self.effort.spend()
        if formula in self.true:
            return wanted
        if formula in self.false:
            return not wanted
        # Under cuts the parts of a formula need not decide it.
        if self.rules.cuts or formula.op not in ("NOT", "AND", "OR", "IMPL"):
            return None
        if formula.op == "NOT":
            return self._value(formula.left, not wanted)
        decisive = wanted != (formula.op == "AND")
        left = self._value(formula.left, wanted != (formula.op == "IMPL"))
        if left is decisive:
            return left
        right = self._value(formula.right, wanted)
        return right if right is decisive or left is not None else None
