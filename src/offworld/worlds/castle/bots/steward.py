"""The steward, on whom the other named bots are built."""

from offworld.core.streams import Stream
from offworld.worlds.castle.bots import bargaining, economy, housekeeping, warfare
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.moves import Move
from offworld.worlds.castle.records import Rival
from offworld.worlds.castle.view import View


class Steward:
    """Goes through its duties from the most urgent, until its actions are used."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._rival_order: list[str] = []

    def decide(self, view: View) -> Move:
        plan = Plan(view)
        if view.estate.damaged:
            housekeeping.tend_damage(plan)
        housekeeping.provide(plan)
        housekeeping.shelter(plan)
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
        economy.extract(plan)
        if plan.slots:
            economy.explore(plan)
            economy.invest(plan)
            economy.gather(plan)

    def rivals(self, view: View) -> list[Rival]:
        """The living ones, in an order of this bot's own, so that no tie is settled by a seat's number."""
        if not self._rival_order:
            self._rival_order = self._stream.shuffled(view.rivals)
        return [rival for name in self._rival_order if not (rival := view.rivals[name]).fallen]
