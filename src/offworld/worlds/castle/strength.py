"""Attack and defence in a raid."""

from offworld.worlds.castle.estate import Estate
from offworld.worlds.castle.moves import Setting
from offworld.worlds.castle.rules import Raids


def attack(raids: Raids, party: int, estate: Estate, posture: Setting) -> int:
    return raids.per_raider * party + _barracks(raids, estate) + raids.posture * (posture == "expansionist")


def defence(raids: Raids, able: int, estate: Estate, posture: Setting) -> int:
    people = min(able // raids.people_per_defence, raids.most_from_people)
    walls = min(raids.per_wall * (estate.working["wall"] + estate.working["gate"]), raids.most_from_walls)
    return people + walls + _barracks(raids, estate) + raids.posture * (posture == "defensive")


def _barracks(raids: Raids, estate: Estate) -> int:
    return raids.barracks if estate.working["barracks"] else 0
