"""The built-in players. They see only their `View`, and read no prose."""

from collections.abc import Callable, Mapping

from offworld.core.episode import Bot
from offworld.core.streams import Stream
from offworld.worlds.castle.bots.builder import Builder
from offworld.worlds.castle.bots.planner import Planner
from offworld.worlds.castle.bots.raider import Raider
from offworld.worlds.castle.bots.steward import Steward
from offworld.worlds.castle.bots.trader import Trader
from offworld.worlds.castle.bots.unskilled import Idle, Random

# Each player by its name, with a line about it.
Cast = Mapping[str, tuple[str, Callable[[Stream], Bot]]]

BOTS: Cast = {
    "idle": ("Only waits.", Idle),
    "random": ("Plays legal actions at random.", Random),
    "steward": ("Builds a strong economy, and keeps to itself.", Steward),
    "trader": ("Meets everyone, seeks an ally and trades its surplus.", Trader),
    "raider": ("Raids the softest neighbour that it has found.", Raider),
    "builder": ("Rushes the monument.", Builder),
    "planner": ("Searches ahead over its own view. Its score is skill 100.", Planner),
}
