"""Castle: colonies share one map for eighty turns of scarcity."""

from offworld.core.episode import World
from offworld.worlds.castle.bots import BOTS
from offworld.worlds.castle.governors import GOVERNORS
from offworld.worlds.castle.rules.levels import LEVEL_1, LEVEL_2, LEVEL_3
from offworld.worlds.castle.rules.standard import STANDARD
from offworld.worlds.castle.world import Castle, Level, Version

V1 = Version(
    id="castle-v1",
    rules=STANDARD,
    default_opponents=("steward", "trader", "raider"),
    bots=BOTS,
    scenarios={
        "grassland": "Mild weather on a small map.",
        "desert": "Droughts take water, and food and wood are scarce.",
        "snow": "Storms take wood, stunt farms and bring sickness; travel is slow.",
    },
    demo_players=("steward", "raider"),
)
V2 = Version(
    id="castle-v2",
    rules=LEVEL_2,
    default_opponents=("rival",) * 3,
    bots=GOVERNORS,
    scenarios={
        "grassland": "Winters stop the farms and burn wood, and droughts stop the wells.",
        "desert": "More droughts and fires, and food and wood are scarce.",
        "snow": "Long winters come often, and travel is slow.",
    },
    demo_players=("steward", "novice"),
    levels={
        1: Level("Small needs, large stores, few fires and no raiders. For small models and training.", LEVEL_1),
        2: Level("Scarcity, and rivals that bargain, raid and sometimes lie.", LEVEL_2),
        3: Level("Poorer land, longer seasons, and rivals that search ahead.", LEVEL_3),
    },
)

# The oldest first.
VERSIONS: tuple[World, ...] = (Castle(V1), Castle(V2))
WORLD = VERSIONS[-1]
