"""Defending, and choosing whom to raid."""

from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect
from offworld.worlds.castle.engine.moves import Raid
from offworld.worlds.castle.engine.records import Rival

_GRUDGE_TURNS = 15
_CAUTION_TURNS = 25
_TOO_LATE_TO_FORTIFY = 15
_APPEAL = {"monument": 1000, "barracks": -30, "wall": -10, "gate": -10}


def defend(plan: Plan) -> None:
    """After a raid, takes up the defensive and builds a barracks, a gate and then a wall."""
    view = plan.view
    if view.raided_on and view.turn - view.raided_on < _GRUDGE_TURNS and "defence" not in plan.forgone:
        if view.policies["military_posture"] == "peaceful":
            plan.adopt("military_posture", "defensive")
        if plan.turns_left > _TOO_LATE_TO_FORTIFY:
            fortify(plan)


def fortify(plan: Plan) -> None:
    estate = plan.view.estate
    if not estate.count["barracks"]:
        if plan.view.stock["tools"]:
            erect(plan, "barracks")
    elif not estate.count["gate"]:
        erect(plan, "gate")
    elif estate.working["gate"] and not estate.count["wall"]:
        erect(plan, "wall")


def choose_victim(plan: Plan, rivals: list[Rival]) -> Rival | None:
    """Of those found that have not beaten it lately: one with a monument, else the least fortified and nearest."""
    view = plan.view
    appeal = {
        rival.id: -plan.grid.distance(view.home, rival.home)
        for rival in rivals
        if rival.home is not None
        and rival.relation != "allied"
        and not (rival.repelled_us_on and view.turn - rival.repelled_us_on < _CAUTION_TURNS)
    }
    if not appeal:
        return None
    for seen in view.chart.structures.values():
        if seen.kind in _APPEAL and seen.owner in appeal:
            appeal[seen.owner] += _APPEAL[seen.kind]
    return view.rivals[max(appeal, key=appeal.__getitem__)]


def launch_raid(plan: Plan, victim: Rival) -> None:
    view, raids = plan.view, plan.rules.raids
    if (
        view.turn > raids.truce_turns
        and view.folk.able > raids.party
        and view.policies["military_posture"] != "peaceful"
    ):
        plan.order(Raid(victim.id), plan.rules.raid_cost(victim.relation == "war"))
