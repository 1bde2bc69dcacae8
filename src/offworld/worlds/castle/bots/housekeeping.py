"""What every colony must do: fight fires, feed and house its people, and mend what is broken."""

from offworld.worlds.castle.bots.plan import Plan
from offworld.worlds.castle.bots.siting import erect
from offworld.worlds.castle.goods import Resource
from offworld.worlds.castle.moves import Demolish, Extinguish, Repair
from offworld.worlds.castle.rules import Kind

_PROVIDERS: tuple[tuple[Resource, Kind], ...] = (("food", "farm"), ("water", "well"))
_TURNS_IN_HAND = 4


def tend_damage(plan: Plan) -> None:
    """Puts out fires and repairs what is of use. A dry extractor is left broken, or pulled down if it burns."""
    estate, rules = plan.view.estate, plan.rules
    if not estate.damaged:
        return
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
    view, rules = plan.view, plan.rules
    population, weather = view.folk.population, view.scenario.weather
    ration = rules.ration(population + 2, False)
    reserve = rules.people.growth_reserve * (population + 1) + ration
    for resource, kind in _PROVIDERS:
        output, held, wanted = view.crew.output.get(resource, 0), view.stock[resource], reserve
        drain = ration
        if weather:
            toll = weather.takes.get(resource, 0) + (
                output * (100 - weather.farm_percent) // 100 if kind == "farm" else 0
            )
            drain += -(-toll * weather.length // weather.period)
            wanted += toll * (view.weather_turns if view.bad_weather else weather.length) // 2
        if held + (output - drain) * 2 * _TURNS_IN_HAND >= wanted:
            continue
        coming = (view.estate.count[kind] - len(view.estate.working[kind])) * rules.yields[kind][resource]
        if output + coming <= drain and plan.turns_left > _TURNS_IN_HAND:
            erect(plan, kind)
        if held < wanted and held + rules.gather <= view.estate.store:
            plan.gather(resource)
    if view.folk.hunger or view.policies["rationing"] == "tight":
        starving = min(view.stock["food"], view.stock["water"]) < ration * _TURNS_IN_HAND
        plan.adopt("rationing", "tight" if starving else "normal")


def shelter(plan: Plan) -> None:
    """Builds a house, a warehouse or a clinic just before the lack of it would cost something."""
    view, rules = plan.view, plan.rules
    folk, count = view.folk, view.estate.count
    if plan.turns_left < rules.build_turns["house"]:
        return
    if rules.housing["headquarters"] + rules.housing["house"] * count["house"] <= folk.population + 1:
        erect(plan, "house")
    if plan.turns_left < 2 * _TURNS_IN_HAND:
        return
    needed_store = rules.people.growth_reserve * (folk.population + 3) + folk.population // rules.people.per_ration
    if rules.store + rules.warehouse_store * count["warehouse"] < needed_store + _worst_spell(plan):
        erect(plan, "warehouse")
    if folk.sick + folk.injured > 1 and not count["clinic"] and plan.spare["tools"]:
        erect(plan, "clinic")


def _worst_spell(plan: Plan) -> int:
    weather = plan.view.scenario.weather
    return weather.takes.get("water", 0) * weather.length // 2 if weather else 0


def _is_dry(plan: Plan, kind: Kind, cell: int) -> bool:
    in_range = plan.grid.discs[plan.rules.extractor_range][cell]
    return any(
        kind == extractor and not plan.view.chart.deposits[resource] & in_range
        for resource, extractor in plan.rules.extractors.items()
    )
