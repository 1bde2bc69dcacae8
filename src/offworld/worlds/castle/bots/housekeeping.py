"""What every colony must do: fight fires, feed and house its people, and mend what is broken."""

from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect
from offworld.worlds.castle.goods import Resource, percent_up
from offworld.worlds.castle.moves import Demolish, Extinguish, Repair
from offworld.worlds.castle.rules import Kind

_PROVIDERS: tuple[tuple[Resource, Kind], ...] = (("food", "farm"), ("water", "well"))
_FORESIGHT = 8


def tend_damage(plan: Plan) -> None:
    """Puts out fires and repairs what is of use. A dry extractor is left broken, or pulled down if it burns."""
    estate, rules = plan.view.estate, plan.rules
    for structure in estate.damaged:
        if structure.burning:
            water = rules.damage.dousing_with_well if estate.working["well"] else rules.damage.dousing
            if _is_dry(plan, structure.kind, structure.cell) or not plan.order(
                Extinguish(structure.id), {"water": water}
            ):
                plan.order(Demolish(structure.id))
    for structure in estate.damaged:
        if structure.burning or structure.repair_left or structure.is_sound(rules):
            continue
        if plan.turns_left >= rules.damage.repair_turns and not _is_dry(plan, structure.kind, structure.cell):
            cost = rules.repair_cost(structure.kind)
            if not plan.order(Repair(structure.id), cost):
                plan.set_aside(cost)


def provide(plan: Plan) -> None:
    """Keeps food and water at the reserve that growth asks for, with a margin for bad weather."""
    view, people = plan.view, plan.rules.people
    population, weather = view.folk.population + 1, view.scenario.weather
    ration = population // people.per_ration + 1
    for resource, kind in _PROVIDERS:
        output, held = view.crew.output[resource], view.stock[resource]
        drain, wanted = ration, people.growth_reserve * population
        if weather:
            toll = weather.takes.get(resource, 0) + (kind == "farm") * output * (100 - weather.farm_percent) // 100
            drain += percent_up(toll, 100 * weather.length // weather.period)
            wanted += toll * (view.weather_turns if view.bad_weather else weather.length) // 2
        if held + (output - drain) * _FORESIGHT >= wanted + people.growth_reserve:
            continue
        coming = (view.estate.count[kind] - view.estate.working[kind]) * plan.rules.yields[kind].amount
        if output + coming <= drain and plan.turns_left > _FORESIGHT // 2:
            erect(plan, kind)
        if held + output - drain < wanted and held + output + plan.rules.gather <= view.estate.store:
            plan.gather(resource)
    if view.folk.hunger or view.policies["rationing"] == "tight":
        starving = min(view.stock["food"], view.stock["water"]) < 2 * ration
        plan.adopt("rationing", "tight" if starving else "normal")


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
    if estate.store < needed and estate.count["warehouse"] == estate.working["warehouse"]:
        erect(plan, "warehouse")
    if folk.sick + folk.injured > 1 and not estate.count["clinic"] and view.stock["tools"]:
        erect(plan, "clinic")


def _is_dry(plan: Plan, kind: Kind, cell: int) -> bool:
    in_range = plan.grid.discs[plan.rules.extractor_range][cell]
    return any(
        kind == extractor and not plan.view.chart.deposits[resource] & in_range
        for resource, extractor in plan.rules.extractors.items()
    )
