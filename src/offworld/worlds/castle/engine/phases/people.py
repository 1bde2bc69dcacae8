"""Everyone eats, drinks and needs a roof. The supplied recover and grow, the starved die, and weather takes a toll."""

from functools import cache

from offworld.worlds.castle.basics.goods import Goods, covers
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.economy import upkeep_due
from offworld.worlds.castle.engine.phases.dealings import fall
from offworld.worlds.castle.engine.records import Entry, News
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.rules import Upkeep, Weather


def meet_needs(state: State) -> None:
    rules, weather = state.rules, state.weather
    # A colony that falls is left out of a new list, so this one is safe to go through.
    for colony in state.living:
        folk, stock = colony.folk, colony.stock
        ration = rules.ration(folk.population, colony.policies["rationing"] == "tight")
        if weather and weather.people_per_wood:
            _meet_other_needs(
                state, colony, {"food": ration, "water": ration, "wood": weather.firewood(folk.population)}
            )
            continue
        if rules.quirks:
            _meet_other_needs(state, colony, {"food": ration, "water": ration})
            continue
        food, water = stock["food"] - ration, stock["water"] - ration
        if food < 0 or water < 0:
            colony.lose("needs", {"food": ration, "water": ration})
            _mind_health(state, colony, supplied=False)
            _go_short(state, colony, "food or water")
            continue
        stock["food"], stock["water"] = food, water
        colony.ledger.append(_eaten(ration))
        if folk.sick or folk.injured or folk.population > colony.estate.housing:
            _mind_health(state, colony, supplied=True)
        if folk.hunger:
            folk.hunger -= 1


@cache  # Sharing the entry is quicker than making it every turn.
def _eaten(ration: int) -> Entry:
    return "needs", {"food": ration, "water": ration}, -1


def _meet_other_needs(state: State, colony: Colony, needs: Goods) -> None:
    """Of what a quirk adds to the needs, only more food, water or firewood is vital."""
    folk, stock, heated = colony.folk, colony.stock, "wood" in needs
    for quirk in state.rules.quirks:
        needs = quirk.needs(folk, colony.estate, stock, needs)
    fed = stock["food"] >= needs["food"] and stock["water"] >= needs["water"]
    supplied = fed and not (heated and stock["wood"] < needs["wood"])
    colony.lose("needs", needs)
    _mind_health(state, colony, supplied)
    if not supplied:
        _go_short(state, colony, "firewood" if fed else "food or water")
    elif folk.hunger:
        folk.hunger -= 1


def _mind_health(state: State, colony: Colony, supplied: bool) -> None:
    folk, people = colony.folk, state.rules.people
    homeless = folk.population - colony.estate.housing
    if colony.policies["rationing"] != "tight":
        rested = supplied and homeless <= 0 and state.turn % people.recovery_period == 0
        healing = rested * people.victims(folk.population) + people.clinic_heals * colony.crew.staffed["clinic"]
        if healing and (healed := folk.heal(healing)):
            colony.news.append(News("people", f"{healed} recovered"))
    if homeless > folk.sick and folk.sicken(1):
        colony.news.append(News("people", "a colonist fell sick for want of a roof"))


def _go_short(state: State, colony: Colony, lacking: str) -> None:
    folk = colony.folk
    victims = state.rules.people.victims(folk.population)
    folk.shortfalls += 1
    folk.hunger += 1
    count = folk.sicken(victims)
    sickened = f", and {count if count > 1 else 'a colonist'} fell sick" if count else ""
    colony.news.append(News("people", f"{lacking} ran short{sickened}"))
    if folk.hunger == 1 or colony.agenda.short_on < state.turn - 1:
        colony.agenda.alerts.append(f"{lacking} ran short")
    colony.agenda.short_on = state.turn
    if folk.hunger >= state.rules.people.fatal_hunger:
        folk.hunger = 0
        for _ in range(victims):
            _bury_one(colony)
        if not folk.population:
            fall(state, colony)


def _bury_one(colony: Colony) -> None:
    """The weakest dies first, and travellers last."""
    folk = colony.folk
    folk.population -= 1
    if folk.sick:
        folk.sick -= 1
    elif folk.injured:
        folk.injured -= 1
    elif folk.able:
        folk.able -= 1
    else:
        folk.away -= 1
        colony.parties[-1].size -= 1
        if not colony.parties[-1].size:
            colony.parties.pop()
    colony.tally.deaths += 1
    colony.news.append(News("people", "a colonist died"))


def maintain(state: State, upkeep: Upkeep) -> None:
    for colony in state.living:
        due, stock = upkeep_due(upkeep, colony.crew, colony.estate, colony.policies["military_posture"]), colony.stock
        colony.unpaid = () if covers(stock, due) else tuple(each for each in due if stock[each] < due[each])
        if due:
            colony.lose("upkeep", due)


def suffer_weather(state: State, weather: Weather) -> None:
    if not (weather.takes or weather.sickens):
        return
    for colony in state.living:
        colony.lose("weather", weather.takes)
        if state.turn == state.spells[0].first and (sickened := colony.folk.sicken(weather.sickens)):
            colony.news.append(News("people", f"{sickened} fell sick in the {weather.name}"))


BIRTH = News("people", "a colonist joined")


def grow(state: State) -> None:
    people, quirks = state.rules.people, state.rules.quirks
    growth = people.growth
    if not growth and state.turn % people.growth_period:
        return
    for colony in state.living:
        folk, stock = colony.folk, colony.stock
        if quirks and not all(quirk.may_grow(folk, colony.estate) for quirk in quirks):
            continue
        if folk.population >= colony.estate.housing or colony.policies["rationing"] == "tight":
            continue
        each = min(stock["food"], stock["water"]) // folk.population
        if growth:
            colony.growth += min(each, growth.most_a_turn)
            if colony.growth < growth.per_birth:
                continue
            colony.growth -= growth.per_birth
        elif each < people.growth_reserve:
            continue
        folk.population += 1
        folk.able += 1
        colony.tally.births += 1
        colony.news.append(BIRTH)
