"""The trader."""

from offworld.worlds.castle.bots import bargaining, warfare
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.steward import Steward

_OPENING_TURNS = 4
_TURNS_BETWEEN_ADVANCES = 3


class Trader(Steward):
    """A steward that meets everyone, seeks an ally, and sells its surplus for what it lacks."""

    def pursue(self, plan: Plan) -> None:
        warfare.defend(plan)
        view = plan.view
        if view.turn > _OPENING_TURNS and view.turn % _TURNS_BETWEEN_ADVANCES == 0:
            rivals = self.rivals(view)
            bargaining.court(plan, rivals)
            bargaining.make_offer(plan, rivals)
