"""The kinds of structure, and what one makes."""

from typing import Literal, get_args

from msgspec import Struct

from offworld.worlds.castle.basics.goods import Goods, Resource, Stock

Kind = Literal[
    "headquarters",
    "house",
    "warehouse",
    "farm",
    "well",
    "lumber_camp",
    "quarry",
    "mine",
    "workshop",
    "market",
    "clinic",
    "barracks",
    "watchtower",
    "wall",
    "gate",
    "monument",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
BUILDABLE = tuple(kind for kind in KINDS if kind != "headquarters")


class Yield(Struct, frozen=True):
    """What a staffed structure makes each turn, and what it uses up."""

    resource: Resource
    amount: int
    inputs: Goods = {}

    def convert(self, workers: int, stock: Goods, change: Stock) -> None:
        """Adds to `change` the work of as many workers as find their inputs in `stock` and `change` together."""
        inputs = self.inputs
        for resource in inputs:
            if stock[resource] + change[resource] < workers * inputs[resource]:
                workers = (stock[resource] + change[resource]) // inputs[resource]
        if workers:
            for resource in inputs:
                change[resource] -= workers * inputs[resource]
            change[self.resource] += workers * self.amount
