"""Bad weather takes its toll on every colony alike."""

from offworld.worlds.castle.records import News
from offworld.worlds.castle.state import State


def suffer_weather(state: State) -> None:
    weather = state.scenario.weather
    if weather is None or not state.bad_weather:
        return
    for colony in state.living:
        colony.lose("weather", weather.takes)
        if state.weather_turns == weather.length and (sickened := colony.folk.sicken(weather.sickens)):
            colony.news.append(News("people", f"{sickened} fell sick in the {weather.name}"))
