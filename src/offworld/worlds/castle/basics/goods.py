"""The seven resources, and bundles of them."""

from collections.abc import Mapping
from typing import Literal, get_args

Resource = Literal["food", "water", "wood", "stone", "ore", "tools", "influence"]
Goods = Mapping[Resource, int]
Stock = dict[Resource, int]

RESOURCES: tuple[Resource, ...] = get_args(Resource)
SUPPLIES: tuple[Resource, ...] = ("food", "water")
DEPOSITS: tuple[Resource, ...] = ("food", "wood", "stone", "ore")
MATERIALS: tuple[Resource, ...] = ("wood", "stone", "ore")
NO_GOODS: Goods = {}


def covers(stock: Goods, cost: Goods) -> bool:
    for resource in cost:  # noqa: SIM110 (a generator takes three times as long)
        if stock[resource] < cost[resource]:
            return False
    return True


def tidy(goods: Goods) -> Stock:
    """In a fixed order and without zeros, so that equal bundles encode alike."""
    return {resource: goods[resource] for resource in RESOURCES if goods.get(resource)}


def percent_up(amount: int, percent: int) -> int:
    return -(-amount * percent // 100)


def spell(goods: Goods) -> str:
    return ", ".join(f"{amount} {resource}" for resource, amount in goods.items() if amount) or "nothing"
