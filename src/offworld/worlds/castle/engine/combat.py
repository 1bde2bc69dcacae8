"""Attack and defence, and what a raid does when it arrives."""

from offworld.core.streams import Stream
from offworld.worlds.castle.basics.goods import Goods, spell
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.estate import Estate
from offworld.worlds.castle.engine.moves import Force, Setting
from offworld.worlds.castle.engine.pacts import Attack
from offworld.worlds.castle.engine.promises import note_raid, start_war
from offworld.worlds.castle.engine.records import Folk, News, Party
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
    return raids.barracks * min(estate.working["barracks"], raids.most_barracks)


def forces(raids: Raids, folk: Folk, estate: Estate, posture: Setting) -> dict[Force, int]:
    """What a colony may state beside its stock. The attack is that of a full party."""
    return {
        "people": folk.population,
        "attack": attack(raids, raids.party, estate, posture),
        "defence": defence(raids, folk.able, estate, posture),
    }


def odds(raids: Raids, lead: int) -> int:
    """In percent, that a raid wins whose attack is this far above the defence."""
    if raids.luck is None:
        return 100 * (lead > 0)
    return min(max(50 + raids.luck.point_percent * lead, raids.luck.upset_percent), 100 - raids.luck.upset_percent)


def loot_of(raids: Raids, stock: Goods) -> Goods:
    return {good: min(most, stock[good] * raids.loot_percent // 100) for good, most in raids.loot.items()}


def is_beaten(state: State, colony: Colony, party: Party, target: Colony) -> bool:
    raids = state.rules.raids
    force = attack(raids, party.size, colony.estate, colony.policies["military_posture"])
    chance = odds(raids, force - defence(raids, target.folk.able, target.estate, target.policies["military_posture"]))
    return not Stream(state.seed, "luck", colony.id, state.turn).chance(chance) if raids.luck else not chance


def strike(state: State, colony: Colony, party: Party, target: Colony) -> None:
    raids = state.rules.raids
    if colony.rivals[target.id].relation != "war":
        start_war(state, colony, target)
        relate(colony, target, "war", state.turn)
    note_raid(state, colony, target)
    target.raided_on = target.rivals[colony.id].raided_us_on = state.turn
    left_on = state.turn - (party.turning_step - 1) // state.scenario.travel_speed

    if party.beaten:
        colony.rivals[target.id].repelled_us_on = state.turn
        state.dealings.append(Attack(state.turn, colony.id, target.id, False, {}, left_on))
        colony.tally.raids_lost += 1
        colony.news.append(News("raid", f"{target.id} beat off your raid"))
        target.news.append(News("raid", f"you beat off a raid by {colony.id}"))
        return

    party.loot = target.lose("raids", loot_of(raids, target.stock))
    target.affairs.robberies += ((state.turn, party.loot),)
    target.agenda.alerts.append("you were raided")
    state.dealings.append(Attack(state.turn, colony.id, target.id, True, party.loot, left_on))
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
