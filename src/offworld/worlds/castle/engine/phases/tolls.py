"""What quirks take from a colony each turn. It is settled before production, and taken just before the needs."""

from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.records import News
from offworld.worlds.castle.engine.state import State
from offworld.worlds.castle.quirks import Day, Toll

_NONE = Toll()


def assess(state: State) -> list[tuple[Colony, Toll]]:
    tolls, weather = [], state.weather.name if state.weather else None
    for colony in state.living:
        if colony.crew.fitted_to != colony.folk.able:
            state.staff(colony)
        day, toll = Day(state.turn, weather, colony.folk.population, colony.crew.workers), _NONE
        for quirk in state.rules.quirks:
            toll = quirk.toll(day, toll)
        if state.on_day:
            state.on_day(colony, day, toll)
        if toll is not _NONE:
            tolls.append((colony, toll))
    return tolls


def levy(tolls: list[tuple[Colony, Toll]]) -> None:
    for colony, toll in tolls:
        if toll.goods:
            colony.lose("needs", toll.goods)
        if sickened := colony.folk.sicken(toll.sickens):
            colony.news.append(News("people", f"{sickened} fell sick"))
