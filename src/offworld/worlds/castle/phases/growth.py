"""Colonies with room and reserves gain a colonist."""

from offworld.worlds.castle.records import News
from offworld.worlds.castle.state import State

_BIRTH = News("people", "a colonist joined")


def grow(state: State) -> None:
    people, quirks = state.rules.people, state.rules.quirks
    if state.turn % people.growth_period:
        return
    for colony in state.living:
        folk, stock = colony.folk, colony.stock
        if quirks and not all(quirk.may_grow(folk, colony.estate) for quirk in quirks):
            continue
        reserve = people.growth_reserve * folk.population
        provided = stock["food"] >= reserve and stock["water"] >= reserve
        if provided and folk.population < colony.estate.housing and colony.policies["rationing"] != "tight":
            folk.population += 1
            folk.able += 1
            colony.tally.births += 1
            colony.news.append(_BIRTH)
