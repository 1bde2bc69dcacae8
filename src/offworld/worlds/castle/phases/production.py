"""Staffed structures produce."""

from offworld.worlds.castle.goods import covers
from offworld.worlds.castle.state import State


def produce(state: State) -> None:
    rules = state.rules
    farm_percent = farm_percent_now(state)
    for colony in state.living:
        crew = state.crew(colony)
        if not crew.workers:
            continue
        for resource, amount in crew.output.items():
            colony.gain("production", resource, amount * farm_percent // 100 if resource == "food" else amount)
        for cell, resource, amount in crew.digs:
            colony.gain("production", resource, state.dig(cell, amount))
        for kind, inputs in rules.inputs.items():
            for _ in range(crew.staffed.get(kind, 0)):
                if not covers(colony.stock, inputs):
                    break
                colony.lose_all("production", inputs)
                colony.gain_all("production", rules.yields[kind])


def farm_percent_now(state: State) -> int:
    weather = state.scenario.weather
    return weather.farm_percent if weather and state.spell()[0] else 100
