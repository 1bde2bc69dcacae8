"""Staffed structures produce."""

from offworld.worlds.castle.state import State


def produce(state: State) -> None:
    weather = state.scenario.weather
    farm_percent = weather.farm_percent if weather and state.bad_weather else 100
    for colony in state.living:
        crew = colony.crew
        crew.fit(colony.folk.able)
        if not crew.workers:
            continue
        made = crew.output.copy()
        if farm_percent != 100:
            made["food"] = made["food"] * farm_percent // 100
        for job in crew.digs[:]:
            # A deposit that runs out under one extractor leaves the next with another deposit, or with none.
            if job.deposit is not None and job.resource:
                made[job.resource] += state.dig(job.deposit, job.amount)
        for kind, recipe in state.recipes:
            if crew.staffed[kind]:
                recipe.convert(crew.staffed[kind], colony.stock, made)
        colony.gain("production", made)
