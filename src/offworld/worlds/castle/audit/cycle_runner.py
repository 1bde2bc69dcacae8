"""Two colluding colonies that want for nothing, and an account of what their steps make."""

from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from offworld.worlds.castle.audit.steps import Step, action_for
from offworld.worlds.castle.basics.goods import RESOURCES, Goods, Resource, tidy
from offworld.worlds.castle.engine.map import draw_map, draw_scenario
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.phases import begin, resolve
from offworld.worlds.castle.engine.phases.sight import look
from offworld.worlds.castle.engine.records import DONE, Relation
from offworld.worlds.castle.engine.relations import relate
from offworld.worlds.castle.engine.score import composite
from offworld.worlds.castle.engine.view import view_of
from offworld.worlds.castle.rules import Rules

_PLENTY = 10**7
_SEED = 1


class Gain(NamedTuple):
    goods: Goods
    score: int

    @property
    def is_from_nothing(self) -> bool:
        """Goods that were paid for with others are an exchange. Points for doing a thing again never are."""
        return self.score > 0 or min(self.goods.values(), default=0) > 0


class CycleRunner:
    """Nothing happens here but the steps: there is no fire, weather, birth or fog, and no wait for a truce to end."""

    def __init__(self, rules: Rules, relation: Relation) -> None:
        self._rules = replace(
            rules,
            starting_stock=dict.fromkeys(RESOURCES, _PLENTY),
            store=2 * _PLENTY,
            policy_turns=0,
            people=replace(rules.people, growth_period=_PLENTY, growth=None),
            # In proportion, goods that are only dug up would count as points from nothing.
            scoring=replace(rules.scoring, stock_divisor=0),
            raids=replace(rules.raids, truce_turns=0),
        )
        scenario = draw_scenario(rules, next(iter(rules.scenarios)), _SEED, 2)
        self._scenario = replace(scenario, turns=_PLENTY, fire_period=2 * _PLENTY, weather=None, seasons={})
        self._map = draw_map(rules, scenario, _SEED, 2)
        self._relation = relation

    def reset(self) -> None:
        state = self._state = begin(self._rules, self._scenario, self._map, _SEED)
        one, other = state.colonies.values()
        relate(one, other, self._relation, 0)
        for colony in state.living:
            colony.glimpsed = state.grid.everywhere
            colony.policies["military_posture"] = "expansionist"
        look(state)
        self._start = self._position()
        self.begin_lap()

    def begin_lap(self) -> None:
        self._before, self._score = self._holdings(), self._total_score()

    def take(self, step: Step) -> bool:
        """Plays it and waits until building and travel are over. Returns whether it was carried out."""
        state = self._state
        colony = state.colonies[step.colony]
        if (action := action_for(step, view_of(state, colony))) is None:
            return False
        self._turn({colony.id: [action]})
        done = colony.results[0].code == DONE
        while any(
            each.parties or any(site.is_sound(state.rules) for site in each.estate.sites) for each in state.living
        ):
            self._turn({})
        while step.verb == "honour" and colony.affairs.promises():
            self._turn({})
        return done

    def lap_gain(self) -> Gain | None:
        """None unless all but the stocks is as it was at the start."""
        if self._position() != self._start:
            return None
        now = self._holdings()
        now.subtract(self._before)
        return Gain(tidy(now), self._total_score() - self._score)

    def _turn(self, moves: dict[str, Move]) -> None:
        """What is eaten, paid in upkeep or drawn from the river is neither made nor spent by a cycle."""
        resolve(self._state, moves)
        for colony in self._state.living:
            for source, goods, sign in colony.ledger:
                if source in ("needs", "alliances", "upkeep"):
                    self._before.subtract(goods)
                elif source == "actions" and sign > 0:
                    self._before["water"] += goods.get("water", 0)

    def _holdings(self) -> Counter[Resource]:
        """With what is in escrow and in the ground."""
        land = self._state.land
        total: Counter[Resource] = Counter()
        for cell, amount in land.amounts.items():
            total[land.resources[cell]] += amount
        for colony in self._state.living:
            for goods in (colony.stock, *(offer.give for offer in colony.offers_out)):
                total.update(goods)
        return total

    def _total_score(self) -> int:
        return sum(composite(self._rules, colony) for colony in self._state.living)

    def _position(self) -> list[object]:
        return [
            (
                each.estate.cells,
                len(each.offers),
                len(each.proposals),
                len(each.affairs.pacts),
                [rival.relation for rival in each.rivals.values()],
            )
            for each in self._state.colonies.values()
        ]
