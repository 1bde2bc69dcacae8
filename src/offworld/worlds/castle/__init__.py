"""Castle: colonies share one map for eighty turns of scarcity."""

from offworld.core.episode import World
from offworld.worlds.castle.standard import STANDARD
from offworld.worlds.castle.world import Castle

WORLD: World = Castle(STANDARD)
VERSIONS = (WORLD,)
