"""The builder."""

from typing import NamedTuple

from offworld.worlds.castle.basics.goods import Resource, Stock
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.bots import bargaining, economy
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect
from offworld.worlds.castle.bots.steward import Steward
from offworld.worlds.castle.engine.moves import Demolish


class Rush(NamedTuple):
    """How the monument is gone for, from turn `start` on.

    A producer is added while those at work would take over `horizon` turns to make up the shortfall, with up to
    `spare_jobs` more jobs than hands. A shortfall of at most `by_hand` is gathered without one. Everything costs wood,
    so `first_camps` come before anything else, and `working_wood` is gathered before anything else.
    """

    start: int = 1
    horizon: int = 12
    spare_jobs: int = 1
    by_hand: int = 0
    first_camps: int = 3
    working_wood: int = 20


class Builder(Steward):
    """Puts every hand on whatever the monument lacks most. It turns steward once it has begun one, or no longer can."""

    rush = Rush()

    def is_rushing(self, plan: Plan) -> bool:
        in_time = plan.view.turn >= self.rush.start and plan.turns_left >= plan.rules.build_turns["monument"]
        return in_time and not plan.view.estate.count["monument"]

    def to_make(self, plan: Plan) -> Stock:
        """What the monument still needs, counting the ore that its tools are made from."""
        lacking = shortfall(plan)
        lacking["ore"] += max(0, lacking["tools"]) * plan.rules.yields["workshop"].inputs.get("ore", 0)
        return lacking

    def answer(self, plan: Plan) -> None:
        if self.is_rushing(plan):
            bargaining.answer_offers(plan, {**bargaining.ENOUGH, **plan.rules.costs["monument"]})
        else:
            super().answer(plan)

    def pursue(self, plan: Plan) -> None:
        """Until the monument is begun, raids cost it less than walls would."""
        if not self.is_rushing(plan):
            super().pursue(plan)
        elif plan.can_build("monument"):
            erect(plan, "monument")

    def develop(self, plan: Plan) -> None:
        if not self.is_rushing(plan):
            super().develop(plan)
            return
        view, extractors, rush = plan.view, plan.rules.extractors, self.rush
        lacking = self.to_make(plan)
        if view.estate.count["workshop"] and lacking["tools"] < 0 < lacking["ore"]:
            workshop = next(each for each in view.estate.structures.values() if each.kind == "workshop")
            plan.order(Demolish(workshop.id))

        while view.turn < rush.horizon:
            camps = economy.at_work(plan, "lumber_camp") + plan.claimed.bit_count()
            if camps >= rush.first_camps or not _add_producer(plan, "wood", rush):
                break
        delays = {each: _delay(plan, each, amount, rush) for each, amount in lacking.items() if amount > 0}
        by_hand = [each for each in delays if each in extractors and lacking[each] <= rush.by_hand]
        by_delay = sorted(delays, key=delays.__getitem__, reverse=True)
        for resource in by_delay:
            out_of_reach = resource in extractors and not plan.sources(resource)
            if (delays[resource] > rush.horizon and resource not in by_hand) or out_of_reach:
                _add_producer(plan, resource, rush)
            if out_of_reach and not view.chart.deposits[resource]:
                economy.explore(plan)

        if plan.spare["wood"] < rush.working_wood:
            plan.gather("wood", plan.slots)
        for resource in by_delay:
            if resource in by_hand or (resource in extractors and view.estate.working[extractors[resource]]):
                plan.gather(resource, plan.slots)
        economy.gather(plan)


def shortfall(plan: Plan) -> Stock:
    cost = plan.rules.costs["monument"]
    return {"tools": 0, "ore": 0, **{resource: amount - plan.spare[resource] for resource, amount in cost.items()}}


def _producer(plan: Plan, resource: Resource) -> Kind:
    return next(kind for kind, made in plan.rules.yields.items() if made.resource == resource)


def _delay(plan: Plan, resource: Resource, lacking: int, rush: Rush) -> int:
    """About how many turns it takes to make up what is lacking, with a share of the gathering where that helps."""
    rules, kind = plan.rules, _producer(plan, resource)
    rate = economy.at_work(plan, kind) * rules.yields[kind].amount
    if resource in rules.extractors and plan.view.estate.count[kind]:
        rate += rules.gather * rules.actions // len(rules.extractors)
    return lacking // rate if rate else rush.horizon + lacking


def _add_producer(plan: Plan, resource: Resource, rush: Rush) -> bool:
    kind, slots = _producer(plan, resource), plan.slots
    if plan.can_build(kind) and (plan.idle_hands + rush.spare_jobs > 0 or not plan.view.estate.count[kind]):
        if resource in plan.rules.extractors:
            economy.add_extractor(plan, resource, share=True)
        else:
            erect(plan, kind)
    return plan.slots < slots
