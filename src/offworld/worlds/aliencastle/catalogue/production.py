"""What a structure yields, what it needs beside it, and what it uses up."""

from collections.abc import Hashable

from msgspec.structs import replace

from offworld.worlds.aliencastle.catalogue.kinds import Change, Kind, Topic, quirk, setting
from offworld.worlds.castle.basics.goods import Goods, Resource, spell
from offworld.worlds.castle.basics.kinds import Kind as Building
from offworld.worlds.castle.basics.kinds import Yield
from offworld.worlds.castle.quirks import Place, Quirk
from offworld.worlds.castle.rules.standard import STANDARD

FARM = Topic("farm", "what a farm yields", ("farm", "farm", "well", "house"))
WELL = Topic("well", "what a well yields", ("well", "well", "farm", "house"))
CAMP = Topic("lumber_camp", "what a lumber_camp yields", ("lumber_camp", "lumber_camp", "farm"))
QUARRY = Topic("quarry", "what a quarry yields", ("quarry", "farm", "house"))
MINE = Topic("mine", "what a mine yields", ("mine", "well"))
WORKSHOP = Topic("workshop", "what a workshop makes", ("workshop", "mine", "market"))
MARKET = Topic("market", "what a market yields", ("market", "market", "house"))


class Output(Quirk, frozen=True):
    """A quirk in what one kind of structure makes."""

    kind: Building

    def output(self, kind: Building, place: Place, usual: Yield) -> Yield:
        return self.made(place, usual) if kind == self.kind else usual

    def changes_output(self, kind: Building) -> bool:
        return kind == self.kind

    def made(self, place: Place, usual: Yield) -> Yield:
        raise NotImplementedError


class OnlyNear(Output, frozen=True):
    partner: Building
    steps: int

    def made(self, place: Place, usual: Yield) -> Yield:
        return usual if place.near(self.partner, self.steps) else replace(usual, amount=0)

    def output_rests_on(self, kind: Building, place: Place) -> Hashable:
        return place.estate.working_cells(self.partner)


class NeverNear(Output, frozen=True):
    rival: Building
    steps: int

    def made(self, place: Place, usual: Yield) -> Yield:
        return replace(usual, amount=0) if place.near(self.rival, self.steps) else usual

    def output_rests_on(self, kind: Building, place: Place) -> Hashable:
        return place.estate.working_cells(self.rival)


class MoreNear(Output, frozen=True):
    partner: Building
    steps: int
    more: int

    def made(self, place: Place, usual: Yield) -> Yield:
        return replace(usual, amount=usual.amount + self.more) if place.near(self.partner, self.steps) else usual

    def output_rests_on(self, kind: Building, place: Place) -> Hashable:
        return place.estate.working_cells(self.partner)


class ByRiver(Output, frozen=True):
    near: int
    far: int

    def made(self, place: Place, usual: Yield) -> Yield:
        return replace(usual, amount=self.near if place.by_river(STANDARD.river_range) else self.far)

    def output_rests_on(self, kind: Building, place: Place) -> Hashable:
        return place.river


class Fuelled(Output, frozen=True):
    fuel: Resource

    def made(self, place: Place, usual: Yield) -> Yield:
        return Yield(usual.resource, usual.amount + 1, {self.fuel: 1})

    def output_rests_on(self, kind: Building, place: Place) -> Hashable:
        return None


class MakesOther(Output, frozen=True):
    product: Resource

    def made(self, place: Place, usual: Yield) -> Yield:
        return replace(usual, resource=self.product)

    def output_rests_on(self, kind: Building, place: Place) -> Hashable:
        return None


class Seasonal(Output, frozen=True):
    period: int

    def made(self, place: Place, usual: Yield) -> Yield:
        return replace(usual, amount=0 if place.turn % self.period else usual.amount * self.period)

    def output_rests_on(self, kind: Building, place: Place) -> Hashable:
        return place.turn % self.period


def _yields(kind: Building, *amounts: int) -> list[Change]:
    usual = STANDARD.yields[kind]
    rest = ", and still 1 more by the river" if kind == "farm" else ""
    return [
        setting(f"A {kind} makes {amount} {usual.resource} a turn{rest}.", "yields", **{kind: made})
        for amount in amounts
        for made in [replace(usual, amount=amount)]
    ]


def _only_near(kind: Building, partner: Building, steps: int) -> Change:
    text = f"A {kind} makes nothing unless you have a working {partner} within {steps} of it."
    return quirk(text, OnlyNear(kind, partner, steps))


def _never_near(kind: Building, rival: Building, steps: int) -> Change:
    text = f"A {kind} makes nothing while you have {_one(kind, rival)} within {steps} of it."
    return quirk(text, NeverNear(kind, rival, steps))


def _more_near(kind: Building, partner: Building, steps: int) -> Change:
    text = f"A {kind} makes 2 more while you have {_one(kind, partner)} within {steps} of it."
    return quirk(text, MoreNear(kind, partner, steps, 2))


def _one(kind: Building, other: Building) -> str:
    return f"{'another' if other == kind else 'a'} working {other}"


def _by_river(kind: Building, near: int, far: int) -> Change:
    product, steps = STANDARD.yields[kind].resource, STANDARD.river_range
    text = f"A {kind} makes {near} {product} in all within {steps} of the river, and {far} elsewhere."
    return quirk(text, ByRiver(kind, near, far))


def _fuelled(kind: Building, *fuels: Resource) -> list[Change]:
    text = "A {} makes 1 more, but uses up 1 {} each turn and makes nothing without it."
    return [quirk(text.format(kind, fuel), Fuelled(kind, fuel)) for fuel in fuels]


def _makes(kind: Building, *products: Resource) -> list[Change]:
    text = f"A {kind} makes {{}} in place of {STANDARD.yields[kind].resource}."
    return [quirk(text.format(product), MakesOther(kind, product)) for product in products]


def _seasonal(kind: Building, period: int) -> Change:
    text = f"A {kind} makes {period} times as much on turns divisible by {period}, and nothing on the others."
    return quirk(text, Seasonal(kind, period))


def _recipe(inputs: Goods) -> Change:
    return setting(f"A workshop makes its tool from {spell(inputs)}.", "yields", workshop=Yield("tools", 1, inputs))


KINDS = (
    Kind("farm-yield", FARM, _yields("farm", 1, 4)),
    Kind("farm-neighbour", FARM, [_only_near("farm", "well", 2), _only_near("farm", "house", 2)]),
    Kind("farm-flood", FARM, [_by_river("farm", 0, 2), _by_river("farm", 0, 3)]),
    Kind("farm-crowding", FARM, [_never_near("farm", "farm", 2), _never_near("farm", "farm", 3)], reserved=True),
    Kind("farm-fuel", FARM, _fuelled("farm", "water", "wood")),
    Kind("well-yield", WELL, _yields("well", 1, 4)),
    Kind("well-neighbour", WELL, [_only_near("well", "farm", 1), _only_near("well", "house", 1)]),
    Kind("well-fouled", WELL, [_never_near("well", "headquarters", 3), _never_near("well", "house", 2)]),
    Kind("well-crowding", WELL, [_never_near("well", "well", 2), _never_near("well", "well", 4)]),
    Kind("well-river", WELL, [_by_river("well", 4, 1)], reserved=True),
    Kind("camp-yield", CAMP, _yields("lumber_camp", 1, 4)),
    Kind("camp-neighbour", CAMP, [_more_near("lumber_camp", "lumber_camp", 2), _more_near("lumber_camp", "farm", 2)]),
    Kind("camp-fuel", CAMP, _fuelled("lumber_camp", "food", "water")),
    Kind("camp-season", CAMP, [_seasonal("lumber_camp", 2), _seasonal("lumber_camp", 3)], reserved=True),
    Kind("quarry-yield", QUARRY, _yields("quarry", 1, 4)),
    Kind("quarry-neighbour", QUARRY, [_more_near("quarry", "house", 2), _more_near("quarry", "farm", 2)]),
    Kind("quarry-fuel", QUARRY, _fuelled("quarry", "wood", "food"), reserved=True),
    Kind("mine-yield", MINE, _yields("mine", 1, 4)),
    Kind("mine-fuel", MINE, _fuelled("mine", "wood", "water")),
    Kind("mine-product", MINE, _makes("mine", "stone", "influence"), reserved=True),
    Kind("workshop-yield", WORKSHOP, _yields("workshop", 2, 3)),
    Kind("workshop-recipe", WORKSHOP, [_recipe({"ore": 1}), _recipe({"stone": 1}), _recipe({"ore": 1, "wood": 1})]),
    Kind(
        "workshop-neighbour",
        WORKSHOP,
        [_only_near("workshop", "mine", 2), _only_near("workshop", "market", 1)],
        reserved=True,
    ),
    Kind("market-yield", MARKET, _yields("market", 1, 4)),
    Kind("market-product", MARKET, _makes("market", "food", "stone")),
    Kind("market-neighbour", MARKET, [_only_near("market", "house", 1), _only_near("market", "headquarters", 2)]),
    Kind("market-crowding", MARKET, [_never_near("market", "market", 2)], reserved=True),
)
