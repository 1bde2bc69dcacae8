"""What the planner expects of its plans at one decision, as its dealings change the outlook."""

import numpy as np

from offworld.worlds.castle.governors.planner.plans import Columns, Integers
from offworld.worlds.castle.governors.planner.prospects import Flows
from offworld.worlds.castle.governors.planner.rollouts import POINT, Day, Outlook, Rollouts
from offworld.worlds.castle.governors.planner.sketch import Sketch
from offworld.worlds.castle.governors.values import Swap


class Forecast:
    """`turns_played` counts the imagined turns of all plans."""

    def __init__(self, sketch: Sketch, columns: Columns, threat: int, flows: Flows) -> None:
        self.view = view = sketch.view
        self.columns, self.flows, self.turns_played = columns, list(flows), 0
        self._sketch, self._threat, self._first_trade = sketch, threat, 0
        self._busy = sum(each.burning + (not each.repair_left) for each in view.estate.damaged if not view.is_dry(each))

    def note_offer(self, swap: Swap) -> None:
        """Its price is in escrow for now. About every second offer is taken."""
        half = ({good: amount // 2 for good, amount in goods.items()} for goods in swap)
        self.flows += [(0, swap.give, -1), *((self.columns.period, goods, 1) for goods in half)]

    def settle_dealings(self, slots: int) -> None:
        """This period's dealings are made, and they and its chores take that many actions."""
        self._busy, self._first_trade = self._busy + slots, self.columns.period

    def merit(self, plans: Integers, sober_percent: int = 100) -> Integers:
        """Beyond the first so many percent of the plans, each stage counts as its share of a whole monument.

        A few stages are worth little, so a search that only counted their true worth would never get to many.
        """
        rollouts, merit = self._play(plans)
        if rule := self.view.rules.stages:
            hope = rule.points * rollouts.stages * (rule.count - rollouts.stages) // 2
            merit += POINT * hope * (100 * np.arange(len(plans)) >= sober_percent * len(plans))
        return merit

    def stages(self, plan: Integers) -> int:
        return int(self._play(plan[None])[0].stages[0])

    def opening(self, plan: Integers) -> list[Day]:
        return self._play(plan[None])[0].days

    def _play(self, plans: Integers) -> tuple[Rollouts, Integers]:
        self.turns_played += len(plans) * self._sketch.days
        outlook = Outlook(self.flows, self._busy, self._first_trade, self._threat)
        rollouts = Rollouts(self._sketch, self.columns, outlook, plans)
        return rollouts, rollouts.play()
