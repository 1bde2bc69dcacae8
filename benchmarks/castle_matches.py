"""Sets up bare Castle matches for benchmarks and tests."""

from collections.abc import Callable, Sequence

from offworld.core.episode import Bot, Outcome
from offworld.core.play import play
from offworld.core.streams import Key, Stream
from offworld.worlds.castle import V1
from offworld.worlds.castle.episode import Match
from offworld.worlds.castle.world import Castle

CASTLE = Castle(V1)
DEFAULT_TABLE = ("steward", *CASTLE.default_opponents)

Entrant = str | Callable[[Stream], Bot]


def set_up(
    players: Sequence[Entrant], number: int, scenario: str = "grassland", turns: int | None = None
) -> tuple[Match, dict[str, Bot]]:
    """World `number` of the public set, with each player, a bot's name or its class, seated in order."""
    seed = Key().seed(CASTLE.id, number)
    match = CASTLE.start(seed, CASTLE.resolve({"scenario": scenario, "turns": turns}), len(players))
    bots = {}
    for seat, player in zip(match.seats, players, strict=True):
        stream = Stream(seed, "bot", seat)
        bots[seat] = CASTLE.bot(player, stream) if isinstance(player, str) else player(stream)
    return match, bots


def played(players: Sequence[Entrant], number: int, scenario: str = "grassland") -> Outcome:
    return play(*set_up(players, number, scenario))
