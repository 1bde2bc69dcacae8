"""What tells one governor from another."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from offworld.core.streams import Stream

# The parts of the game that a governor can be made to do without, so that their worth can be measured.
Part = Literal["trade", "scouts", "firefighting", "defence"]
Trust = Literal["by_record", "everyone", "nobody"]


class Strategy(Struct, frozen=True):
    """One way to run a colony.

    It houses up to `people`, and aims at `larder` supplies for each while it grows. It stores for spells that begin
    within `foresight` turns, with `margin` turns of rations to spare. Free hands go to the five kinds of work by their
    yields and their weights here, which count for more below `plenty`, and up to `spare_jobs` jobs wait for a hand. It
    reaches out while its land holds under `cover` for each extractor. Nothing more is built for the economy in the last
    `wind_down` turns. From turn `guard_from` it keeps `guard` walls and barracks. It scouts until it has `charted`
    percent of the map, and buys up to `lot` of a good at a time.
    """

    people: int = 60
    larder: int = 4
    foresight: int = 22
    margin: int = 4
    lumber_camp: int = 4
    quarry: int = 3
    mine: int = 2
    workshop: int = 4
    market: int = 2
    plenty: int = 15
    cover: int = 110
    spare_jobs: int = 3
    wind_down: int = 8
    monument_from: int = 56
    guard: int = 2
    guard_from: int = 30
    charted: int = 80
    lot: int = 50


_SHARES = (0, 1, 2, 3, 4, 6, 9)
SETTINGS: dict[str, tuple[int, ...]] = {
    "people": (10, 15, 20, 25, 30, 35, 40, 46, 52, 60, 70, 90),
    "larder": (2, 3, 4, 5, 6, 7, 8),
    "foresight": (10, 14, 18, 22, 28),
    "margin": (0, 1, 2, 3, 4),
    "lumber_camp": _SHARES,
    "quarry": _SHARES,
    "mine": _SHARES,
    "workshop": _SHARES,
    "market": _SHARES,
    "plenty": (0, 15, 30, 60, 100),
    "cover": (25, 45, 70, 110, 160),
    "spare_jobs": (-2, 0, 3, 6, 10),
    "wind_down": (5, 8, 12, 17, 23, 30),
    "monument_from": (10, 20, 28, 35, 41, 46, 51, 56, 62, 68, 90),
    "guard": (0, 1, 2, 3, 4, 5, 6, 7),
    "guard_from": (12, 20, 30, 40, 50),
    "charted": (0, 45, 65, 80, 95),
    "lot": (15, 25, 35, 50, 70),
}


def varied(strategy: Strategy, stream: Stream) -> Strategy:
    """With one choice made otherwise, and sometimes a second or a third."""
    while True:
        choice = stream.choice(list(SETTINGS))
        others = [setting for setting in SETTINGS[choice] if setting != getattr(strategy, choice)]
        strategy = replace(strategy, **{choice: stream.choice(others)})
        if stream.chance(65):
            return strategy


class Character(Struct, frozen=True):
    """How a governor treats its rivals. It takes a deal that gains it `greed` percent of what it pays.

    One that `haggles` also borrows, and answers a poor offer with another. With `defaults_from`, it renounces its
    debts from that turn on, and is honest before.
    """

    deals: bool = True
    lies: bool = False
    raids: bool = False
    retaliates: bool = False
    haggles: bool = True
    greed: int = 10
    trust: Trust = "by_record"
    defaults_from: int = 0
    forgone: frozenset[Part] = frozenset()
