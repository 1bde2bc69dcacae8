"""The built-in players. As an opponent or in the open arm, each has the true rulebook."""

from collections.abc import Callable

from offworld.core.episode import Bot
from offworld.core.streams import Stream
from offworld.worlds.aliencastle.bots.believer import Believer
from offworld.worlds.aliencastle.bots.scientist import Scientist
from offworld.worlds.aliencastle.catalogue.kinds import Catalogue
from offworld.worlds.castle.bots import BOTS as CASTLE_BOTS
from offworld.worlds.castle.rules import Rules

# It is handed the rulebook that is shown, and the public catalogue.
Maker = Callable[[Stream, Rules, Catalogue], Bot]


def _trusting(name: str) -> Maker:
    return lambda stream, rulebook, _catalogue: Believer(stream, rulebook, CASTLE_BOTS[name][1])


BOTS: dict[str, tuple[str, Maker]] = {
    "literalist": ("Plays as Castle's steward, and trusts its rulebook.", _trusting("steward")),
    "scientist": ("A steward that revises its rules from the ledger, and tries things on purpose.", Scientist),
    **{name: (CASTLE_BOTS[name][0], _trusting(name)) for name in ("idle", "steward", "trader", "raider")},
}
