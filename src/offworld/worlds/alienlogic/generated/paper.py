"""Draws an exam. Every task uses every gated rule once, so that no count of rules tells which are patched."""

from collections import Counter
from typing import NamedTuple

from offworld.core.streams import Stream
from offworld.worlds.alienlogic.calculus.formulas import Sequent, atom
from offworld.worlds.alienlogic.calculus.lines import Line
from offworld.worlds.alienlogic.countermodels.model import Countermodel
from offworld.worlds.alienlogic.generated.gates import GATED, draw_gate
from offworld.worlds.alienlogic.generated.routes import Route, countermodel, sequent_of
from offworld.worlds.alienlogic.patches.rules import Rules

# How many tasks have each number of open routes. Fewer open routes would make guessing worth less, but the further
# these counts are from chance, the more a program can infer from the paper alone: see `benchmarks/alienlogic_paper.py`.
OPEN_ROUTES = {0: 9, 1: 24, 2: 6, 3: 1}
TASKS = sum(OPEN_ROUTES.values())

# Three for each gate. `g` is the goal, and `l` looks like a digit.
_LETTERS = "abcdefhijkmnopqrstuvwxyz"


class Item(NamedTuple):
    """`open` are the routes that no cut closes."""

    routes: tuple[Route, ...]
    open: tuple[Route, ...]

    @property
    def sequent(self) -> Sequent:
        return sequent_of(self.routes)

    @property
    def closed(self) -> list[Route]:
        return [route for route in self.routes if route not in self.open]

    def proof(self, rules: Rules) -> list[Line] | None:
        accepted = (lines for route in self.open for lines in route.proofs() if not rules.breaches(lines))
        return min(accepted, key=len, default=None)

    def countermodel(self, rules: Rules) -> Countermodel:
        """It refutes the goal from the premises of the closed routes."""
        return countermodel(self.closed, rules)

    def detours(self, rules: Rules) -> list[str]:
        """Those that refuse the plain proofs of the open routes, unless one of these proofs passes."""
        refusing = [rules.in_the_way(next(route.proofs())) for route in self.open]
        return [patch.id for patches in refusing for patch in patches] if all(refusing) else []

    def needs(self, rules: Rules) -> tuple[str, ...]:
        closing = (gate.rule for route in self.closed for gate in route.gates if not rules.allows(*gate))
        return *closing, *self.detours(rules)


def draw_paper(stream: Stream, rules: Rules) -> list[Item]:
    """Tasks are drawn with no regard to the patches, which decide only whether there is still room for each."""
    room, items = Counter(OPEN_ROUTES), []
    while room.total():
        routes = _draw_routes(stream)
        item = Item(routes, tuple(route for route in routes if not route.closed_at(rules)))
        if room[len(item.open)]:
            room[len(item.open)] -= 1
            items.append(item)
    return stream.shuffled(items)


def _draw_routes(stream: Stream) -> tuple[Route, ...]:
    order = stream.shuffled(GATED)
    # NOT_E comes second in its route, since BOT would skip a gate after it.
    place = order.index("NOT_E")
    order[place], order[place | 1] = order[place | 1], order[place]
    gates = [draw_gate(stream, rule, _LETTERS[3 * place : 3 * place + 3]) for place, rule in enumerate(order)]
    pairs = zip(gates[::2], gates[1::2], strict=True)
    return tuple(Route(first, second, atom(f"g{number}")) for number, (first, second) in enumerate(pairs, 1))
