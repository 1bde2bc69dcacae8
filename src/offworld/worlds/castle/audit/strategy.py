"""The space of strategies that the audit searches. The default of every gene together plays as `steward` does."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args

from msgspec import Struct, structs

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import RESOURCES, Resource
from offworld.worlds.castle.bots.plan import Mechanic

MECHANICS: tuple[Mechanic, ...] = get_args(Mechanic)

Investment = Literal["staffed", "spam", "hoard"]


class Strategy(Struct, frozen=True):
    """Each `*_from` is the turn on which a habit begins, or 0 for never.

    `camps`, `quarries` and `mines` are the most at work, and are added while their stock is under `plenty` percent of
    the steward's. The genes from `rush_from` to `working_wood` are those of the builder's `Rush`.
    A `reckless` raider goes whenever it may. To `shop` is to buy the monument's tools and influence, and not make them.
    A peddler offers `lot` of what it `sells` for `price` of what it `buys`, and if it `swaps`, every other turn the
    reverse.
    """

    camps: int = 4
    quarries: int = 3
    mines: int = 1
    plenty: int = 100
    scout_from: int = 1
    investment: Investment = "staffed"
    forgone: frozenset[Mechanic] = frozenset()

    rush_from: int = 0
    horizon: int = 12
    spare_jobs: int = 1
    by_hand: int = 0
    first_camps: int = 3
    working_wood: int = 20

    fortify_from: int = 0
    raid_from: int = 0
    reckless: bool = False

    ally_from: int = 0
    shop_from: int = 0
    peddle_from: int = 0
    sells: Resource = "influence"
    lot: int = 10
    buys: Resource = "wood"
    price: int = 10
    swaps: bool = False

    def describe(self) -> str:
        """The genes that differ from the steward's and have an effect."""
        idle = {gene for habit, genes in DETAILS.items() if not getattr(self, habit) for gene in genes}
        shown = (
            f"{gene} {'+'.join(sorted(value)) if isinstance(value, frozenset) else value}"
            for gene, value in structs.asdict(self).items()
            if value != getattr(STEWARD, gene) and gene not in idle
        )
        return ", ".join(shown) or "the steward's play"


STEWARD = Strategy()

Space = Mapping[str, Sequence[Any]]

STARTS = (1, 2, 4, 7, 10, 15, 20, 30, 45)
# Half the draws leave a habit out, or a random strategy would do everything and nothing well.
_HABIT = (*STARTS, *(0 for _ in STARTS))
DETAILS = {
    "rush_from": ("horizon", "spare_jobs", "by_hand", "first_camps", "working_wood", "shop_from"),
    "raid_from": ("reckless",),
    "peddle_from": ("sells", "lot", "buys", "price", "swaps"),
}
SPACE: Space = {
    "camps": range(8),
    "quarries": range(7),
    "mines": range(4),
    "scout_from": (*STARTS, 60),
    "plenty": (25, 50, 100, 200, 1000),
    "investment": ("staffed", "staffed", "spam", "hoard"),
    "forgone": [frozenset({each}) for each in MECHANICS] + [frozenset()] * len(MECHANICS),
    "rush_from": _HABIT,
    "horizon": (3, 5, 8, 10, 12, 15, 20, 30),
    "spare_jobs": range(4),
    "by_hand": (0, 4, 10, 25, 60, 1000),
    "first_camps": range(6),
    "working_wood": (0, 10, 20, 40),
    "fortify_from": _HABIT,
    "raid_from": _HABIT,
    "reckless": (False, True),
    "ally_from": _HABIT,
    "shop_from": _HABIT,
    "peddle_from": _HABIT,
    "sells": RESOURCES,
    "lot": (1, 5, 10, 20, 40, 80, 120),
    "buys": RESOURCES,
    "price": (0, 4, 8, 10, 20, 40, 80),
    "swaps": (False, True),
}


def mutate(strategy: Strategy, space: Space, stream: Stream, genes: int) -> Strategy:
    """Draws that many genes anew, and any whose value lies outside the space."""
    drawn = stream.shuffled(space)[:genes] + [gene for gene in space if getattr(strategy, gene) not in space[gene]]
    return structs.replace(strategy, **{gene: stream.choice(space[gene]) for gene in drawn})
