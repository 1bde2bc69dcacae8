"""The builder."""

from offworld.worlds.castle.bots import bargaining, economy
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect
from offworld.worlds.castle.bots.steward import Steward
from offworld.worlds.castle.goods import Resource, Stock
from offworld.worlds.castle.moves import Demolish
from offworld.worlds.castle.rules import Kind

# A producer is added while those at work would take longer than this to make up the shortfall.
_HORIZON = 12
# Everything costs wood, so this many camps come before anything else, and this much is gathered before anything else.
_FIRST_CAMPS = 3
_WORKING_WOOD = 20
_SPARE_JOBS = 1


class Builder(Steward):
    """Puts every hand on whatever the monument lacks most. It turns steward once it has begun one, or no longer can."""

    def answer(self, plan: Plan) -> None:
        if _is_rushing(plan):
            bargaining.answer_offers(plan, {**bargaining.ENOUGH, **plan.rules.costs["monument"]})
        else:
            super().answer(plan)

    def pursue(self, plan: Plan) -> None:
        """Until the monument is begun, raids cost it less than walls would."""
        if not _is_rushing(plan):
            super().pursue(plan)
        elif plan.can_build("monument"):
            erect(plan, "monument")

    def develop(self, plan: Plan) -> None:
        if not _is_rushing(plan):
            super().develop(plan)
            return
        view, extractors = plan.view, plan.rules.extractors
        lacking = _lacking(plan)
        if view.estate.count["workshop"] and lacking["tools"] < 0 < lacking["ore"]:
            workshop = next(each for each in view.estate.structures.values() if each.kind == "workshop")
            plan.order(Demolish(workshop.id))

        while view.turn < _HORIZON and economy.at_work(plan, "lumber_camp") + plan.claimed.bit_count() < _FIRST_CAMPS:
            if not _add_producer(plan, "wood"):
                break
        delays = {resource: _delay(plan, resource, amount) for resource, amount in lacking.items() if amount > 0}
        by_delay = sorted(delays, key=delays.__getitem__, reverse=True)
        for resource in by_delay:
            out_of_reach = resource in extractors and not plan.sources(resource)
            if delays[resource] > _HORIZON or out_of_reach:
                _add_producer(plan, resource)
            if out_of_reach and not view.chart.deposits[resource]:
                economy.explore(plan)

        if plan.spare["wood"] < _WORKING_WOOD:
            plan.gather("wood", plan.slots)
        for resource in by_delay:
            if resource in extractors and view.estate.working[extractors[resource]]:
                plan.gather(resource, plan.slots)
        economy.gather(plan)


def _is_rushing(plan: Plan) -> bool:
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
    """About how many turns it takes to make up what is lacking, with a share of the gathering where that helps."""
    rules, kind = plan.rules, _producer(plan, resource)
    rate = economy.at_work(plan, kind) * rules.yields[kind].amount
    if resource in rules.extractors and plan.view.estate.count[kind]:
        rate += rules.gather * rules.actions // len(rules.extractors)
    return lacking // rate if rate else _HORIZON + lacking


def _add_producer(plan: Plan, resource: Resource) -> bool:
    kind, slots = _producer(plan, resource), plan.slots
    if plan.can_build(kind) and (plan.idle_hands + _SPARE_JOBS > 0 or not plan.view.estate.count[kind]):
        if resource in plan.rules.extractors:
            economy.add_extractor(plan, resource, share=True)
        else:
            erect(plan, kind)
    return plan.slots < slots
