"""A task offers routes of two gates to its goal. This writes their premises, their proofs and their countermodels."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from offworld.worlds.alienlogic.calculus.formulas import BOT, Formula, Sequent, atom, binary
from offworld.worlds.alienlogic.calculus.lines import Box, Line
from offworld.worlds.alienlogic.countermodels.model import Countermodel
from offworld.worlds.alienlogic.generated.gates import Gate
from offworld.worlds.alienlogic.patches.rules import Rules

GOAL = atom("g")

# The values of a gate's sides under which its inputs hold, and only its own rule would give its output.
_WHEN_CLOSED = {"AND_E1": (False, True), "OR_I2": (False, True), "AND_E2": (True, False), "OR_I1": (True, False)}
_WHEN_CLOSED |= {"OR_E": (False, False), "AND_I": (True, True), "IMPL_I": (True, True), "NOT_E": (True, True)}
# Those under which its first input and its output fail, and any other input holds.
_WHEN_UNREACHED = {"AND_I": (False, True), "IMPL_I": (True, False)}


class Draft:
    """A proof as it is written, line by line."""

    def __init__(self, premises: Iterable[Formula] = ()) -> None:
        self.lines: list[Line] = []
        self._known: dict[Formula, Line] = {}
        self.state(premises)

    def state(self, premises: Iterable[Formula]) -> None:
        for premise in premises:
            if premise not in self._known:
                self.add(premise, "premise")

    def add(self, formula: Formula, rule: str, *cited: Formula, boxes: Sequence[Box] = ()) -> None:
        self._known[formula] = self._line(None, formula, rule, [self._known[each] for each in cited], boxes)

    def detach(self, antecedent: Formula, consequent: Formula) -> None:
        self.add(consequent, "IMPL_E", binary("IMPL", antecedent, consequent), antecedent)

    def pad(self, count: int) -> None:
        for _ in range(count):
            self._line(None, self.lines[0].formula, "reit", self.lines[:1])

    def use(self, gate: Gate, target: Formula, padding: int) -> None:
        """Uses the gate's rule, below `padding` idle lines. Only OR_E needs the `target`, which its cases must give."""
        if gate.rule == "OR_E":
            boxes = [self._box(side, target, binary("IMPL", side, target)) for side in gate.sides]
        else:
            boxes = [self._box(*gate.sides)] if gate.rule == "IMPL_I" else []
        self.pad(padding)
        cited = () if gate.rule == "IMPL_I" else gate.inputs
        self.add(target if gate.rule == "OR_E" else gate.outputs[0], gate.rule, *cited, boxes=boxes)

    def _box(self, assumption: Formula, end: Formula, by: Formula | None = None) -> Box:
        first = self._line(None, assumption, "assume")
        rule, cited = ("IMPL_E", [self._known[by], first]) if by else ("reit", [self._known[end]])
        return Box(first, self._line(first, end, rule, cited))

    def _line(
        self, opener: Line | None, formula: Formula, rule: str, cited: Sequence[Line] = (), boxes: Sequence[Box] = ()
    ) -> Line:
        self.lines.append(Line(self.lines[-1] if self.lines else None, opener, formula, rule, cited, boxes))
        return self.lines[-1]


class Trial(NamedTuple):
    """A gate in a probe, with idle lines `above` its premises and `below` them."""

    gate: Gate
    above: int = 0
    below: int = 0


def trial_lines(trials: Iterable[Trial]) -> list[Line]:
    """One proof that uses each gate in turn, and no other rule that is paid for."""
    draft = Draft()
    for gate, above, below in trials:
        draft.state(atom(f"x{len(draft.lines) + 1}") for _ in range(above))
        draft.state((*gate.inputs, *(_exits(gate, GOAL) if gate.rule == "OR_E" else ())))
        draft.use(gate, GOAL, below)
    return draft.lines


class Route(NamedTuple):
    """The first gate leads to the `link`, which gives the second its first input. NOT_E is never the first."""

    first: Gate
    second: Gate
    link: Formula

    @property
    def gates(self) -> tuple[Gate, Gate]:
        return self.first, self.second

    @property
    def premises(self) -> tuple[Formula, ...]:
        entry, *others = self.second.inputs
        onward = binary("IMPL", self.link, entry), *others, *_exits(self.second, GOAL)
        return *self.first.inputs, *_exits(self.first, self.link), *onward

    def proofs(self) -> Iterator[list[Line]]:
        """The plain one first. One idle line changes any remainder of a line's place, so one of them suits a detour."""
        for paddings in product((0, 1), repeat=2):
            draft = Draft(self.premises)
            for gate, target, padding in zip(self.gates, (self.link, GOAL), paddings, strict=True):
                if target == GOAL:
                    draft.detach(self.link, gate.inputs[0])
                draft.use(gate, target, padding)
                if gate.rule == "NOT_E":
                    draft.add(target, "BOT_E", BOT)
                elif gate.rule != "OR_E":
                    draft.detach(gate.outputs[0], target)
            yield draft.lines

    def closed_at(self, rules: Rules) -> Gate | None:
        return next((gate for gate in self.gates if not rules.allows(*gate)), None)


def sequent_of(routes: Iterable[Route]) -> Sequent:
    return Sequent(tuple(premise for route in routes for premise in route.premises), GOAL)


def countermodel(closed: Iterable[Route], rules: Rules) -> Countermodel:
    """No two gates share an atom, so each gets its values by itself. Only the closed one breaks the truth tables."""
    true_at: dict[str, tuple[int, ...]] = {}
    for route in closed:
        first, second = route.gates
        if (stop := route.closed_at(rules)) == first:
            values = _WHEN_CLOSED[first.rule], _WHEN_UNREACHED.get(second.rule, (False, False))
        else:
            values, true_at[str(route.link)], stop = ((True, True), _WHEN_CLOSED[second.rule]), (0,), second
        for gate, sides in zip(route.gates, values, strict=True):
            true_at |= dict.fromkeys(gate.atoms_making(*sides), (0,))
        true_at[str(stop.principal)] = (0,) if "_E" in stop.rule else ()
    return Countermodel(((0,),), ("a",), true_at)


def _exits(gate: Gate, target: Formula) -> list[Formula]:
    return [binary("IMPL", output, target) for output in gate.outputs if output != BOT]
