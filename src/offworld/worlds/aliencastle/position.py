"""One colony at the start of a turn, as a value from which the engine can play on under any rules."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple, Self

from msgspec.structs import replace

from offworld.worlds.castle.basics.goods import Goods, Resource
from offworld.worlds.castle.engine.calendar import Spell
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.map import Map
from offworld.worlds.castle.engine.moves import Move, Policy, Setting
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.phases.sight import look
from offworld.worlds.castle.engine.records import Folk, Offer, Party
from offworld.worlds.castle.engine.relations import relate
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.rules import Rules, Scenario

OFFER_ID = "o1"


class Position(NamedTuple):
    """`structures` begin with the headquarters. `gift` is on offer, for nothing, from a rival who is no ally.

    `outbreak` is the lot of a fire that breaks out this turn. No other does, and no rival acts.
    """

    scenario: Scenario
    turn: int
    known: int
    river: int
    deposits: dict[int, tuple[Resource, int]]
    structures: Sequence[Structure]
    founded: int
    stock: Goods
    folk: Folk
    spells: Sequence[Spell] = ()
    policies: Mapping[Policy, Setting] = {}
    parties: Sequence[Party] = ()
    gift: Goods | None = None
    outbreak: int | None = None

    @classmethod
    def of(cls, view: View) -> Self:
        chart = view.chart
        deposits = {cell: (kind, left) for cell, left in chart.amounts.items() if (kind := chart.resource_at(cell))}
        return cls(
            view.scenario,
            view.turn,
            chart.known,
            chart.river,
            deposits,
            [copy(structure) for structure in view.estate.structures.values()],
            view.estate.founded,
            dict(view.stock),
            copy(view.folk),
            view.spells,
            dict(view.policies),
            # Raiders count as away until they are home. What they meet is not the colony's to know.
            [replace(party, target=None) for party in view.parties],
        )

    def after(self, rules: Rules, move: Move, turns: int = 1) -> tuple[State, Colony]:
        """The move is played in the first turn, and the colony waits in the others."""
        state = self._state(rules)
        colony = state.colonies["c1"]
        for turn in range(turns):
            resolve(state, {} if turn else {colony.id: move})
        return state, colony

    def _state(self, rules: Rules) -> State:
        home = self.structures[0].cell
        state = State(rules, self.scenario, Map(self.river, (home, *self._giver_home()), self.deposits), seed=0)
        state.spells = tuple(self.spells)
        state.open_turn(self.turn)
        colony, *rivals = state.colonies.values()
        colony.fires = {} if self.outbreak is None else {self.turn: self.outbreak}
        colony.stock, colony.folk = dict(self.stock), copy(self.folk)
        colony.policies |= self.policies
        colony.parties = [copy(party) for party in self.parties]
        for model in self.structures:
            _raise(state, colony, model)
        colony.estate.founded = self.founded
        for rival in rivals:
            rival.fires = {}
            relate(rival, colony, "contacted", 0)
            colony.offers[OFFER_ID] = Offer(rival.id, colony.id, self.gift or {}, {}, self.turn - 1)
            rival.offers_out.append(colony.offers[OFFER_ID])
        colony.glimpsed = self.known
        look(state)
        return state

    def _giver_home(self) -> tuple[int, ...]:
        if self.gift is None:
            return ()
        taken = {*self.deposits, *(structure.cell for structure in self.structures)}
        return (next(cell for cell in range(self.scenario.size**2) if cell not in taken),)


def _raise(state: State, colony: Colony, model: Structure) -> None:
    """Founds a structure with the model's id and condition. The headquarters stands already."""
    if model.kind == "headquarters":
        structure = colony.estate.structures[model.id]
    else:
        colony.estate.founded = int(model.id[1:]) - 1
        structure = state.found(colony, model.kind, model.cell, model.build_left)
    if model.condition < structure.condition:
        structure.burning = model.burning
        state.harm(structure, structure.condition - model.condition)
        structure.repair_left = model.repair_left
