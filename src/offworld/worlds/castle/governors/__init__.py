"""The built-in players of rules with pacts and standing orders. They see only their `View`, and read no prose."""

from functools import partial

from offworld.worlds.castle.bots import Cast
from offworld.worlds.castle.bots.unskilled import Idle, Random
from offworld.worlds.castle.governors.governor import Governor
from offworld.worlds.castle.governors.rival import Rival, planner
from offworld.worlds.castle.governors.strategy import Character, Strategy

ALOOF = Character(deals=False)

GOVERNORS: Cast = {
    "idle": ("Only waits.", Idle),
    "random": ("Plays legal actions at random.", Random),
    "novice": (
        "A steward that ignores the forecast.",
        partial(Governor, strategy=Strategy(foresight=0), character=ALOOF),
    ),
    "steward": (
        "Builds an economy and stores for bad weather, but makes no deals.",
        partial(Governor, character=ALOOF),
    ),
    "trader": ("A steward that bargains, keeps its word and judges rivals by their record.", Governor),
    "raider": (
        "A trader that raids and demands tribute.",
        partial(Governor, character=Character(raids=True, retaliates=True)),
    ),
    "liar": (
        "A trader that overstates its stock and breaks most pacts.",
        partial(Governor, character=Character(lies=True)),
    ),
    "builder": (
        "A trader that begins its monument early.",
        partial(Governor, strategy=Strategy(monument_from=15, people=25)),
    ),
    "rival": ("A trader whose character the seed draws: it may raid, lie, or both.", Rival),
    "planner": ("A trader that searches ahead over its own view. Its score is skill 100.", planner),
}
