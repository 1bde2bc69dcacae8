"""The builder."""

from offworld.worlds.castle.bots import bargaining, economy
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect
from offworld.worlds.castle.bots.steward import Steward
from offworld.worlds.castle.goods import Resource, Stock, covers
from offworld.worlds.castle.moves import Demolish
from offworld.worlds.castle.rules import Kind

# A producer is added while those at work would take longer than this to make up the shortfall.
_HORIZON = 14


class Builder(Steward):
    """Puts every hand on whatever the monument lacks most. It turns steward once it has built one, or no longer can."""

    def answer(self, plan: Plan) -> None:
        if not self._is_rushing(plan):
            super().answer(plan)
            return
        bargaining.answer_offers(plan, {**bargaining.ENOUGH, **plan.rules.costs["monument"]})
        bargaining.answer_proposals(plan)

    def pursue(self, plan: Plan) -> None:
        if self._is_rushing(plan) and covers(plan.spare, plan.rules.costs["monument"]):
            erect(plan, "monument")
        super().pursue(plan)

    def develop(self, plan: Plan) -> None:
        if not self._is_rushing(plan) or (plan.claimed and covers(plan.view.stock, plan.rules.costs["monument"])):
            super().develop(plan)
            return
        lacking = _lacking(plan)
        if plan.view.estate.count["workshop"] and lacking["tools"] <= 0 < lacking["ore"]:
            workshop = next(each for each in plan.view.estate.structures.values() if each.kind == "workshop")
            plan.order(Demolish(workshop.id))

        by_delay = sorted(lacking, key=lambda resource: -_delay(plan, resource, lacking[resource]))
        for resource in by_delay:
            if plan.slots and _delay(plan, resource, lacking[resource]) > _HORIZON:
                _add_producer(plan, resource)
        if any(lacking[resource] > 0 and not plan.sources(resource) for resource in plan.rules.extractors):
            economy.explore(plan)
        for resource in by_delay:
            if resource in plan.rules.extractors and lacking[resource] > 0:
                plan.gather(resource, plan.slots)
        economy.gather(plan)

    def _is_rushing(self, plan: Plan) -> bool:
        return not plan.view.estate.count["monument"] and plan.turns_left >= plan.rules.build_turns["monument"]


def _lacking(plan: Plan) -> Stock:
    """What the monument still needs, counting the ore that its tools are made from."""
    rules = plan.rules
    lacking: Stock = {"tools": 0, "ore": 0}
    lacking |= {resource: amount - plan.spare[resource] for resource, amount in rules.costs["monument"].items()}
    lacking["ore"] += max(0, lacking["tools"]) * rules.yields["workshop"].inputs.get("ore", 0)
    return lacking


def _producer(plan: Plan, resource: Resource) -> Kind:
    return next(kind for kind, made in plan.rules.yields.items() if made.resource == resource)


def _delay(plan: Plan, resource: Resource, lacking: int) -> int:
    """About how many turns the producers at work, and half of one more, need to make up what is lacking."""
    kind = _producer(plan, resource)
    return 2 * lacking // ((2 * economy.at_work(plan, kind) + 1) * plan.rules.yields[kind].amount)


def _add_producer(plan: Plan, resource: Resource) -> None:
    kind = _producer(plan, resource)
    if not plan.can_build(kind) or (plan.idle_hands < 0 and economy.at_work(plan, kind)):
        return
    if resource in plan.rules.extractors:
        economy.add_extractor(plan, resource, share=True)
    else:
        erect(plan, kind)
