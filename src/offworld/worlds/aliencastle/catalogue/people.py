"""Who works where, what people consume, and what lets a colony grow."""

from offworld.worlds.aliencastle.catalogue.kinds import Change, Kind, Topic, quirk, setting
from offworld.worlds.castle.basics.goods import SUPPLIES, Goods, Resource
from offworld.worlds.castle.basics.kinds import Kind as Building
from offworld.worlds.castle.quirks import EstateView, FolkView, Quirk
from offworld.worlds.castle.rules.standard import STANDARD

STAFFING = Topic(
    "staffing",
    "who works where",
    ("farm", "farm", "well", "well", "lumber_camp", "lumber_camp", "quarry", "workshop", "market", "house"),
)
RATIONS = Topic("rations", "what people consume", ("house", "farm", "well"))
STORE = Topic("store", "how food and water keep", ("warehouse", "farm", "farm", "well", "well"), ("wait", "gather"))
GROWTH = Topic("growth", "when a colonist joins", ("house", "farm", "well", "market"), turns=4)
HOUSING = Topic("housing", "how many people structures house", ("house", "house"))

_KEEPS = 40
_SPOILS_PERCENT = 10


class TwoHands(Quirk, frozen=True):
    kind: Building

    def hands(self, kind: Building, usual: int) -> int:
        return 2 if kind == self.kind else usual


class Greedy(Quirk, frozen=True):
    resource: Resource

    def needs(self, folk: FolkView, estate: EstateView, stock: Goods, usual: Goods) -> Goods:
        return {**usual, self.resource: usual[self.resource] + folk.population // 6}


class Upkeep(Quirk, frozen=True):
    resource: Resource

    def needs(self, folk: FolkView, estate: EstateView, stock: Goods, usual: Goods) -> Goods:
        return {**usual, self.resource: folk.population // 8}


class Spoils(Quirk, frozen=True):
    resource: Resource

    def needs(self, folk: FolkView, estate: EstateView, stock: Goods, usual: Goods) -> Goods:
        held = stock[self.resource]
        if held <= _KEEPS or estate.working["warehouse"]:
            return usual
        return {**usual, self.resource: usual[self.resource] + held * _SPOILS_PERCENT // 100}


class GrowsWith(Quirk, frozen=True):
    building: Building

    def may_grow(self, folk: FolkView, estate: EstateView) -> bool:
        return estate.working[self.building] > 0


class GrowsWithRoom(Quirk, frozen=True):
    beds: int

    def may_grow(self, folk: FolkView, estate: EstateView) -> bool:
        return estate.housing - folk.population >= self.beds


def _two_hands(kind: Building) -> Change:
    text = f"A {kind} takes two workers. Staffing stops at the first job for which too few people are left."
    return quirk(text, TwoHands(kind))


def _staffed(kind: Building, first: bool) -> Change:
    others = [each for each in STANDARD.staffing if each != kind]
    order = (kind, *others) if first else (*others, kind)
    return setting(f"A {kind} is staffed {'before' if first else 'after'} every other kind of job.", staffing=order)


def _spoils(resource: Resource) -> Change:
    text = (
        f"With over {_KEEPS} {resource} after production and no working warehouse, "
        f"needs take a further {_SPOILS_PERCENT}% of it."
    )
    return quirk(text, Spoils(resource))


def _houses(kind: Building, *sizes: int) -> list[Change]:
    return [setting(f"A {kind} houses {size}.", "housing", **{kind: size}) for size in sizes]


KINDS = (
    Kind("two-hands", STAFFING, [_two_hands(kind) for kind in ("well", "lumber_camp", "quarry", "market")]),
    Kind("staffing-order", STAFFING, [_staffed("market", True), _staffed("lumber_camp", False)], reserved=True),
    Kind(
        "ration-size",
        RATIONS,
        [
            setting(f"People use population/{count} food and as much water, rounded up.", "people", per_ration=count)
            for count in (3, 6)
        ],
    ),
    Kind(
        "ration-skew",
        RATIONS,
        [quirk(f"People use a further population/6 {each} a turn.", Greedy(each)) for each in SUPPLIES],
    ),
    Kind(
        "ration-upkeep",
        RATIONS,
        [
            quirk(f"People also use population/8 {each} a turn. A lack of it does no harm.", Upkeep(each))
            for each in ("wood", "influence")
        ],
        reserved=True,
    ),
    Kind("spoilage", STORE, [_spoils(each) for each in SUPPLIES]),
    Kind(
        "store-size",
        STORE,
        [
            setting(f"Without a warehouse the store holds {size} food and as much water.", store=size)
            for size in (45, 95)
        ],
    ),
    Kind("warehouse-size", STORE, [setting("A warehouse adds 15 to the store.", warehouse_store=15)], reserved=True),
    Kind(
        "growth-period",
        GROWTH,
        [setting("A colonist can join only on turns divisible by 4.", "people", growth_period=4)],
    ),
    Kind(
        "growth-reserve",
        GROWTH,
        [
            setting(f"Growth needs {times} x population in both food and water.", "people", growth_reserve=times)
            for times in (3, 4)
        ],
    ),
    Kind(
        "growth-building",
        GROWTH,
        [quirk(f"No colonist joins without a working {each}.", GrowsWith(each)) for each in ("market", "warehouse")],
    ),
    Kind(
        "growth-room",
        GROWTH,
        [quirk(f"Growth needs spare housing for {beds} people.", GrowsWithRoom(beds)) for beds in (3, 5)],
        reserved=True,
    ),
    Kind("house-size", HOUSING, _houses("house", 3, 4, 9)),
    Kind("headquarters-size", HOUSING, _houses("headquarters", 11, 14)),
)
