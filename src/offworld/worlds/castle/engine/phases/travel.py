"""Parties walk, and those who reach home rejoin the colony. Then the raiders who have arrived strike.

Every raid is judged before any does harm, so the order of colonies decides none of them.
"""

from offworld.worlds.castle.basics.goods import spell
from offworld.worlds.castle.engine.actions.trade import return_offer
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.combat import is_beaten, strike
from offworld.worlds.castle.engine.records import News, Party
from offworld.worlds.castle.engine.state import State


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
    if not arrivals:
        return
    for colony, party, target in arrivals:
        party.beaten = is_beaten(state, colony, party, target)
    for colony, party, target in arrivals:
        if state.rules.pacts and not party.beaten:
            _empty_escrow(state, target)
        strike(state, colony, party, target)


def _empty_escrow(state: State, colony: Colony) -> None:
    """Or any offer that nobody would take could hide goods from raiders."""
    for rival in state.living:
        for offer_id in [name for name, offer in rival.offers.items() if offer.sender == colony.id]:
            return_offer(state, rival, offer_id, "was called off by the raid")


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
