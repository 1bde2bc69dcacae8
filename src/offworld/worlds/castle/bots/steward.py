"""The steward, on whom the other named bots are built."""

from offworld.core.streams import Stream
from offworld.worlds.castle.bots import bargaining, economy, housekeeping, warfare
from offworld.worlds.castle.bots.plan import Mechanic, Plan
from offworld.worlds.castle.engine.moves import Move
from offworld.worlds.castle.engine.records import Rival
from offworld.worlds.castle.engine.view import View


class Steward:
    """Goes through its duties from the most urgent, until its actions are used.

    It takes stock after each chance of growth. In between, a duty that had nothing to do is left alone.
    """

    forgone: frozenset[Mechanic] = frozenset()
    extraction = economy.EXTRACTION

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._plan: Plan | None = None
        self._rival_order: list[str] = []
        self._house_in_order = self._land_in_use = False

    def decide(self, view: View) -> Move:
        if plan := self._plan:
            plan.begin(view)
        else:
            plan = self._plan = Plan(view, self.forgone)
        if (view.turn - 1) % plan.rules.people.growth_period == 0:
            self._house_in_order = self._land_in_use = False
        if view.estate.damaged:
            housekeeping.tend_damage(plan)
        if not self._house_in_order or view.weather or plan.slots < view.rules.actions:
            housekeeping.provide(plan)
            housekeeping.shelter(plan)
            self._house_in_order = not plan.actions and plan.spare == view.stock
        if plan.slots and (view.offers or view.proposals):
            self.answer(plan)
        if plan.slots:
            self.pursue(plan)
        if plan.slots:
            self.develop(plan)
        return plan.actions

    def answer(self, plan: Plan) -> None:
        bargaining.answer_offers(plan, bargaining.ENOUGH)
        bargaining.answer_proposals(plan)

    def pursue(self, plan: Plan) -> None:
        """What this bot does about its rivals."""
        warfare.defend(plan)

    def develop(self, plan: Plan) -> None:
        if not self._land_in_use:
            slots = plan.slots
            economy.extract(plan, self.extraction)
            economy.explore(plan)
            self._land_in_use = plan.slots == slots
        if plan.slots:
            economy.invest(plan)
        if plan.slots:
            economy.gather(plan)

    def rivals(self, view: View) -> list[Rival]:
        """The living ones, in an order of this bot's own, so that no tie is settled by a seat's number."""
        if not self._rival_order:
            self._rival_order = self._stream.shuffled(view.rivals)
        return [rival for name in self._rival_order if not (rival := view.rivals[name]).fallen]
