"""The rulebook of each level, before a seed has varied it."""

from offworld.worlds.castle.rules import Rules, levels
from offworld.worlds.castle.rules.changes import change_rules
from offworld.worlds.castle.world import Level

DEFAULT_LEVEL = 2

_DEPOSIT_TIMES = 3


def _rulebook(castle: Rules) -> Rules:
    """Castle, with the stock, the actions and the deposits that a colony needs to experiment and still grow.

    Gathering is too weak to stand in for a producer on poor land. Stock counts for more, so that yields decide the
    score, and tools for less, or a bonus to workshops would outweigh every other rule.
    """
    terrain = castle.terrain
    assert terrain.dependence
    changes = {
        "actions": 4,
        "gather": 1,
        "store": 300,
        "starting_stock": {"food": 200, "water": 200, "wood": 600, "stone": 500, "ore": 60, "tools": 70},
        "scoring": {"worth": {"tools": 5}, "stock_divisor": 10},
        "variety": {"worth": {"tools": 1, "influence": 1}},
        "terrain": {
            "deposit_size": [_DEPOSIT_TIMES * each for each in terrain.deposit_size],
            "poor_deposit_size": _DEPOSIT_TIMES * terrain.poor_deposit_size,
            "dependence": {
                "rich_deposit_size": [_DEPOSIT_TIMES * each for each in terrain.dependence.rich_deposit_size]
            },
        },
    }
    return change_rules(castle, changes).rules


RULEBOOKS = {
    1: Level(
        "Castle's forgiving level, with formulas of one term and small losses. For small models and training.",
        _rulebook(levels.LEVEL_1),
    ),
    2: Level("Formulas of two or three terms, and poor land wherever they do not hold.", _rulebook(levels.PLAIN)),
    3: Level(
        "Farms and wells follow a harder formula too, and there are more terms to choose from.", _rulebook(levels.PLAIN)
    ),
}
