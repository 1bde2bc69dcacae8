"""What actions cost and bring: building, gathering, reach, scouts and trade."""

from offworld.worlds.aliencastle.catalogue.kinds import Change, Kind, Topic, quirk, setting
from offworld.worlds.castle.basics.goods import Goods, Resource, spell
from offworld.worlds.castle.basics.kinds import Kind as Building
from offworld.worlds.castle.quirks import EstateView, Place, Quirk

COSTS = Topic("costs", "what structures cost", ("house", "farm", "well", "lumber_camp", "market"), ("build",))
BUILD_TIME = Topic("build_time", "how long building takes", ("house", "farm", "well"), ("build",), turns=5)
GATHERING = Topic("gathering", "what gathering brings", ("lumber_camp", "quarry"), ("gather",))
REACH = Topic("reach", "how far reach goes", ("farm", "house", "well"), ("gather",))
SCOUTS = Topic("scouts", "what a scout costs", (), ("scout",))
TRADE = Topic("trade", "what is lost in trade", ("market",), ("trade",))

_NEAR_HOME = 3


class FarGathering(Quirk, frozen=True):
    percent: int

    def gathered(self, resource: str, place: Place, usual: int) -> int:
        return usual * self.percent // 100 if place.from_home > _NEAR_HOME else usual


class Plentiful(Quirk, frozen=True):
    resource: Resource

    def gathered(self, resource: str, place: Place, usual: int) -> int:
        return 2 * usual if resource == self.resource else usual


class Reach(Quirk, frozen=True):
    """The headquarters and the `favoured` kind reach `home` steps, and all other structures `others`."""

    home: int
    others: int
    favoured: Building = "headquarters"

    def reach(self, kind: Building, usual: int) -> int:
        return self.home if kind in ("headquarters", self.favoured) else self.others


class Toll(Quirk, frozen=True):
    units: int

    def delivered(self, sent: Goods, estate: EstateView, usual: Goods) -> Goods:
        return {resource: max(0, amount - self.units) for resource, amount in sent.items()}


class FreeWith(Quirk, frozen=True):
    building: Building

    def delivered(self, sent: Goods, estate: EstateView, usual: Goods) -> Goods:
        return sent if estate.working[self.building] else {resource: amount // 2 for resource, amount in sent.items()}


def _costs(kind: Building, **cost: int) -> Change:
    spelled = ", ".join(f"{amount} {resource}" for resource, amount in cost.items())
    return setting(f"A {kind} costs {spelled}.", "costs", **{kind: cost})


def _takes(kind: Building, turns: int) -> Change:
    text = f"A {kind} takes {turns} turn{'s' * (turns > 1)} to build, counting the one on which it is ordered."
    return setting(text, "build_turns", **{kind: turns})


def _only_reach(kind: Building) -> Change:
    return quirk(f"Reach is measured only from the headquarters and from a working {kind}.", Reach(5, 0, kind))


def _scout_costs(cost: Goods) -> Change:
    return setting(f"A scout costs {spell(cost)}.", scout_cost=cost)


_SCOUT_COSTS: tuple[Goods, ...] = ({"water": 12}, {"food": 4}, {"food": 6, "wood": 6})


KINDS = (
    Kind(
        "cost-material",
        COSTS,
        [_costs("house", wood=4, stone=12), _costs("well", wood=10, stone=4), _costs("farm", stone=6)],
    ),
    Kind(
        "cost-size",
        COSTS,
        [_costs("house", wood=20, stone=8), _costs("lumber_camp", wood=14), _costs("market", wood=18, stone=14)],
    ),
    Kind("slow-building", BUILD_TIME, [_takes("house", 6), _takes("farm", 5), _takes("well", 6)]),
    Kind("quick-building", BUILD_TIME, [_takes("house", 1), _takes("farm", 1)], reserved=True),
    Kind(
        "gather-size",
        GATHERING,
        [setting(f"Gathering brings {n} x able/population, before the other rules on it.", gather=n) for n in (3, 6)],
    ),
    Kind(
        "gather-bare",
        GATHERING,
        [setting(f"Gathering without the working extractor brings {n}%.", bare_gather_percent=n) for n in (25, 100)],
    ),
    Kind(
        "gather-distance",
        GATHERING,
        [
            quirk(f"Gathering over {_NEAR_HOME} steps from the headquarters brings {n}% as much.", FarGathering(n))
            for n in (50, 150)
        ],
        reserved=True,
    ),
    Kind(
        "gather-plenty",
        GATHERING,
        [quirk(f"Gathering {each} brings twice as much.", Plentiful(each)) for each in ("wood", "stone")],
    ),
    Kind("reach-size", REACH, [quirk(f"Reach is {n} from every structure.", Reach(n, n)) for n in (4, 7)]),
    Kind(
        "reach-outposts",
        REACH,
        [quirk(f"Reach is 5 from the headquarters, and {n} from other structures.", Reach(5, n)) for n in (2, 3)],
    ),
    Kind("reach-anchors", REACH, [_only_reach("farm"), _only_reach("house")], reserved=True),
    Kind("scout-cost", SCOUTS, [_scout_costs(cost) for cost in _SCOUT_COSTS]),
    Kind(
        "road-loss",
        TRADE,
        [
            setting(
                f"Between non-allies {n}% of what is received is lost, rounded up.", "dealings", road_loss_percent=n
            )
            for n in (0, 40)
        ],
    ),
    Kind(
        "road-toll",
        TRADE,
        [quirk(f"Between non-allies {n} units of each resource are lost, not a share.", Toll(n)) for n in (1, 6)],
    ),
    Kind(
        "road-market",
        TRADE,
        [quirk("From a non-ally you receive everything with a working market, and half without.", FreeWith("market"))],
        reserved=True,
    ),
)
