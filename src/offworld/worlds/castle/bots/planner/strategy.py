"""The choices that the planner searches over."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from offworld.worlds.castle.basics.goods import Resource

_USUAL = 100


class Strategy(Struct, frozen=True):
    """One way to pay for the monument.

    It builds `houses` and keeps up to `scouts` out. A producer is added while those at work would take over `payback`
    turns to make what is lacking. It reaches out for land until that holds `cover` percent of the materials that are
    lacking. The last five are percentages too: how pressing each resource counts as.
    """

    houses: int = 2
    scouts: int = 2
    payback: int = 8
    cover: int = 250
    wood: int = 100
    stone: int = 100
    ore: int = 100
    tools: int = 100
    influence: int = 100

    def weight(self, resource: Resource) -> int:
        return getattr(self, resource, _USUAL)


_PRESSING = (50, 100, 200)
_SETTINGS = {
    "houses": (0, 1, 2, 3, 5),
    "payback": (4, 8, 16, 32),
    "cover": (150, 250),
    "wood": _PRESSING,
    "stone": _PRESSING,
    "ore": _PRESSING,
    "tools": _PRESSING,
    "influence": _PRESSING,
    "scouts": (0, 1, 2),
}
CHOICES = tuple(_SETTINGS)


def variations(strategy: Strategy, choice: str) -> Iterator[Strategy]:
    """The strategy with one choice made in each other way."""
    for setting in _SETTINGS[choice]:
        if setting != getattr(strategy, choice):
            yield replace(strategy, **{choice: setting})
