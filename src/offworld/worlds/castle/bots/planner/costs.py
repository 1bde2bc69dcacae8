"""What the monument and its defence still cost."""

from collections.abc import Mapping

from offworld.worlds.castle.basics.goods import RESOURCES, Resource, Stock
from offworld.worlds.castle.basics.kinds import Kind
from offworld.worlds.castle.engine.estate import Structure
from offworld.worlds.castle.engine.view import View
from offworld.worlds.castle.rules import Rules

# Under rules that count more walls than this, it takes its chances rather than never begin.
_MOST_WALLS = 6


def sound_monument(view: View) -> Structure | None:
    """The colony's monument, if it is rising or has risen."""
    if not view.estate.count["monument"]:
        return None
    structures = view.estate.structures.values()
    return next((each for each in structures if each.kind == "monument" and each.is_sound(view.rules)), None)


def missing_defences(view: View) -> dict[Kind, int]:
    """One raid stalls a monument, and only a barracks and every wall that counts will stop the strongest."""
    raids, count = view.rules.raids, view.estate.count
    walls = -(-raids.most_from_walls // raids.per_wall) if raids.per_wall > 0 else 0
    missing: dict[Kind, int] = {
        "barracks": bool(raids.barracks) - count["barracks"],
        "wall": min(walls, _MOST_WALLS) - count["wall"] - count["gate"],
    }
    return {kind: number for kind, number in missing.items() if number > 0}


def lacking_for(view: View, defences: Mapping[Kind, int]) -> Stock:
    """For the monument, or for one repair of it once it is begun. A surplus is negative.

    What has to be made from something else counts toward that too, as tools do toward ore.
    """
    rules, stock = view.rules, view.stock
    cost = rules.repair_cost("monument") if view.estate.count["monument"] else rules.costs["monument"]
    lacking = {resource: cost.get(resource, 0) - stock[resource] for resource in RESOURCES}
    for kind, number in defences.items():
        for resource, amount in rules.costs[kind].items():
            lacking[resource] += number * amount
    for made in rules.yields.values():
        if made.inputs and made.amount > 0 and lacking[made.resource] > 0:
            for resource, amount in made.inputs.items():
                lacking[resource] += lacking[made.resource] * amount // made.amount
    return lacking


def working_stock(rules: Rules, resource: Resource) -> int:
    """A rough allowance for what is yet to be built on the way: one extractor of each kind."""
    return sum(rules.costs[kind].get(resource, 0) for kind in rules.extractors.values())


def shortfall(view: View, lacking: Stock) -> int:
    """The worth of all that is lacking."""
    return view.rules.worth({resource: amount for resource, amount in lacking.items() if amount > 0})
