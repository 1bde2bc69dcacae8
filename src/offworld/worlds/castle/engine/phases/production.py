"""Staffed structures produce."""

from offworld.worlds.castle.basics.goods import RESOURCES, Stock, covers
from offworld.worlds.castle.engine.colony import Colony
from offworld.worlds.castle.engine.state import State


def produce(state: State) -> None:
    weather = state.scenario.weather
    farm_percent = weather.farm_percent if weather and state.bad_weather else 100
    for colony in state.living:
        crew = colony.crew
        if crew.fitted_to != colony.folk.able:
            crew.fit(colony.folk.able)
        if not crew.workers:
            continue
        if state.rules.quirks:
            _store(colony, _work_job_by_job(state, colony, farm_percent))
            continue
        made = crew.output.copy()
        if farm_percent != 100:
            made["food"] = made["food"] * farm_percent // 100
        if crew.digs:
            state.extract(crew.digs, made)
        for kind, recipe in state.recipes:
            if crew.staffed[kind]:
                recipe.convert(crew.staffed[kind], colony.stock, made)
        _store(colony, made)


def _work_job_by_job(state: State, colony: Colony, farm_percent: int) -> Stock:
    """With quirks no output is steady. Each job may use what those before it have made."""
    rules, crew = state.rules, colony.crew
    made, at_hand = dict.fromkeys(RESOURCES, 0), colony.stock.copy()
    harvest = 0
    for job in crew.jobs[: crew.workers]:
        # The deposit may have run out under an earlier job.
        if job.kind not in rules.yields or job.cell not in crew.by_cell:
            continue
        output = rules.output(job.kind, state.place(colony, job.cell))
        if not (output.amount and covers(at_hand, output.inputs)):
            continue
        for resource, amount in output.inputs.items():
            made[resource] -= amount
            at_hand[resource] -= amount
        amount = output.amount if job.deposit is None else state.dig(job.deposit, output.amount)
        if output.resource == "food":
            harvest += amount
        else:
            made[output.resource] += amount
            at_hand[output.resource] += amount
    made["food"] += harvest * farm_percent // 100
    return made


def _store(colony: Colony, made: Stock) -> None:
    """Does what `Colony.gain` does, spelled out because a loop takes twice as long."""
    stock, store = colony.stock, colony.estate.store
    if (food := stock["food"]) + made["food"] > store:
        made["food"] = store - food if food < store else min(0, made["food"])
    if (water := stock["water"]) + made["water"] > store:
        made["water"] = store - water if water < store else min(0, made["water"])
    stock["food"] = food + made["food"]
    stock["water"] = water + made["water"]
    stock["wood"] += made["wood"]
    stock["stone"] += made["stone"]
    stock["ore"] += made["ore"]
    stock["tools"] += made["tools"]
    stock["influence"] += made["influence"]
    colony.ledger.append(("production", made, 1))
