"""Parties walk, raiders strike on arrival, and those who reach home rejoin the colony."""

from offworld.core.streams import Stream
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.goods import spell
from offworld.worlds.castle.records import News, Party
from offworld.worlds.castle.relations import relate
from offworld.worlds.castle.state import State
from offworld.worlds.castle.strength import attack, defence


def travel(state: State) -> None:
    for colony in state.living:
        for party in colony.parties[:]:
            last = len(party.route) - 1
            outbound = 2 * party.step < last
            if outbound and party.recalled:
                party.step, outbound = last - party.step, False
            _walk(state, colony, party, last // 2 if outbound else last)
            if party.step == last:
                _come_home(colony, party)
            elif party.target and 2 * party.step == last:
                _strike(state, colony, party, state.colonies[party.target])


def _walk(state: State, colony: Colony, party: Party, last_step: int) -> None:
    start, party.step = party.step, min(party.step + state.scenario.travel_speed, last_step)
    discs, glimpsed = state.grid.discs[state.rules.sight.party], colony.glimpsed
    for cell in party.route[start : party.step + 1]:
        glimpsed |= discs[cell]
    colony.glimpsed = glimpsed


def _come_home(colony: Colony, party: Party) -> None:
    colony.parties.remove(party)
    colony.folk.away -= party.size
    colony.folk.able += party.size
    if party.errand == "scout":
        colony.news.append(News("scout", "your scout is home"))
    elif party.beaten:
        colony.news.append(News("raid", f"your raiders are home, {colony.folk.injure(party.size)} injured"))
    else:
        colony.news.append(News("raid", f"your raiders are home with {spell(colony.gain('raids', party.loot))}"))


def _strike(state: State, colony: Colony, party: Party, target: Colony) -> None:
    raids = state.rules.raids
    if colony.rivals[target.id].relation != "war":
        relate(colony, target, "war", state.turn)
    target.rivals[colony.id].raided_us_on = state.turn

    force = attack(raids, party.size, colony.estate, colony.policies["military_posture"])
    if force <= defence(raids, target.folk.able, target.estate, target.policies["military_posture"]):
        party.beaten = True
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
