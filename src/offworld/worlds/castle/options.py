"""What a user may set for a match."""

from typing import Annotated, Any

from offworld.core.options import Level, Options, option
from offworld.worlds.castle.rules.limits import MOST_TURNS


class MatchOptions(Options, frozen=True, kw_only=True):
    turns: Annotated[int | None, option("Turns in a match.  [default: the scenario's]", least=1, most=MOST_TURNS)] = (
        None
    )


class CastleOptions(MatchOptions, frozen=True, kw_only=True):
    rules: Annotated[
        str | dict[str, Any] | None, option("Changes to the standard rules.", metavar="FILE.toml", file=True)
    ] = None


class LevelledCastleOptions(CastleOptions, frozen=True, kw_only=True):
    level: Level = None
