"""Everyone eats, drinks and needs a roof. The supplied recover, and the starved die."""

from offworld.worlds.castle.colony import Colony
from offworld.worlds.castle.goods import Goods
from offworld.worlds.castle.phases.downfall import fall
from offworld.worlds.castle.records import News
from offworld.worlds.castle.state import State


def meet_needs(state: State) -> None:
    rules = state.rules
    for colony in state.living[:]:
        folk = colony.folk
        tight = colony.policies["rationing"] == "tight"
        ration = rules.ration(folk.population, tight)
        needs: Goods = {"food": ration, "water": ration}
        supplied = colony.lose("needs", needs) == needs
        homeless = folk.population - colony.estate.housing

        if (folk.sick or folk.injured) and not tight:
            rested = supplied and homeless <= 0 and state.turn % rules.people.recovery_period == 0
            if healed := folk.heal(rested + rules.people.clinic_heals * colony.crew.staffed["clinic"]):
                colony.news.append(News("people", f"{healed} recovered"))
        if homeless > folk.sick and folk.sicken(1):
            colony.news.append(News("people", "a colonist fell sick for want of a roof"))
        if not supplied:
            _go_short(state, colony)
        elif folk.hunger:
            folk.hunger -= 1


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
