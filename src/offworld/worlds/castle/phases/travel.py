"""Parties walk, and those who reach home rejoin the colony. Then the raiders who have arrived strike.

Every raid is judged before any does harm, so the order of colonies decides none of them.
"""

from offworld.core.streams import Stream
from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.goods import spell
from offworld.worlds.castle.records import News, Party
from offworld.worlds.castle.relations import relate
from offworld.worlds.castle.rules import Raids
from offworld.worlds.castle.state import State
from offworld.worlds.castle.strength import attack, defence


def travel(state: State) -> None:
    speed, discs = state.scenario.travel_speed, state.grid.discs[state.rules.sight.party]
    arrivals = []
    for colony in state.living:
        if not colony.parties:
            continue
        for party in colony.parties.copy():
            start, last = party.step, len(party.route) - 1
            if party.recalled and 2 * start < last:
                start = last - start
            goal = last // 2 if 2 * start < last else last
            party.step = step = start + speed if start + speed < goal else goal
            glimpsed = colony.glimpsed
            for cell in party.route[start : step + 1]:
                glimpsed |= discs[cell]
            colony.glimpsed = glimpsed
            if step == last:
                _come_home(colony, party)
            elif party.target and 2 * step == last:
                arrivals.append((colony, party, state.colonies[party.target]))
    for colony, party, target in arrivals:
        party.beaten = _is_beaten(state.rules.raids, colony, party, target)
    for colony, party, target in arrivals:
        _strike(state, colony, party, target)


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


def _is_beaten(raids: Raids, colony: Colony, party: Party, target: Colony) -> bool:
    force = attack(raids, party.size, colony.estate, colony.policies["military_posture"])
    return force <= defence(raids, target.folk.able, target.estate, target.policies["military_posture"])


def _strike(state: State, colony: Colony, party: Party, target: Colony) -> None:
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
