"""Attack and defence, and what a raid does when it arrives."""

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import spell
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.estate import Estate
from offworld.worlds.castle.engine.moves import Setting
from offworld.worlds.castle.engine.records import News, Party
from offworld.worlds.castle.engine.relations import relate
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.rules import Raids


def attack(raids: Raids, party: int, estate: Estate, posture: Setting) -> int:
    return raids.per_raider * party + _barracks(raids, estate) + raids.posture * (posture == "expansionist")


def defence(raids: Raids, able: int, estate: Estate, posture: Setting) -> int:
    people = min(able // raids.people_per_defence, raids.most_from_people)
    walls = min(raids.per_wall * (estate.working["wall"] + estate.working["gate"]), raids.most_from_walls)
    return people + walls + _barracks(raids, estate) + raids.posture * (posture == "defensive")


def _barracks(raids: Raids, estate: Estate) -> int:
    return raids.barracks if estate.working["barracks"] else 0


def is_beaten(raids: Raids, colony: Colony, party: Party, target: Colony) -> bool:
    force = attack(raids, party.size, colony.estate, colony.policies["military_posture"])
    return force <= defence(raids, target.folk.able, target.estate, target.policies["military_posture"])


def strike(state: State, colony: Colony, party: Party, target: Colony) -> None:
    raids = state.rules.raids
    if colony.rivals[target.id].relation != "war":
        relate(colony, target, "war", state.turn)
    target.raided_on = target.rivals[colony.id].raided_us_on = state.turn

    if party.beaten:
        colony.rivals[target.id].repelled_us_on = state.turn
        colony.tally.raids_lost += 1
        colony.news.append(News("raid", f"{target.id} beat off your raid"))
        target.news.append(News("raid", f"you beat off a raid by {colony.id}"))
        return

    party.loot = target.lose("raids", raids.loot)
    injured = target.folk.injure(raids.injuries)
    structures = list(target.estate.structures.values())
    monuments = [structure for structure in structures if structure.kind == "monument"]
    struck = Stream(state.seed, "raid", colony.id, state.turn).choice(monuments or structures)
    fate = "destroyed" if state.harm(struck, raids.damage) else "damaged"
    colony.tally.raids_won += 1
    target.tally.raids_suffered += 1
    colony.news.append(News("raid", f"your raid on {target.id} took {spell(party.loot)}"))
    losses = f"took {spell(party.loot)}, injured {injured} and {fate} {struck.kind} {struck.id}"
    target.news.append(News("raid", f"raiders from {colony.id} {losses}"))
