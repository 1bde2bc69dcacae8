"""What every colony must do: fight fires, feed and house its people, and mend what is broken."""

from offworld.worlds.castle.basics.goods import SUPPLIES, Resource, percent_up
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect
from offworld.worlds.castle.engine.moves import Demolish, Extinguish, Repair

_PROVIDERS: dict[Resource, Kind] = {"food": "farm", "water": "well"}
_FORESIGHT = 8


def tend_damage(plan: Plan) -> None:
    """Puts out fires and repairs what is of use. A dry extractor is left broken, or pulled down if it burns."""
    estate, rules = plan.view.estate, plan.rules
    for structure in estate.damaged:
        if structure.burning:
            cost = rules.dousing_cost(estate.working["well"] > 0)
            given_up = plan.view.is_dry(structure) or "dousing" in plan.forgone
            if given_up or not plan.order(Extinguish(structure.id), cost):
                plan.order(Demolish(structure.id))
    for structure in estate.damaged:
        if structure.burning or structure.repair_left or structure.is_sound(rules):
            continue
        if "repair" in plan.forgone:
            # Once it is gone, the usual duties build it anew.
            if structure.kind != "headquarters":
                plan.order(Demolish(structure.id))
        elif plan.turns_left >= rules.damage.repair_turns and not plan.view.is_dry(structure):
            cost = rules.repair_cost(structure.kind)
            if not plan.order(Repair(structure.id), cost):
                plan.set_aside(cost)


def provide(plan: Plan) -> None:
    """Keeps food and water at the reserve that growth asks for, with a margin for bad weather."""
    view, people = plan.view, plan.rules.people
    population = view.folk.population + 1
    ration, reserve = population // people.per_ration + 1, people.growth_reserve * population
    stock, output, weather = view.stock, view.crew.output, view.scenario.weather
    if weather is None:
        enough = reserve + people.growth_reserve + ration * _FORESIGHT
        for resource in SUPPLIES:
            if stock[resource] + output[resource] * _FORESIGHT < enough:
                _secure(plan, resource, ration, reserve)
    else:
        bad_percent = 100 * weather.length // weather.period
        bad_turns = weather.length if view.weather is None else view.weather_turns
        for resource in SUPPLIES:
            made, drain, wanted = output[resource], ration, reserve
            toll = made * (100 - weather.farm_percent) // 100 if resource == "food" else 0
            if toll := toll + weather.takes.get(resource, 0):
                drain += percent_up(toll, bad_percent)
                wanted += toll * bad_turns // 2
            if stock[resource] + (made - drain) * _FORESIGHT <= wanted:
                _secure(plan, resource, drain, wanted)
    if view.folk.hunger or view.policies["rationing"] == "tight":
        starving = min(stock["food"], stock["water"]) < 2 * ration
        plan.adopt("rationing", "tight" if starving else "normal")


def _secure(plan: Plan, resource: Resource, drain: int, wanted: int) -> None:
    """Builds and gathers toward the amount wanted."""
    view, kind = plan.view, _PROVIDERS[resource]
    output, held = view.crew.output[resource], view.stock[resource]
    coming = (view.estate.count[kind] - view.estate.working[kind]) * plan.rules.yields[kind].amount
    if output + coming <= drain and plan.turns_left > _FORESIGHT // 2:
        erect(plan, kind)
    if held + output - drain < wanted and held + output + plan.rules.gather <= view.estate.store:
        plan.gather(resource)


def shelter(plan: Plan) -> None:
    """Builds a house, a warehouse or a clinic just before the lack of it would cost something."""
    view, rules = plan.view, plan.rules
    folk, estate = view.folk, view.estate
    if estate.housing <= folk.population + 1 and plan.turns_left >= rules.build_turns["house"]:
        roofs = rules.housing["headquarters"] + rules.housing["house"] * estate.count["house"]
        if roofs <= folk.population + 1:
            erect(plan, "house")
    if plan.turns_left < _FORESIGHT:
        return
    needed = rules.people.growth_reserve * (folk.population + 3) + folk.population // rules.people.per_ration
    if weather := view.scenario.weather:
        needed += weather.takes.get("water", 0) * weather.length // 2
    if (
        estate.store < needed
        and estate.count["warehouse"] == estate.working["warehouse"]
        and "warehouse" not in plan.forgone
    ):
        erect(plan, "warehouse")
    if (
        folk.sick + folk.injured > 1
        and not estate.count["clinic"]
        and view.stock["tools"]
        and "clinic" not in plan.forgone
    ):
        erect(plan, "clinic")
