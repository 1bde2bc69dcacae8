"""Everyone eats, drinks and needs a roof. The supplied recover and grow, the starved die, and weather takes a toll."""

from offworld.worlds.castle.basics.goods import SUPPLIES, Goods
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.phases.dealings import fall
from offworld.worlds.castle.engine.records import News
from offworld.worlds.castle.engine.state import State


def meet_needs(state: State) -> None:
    rules = state.rules
    # A colony that falls is left out of a new list, so this one is safe to go through.
    for colony in state.living:
        folk, stock = colony.folk, colony.stock
        ration = rules.ration(folk.population, colony.policies["rationing"] == "tight")
        if rules.quirks:
            _meet_other_needs(state, colony, {"food": ration, "water": ration})
            continue
        food, water = stock["food"] - ration, stock["water"] - ration
        if food < 0 or water < 0:
            colony.lose("needs", {"food": ration, "water": ration})
            _mind_health(state, colony, supplied=False)
            _go_short(state, colony)
            continue
        stock["food"], stock["water"] = food, water
        colony.ledger.append(("needs", {"food": ration, "water": ration}, -1))
        if folk.sick or folk.injured or folk.population > colony.estate.housing:
            _mind_health(state, colony, supplied=True)
        if folk.hunger:
            folk.hunger -= 1


def _meet_other_needs(state: State, colony: Colony, needs: Goods) -> None:
    folk = colony.folk
    for quirk in state.rules.quirks:
        needs = quirk.needs(folk, colony.estate, colony.stock, needs)
    supplied = all(colony.stock[resource] >= needs[resource] for resource in SUPPLIES)
    colony.lose("needs", needs)
    _mind_health(state, colony, supplied)
    if not supplied:
        _go_short(state, colony)
    elif folk.hunger:
        folk.hunger -= 1


def _mind_health(state: State, colony: Colony, supplied: bool) -> None:
    folk, people = colony.folk, state.rules.people
    homeless = folk.population - colony.estate.housing
    if colony.policies["rationing"] != "tight":
        rested = supplied and homeless <= 0 and state.turn % people.recovery_period == 0
        healing = rested + people.clinic_heals * colony.crew.staffed["clinic"]
        if healing and (healed := folk.heal(healing)):
            colony.news.append(News("people", f"{healed} recovered"))
    if homeless > folk.sick and folk.sicken(1):
        colony.news.append(News("people", "a colonist fell sick for want of a roof"))


def _go_short(state: State, colony: Colony) -> None:
    folk = colony.folk
    folk.shortfalls += 1
    folk.hunger += 1
    sickened = ", and a colonist fell sick" if folk.sicken(1) else ""
    colony.news.append(News("people", f"food or water ran short{sickened}"))
    if folk.hunger >= state.rules.people.fatal_hunger:
        folk.hunger = 0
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


def suffer_weather(state: State) -> None:
    weather = state.scenario.weather
    if weather is None or not state.bad_weather:
        return
    for colony in state.living:
        colony.lose("weather", weather.takes)
        if state.weather_turns == weather.length and (sickened := colony.folk.sicken(weather.sickens)):
            colony.news.append(News("people", f"{sickened} fell sick in the {weather.name}"))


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
