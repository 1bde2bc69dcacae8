"""A colony as counts with no map: the tables on which the planner plays its plans out."""

from collections.abc import Mapping

import numpy as np

from offworld.worlds.castle.basics.goods import RESOURCES, Goods
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.combat import odds
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.governors.planner.plans import ITEMS, SWAPS, Integers
from offworld.worlds.castle.governors.planner.prospects import digging_rate, sites_for, turns_left_in
from offworld.worlds.castle.governors.values import Swap

# The plan's own items, numbered from 1, and then the two that are built by a rule.
KINDS: tuple[Kind, ...] = (*ITEMS, "house", "monument")
WAREHOUSE, WALL, BARRACKS, HOUSE, STAGE = (
    1 + KINDS.index(kind) for kind in ("warehouse", "wall", "barracks", "house", "monument")
)
MOST_OF_A_KIND = 40
# Raiders mostly stay away when their chance is no better than this.
_DETERRING_PERCENT = 30


def column(goods: Goods) -> Integers:
    return np.array([[goods.get(good, 0)] for good in RESOURCES])


class Sketch:
    """It is made afresh from each view, so its errors do not add up. Days count from the view's turn, as day 0.

    `swaps` has the terms expected for each of `SWAPS` that can be had, and `guards` says whether walls and barracks
    count. `changes[day, item]` is how many of the colony's structures start or stop working. `start` and `life` give,
    by item and by how many of it a plan has built, the next one's first day and its days of work. `outputs` holds,
    for one producer after another, what any number of them make. `chances` is a raid's, by the defence that it meets.
    """

    def __init__(self, view: View, swaps: Mapping[int, Swap], guards: bool) -> None:
        rules = view.rules
        self.view = view
        self.days = view.scenario.turns + 1 - view.turn
        self.never = self.days + 1
        self.costs = np.hstack([column({}), *(column(rules.costs[kind]) for kind in KINDS)])
        self.delay = np.array([0, *(rules.build_turns[kind] - 1 for kind in KINDS)])
        self.paid, self.bought = (np.zeros((len(RESOURCES), len(SWAPS) + 1), np.int64) for _ in range(2))
        for index, swap in swaps.items():
            self.paid[:, [index]], self.bought[:, [index]] = column(swap.give), column(swap.receive)
        self.changes = np.zeros((self.never + 1, STAGE + 1), np.int16)
        self.start = np.zeros((STAGE + 1, MOST_OF_A_KIND + 1), np.int64)
        self.life = np.full_like(self.start, self.never)
        self._survey()
        if not guards:
            self.life[[WALL, BARRACKS]] = 0
        self.outputs = np.cumsum([[0, *self._amounts(kind)] for kind in ITEMS[: len(RESOURCES)]], axis=1).ravel()
        strongest = rules.raids.per_raider * rules.raids.party + rules.raids.posture + rules.raids.barracks
        chances = np.array([odds(rules.raids, strongest - defence) for defence in range(3 * MOST_OF_A_KIND)])
        self.chances = np.where(chances > _DETERRING_PERCENT, chances, chances // 2)

    def _survey(self) -> None:
        view, rules, never = self.view, self.view.rules, self.never
        dug = {kind: good for good, kind in rules.extractors.items()}
        for each in view.estate.structures.values():
            kind: Kind = "wall" if each.kind == "gate" else each.kind
            if kind in KINDS:
                mended_on = 0 if each.working else rules.damage.repair_turns
                start = min(never, each.build_left - 1 if each.build_left else mended_on)
                life = turns_left_in(view, dug[kind], each.cell) if kind in dug else never
                self.changes[start, 1 + KINDS.index(kind)] += 1
                self.changes[min(never, start + life), 1 + KINDS.index(kind)] -= 1
        for kind, good in dug.items():
            item, rate = 1 + KINDS.index(kind), digging_rate(view, good)
            self.life[item] = 0
            for place, site in enumerate(sites_for(view, good)[:MOST_OF_A_KIND]):
                self.start[item, place] = site.ready_on - view.turn + self.delay[item]
                self.life[item, place] = site.amount // rate

    def _amounts(self, kind: Kind) -> list[int]:
        """What the colony's own make, and then what further ones would with the usual gain from neighbours."""
        view, neighbours = self.view, self.view.rules.neighbours
        known = [job.amount for job in view.crew.jobs if job.kind == kind and job.resource][:MOST_OF_A_KIND]
        by_river = bool(view.sites & view.grid.around(view.chart.river, view.rules.river_range))
        tenths = 4 * neighbours.likes if neighbours and kind in neighbours.effects else 0
        return known + [
            view.rules.amount(
                kind, by_river, view.knack, len(known) + more, tenths * (more + 1) // 10 - tenths * more // 10
            )
            for more in range(MOST_OF_A_KIND - len(known))
        ]
