"""A governor as the audit handles it: a value that can be compared, described and sent to another process."""

from typing import Any

from msgspec import Struct, structs

from offworld.core.streams import Stream
from offworld.worlds.castle.governors.governor import Governor
from offworld.worlds.castle.governors.strategy import SETTINGS, Character, Strategy, varied

# The last is past the end of a match.
MONUMENT_STARTS = sorted(SETTINGS["monument_from"])


class Governed(Struct, frozen=True):
    """By default it plays as `trader` does."""

    strategy: Strategy = Strategy()
    character: Character = Character()

    def __call__(self, stream: Stream) -> Governor:
        return Governor(stream, self.strategy, self.character)

    def varied(self, stream: Stream, times: int = 1) -> "Governed":
        strategy = self.strategy
        for _ in range(times):
            strategy = varied(strategy, stream)
        return Governed(strategy, self.character)

    def with_monument(self, start: int) -> "Governed":
        return Governed(structs.replace(self.strategy, monument_from=start), self.character)

    def with_character(self, **traits: Any) -> "Governed":
        return Governed(self.strategy, structs.replace(self.character, **traits))

    def describe(self) -> str:
        """The settings that differ from the trader's."""
        shown = (
            f"{name} {'+'.join(sorted(value)) if isinstance(value, frozenset) else value}"
            for own, usual in ((self.strategy, TRADER.strategy), (self.character, TRADER.character))
            for name, value in structs.asdict(own).items()
            if value != getattr(usual, name)
        )
        return ", ".join(shown) or "the trader's play"


TRADER = Governed()


def any_governor(stream: Stream) -> Governed:
    """Anywhere from next to the trader to unlike it in most settings."""
    return TRADER.varied(stream, stream.between(1, len(SETTINGS)))
