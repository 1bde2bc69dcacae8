"""Bad weather takes its toll on every colony alike."""

from offworld.worlds.castle.records import News
from offworld.worlds.castle.state import State


def suffer_weather(state: State) -> None:
    weather = state.scenario.weather
    bad, turns_left = state.spell()
    if weather is None or not bad:
        return
    for colony in state.living:
        colony.lose_all("weather", weather.takes)
        if turns_left == weather.length and (sickened := colony.folk.sicken(weather.sickens)):
            colony.news.append(News("people", f"{sickened} fell sick in the {weather.name}"))
