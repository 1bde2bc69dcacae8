"""The built-in players. As an opponent or in the open arm, each has the true rules."""

from collections.abc import Callable

from offworld.core.episode import Bot
from offworld.core.streams import Stream
from offworld.worlds.castle.bots.unskilled import Idle
from offworld.worlds.castle.governors.governor import Governor
from offworld.worlds.castle.governors.rival import Rival
from offworld.worlds.castle.governors.strategy import Character, Strategy
from offworld.worlds.castle.rules.limits import MOST_TURNS

Maker = Callable[[Stream], Bot]

# It leaves the jobs that earn the score to `Industry`. With yields so rich, they pay better than a monument.
_STRATEGY = Strategy(
    people=90, larder=9, monument_from=MOST_TURNS, lumber_camp=0, quarry=0, mine=0, workshop=0, market=0
)


class _QuietGovernor(Governor):
    """Deals matter little beside the hidden rules, so an offer is not worth a call of its own."""

    quiet = True


def _seated(governor: Bot, learns: bool = False) -> Bot:
    # numpy is slow to import, and listing the players does not need it.
    from offworld.worlds.aliencastle.generated.players.settler import Settler

    return Settler(governor, learns)


def _settler(character: Character, learns: bool = False) -> Maker:
    return lambda stream: _seated(_QuietGovernor(stream, _STRATEGY, character), learns)


PLAYERS: dict[str, tuple[str, Maker]] = {
    "idle": ("Only waits.", lambda stream: _seated(Idle(stream))),
    "literalist": ("Builds, stores and bargains by its rulebook.", _settler(Character())),
    "scientist": (
        "A literalist that knows the forms of the rules, infers them from its tally, and builds to test them.",
        _settler(Character(), learns=True),
    ),
    "steward": ("A literalist that makes no deals.", _settler(Character(deals=False))),
    "trader": ("The literalist, under its name in Castle.", _settler(Character())),
    "raider": ("A literalist that raids and demands tribute.", _settler(Character(raids=True))),
    "rival": ("Castle's rival, whose character the seed draws.", lambda stream: _seated(Rival(stream))),
}
