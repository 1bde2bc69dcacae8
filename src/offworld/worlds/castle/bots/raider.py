"""The raider."""

from offworld.worlds.castle.bots import bargaining, warfare
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect
from offworld.worlds.castle.bots.steward import Steward
from offworld.worlds.castle.engine.records import Rival

_TOO_LATE_TO_RAID = 8


class Raider(Steward):
    """A steward that finds its neighbours, and raids the softest of them while its people are fit."""

    def answer(self, plan: Plan) -> None:
        bargaining.answer_offers(plan, bargaining.ENOUGH)
        if plan.view.proposals:
            bargaining.answer_proposals(plan, victim=warfare.choose_victim(plan, self.rivals(plan.view)))

    def pursue(self, plan: Plan) -> None:
        warfare.defend(plan)
        if not plan.view.parties:
            raid_when_fit(plan, self.rivals(plan.view))


def raid_when_fit(plan: Plan, rivals: list[Rival]) -> None:
    view = plan.view
    if view.parties or view.turn < plan.rules.raids.truce_turns or plan.turns_left < _TOO_LATE_TO_RAID:
        return
    if view.folk.sick + view.folk.injured >= plan.rules.raids.party:
        return
    victim = warfare.choose_victim(plan, rivals)
    if victim is None:
        return
    plan.adopt("military_posture", "expansionist")
    if not view.estate.count["barracks"] and view.stock["tools"]:
        erect(plan, "barracks")
    if plan.spare["food"] > plan.rules.people.growth_reserve * view.folk.population:
        warfare.launch_raid(plan, victim)
