"""Castle: colonies share one map for eighty turns of scarcity."""

from offworld.core.episode import World
from offworld.worlds.castle.rules.standard import STANDARD
from offworld.worlds.castle.world import Castle, Version

V1 = Version(id="castle-v1", rules=STANDARD, default_opponents=("steward", "trader", "raider"))

# The oldest first.
VERSIONS: tuple[World, ...] = (Castle(V1),)
WORLD = VERSIONS[-1]
