"""Plays a strategy out on a state imagined from the view, and counts the turns that this takes."""

from collections.abc import Sequence, Set

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import Goods, covers
from offworld.worlds.castle.basics.grid import cells_in
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.combat import defence, loot_of, odds
from offworld.worlds.castle.engine.copying import copy_state
from offworld.worlds.castle.engine.map import scatter
from offworld.worlds.castle.engine.phases import resolve
from offworld.worlds.castle.engine.score import final_scores
from offworld.worlds.castle.engine.simulation import imagine
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.engine.view import View, view_of
from offworld.worlds.castle.governors.bargaining import ASKING_PERCENT
from offworld.worlds.castle.governors.strategy import Part, Strategy
from offworld.worlds.castle.governors.values import Values
from offworld.worlds.castle.governors.works import PERIOD, Works

# Goods that come or go, so many turns from now.
Flows = Sequence[tuple[int, Goods, int]]

_TURNS_BETWEEN_RAIDS = 12
_TURNS_BETWEEN_SWAPS = 2 * PERIOD
# What rivals dig in a turn from each deposit that is no colony's own.
_RIVALS_DIG = 1
# A payment that cannot be made costs the goodwill of a partner.
_PRICE_OF_A_DEFAULT = 40


class Rollouts:
    """Every rollout has the same guess at the unseen land and at the rivals, so that chance favours no strategy.

    Rivals sell at a steady price, wear down far deposits, and raid at fixed times for what a raid takes on average.
    """

    def __init__(self, view: View, forgone: Set[Part], trusted: Set[str]) -> None:
        # The guess is the same for every planner, so that the top of the skill scale does not vary between repeats.
        guesses = scatter(view.rules, view.scenario, Stream(0, "planner"), view.grid.everywhere)
        self._start = imagine(view, {cell: each for cell, each in guesses.items() if not view.chart.known >> cell & 1})
        self._forgone = forgone
        self._has_rivals = any(not rival.fallen for rival in view.rivals.values())
        self._far = view.grid.everywhere ^ view.grid.discs[view.rules.reach + 1][view.home]
        self._flows = _pact_flows(view, trusted)
        self.turns_played = 0

    def score(self, strategy: Strategy, first: Sequence[Kind] = (), flows: Flows = ()) -> int:
        state = copy_state(self._start)
        (colony,), start, penalty = state.living, state.turn, 0
        due: dict[int, list[tuple[Goods, int]]] = {}
        for day, goods, sign in (*flows, *self._flows):
            due.setdefault(start + day, []).append((goods, sign))
        while state.ending is None:
            turn, move = state.turn, []
            for goods, sign in due.get(turn, ()):
                penalty += _PRICE_OF_A_DEFAULT * (sign < 0 and not covers(colony.stock, goods))
                (colony.gain if sign > 0 else colony.lose)("pacts", goods)
            if (turn - start) % PERIOD == 0:
                if self._has_rivals and turn > start:
                    self._meet_rivals(state, colony, strategy)
                works = Works(view_of(state, colony), strategy, self._forgone)
                for day in range(turn + 1, turn + 2 * PERIOD):
                    for goods, sign in due.get(day, ()):
                        if sign < 0:
                            works.reserve(goods)
                move.append(works.orders(first if turn == start else ()))
            colony.agenda.is_asked = bool(move)
            resolve(state, {colony.id: move})
        self.turns_played += state.turn - start + 1
        return final_scores(state)[colony.id] - penalty

    def _meet_rivals(self, state: State, colony: Colony, strategy: Strategy) -> None:
        turn, rules = state.turn, state.rules
        if turn % _TURNS_BETWEEN_SWAPS < PERIOD:
            for cell in cells_in(state.land.deposit_cells & self._far):
                state.dig(cell, _RIVALS_DIG * _TURNS_BETWEEN_SWAPS)
            if "trade" not in self._forgone:
                _swap(state, colony, strategy)
        stages = colony.estate.count["monument"]
        period = _TURNS_BETWEEN_RAIDS // (2 if rules.stages and 2 * stages >= rules.stages.count else 1)
        if turn > rules.raids.truce_turns + PERIOD and turn % period < PERIOD:
            raids = rules.raids
            force = raids.per_raider * raids.party + raids.posture + raids.barracks
            chance = odds(
                raids, force - defence(raids, colony.folk.able, colony.estate, colony.policies["military_posture"])
            )
            for goods in (loot_of(raids, colony.stock), rules.repair_cost("monument" if stages else "house")):
                colony.lose("raids", {good: amount * chance // 100 for good, amount in goods.items()})
            colony.folk.injure(raids.injuries * chance // 100)


def _swap(state: State, colony: Colony, strategy: Strategy) -> None:
    values = Values(view_of(state, colony), strategy)
    for good in values.lacks()[:1]:
        if swap := values.swap(good, strategy.lot, ASKING_PERCENT):
            colony.lose("trade", swap.give)
            colony.gain("trade", state.rules.delivered(swap.receive, allied=False))


def _pact_flows(view: View, trusted: Set[str]) -> Flows:
    flows = []
    for promise in view.affairs.promises():
        if promise.goods and (promise.maker == view.id or promise.maker in trusted):
            first = view.turn if promise.duty == "supply" else promise.turn
            goods = promise.goods if promise.maker == view.id else view.rules.delivered(promise.goods, allied=False)
            flows += [
                (day - view.turn, goods, -1 if promise.maker == view.id else 1)
                for day in range(first, promise.turn + 1)
            ]
    return flows
